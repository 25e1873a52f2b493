/* A solve with given factors, together with its exchanges and its products with a front's borders.
 */
#include "batched/drivers.h"

void solve_driver(call *c, const void *task)
{
    const bordered_solve *t = task;
    const view b = t->triangles.b;
    const int order = smaller(c->order, saturated_sum(b.m, t->others.m));
    const plan p = plan_for(c, OP_SOLVE, order, b.n);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    if (!t->undoes)
        exchange_rows(c, b, t->ipiv, 0);
    if (is_present(&t->beside))
        subtract_product(c, t->beside, t->others, b, SHOAL_FULL);
    if (is_present(&t->triangles.first.a) && b.m > 0 && b.n > 0)
        trsm_driver(c, &t->triangles);
    if (is_present(&t->under))
        subtract_product(c, t->under, b, t->others, SHOAL_FULL);
    if (t->undoes)
        laswp_driver(c, &(exchange){.a = b, .ipiv = t->ipiv, .backward = true});
}
