/* LU factorization without pivoting, and the solve with it. */
#include "batched/drivers.h"

substitution lu_solve(view a, view b)
{
    return (substitution){.first = {.a = a, .unit = true},
                          .second = {.a = a, .upper = true},
                          .b = b,
                          .alpha = shoal_real(1)};
}

/* Factors the block `a` that starts `k` columns into the task's matrix. */
static void factor(call *c, const factorization *t, view a, int k)
{
    if (a.m > 0 && a.n > 0)
        getrf_nopiv_driver(c, &(factorization){.a = a,
                                               .first_column = t->first_column + k,
                                               .pivot_floor = t->pivot_floor});
}

void getrf_nopiv_driver(call *c, const void *task)
{
    const factorization *t = task;
    const plan p = plan_for(c, OP_GETRF_NOPIV, larger(t->a.m, t->a.n), t->b.n);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    if (t->b.n > 0) {
        const substitution solve = lu_solve(t->a, t->b);
        factor(c, t, t->a, 0);
        trsm_driver(c, &solve);
        return;
    }
    const int k = split_point(p, t->a.m, t->a.n);
    const quadrants a = split_at(t->a, k, k);

    factor(c, t, a.top_left, 0);
    solve_with(c, (triangle){.a = a.top_left, .unit = true}, a.top_right);
    solve_with(c, (triangle){.a = transpose(a.top_left)}, transpose(a.bottom_left));
    subtract_product(c, a.bottom_left, a.top_right, a.bottom_right, SHOAL_FULL);
    factor(c, t, a.bottom_right, k);
}
