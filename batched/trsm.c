/* Triangular solves. */
#include "batched/drivers.h"

/* Solves for the half of B that comes first, takes it out of the other half, and solves for that,
 * so that nearly all the work lands in gemm. */
static void solve_by_halves(call *c, int k, triangle t, view b, shoal_scalar alpha)
{
    const quadrants a = split_at(t.a, k, k);
    const quadrants x = split_at(b, k, b.n);
    const triangle top = {a.top_left, t.upper, t.unit};
    const triangle bottom = {a.bottom_right, t.upper, t.unit};
    const view early = t.upper ? x.bottom_left : x.top_left;
    const view late = t.upper ? x.top_left : x.bottom_left;

    trsm_driver(c, &(substitution){.first = t.upper ? bottom : top, .b = early, .alpha = alpha});
    gemm_driver(c, &(product){.a = t.upper ? a.top_right : a.bottom_left,
                              .b = early,
                              .c = late,
                              .alpha = shoal_real(-1),
                              .beta = alpha,
                              .part = SHOAL_FULL});
    solve_with(c, t.upper ? top : bottom, late);
}

void trsm_driver(call *c, const void *task)
{
    const substitution *t = task;
    if (is_zero(t->alpha)) {
        copy_driver(c, &(copying){.to = t->b, .part = SHOAL_FULL});
        return;
    }
    const plan p = plan_for(c, OP_TRSM, t->b.m, t->b.n);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    solve_by_halves(c, split_point(p, t->b.m, t->b.m), t->first, t->b, t->alpha);
    if (is_present(&t->second.a))
        solve_with(c, t->second, t->b);
}

void solve_with(call *c, triangle t, view b)
{
    if (b.m > 0 && b.n > 0)
        trsm_driver(c, &(substitution){.first = t, .b = b, .alpha = shoal_real(1)});
}
