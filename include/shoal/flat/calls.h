/* The flat calls of one precision. Include shoal/flat.h, which defines the macros used here. */

/* Equal sizes. */

/* out[b] = A + b * stride + row + column * lda, and out[b] = A[b] + row + column * lda. */
SHOAL_API shoal_status SHOAL_FLAT(set_pointer)(SHOAL_ELEMENT **out, SHOAL_ELEMENT *A, int lda,
                                               int row, int column, int stride, int count,
                                               shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(displace_pointers)(SHOAL_ELEMENT **out, SHOAL_OUTPUTS A, int lda,
                                                     int row, int column, int count,
                                                     shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(laset_batched)(shoal_uplo uplo, int m, int n,
                                                 SHOAL_ELEMENT off_diagonal, SHOAL_ELEMENT diagonal,
                                                 SHOAL_OUTPUTS A, int lda, int count,
                                                 shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(lacpy_batched)(shoal_uplo uplo, int m, int n, SHOAL_INPUTS A,
                                                 int lda, SHOAL_OUTPUTS B, int ldb, int count,
                                                 shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(transpose_batched)(int m, int n, SHOAL_INPUTS A, int lda,
                                                     SHOAL_OUTPUTS B, int ldb, int count,
                                                     shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(gemm_batched)(shoal_trans trans_a, shoal_trans trans_b, int m,
                                                int n, int k, SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                int lda, SHOAL_INPUTS B, int ldb,
                                                SHOAL_ELEMENT beta, SHOAL_OUTPUTS C, int ldc,
                                                int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(gemm_batched_strided)(
    shoal_trans trans_a, shoal_trans trans_b, int m, int n, int k, SHOAL_ELEMENT alpha,
    const SHOAL_ELEMENT *A, int lda, int64_t stride_a, const SHOAL_ELEMENT *B, int ldb,
    int64_t stride_b, SHOAL_ELEMENT beta, SHOAL_ELEMENT *C, int ldc, int64_t stride_c, int count,
    shoal_queue *queue);
SHOAL_API shoal_status SHOAL_HERK(batched)(shoal_uplo uplo, shoal_trans trans, int n, int k,
                                           SHOAL_PART alpha, SHOAL_INPUTS A, int lda,
                                           SHOAL_PART beta, SHOAL_OUTPUTS C, int ldc, int count,
                                           shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(trsm_batched)(shoal_side side, shoal_uplo uplo, shoal_trans trans,
                                                shoal_diag diag, int m, int n, SHOAL_ELEMENT alpha,
                                                SHOAL_INPUTS A, int lda, SHOAL_OUTPUTS B, int ldb,
                                                int count, shoal_queue *queue);

/* shoal_gemm and shoal_trsm on one column. Increments are positive. */
SHOAL_API shoal_status SHOAL_FLAT(gemv_batched)(shoal_trans trans, int m, int n,
                                                SHOAL_ELEMENT alpha, SHOAL_INPUTS A, int lda,
                                                SHOAL_INPUTS x, int incx, SHOAL_ELEMENT beta,
                                                SHOAL_OUTPUTS y, int incy, int count,
                                                shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(gemv_batched_strided)(
    shoal_trans trans, int m, int n, SHOAL_ELEMENT alpha, const SHOAL_ELEMENT *A, int lda,
    int64_t stride_a, const SHOAL_ELEMENT *x, int incx, int64_t stride_x, SHOAL_ELEMENT beta,
    SHOAL_ELEMENT *y, int incy, int64_t stride_y, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(trsv_batched)(shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                                                int n, SHOAL_INPUTS A, int lda, SHOAL_OUTPUTS x,
                                                int incx, int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(potrf_batched)(shoal_uplo uplo, int n, SHOAL_OUTPUTS A, int lda,
                                                 int *info, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(potrs_batched)(shoal_uplo uplo, int n, int nrhs, SHOAL_INPUTS A,
                                                 int lda, SHOAL_OUTPUTS B, int ldb, int count,
                                                 shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(posv_batched)(shoal_uplo uplo, int n, int nrhs, SHOAL_OUTPUTS A,
                                                int lda, SHOAL_OUTPUTS B, int ldb, int *info,
                                                int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(getrf_batched)(int m, int n, SHOAL_OUTPUTS A, int lda,
                                                 int *const *ipiv, int *info, int count,
                                                 shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(getrs_batched)(shoal_trans trans, int n, int nrhs, SHOAL_INPUTS A,
                                                 int lda, int *const *ipiv, SHOAL_OUTPUTS B,
                                                 int ldb, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(gesv_batched)(int n, int nrhs, SHOAL_OUTPUTS A, int lda,
                                                int *const *ipiv, SHOAL_OUTPUTS B, int ldb,
                                                int *info, int count, shoal_queue *queue);

/* Copies the factors to X, and inverts them there. */
SHOAL_API shoal_status SHOAL_FLAT(getri_outofplace_batched)(int n, SHOAL_INPUTS A, int lda,
                                                            int *const *ipiv, SHOAL_OUTPUTS X,
                                                            int ldx, int *info, int count,
                                                            shoal_queue *queue);

/* Applies pivots k1 to k2 - 1, counted from 1. As in MAGMA, and unlike LAPACK, k2 is left out. */
SHOAL_API shoal_status SHOAL_FLAT(laswp_rowserial_batched)(int n, SHOAL_OUTPUTS A, int lda, int k1,
                                                           int k2, int *const *ipiv, int count,
                                                           shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(getrf_nopiv_batched)(int m, int n, SHOAL_OUTPUTS A, int lda,
                                                       int *info, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(getrs_nopiv_batched)(shoal_trans trans, int n, int nrhs,
                                                       SHOAL_INPUTS A, int lda, SHOAL_OUTPUTS B,
                                                       int ldb, int *info, int count,
                                                       shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(gesv_nopiv_batched)(int n, int nrhs, SHOAL_OUTPUTS A, int lda,
                                                      SHOAL_OUTPUTS B, int ldb, int *info,
                                                      int count, shoal_queue *queue);

/* Panel steps, on the block at row ai and column aj, from 0. `first_column` is MAGMA's gbstep. */
SHOAL_API shoal_status SHOAL_FLAT(potf2_batched)(shoal_uplo uplo, int n, SHOAL_OUTPUTS A, int ai,
                                                 int aj, int lda, int *info, int first_column,
                                                 int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(getf2_nopiv_batched)(int m, int n, SHOAL_OUTPUTS A, int ai,
                                                       int aj, int lda, int *info, int first_column,
                                                       int count, shoal_queue *queue);

/* Householder reflectors. No workspace is used, so `work` may be NULL, and its sizes are ignored.
 * Where no member can fail, `info` is set to 0. */

SHOAL_API shoal_status SHOAL_FLAT(geqrf_batched)(int m, int n, SHOAL_OUTPUTS A, int lda,
                                                 SHOAL_OUTPUTS tau, int *info, int count,
                                                 shoal_queue *queue);

/* geqrf on the block at row ai and column aj, with `tau` from element taui on. */
SHOAL_API shoal_status SHOAL_FLAT(geqr2_batched)(int m, int n, SHOAL_OUTPUTS A, int ai, int aj,
                                                 int lda, SHOAL_OUTPUTS tau, int taui, int *info,
                                                 int count, shoal_queue *queue);

/* Forward and by columns. All of T is formed, whatever `stair` is, with zeros under its diagonal.
 */
SHOAL_API shoal_status SHOAL_FLAT(larft_batched)(int n, int k, int stair, SHOAL_INPUTS V, int ldv,
                                                 SHOAL_INPUTS tau, SHOAL_OUTPUTS T, int ldt,
                                                 SHOAL_OUTPUTS work, int lwork, int count,
                                                 shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(larfb_gemm_batched)(
    shoal_side side, shoal_trans trans, shoal_direction direction, shoal_storage storage, int m,
    int n, int k, SHOAL_INPUTS V, int ldv, SHOAL_INPUTS T, int ldt, SHOAL_OUTPUTS C, int ldc,
    SHOAL_OUTPUTS work, int ldwork, SHOAL_OUTPUTS work_vt, int ldwork_vt, int count,
    shoal_queue *queue);

/* A negative *lwork is a query, which sets it to 0 and does nothing else. */
SHOAL_API shoal_status SHOAL_UNMQR(batched)(shoal_side side, shoal_trans trans, int m, int n, int k,
                                            SHOAL_INPUTS A, int lda, SHOAL_INPUTS tau,
                                            SHOAL_OUTPUTS C, int ldc, void *work, int64_t *lwork,
                                            int *info, int count, shoal_queue *queue);

/* An `lwork` of -1 is a query, which sets work[0], on the host, to 1 and does nothing else. */
SHOAL_API shoal_status SHOAL_FLAT(gels_batched)(shoal_trans trans, int m, int n, int nrhs,
                                                SHOAL_OUTPUTS A, int lda, SHOAL_OUTPUTS B, int ldb,
                                                SHOAL_ELEMENT *work, int lwork, int *info,
                                                int count, shoal_queue *queue);

/* Variable sizes. The calls without maxima copy the sizes to the host to find them, so they wait
 * for the queue, cannot be captured in a graph, and are refused in query mode. They leave the
 * failures of earlier calls for the next shoal_queue_sync. Arrays of sizes are only read, and need
 * only `count` entries. */

SHOAL_API shoal_status SHOAL_FLAT(laset_vbatched)(shoal_uplo uplo, int max_m, int max_n,
                                                  const int *m, const int *n,
                                                  SHOAL_ELEMENT off_diagonal,
                                                  SHOAL_ELEMENT diagonal, SHOAL_OUTPUTS A,
                                                  const int *lda, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(lacpy_vbatched)(shoal_uplo uplo, int max_m, int max_n,
                                                  const int *m, const int *n, SHOAL_INPUTS A,
                                                  const int *lda, SHOAL_OUTPUTS B, const int *ldb,
                                                  int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(gemm_vbatched_max)(shoal_trans trans_a, shoal_trans trans_b,
                                                     const int *m, const int *n, const int *k,
                                                     SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                     const int *lda, SHOAL_INPUTS B, const int *ldb,
                                                     SHOAL_ELEMENT beta, SHOAL_OUTPUTS C,
                                                     const int *ldc, int max_m, int max_n,
                                                     int max_k, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(gemm_vbatched)(shoal_trans trans_a, shoal_trans trans_b,
                                                 const int *m, const int *n, const int *k,
                                                 SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                 const int *lda, SHOAL_INPUTS B, const int *ldb,
                                                 SHOAL_ELEMENT beta, SHOAL_OUTPUTS C,
                                                 const int *ldc, int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_HERK(vbatched_max)(shoal_uplo uplo, shoal_trans trans, const int *n,
                                                const int *k, SHOAL_PART alpha, SHOAL_INPUTS A,
                                                const int *lda, SHOAL_PART beta, SHOAL_OUTPUTS C,
                                                const int *ldc, int count, int max_n, int max_k,
                                                shoal_queue *queue);
SHOAL_API shoal_status SHOAL_HERK(vbatched)(shoal_uplo uplo, shoal_trans trans, const int *n,
                                            const int *k, SHOAL_PART alpha, SHOAL_INPUTS A,
                                            const int *lda, SHOAL_PART beta, SHOAL_OUTPUTS C,
                                            const int *ldc, int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(trsm_vbatched_max)(shoal_side side, shoal_uplo uplo,
                                                     shoal_trans trans, shoal_diag diag, int max_m,
                                                     int max_n, const int *m, const int *n,
                                                     SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                     const int *lda, SHOAL_OUTPUTS B,
                                                     const int *ldb, int count, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(trsm_vbatched)(shoal_side side, shoal_uplo uplo,
                                                 shoal_trans trans, shoal_diag diag, const int *m,
                                                 const int *n, SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                 const int *lda, SHOAL_OUTPUTS B, const int *ldb,
                                                 int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(gemv_vbatched_max)(shoal_trans trans, const int *m, const int *n,
                                                     SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                     const int *lda, SHOAL_INPUTS x,
                                                     const int *incx, SHOAL_ELEMENT beta,
                                                     SHOAL_OUTPUTS y, const int *incy, int count,
                                                     int max_m, int max_n, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(gemv_vbatched)(shoal_trans trans, const int *m, const int *n,
                                                 SHOAL_ELEMENT alpha, SHOAL_INPUTS A,
                                                 const int *lda, SHOAL_INPUTS x, const int *incx,
                                                 SHOAL_ELEMENT beta, SHOAL_OUTPUTS y,
                                                 const int *incy, int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(potrf_vbatched_max)(shoal_uplo uplo, const int *n,
                                                      SHOAL_OUTPUTS A, const int *lda, int *info,
                                                      int count, int max_n, shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(potrf_vbatched)(shoal_uplo uplo, const int *n, SHOAL_OUTPUTS A,
                                                  const int *lda, int *info, int count,
                                                  shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(getrf_vbatched_max)(const int *m, const int *n, int max_m,
                                                      int max_n, SHOAL_OUTPUTS A, const int *lda,
                                                      int *const *ipiv, int *info, int count,
                                                      shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(getrf_vbatched)(const int *m, const int *n, SHOAL_OUTPUTS A,
                                                  const int *lda, int *const *ipiv, int *info,
                                                  int count, shoal_queue *queue);

SHOAL_API shoal_status SHOAL_FLAT(getrf_nopiv_vbatched_max)(const int *m, const int *n, int max_m,
                                                            int max_n, SHOAL_OUTPUTS A,
                                                            const int *lda, int *info, int count,
                                                            shoal_queue *queue);
SHOAL_API shoal_status SHOAL_FLAT(getrf_nopiv_vbatched)(const int *m, const int *n, SHOAL_OUTPUTS A,
                                                        const int *lda, int *info, int count,
                                                        shoal_queue *queue);

#undef SHOAL_FLAT
#undef SHOAL_HERK
#undef SHOAL_UNMQR
#undef SHOAL_ELEMENT
#undef SHOAL_PART
