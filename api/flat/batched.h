/* The flat calls on members of equal sizes, in the precision of the file that includes this. */
#include "api/flat/operands.h"
#include "api/flat/pointers.h"

shoal_status FLAT(set_pointer)(element **out, element *A, int lda, int row, int column, int stride,
                               int count, shoal_queue *queue)
{
    return point_into_strided(queue, TYPE, out, A, lda, row, column, stride, count);
}

shoal_status FLAT(displace_pointers)(element **out, outputs A, int lda, int row, int column,
                                     int count, shoal_queue *queue)
{
    return point_into_members(queue, TYPE, out, A, lda, row, column, count);
}

shoal_status FLAT(laset_batched)(shoal_uplo uplo, int m, int n, element off_diagonal,
                                 element diagonal, outputs A, int lda, int count,
                                 shoal_queue *queue)
{
    return shoal_laset(queue, uplo, scalar(off_diagonal), scalar(diagonal),
                       matrices(A, m, n, lda, count));
}

shoal_status FLAT(lacpy_batched)(shoal_uplo uplo, int m, int n, inputs A, int lda, outputs B,
                                 int ldb, int count, shoal_queue *queue)
{
    return shoal_lacpy(queue, uplo, matrices(A, m, n, lda, count), matrices(B, m, n, ldb, count));
}

shoal_status FLAT(transpose_batched)(int m, int n, inputs A, int lda, outputs B, int ldb, int count,
                                     shoal_queue *queue)
{
    return shoal_lacpy(queue, SHOAL_FULL, shoal_transpose(matrices(A, m, n, lda, count)),
                       matrices(B, n, m, ldb, count));
}

shoal_status FLAT(gemm_batched)(shoal_trans trans_a, shoal_trans trans_b, int m, int n, int k,
                                element alpha, inputs A, int lda, inputs B, int ldb, element beta,
                                outputs C, int ldc, int count, shoal_queue *queue)
{
    return shoal_gemm(queue, trans_a, trans_b, scalar(alpha), factors(trans_a, A, m, k, lda, count),
                      factors(trans_b, B, k, n, ldb, count), scalar(beta),
                      matrices(C, m, n, ldc, count));
}

shoal_status FLAT(gemm_batched_strided)(shoal_trans trans_a, shoal_trans trans_b, int m, int n,
                                        int k, element alpha, const element *A, int lda,
                                        int64_t stride_a, const element *B, int ldb,
                                        int64_t stride_b, element beta, element *C, int ldc,
                                        int64_t stride_c, int count, shoal_queue *queue)
{
    return shoal_gemm(queue, trans_a, trans_b, scalar(alpha),
                      strided_factors(trans_a, A, m, k, lda, stride_a, count),
                      strided_factors(trans_b, B, k, n, ldb, stride_b, count), scalar(beta),
                      shoal_strided(TYPE, C, m, n, ldc, stride_c, count));
}

shoal_status HERK(batched)(shoal_uplo uplo, shoal_trans trans, int n, int k, part alpha, inputs A,
                           int lda, part beta, outputs C, int ldc, int count, shoal_queue *queue)
{
    return shoal_herk(queue, uplo, trans, shoal_real(alpha), factors(trans, A, n, k, lda, count),
                      shoal_real(beta), matrices(C, n, n, ldc, count));
}

shoal_status FLAT(trsm_batched)(shoal_side side, shoal_uplo uplo, shoal_trans trans,
                                shoal_diag diag, int m, int n, element alpha, inputs A, int lda,
                                outputs B, int ldb, int count, shoal_queue *queue)
{
    const int order = side == SHOAL_LEFT ? m : n;
    return shoal_trsm(queue, side, uplo, trans, diag, scalar(alpha),
                      matrices(A, order, order, lda, count), matrices(B, m, n, ldb, count));
}

shoal_status FLAT(gemv_batched)(shoal_trans trans, int m, int n, element alpha, inputs A, int lda,
                                inputs x, int incx, element beta, outputs y, int incy, int count,
                                shoal_queue *queue)
{
    const bool plain = trans == SHOAL_NO_TRANS;
    return shoal_gemm(queue, trans, SHOAL_NO_TRANS, scalar(alpha), matrices(A, m, n, lda, count),
                      vectors(x, plain ? n : m, incx, count), scalar(beta),
                      vectors(y, plain ? m : n, incy, count));
}

shoal_status FLAT(gemv_batched_strided)(shoal_trans trans, int m, int n, element alpha,
                                        const element *A, int lda, int64_t stride_a,
                                        const element *x, int incx, int64_t stride_x, element beta,
                                        element *y, int incy, int64_t stride_y, int count,
                                        shoal_queue *queue)
{
    const bool plain = trans == SHOAL_NO_TRANS;
    return shoal_gemm(queue, trans, SHOAL_NO_TRANS, scalar(alpha),
                      shoal_strided(TYPE, A, m, n, lda, stride_a, count),
                      strided_vectors(x, plain ? n : m, incx, stride_x, count), scalar(beta),
                      strided_vectors(y, plain ? m : n, incy, stride_y, count));
}

shoal_status FLAT(trsv_batched)(shoal_uplo uplo, shoal_trans trans, shoal_diag diag, int n,
                                inputs A, int lda, outputs x, int incx, int count,
                                shoal_queue *queue)
{
    return shoal_trsm(queue, SHOAL_LEFT, uplo, trans, diag, shoal_real(1),
                      matrices(A, n, n, lda, count), vectors(x, n, incx, count));
}

shoal_status FLAT(potrf_batched)(shoal_uplo uplo, int n, outputs A, int lda, int *info, int count,
                                 shoal_queue *queue)
{
    return shoal_potrf(queue, uplo, matrices(A, n, n, lda, count), info);
}

shoal_status FLAT(potrs_batched)(shoal_uplo uplo, int n, int nrhs, inputs A, int lda, outputs B,
                                 int ldb, int count, shoal_queue *queue)
{
    return shoal_potrs(queue, uplo, matrices(A, n, n, lda, count), matrices(B, n, nrhs, ldb, count),
                       NULL);
}

shoal_status FLAT(posv_batched)(shoal_uplo uplo, int n, int nrhs, outputs A, int lda, outputs B,
                                int ldb, int *info, int count, shoal_queue *queue)
{
    return shoal_posv(queue, uplo, matrices(A, n, n, lda, count), matrices(B, n, nrhs, ldb, count),
                      info);
}

shoal_status FLAT(getrf_batched)(int m, int n, outputs A, int lda, int *const *ipiv, int *info,
                                 int count, shoal_queue *queue)
{
    return shoal_getrf(queue, matrices(A, m, n, lda, count), pivots(ipiv, smaller(m, n), count),
                       info);
}

shoal_status FLAT(getrs_batched)(shoal_trans trans, int n, int nrhs, inputs A, int lda,
                                 int *const *ipiv, outputs B, int ldb, int count,
                                 shoal_queue *queue)
{
    return shoal_getrs(queue, trans, matrices(A, n, n, lda, count), pivots(ipiv, n, count),
                       matrices(B, n, nrhs, ldb, count), NULL);
}

shoal_status FLAT(gesv_batched)(int n, int nrhs, outputs A, int lda, int *const *ipiv, outputs B,
                                int ldb, int *info, int count, shoal_queue *queue)
{
    return shoal_gesv(queue, matrices(A, n, n, lda, count), pivots(ipiv, n, count),
                      matrices(B, n, nrhs, ldb, count), info);
}

shoal_status FLAT(getri_outofplace_batched)(int n, inputs A, int lda, int *const *ipiv, outputs X,
                                            int ldx, int *info, int count, shoal_queue *queue)
{
    const shoal_batch inverse = matrices(X, n, n, ldx, count);
    const shoal_status status =
        shoal_lacpy(queue, SHOAL_FULL, matrices(A, n, n, lda, count), inverse);
    return status != SHOAL_OK ? status : shoal_getri(queue, inverse, pivots(ipiv, n, count), info);
}

shoal_status FLAT(laswp_rowserial_batched)(int n, outputs A, int lda, int k1, int k2,
                                           int *const *ipiv, int count, shoal_queue *queue)
{
    const int last = larger(k2, 1) - 1;
    return shoal_laswp(queue, matrices(A, lda, n, lda, count), k1, last, pivots(ipiv, last, count),
                       1);
}

shoal_status FLAT(getrf_nopiv_batched)(int m, int n, outputs A, int lda, int *info, int count,
                                       shoal_queue *queue)
{
    return shoal_getrf_nopiv(queue, matrices(A, m, n, lda, count), NULL, info);
}

shoal_status FLAT(getrs_nopiv_batched)(shoal_trans trans, int n, int nrhs, inputs A, int lda,
                                       outputs B, int ldb, int *info, int count, shoal_queue *queue)
{
    return shoal_getrs_nopiv(queue, trans, matrices(A, n, n, lda, count),
                             matrices(B, n, nrhs, ldb, count), info);
}

shoal_status FLAT(gesv_nopiv_batched)(int n, int nrhs, outputs A, int lda, outputs B, int ldb,
                                      int *info, int count, shoal_queue *queue)
{
    return shoal_gesv_nopiv(queue, matrices(A, n, n, lda, count), matrices(B, n, nrhs, ldb, count),
                            NULL, info);
}

shoal_status FLAT(potf2_batched)(shoal_uplo uplo, int n, outputs A, int ai, int aj, int lda,
                                 int *info, int first_column, int count, shoal_queue *queue)
{
    return shoal_potf2(queue, uplo, blocks(A, ai, aj, n, n, lda, count), first_column, info);
}

shoal_status FLAT(getf2_nopiv_batched)(int m, int n, outputs A, int ai, int aj, int lda, int *info,
                                       int first_column, int count, shoal_queue *queue)
{
    return shoal_getf2_nopiv(queue, blocks(A, ai, aj, m, n, lda, count), first_column, NULL, info);
}
