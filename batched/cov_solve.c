/* Solves with a loaded covariance. */
#include "batched/drivers.h"

/* A part of R becomes X W D^H. */
static void correlate(call *c, const covariance_system *t, view d, view r, shoal_uplo part)
{
    gemm_driver(c, &(product){.a = t->x,
                              .b = adjoint(d),
                              .c = r,
                              .weights = t->weights,
                              .alpha = shoal_real(1),
                              .part = part,
                              .real_diagonal = part != SHOAL_FULL});
}

/* Forms the covariances in scratch. B is not touched until their factorization has succeeded. */
static void solve_in_steps(call *c, const covariance_system *t)
{
    const int n = t->x.m;
    const size_t mark = c->scratch.used;
    const view r = take_packed(c, c->type, n, n);
    const substitution solve = cholesky_solve(r, t->b);

    correlate(c, t, t->x, r, SHOAL_LOWER);
    launch(c, plan_for(c, OP_LOAD_DIAGONAL, n, 0), &(diagonal_loading){r, t->loading});
    potrf_driver(c, &(factorization){.a = r});
    if (is_present(&t->d))
        correlate(c, t, t->d, t->b, SHOAL_FULL);
    trsm_driver(c, &solve);
    c->scratch.used = mark;
}

void cov_solve_driver(call *c, const void *task)
{
    const covariance_system *t = task;
    const plan p = plan_for(c, OP_COV_SOLVE, t->x.m, t->b.n);
    if (p.kernel)
        launch(c, p, t);
    else
        solve_in_steps(c, t);
}
