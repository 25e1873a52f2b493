/* Cholesky factorization of a lower panel, and the solve with it. */
#include "batched/drivers.h"

substitution cholesky_solve(view a, view b)
{
    return (substitution){.first = {.a = a},
                          .second = {.a = adjoint(a), .upper = true},
                          .b = b,
                          .alpha = shoal_real(1)};
}

static void factor(call *c, view a, int first_column)
{
    if (a.m > 0 && a.n > 0)
        potrf_driver(c, &(factorization){.a = a, .first_column = first_column});
}

void potrf_driver(call *c, const void *task)
{
    const factorization *t = task;
    const plan p = plan_for(c, OP_POTRF, larger(t->a.m, t->a.n), t->b.n);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    if (t->b.n > 0) {
        const substitution solve = cholesky_solve(t->a, t->b);
        factor(c, t->a, t->first_column);
        trsm_driver(c, &solve);
        return;
    }
    const int n = t->a.n;
    if (t->a.m > n && (n <= p.parameter || plan_for(c, OP_POTRF, n, 0).kernel)) {
        const quadrants a = split_at(t->a, n, n);
        factor(c, a.top_left, t->first_column);
        solve_with(c, (triangle){.a = a.top_left}, adjoint(a.bottom_left));
        return;
    }
    /* Halving only the columns spares the solves a recursion of their own. */
    const int k = split_point(p, n, n);
    const quadrants a = split_at(t->a, k, k);

    factor(c, block(t->a, 0, 0, t->a.m, k), t->first_column);
    add_hermitian_product(c, -1, a.bottom_left, a.bottom_left, a.bottom_right);
    factor(c, a.bottom_right, t->first_column + k);
}
