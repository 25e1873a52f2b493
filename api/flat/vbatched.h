/* The flat calls on members of variable sizes, in the precision of the file that includes this. */
#include "api/flat/maxima.h"
#include "api/flat/operands.h"

shoal_status FLAT(laset_vbatched)(shoal_uplo uplo, int max_m, int max_n, const int *m, const int *n,
                                  element off_diagonal, element diagonal, outputs A, const int *lda,
                                  int count, shoal_queue *queue)
{
    return shoal_laset(queue, uplo, scalar(off_diagonal), scalar(diagonal),
                       varied(A, m, n, lda, max_m, max_n, count));
}

shoal_status FLAT(lacpy_vbatched)(shoal_uplo uplo, int max_m, int max_n, const int *m, const int *n,
                                  inputs A, const int *lda, outputs B, const int *ldb, int count,
                                  shoal_queue *queue)
{
    return shoal_lacpy(queue, uplo, varied(A, m, n, lda, max_m, max_n, count),
                       varied(B, m, n, ldb, max_m, max_n, count));
}

shoal_status FLAT(gemm_vbatched_max)(shoal_trans trans_a, shoal_trans trans_b, const int *m,
                                     const int *n, const int *k, element alpha, inputs A,
                                     const int *lda, inputs B, const int *ldb, element beta,
                                     outputs C, const int *ldc, int max_m, int max_n, int max_k,
                                     int count, shoal_queue *queue)
{
    return shoal_gemm(queue, trans_a, trans_b, scalar(alpha),
                      varied_factors(trans_a, A, m, k, lda, max_m, max_k, count),
                      varied_factors(trans_b, B, k, n, ldb, max_k, max_n, count), scalar(beta),
                      varied(C, m, n, ldc, max_m, max_n, count));
}

shoal_status FLAT(gemm_vbatched)(shoal_trans trans_a, shoal_trans trans_b, const int *m,
                                 const int *n, const int *k, element alpha, inputs A,
                                 const int *lda, inputs B, const int *ldb, element beta, outputs C,
                                 const int *ldc, int count, shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, m, n, k);
    return max.status != SHOAL_OK
               ? max.status
               : FLAT(gemm_vbatched_max)(trans_a, trans_b, m, n, k, alpha, A, lda, B, ldb, beta, C,
                                         ldc, max.of[0], max.of[1], max.of[2], count, queue);
}

shoal_status HERK(vbatched_max)(shoal_uplo uplo, shoal_trans trans, const int *n, const int *k,
                                part alpha, inputs A, const int *lda, part beta, outputs C,
                                const int *ldc, int count, int max_n, int max_k, shoal_queue *queue)
{
    return shoal_herk(queue, uplo, trans, shoal_real(alpha),
                      varied_factors(trans, A, n, k, lda, max_n, max_k, count), shoal_real(beta),
                      varied(C, n, n, ldc, max_n, max_n, count));
}

shoal_status HERK(vbatched)(shoal_uplo uplo, shoal_trans trans, const int *n, const int *k,
                            part alpha, inputs A, const int *lda, part beta, outputs C,
                            const int *ldc, int count, shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, n, k);
    return max.status != SHOAL_OK ? max.status
                                  : HERK(vbatched_max)(uplo, trans, n, k, alpha, A, lda, beta, C,
                                                       ldc, count, max.of[0], max.of[1], queue);
}

shoal_status FLAT(trsm_vbatched_max)(shoal_side side, shoal_uplo uplo, shoal_trans trans,
                                     shoal_diag diag, int max_m, int max_n, const int *m,
                                     const int *n, element alpha, inputs A, const int *lda,
                                     outputs B, const int *ldb, int count, shoal_queue *queue)
{
    const shoal_batch triangles = side == SHOAL_LEFT ? varied(A, m, m, lda, max_m, max_m, count)
                                                     : varied(A, n, n, lda, max_n, max_n, count);
    return shoal_trsm(queue, side, uplo, trans, diag, scalar(alpha), triangles,
                      varied(B, m, n, ldb, max_m, max_n, count));
}

shoal_status FLAT(trsm_vbatched)(shoal_side side, shoal_uplo uplo, shoal_trans trans,
                                 shoal_diag diag, const int *m, const int *n, element alpha,
                                 inputs A, const int *lda, outputs B, const int *ldb, int count,
                                 shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, m, n);
    return max.status != SHOAL_OK
               ? max.status
               : FLAT(trsm_vbatched_max)(side, uplo, trans, diag, max.of[0], max.of[1], m, n, alpha,
                                         A, lda, B, ldb, count, queue);
}

shoal_status FLAT(gemv_vbatched_max)(shoal_trans trans, const int *m, const int *n, element alpha,
                                     inputs A, const int *lda, inputs x, const int *incx,
                                     element beta, outputs y, const int *incy, int count, int max_m,
                                     int max_n, shoal_queue *queue)
{
    const bool plain = trans == SHOAL_NO_TRANS;
    return shoal_gemm(
        queue, trans, SHOAL_NO_TRANS, scalar(alpha), varied(A, m, n, lda, max_m, max_n, count),
        varied_vectors(x, plain ? n : m, incx, plain ? max_n : max_m, count), scalar(beta),
        varied_vectors(y, plain ? m : n, incy, plain ? max_m : max_n, count));
}

shoal_status FLAT(gemv_vbatched)(shoal_trans trans, const int *m, const int *n, element alpha,
                                 inputs A, const int *lda, inputs x, const int *incx, element beta,
                                 outputs y, const int *incy, int count, shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, m, n);
    return max.status != SHOAL_OK
               ? max.status
               : FLAT(gemv_vbatched_max)(trans, m, n, alpha, A, lda, x, incx, beta, y, incy, count,
                                         max.of[0], max.of[1], queue);
}

shoal_status FLAT(potrf_vbatched_max)(shoal_uplo uplo, const int *n, outputs A, const int *lda,
                                      int *info, int count, int max_n, shoal_queue *queue)
{
    return shoal_potrf(queue, uplo, varied(A, n, n, lda, max_n, max_n, count), info);
}

shoal_status FLAT(potrf_vbatched)(shoal_uplo uplo, const int *n, outputs A, const int *lda,
                                  int *info, int count, shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, n);
    return max.status != SHOAL_OK
               ? max.status
               : FLAT(potrf_vbatched_max)(uplo, n, A, lda, info, count, max.of[0], queue);
}

shoal_status FLAT(getrf_vbatched_max)(const int *m, const int *n, int max_m, int max_n, outputs A,
                                      const int *lda, int *const *ipiv, int *info, int count,
                                      shoal_queue *queue)
{
    return shoal_getrf(queue, varied(A, m, n, lda, max_m, max_n, count),
                       pivots(ipiv, smaller(max_m, max_n), count), info);
}

shoal_status FLAT(getrf_vbatched)(const int *m, const int *n, outputs A, const int *lda,
                                  int *const *ipiv, int *info, int count, shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, m, n);
    return max.status != SHOAL_OK ? max.status
                                  : FLAT(getrf_vbatched_max)(m, n, max.of[0], max.of[1], A, lda,
                                                             ipiv, info, count, queue);
}

shoal_status FLAT(getrf_nopiv_vbatched_max)(const int *m, const int *n, int max_m, int max_n,
                                            outputs A, const int *lda, int *info, int count,
                                            shoal_queue *queue)
{
    return shoal_getrf_nopiv(queue, varied(A, m, n, lda, max_m, max_n, count), NULL, info);
}

shoal_status FLAT(getrf_nopiv_vbatched)(const int *m, const int *n, outputs A, const int *lda,
                                        int *info, int count, shoal_queue *queue)
{
    const maxima max = FIND_MAXIMA(queue, count, m, n);
    return max.status != SHOAL_OK ? max.status
                                  : FLAT(getrf_nopiv_vbatched_max)(m, n, max.of[0], max.of[1], A,
                                                                   lda, info, count, queue);
}
