/* The entry points of shoal/cholesky.h. */
#include "api/request.h"

#include <shoal/cholesky.h>

shoal_status shoal_potrf(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, int *info)
{
    request r = request_for(queue, "potrf");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 2, as_lower(&r, uplo, A), DIM_N, DIM_N, WRITTEN);
    report_factorization(&r, &t, 0, info);
    return submit(&r, OP_POTRF, potrf_driver, &t);
}

shoal_status shoal_potf2(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, int first_column,
                         int *info)
{
    request r = request_for(queue, "potf2");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 2, as_lower(&r, uplo, A), DIM_M, DIM_N, WRITTEN);
    report_factorization(&r, &t, first_column, info);
    return submit(&r, OP_POTRF, potrf_driver, &t);
}

static void solve_with_factor(call *c, const void *task)
{
    const factorization *t = task;
    const substitution solve = cholesky_solve(t->a, t->b);
    trsm_driver(c, &solve);
}

shoal_status shoal_potrs(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch B,
                         int *info)
{
    request r = request_for(queue, "potrs");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 2, as_lower(&r, uplo, A), DIM_N, DIM_N, READ);
    bind_operand(&r, &t.b, "B", 3, B, DIM_N, DIM_RHS, WRITTEN);
    r.info = info;
    return submit(&r, OP_TRSM, solve_with_factor, &t);
}

shoal_status shoal_posv(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch B,
                        int *info)
{
    request r = request_for(queue, "posv");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 2, as_lower(&r, uplo, A), DIM_N, DIM_N, WRITTEN);
    bind_operand(&r, &t.b, "B", 3, B, DIM_N, DIM_RHS, WRITTEN);
    report_factorization(&r, &t, 0, info);
    return submit(&r, OP_POTRF, potrf_driver, &t);
}
