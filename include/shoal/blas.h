/* Setting, copying, products and triangular solves. As in BLAS, an operand whose scalar is 0 is not
 * read, so it may hold NaN. */
#ifndef SHOAL_BLAS_H
#define SHOAL_BLAS_H

#include <shoal/queue.h>

/* Sets the diagonal of the m x n members of A to beta, and the rest of the part `uplo` to alpha. */
SHOAL_API shoal_status shoal_laset(shoal_queue *queue, shoal_uplo uplo, shoal_scalar alpha,
                                   shoal_scalar beta, shoal_batch A);

/* Copies the part `uplo` of A, with its diagonal, to B. Both are m x n. Through views, this also
 * transposes, conjugates, and converts between batch forms. */
SHOAL_API shoal_status shoal_lacpy(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch B);

/* C = alpha op(A) op(B) + beta C, where op(A) is m x k, op(B) is k x n, and C is m x n. */
SHOAL_API shoal_status shoal_gemm(shoal_queue *queue, shoal_trans trans_a, shoal_trans trans_b,
                                  shoal_scalar alpha, shoal_batch A, shoal_batch B,
                                  shoal_scalar beta, shoal_batch C);

/* C = alpha op(A) op(A)^H + beta C on the triangle `uplo` of the n x n matrix C, where op(A) is
 * n x k. alpha and beta are real, and complex types do not take SHOAL_TRANS. The imaginary parts of
 * C's diagonal are ignored, and set to 0. */
SHOAL_API shoal_status shoal_herk(shoal_queue *queue, shoal_uplo uplo, shoal_trans trans,
                                  shoal_scalar alpha, shoal_batch A, shoal_scalar beta,
                                  shoal_batch C);

/* Overwrites B with the X that solves op(A) X = alpha B (SHOAL_LEFT) or X op(A) = alpha B, by
 * substitution. A is square, and only its triangle `uplo` is read; with SHOAL_UNIT, not even the
 * diagonal. As in BLAS, a zero on the diagonal is not reported, and gives Inf or NaN. */
SHOAL_API shoal_status shoal_trsm(shoal_queue *queue, shoal_side side, shoal_uplo uplo,
                                  shoal_trans trans, shoal_diag diag, shoal_scalar alpha,
                                  shoal_batch A, shoal_batch B);

#endif
