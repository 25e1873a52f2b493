/* The entry points of shoal/lu.h. */
#include "api/request.h"

#include <shoal/lu.h>

static shoal_status factor(request *r, factorization *t, int first_column,
                           const shoal_pivot_floor *pivot_floor, int *info)
{
    report_factorization(r, t, first_column, info);
    if (pivot_floor) {
        t->pivot_floor = checked_magnitude(r, "the floor's magnitude", pivot_floor->magnitude);
        r->replaced = pivot_floor->replaced;
    }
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
