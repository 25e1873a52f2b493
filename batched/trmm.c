/* Products with a triangle, in place. */
#include "batched/drivers.h"

/* The half of B that the other does not depend on goes first. */
void multiply_by(call *c, double alpha, triangle t, view b)
{
    if (b.m == 0 || b.n == 0)
        return;
    const plan p = plan_for(c, OP_TRMM, b.m, b.n);
    if (p.kernel) {
        launch(c, p, &(substitution){.first = t, .b = b, .alpha = shoal_real(alpha)});
        return;
    }
    const int k = split_point(p, b.m, b.m);
    const quadrants a = split_at(t.a, k, k);
    const quadrants x = split_at(b, k, b.n);
    const triangle top = {a.top_left, t.upper, t.unit};
    const triangle bottom = {a.bottom_right, t.upper, t.unit};
    const view early = t.upper ? x.top_left : x.bottom_left;
    const view late = t.upper ? x.bottom_left : x.top_left;

    multiply_by(c, alpha, t.upper ? top : bottom, early);
    accumulate_product(c, alpha, t.upper ? a.top_right : a.bottom_left, late, early, SHOAL_FULL);
    multiply_by(c, alpha, t.upper ? bottom : top, late);
}
