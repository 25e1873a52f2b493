/* The entry points of shoal/lu.h. */
#include "api/request.h"

#include <limits.h>
#include <shoal/lu.h>

shoal_status shoal_getrf(shoal_queue *queue, shoal_batch A, shoal_batch ipiv, int *info)
{
    request r = request_for(queue, "getrf");
    front t = {0};
    bind_operand(&r, &t.a11, "A", 1, A, DIM_M, DIM_N, WRITTEN);
    bind_operand(&r, &t.ipiv, "ipiv", 2, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER | WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_GETRF, getrf_driver, &t);
}

shoal_status shoal_gesv(shoal_queue *queue, shoal_batch A, shoal_batch ipiv, shoal_batch B,
                        int *info)
{
    request r = request_for(queue, "gesv");
    front t = {.solved = true};
    bind_operand(&r, &t.a11, "A", 1, A, DIM_N, DIM_N, WRITTEN);
    bind_operand(&r, &t.ipiv, "ipiv", 2, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER | WRITTEN);
    bind_operand(&r, &t.b1, "B", 3, B, DIM_N, DIM_RHS, WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_GETRF, getrf_driver, &t);
}

shoal_status shoal_getrs(shoal_queue *queue, shoal_trans trans, shoal_batch A, shoal_batch ipiv,
                         shoal_batch B, int *info)
{
    request r = request_for(queue, "getrs");
    pivoted_solve t = {.transposed = trans != SHOAL_NO_TRANS};
    bind_operand(&r, &t.a, "A", 2, transformed(&r, "trans", trans, A), DIM_N, DIM_N, READ);
    bind_operand(&r, &t.ipiv, "ipiv", 3, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER);
    bind_operand(&r, &t.b, "B", 4, B, DIM_N, DIM_RHS, WRITTEN);
    r.info = info;
    return submit(&r, OP_TRSM, getrs_driver, &t);
}

shoal_status shoal_laswp(shoal_queue *queue, shoal_batch A, int k1, int k2, shoal_batch ipiv,
                         int incx)
{
    request r = request_for(queue, "laswp");
    exchange t = {.first = larger(k1, 1) - 1, .backward = incx < 0};
    REQUIRE(&r, k1 >= 1, "k1 is %d, but must be at least 1", k1);
    REQUIRE(&r, incx == 1 || incx == -1, "incx is %d, but must be 1 or -1", incx);
    bind_operand(&r, &t.a, "A", 1, A, DIM_M, DIM_RHS, WRITTEN);
    bind_operand(&r, &t.ipiv, "ipiv", 4, shoal_block(ipiv, 0, 0, larger(k2, 0), INT_MAX), DIM_K,
                 DIM_ONE, INTEGER);
    return submit(&r, OP_LASWP, laswp_driver, &t);
}

static shoal_status factor(request *r, factorization *t, int first_column,
                           const shoal_pivot_floor *pivot_floor, int *info)
{
    report_factorization(r, t, first_column, info);
    t->pivot_floor = checked_floor(r, pivot_floor);
    return submit(r, OP_GETRF_NOPIV, getrf_nopiv_driver, t);
}

shoal_status shoal_getrf_nopiv(shoal_queue *queue, shoal_batch A,
                               const shoal_pivot_floor *pivot_floor, int *info)
{
    request r = request_for(queue, "getrf_nopiv");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 1, A, DIM_M, DIM_N, WRITTEN);
    return factor(&r, &t, 0, pivot_floor, info);
}

shoal_status shoal_getf2_nopiv(shoal_queue *queue, shoal_batch A, int first_column,
                               const shoal_pivot_floor *pivot_floor, int *info)
{
    request r = request_for(queue, "getf2_nopiv");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 1, A, DIM_M, DIM_N, WRITTEN);
    return factor(&r, &t, first_column, pivot_floor, info);
}

shoal_status shoal_gesv_nopiv(shoal_queue *queue, shoal_batch A, shoal_batch B,
                              const shoal_pivot_floor *pivot_floor, int *info)
{
    request r = request_for(queue, "gesv_nopiv");
    factorization t = {0};
    bind_operand(&r, &t.a, "A", 1, A, DIM_N, DIM_N, WRITTEN);
    bind_operand(&r, &t.b, "B", 2, B, DIM_N, DIM_RHS, WRITTEN);
    return factor(&r, &t, 0, pivot_floor, info);
}

/* Transposing L U gives U^T L^T: a lower and an upper triangle again, but the upper is the unit. */
shoal_status shoal_getrs_nopiv(shoal_queue *queue, shoal_trans trans, shoal_batch A, shoal_batch B,
                               int *info)
{
    request r = request_for(queue, "getrs_nopiv");
    const bool plain = trans == SHOAL_NO_TRANS;
    substitution t = {.first = {.unit = plain},
                      .second = {.upper = true, .unit = !plain},
                      .alpha = shoal_real(1)};
    A = transformed(&r, "trans", trans, A);
    bind_operand(&r, &t.first.a, "A", 2, A, DIM_N, DIM_N, READ);
    bind_operand(&r, &t.second.a, "A", 2, A, DIM_N, DIM_N, READ);
    bind_operand(&r, &t.b, "B", 3, B, DIM_N, DIM_RHS, WRITTEN);
    r.info = info;
    return submit(&r, OP_TRSM, trsm_driver, &t);
}
