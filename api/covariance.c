/* The entry points of shoal/covariance.h. */
#include "api/request.h"

#include <shoal/covariance.h>

shoal_status shoal_covariance(shoal_queue *queue, shoal_uplo uplo, shoal_scalar alpha,
                              shoal_batch X, shoal_batch W, shoal_batch D, shoal_scalar beta,
                              shoal_batch R)
{
    request r = request_for(queue, "covariance");
    const bool cross = D.form != SHOAL_ABSENT;
    const dimension columns = cross ? DIM_N : DIM_M;
    product t = {.part = uplo, .real_diagonal = !cross};
    check_part(&r, uplo);
    if (!cross) {
        check_real(&r, "alpha", alpha);
        check_real(&r, "beta", beta);
    }
    bind_operand(&r, &t.a, "X", 3, X, DIM_M, DIM_K, READ);
    bind_operand(&r, &t.weights, "W", 4, W, DIM_K, DIM_ONE, OPTIONAL | REAL);
    bind_operand(&r, &t.b, cross ? "D^H" : "X^H", cross ? 5 : 3, adjoint_of(cross ? D : X), DIM_K,
                 columns, READ);
    bind_operand(&r, &t.c, "R", 7, R, DIM_M, columns, WRITTEN);
    t.alpha = checked_scalar(&r, "alpha", alpha);
    t.beta = checked_scalar(&r, "beta", beta);
    return submit(&r, OP_GEMM, gemm_driver, &t);
}

shoal_status shoal_cov_solve(shoal_queue *queue, shoal_batch X, shoal_batch W, shoal_batch D,
                             double relative, double absolute, shoal_batch B, int *info)
{
    request r = request_for(queue, "cov_solve");
    covariance_system t = {0};
    bind_operand(&r, &t.x, "X", 1, X, DIM_N, DIM_K, READ);
    bind_operand(&r, &t.weights, "W", 2, W, DIM_K, DIM_ONE, OPTIONAL | REAL);
    bind_operand(&r, &t.d, "D", 3, D, DIM_RHS, DIM_K, OPTIONAL);
    bind_operand(&r, &t.b, "B", 6, B, DIM_N, DIM_RHS, WRITTEN);
    t.loading.relative = checked_magnitude(&r, "relative", relative);
    t.loading.absolute = checked_magnitude(&r, "absolute", absolute);
    r.info = info;
    r.factors = true;
    return submit(&r, OP_COV_SOLVE, cov_solve_driver, &t);
}
