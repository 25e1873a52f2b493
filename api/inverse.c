/* The entry points of shoal/inverse.h. */
#include "api/request.h"

#include <shoal/inverse.h>

shoal_status shoal_inverse(shoal_queue *queue, shoal_batch A, shoal_batch X, int *info)
{
    request r = request_for(queue, "inverse");
    front t = {.solved = true, .inverts = true, .in_place = is_same_batch(&A, &X)};
    bind_operand(&r, &t.a11, "A", 1, A, DIM_N, DIM_N, READ);
    bind_operand(&r, &t.b1, "X", 2, X, DIM_N, DIM_N, WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_GETRF, getrf_driver, &t);
}

shoal_status shoal_getri(shoal_queue *queue, shoal_batch A, shoal_batch ipiv, int *info)
{
    request r = request_for(queue, "getri");
    pivoted_solve t = {0};
    bind_operand(&r, &t.a, "A", 1, A, DIM_N, DIM_N, WRITTEN);
    bind_operand(&r, &t.ipiv, "ipiv", 2, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER);
    report_failures(&r, info);
    return submit(&r, OP_INVERT, getri_driver, &t);
}

shoal_status shoal_potri(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, int *info)
{
    request r = request_for(queue, "potri");
    triangle t = {0};
    bind_operand(&r, &t.a, "A", 2, as_lower(&r, uplo, A), DIM_N, DIM_N, WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_INVERT, potri_driver, &t);
}

shoal_status shoal_trtri(shoal_queue *queue, shoal_uplo uplo, shoal_diag diag, shoal_batch A,
                         int *info)
{
    request r = request_for(queue, "trtri");
    check_triangle(&r, uplo);
    triangle t = {.upper = uplo == SHOAL_UPPER, .unit = is_unit(&r, diag)};
    bind_operand(&r, &t.a, "A", 3, A, DIM_N, DIM_N, WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_INVERT, trtri_driver, &t);
}
