/* The entry points of shoal/blas.h, and shoal_displace_pointers. */
#include "api/request.h"

#include <shoal/blas.h>
#include <stdalign.h>

shoal_status shoal_displace_pointers(shoal_queue *queue, shoal_batch A, void *pointers)
{
    request r = request_for(queue, "displace_pointers");
    addressing t = {.pointers = pointers};
    bind_operand(&r, &t.a, "A", 1, A, DIM_M, DIM_N, ANY_TYPE);
    REQUIRE(&r, pointers || r.count == 0 || queue->query, "pointers is NULL");
    check_array(&r, "pointers", pointers, alignof(void *));
    return submit(&r, OP_POINTERS, pointers_driver, &t);
}

shoal_status shoal_laset(shoal_queue *queue, shoal_uplo uplo, shoal_scalar alpha, shoal_scalar beta,
                         shoal_batch A)
{
    request r = request_for(queue, "laset");
    copying t = {.part = uplo};
    check_part(&r, uplo);
    bind_operand(&r, &t.to, "A", 4, A, DIM_M, DIM_N, WRITTEN);
    t.off_diagonal = checked_scalar(&r, "alpha", alpha);
    t.diagonal = checked_scalar(&r, "beta", beta);
    return submit(&r, OP_COPY, copy_driver, &t);
}

shoal_status shoal_lacpy(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch B)
{
    request r = request_for(queue, "lacpy");
    copying t = {.part = uplo};
    check_part(&r, uplo);
    bind_operand(&r, &t.from, "A", 2, A, DIM_M, DIM_N, READ);
    bind_operand(&r, &t.to, "B", 3, B, DIM_M, DIM_N, WRITTEN);
    return submit(&r, OP_COPY, copy_driver, &t);
}

shoal_status shoal_gemm(shoal_queue *queue, shoal_trans trans_a, shoal_trans trans_b,
                        shoal_scalar alpha, shoal_batch A, shoal_batch B, shoal_scalar beta,
                        shoal_batch C)
{
    request r = request_for(queue, "gemm");
    product t = {.part = SHOAL_FULL};
    bind_operand(&r, &t.a, "A", 4, transformed(&r, "trans_a", trans_a, A), DIM_M, DIM_K, READ);
    bind_operand(&r, &t.b, "B", 5, transformed(&r, "trans_b", trans_b, B), DIM_K, DIM_N, READ);
    bind_operand(&r, &t.c, "C", 7, C, DIM_M, DIM_N, WRITTEN);
    t.alpha = checked_scalar(&r, "alpha", alpha);
    t.beta = checked_scalar(&r, "beta", beta);
    return submit(&r, OP_GEMM, gemm_driver, &t);
}

shoal_status shoal_herk(shoal_queue *queue, shoal_uplo uplo, shoal_trans trans, shoal_scalar alpha,
                        shoal_batch A, shoal_scalar beta, shoal_batch C)
{
    request r = request_for(queue, "herk");
    product t = {.part = uplo, .real_diagonal = true};
    check_triangle(&r, uplo);
    A = is_adjoint(&r, trans, A.type) ? adjoint_of(A) : A;
    check_real(&r, "alpha", alpha);
    check_real(&r, "beta", beta);
    bind_operand(&r, &t.a, "A", 4, A, DIM_N, DIM_K, READ);
    bind_operand(&r, &t.b, "A", 4, adjoint_of(A), DIM_K, DIM_N, READ);
    bind_operand(&r, &t.c, "C", 6, C, DIM_N, DIM_N, WRITTEN);
    t.alpha = checked_scalar(&r, "alpha", alpha);
    t.beta = checked_scalar(&r, "beta", beta);
    return submit(&r, OP_GEMM, gemm_driver, &t);
}

shoal_status shoal_trsm(shoal_queue *queue, shoal_side side, shoal_uplo uplo, shoal_trans trans,
                        shoal_diag diag, shoal_scalar alpha, shoal_batch A, shoal_batch B)
{
    request r = request_for(queue, "trsm");
    const bool right = is_right(&r, side);
    check_triangle(&r, uplo);
    const bool unit = is_unit(&r, diag);

    bool upper = (uplo == SHOAL_UPPER) == (trans == SHOAL_NO_TRANS);
    A = transformed(&r, "trans", trans, A);
    if (right) { /* X A = B is A^T X^T = B^T */
        A = shoal_transpose(A);
        B = shoal_transpose(B);
        upper = !upper;
    }
    substitution t = {.first = {.upper = upper, .unit = unit}};
    bind_operand(&r, &t.first.a, "A", 6, A, DIM_N, DIM_N, READ);
    bind_operand(&r, &t.b, side == SHOAL_LEFT ? "B" : "B^T", 7, B, DIM_N, DIM_RHS, WRITTEN);
    t.alpha = checked_scalar(&r, "alpha", alpha);
    return submit(&r, OP_TRSM, trsm_driver, &t);
}
