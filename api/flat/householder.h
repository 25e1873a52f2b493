/* The flat calls on Householder reflectors, in the precision of the file that includes this. */
#include "api/flat/operands.h"

/* After a routine in which no member can fail. laset takes no integers, but a float's 0 has the
 * same bits. */
static shoal_status report_success(shoal_queue *queue, shoal_status status, int *info, int count)
{
    if (status != SHOAL_OK || !info)
        return status;
    return shoal_laset(queue, SHOAL_FULL, shoal_real(0), shoal_real(0),
                       shoal_row_major(SHOAL_S, info, 1, 1, count));
}

shoal_status FLAT(geqr2_batched)(int m, int n, outputs A, int ai, int aj, int lda, outputs tau,
                                 int taui, int *info, int count, shoal_queue *queue)
{
    const int k = smaller(m, n);
    const shoal_status status = shoal_geqrf(queue, blocks(A, ai, aj, m, n, lda, count),
                                            blocks(tau, taui, 0, k, 1, end_of(taui, k), count));
    return report_success(queue, status, info, count);
}

shoal_status FLAT(geqrf_batched)(int m, int n, outputs A, int lda, outputs tau, int *info,
                                 int count, shoal_queue *queue)
{
    return FLAT(geqr2_batched)(m, n, A, 0, 0, lda, tau, 0, info, count, queue);
}

/* MAGMA's callers multiply by T as a full matrix. */
shoal_status FLAT(larft_batched)(int n, int k, [[maybe_unused]] int stair, inputs V, int ldv,
                                 inputs tau, outputs T, int ldt, [[maybe_unused]] outputs work,
                                 [[maybe_unused]] int lwork, int count, shoal_queue *queue)
{
    const shoal_batch triangle = matrices(T, k, k, ldt, count);
    const shoal_status status =
        shoal_larft(queue, SHOAL_FORWARD, SHOAL_COLUMNWISE, matrices(V, n, k, ldv, count),
                    matrices(tau, k, 1, k, count), triangle);
    if (status != SHOAL_OK)
        return status;
    return shoal_laset(queue, SHOAL_LOWER, shoal_real(0), shoal_real(0),
                       shoal_displace(triangle, 1, 0));
}

shoal_status FLAT(larfb_gemm_batched)(shoal_side side, shoal_trans trans, shoal_direction direction,
                                      shoal_storage storage, int m, int n, int k, inputs V, int ldv,
                                      inputs T, int ldt, outputs C, int ldc,
                                      [[maybe_unused]] outputs work, [[maybe_unused]] int ldwork,
                                      [[maybe_unused]] outputs work_vt,
                                      [[maybe_unused]] int ldwork_vt, int count, shoal_queue *queue)
{
    const shoal_trans stored = storage == SHOAL_ROWWISE ? SHOAL_TRANS : SHOAL_NO_TRANS;
    return shoal_larfb(queue, side, trans, direction, storage,
                       factors(stored, V, side == SHOAL_LEFT ? m : n, k, ldv, count),
                       matrices(T, k, k, ldt, count), matrices(C, m, n, ldc, count));
}

shoal_status UNMQR(batched)(shoal_side side, shoal_trans trans, int m, int n, int k, inputs A,
                            int lda, inputs tau, outputs C, int ldc, [[maybe_unused]] void *work,
                            int64_t *lwork, int *info, int count, shoal_queue *queue)
{
    if (lwork && *lwork < 0) {
        *lwork = 0;
        return SHOAL_OK;
    }
    const shoal_status status =
        shoal_unmqr(queue, side, trans, matrices(A, side == SHOAL_LEFT ? m : n, k, lda, count),
                    matrices(tau, k, 1, k, count), matrices(C, m, n, ldc, count));
    return report_success(queue, status, info, count);
}

shoal_status FLAT(gels_batched)(shoal_trans trans, int m, int n, int nrhs, outputs A, int lda,
                                outputs B, int ldb, element *work, int lwork, int *info, int count,
                                shoal_queue *queue)
{
    if (lwork == -1) {
        if (work)
            *work = 1;
        return SHOAL_OK;
    }
    return shoal_gels(queue, trans, matrices(A, m, n, lda, count),
                      matrices(B, larger(m, n), nrhs, ldb, count), info);
}
