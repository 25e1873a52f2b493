/* LU factorization, with partial pivoting or without.
 *
 * `ipiv` is a SHOAL_INT batch of one column, with at least as many rows as the member has pivots.
 * As in LAPACK it counts from 1: row i was exchanged with row ipiv(i). */
#ifndef SHOAL_LU_H
#define SHOAL_LU_H

#include <shoal/queue.h>

/* Overwrites the m x n matrix A = P L U with its factors; L's unit diagonal is not stored. A pivot
 * is the first of the largest elements of its column, by |re| + |im|. info = j > 0: pivot j was the
 * first to be exactly 0. The factors are complete even so. */
SHOAL_API shoal_status shoal_getrf(shoal_queue *queue, shoal_batch A, shoal_batch ipiv, int *info);

/* Overwrites the n x nrhs matrix B with op(A)^-1 B, given the factors of the n x n matrix A.
 * As in LAPACK, the factors are taken on trust: `info` is never positive. */
SHOAL_API shoal_status shoal_getrs(shoal_queue *queue, shoal_trans trans, shoal_batch A,
                                   shoal_batch ipiv, shoal_batch B, int *info);

/* shoal_getrf, then shoal_getrs on the members that did not fail. */
SHOAL_API shoal_status shoal_gesv(shoal_queue *queue, shoal_batch A, shoal_batch ipiv,
                                  shoal_batch B, int *info);

/* Exchanges row i of A with row ipiv(i), for i from k1 up to k2; or from k2 down to k1, if `incx`
 * is -1 and not 1. Rows count from 1, and k2 is clipped to the rows of each member of A and of
 * ipiv. Here and in every routine that reads pivots, one that is not a row of A exchanges nothing.
 */
SHOAL_API shoal_status shoal_laswp(shoal_queue *queue, shoal_batch A, int k1, int k2,
                                   shoal_batch ipiv, int incx);

/* The rest is LU without pivoting. It is stable only for matrices that need no row exchanges, such
 * as diagonally dominant ones, or together with a pivot floor and iterative refinement. */

/* Asks that a pivot of modulus under `magnitude` be raised to that modulus when the elimination
 * reaches it. Its sign or phase is kept, and a zero becomes +magnitude. */
typedef struct {
    double magnitude; /* at least 0, and finite in the operands' precision */
    int *replaced;    /* NULL, or one int a member, on the device: how many pivots were raised */
} shoal_pivot_floor;

/* Overwrites the m x n matrix A = L U with its factors; L's unit diagonal is not stored.
 * `pivot_floor` may be NULL.
 * info = j > 0: pivot j was exactly 0. The leading block of order j - 1 then holds its factors, and
 * the rest holds intermediate values, which may be NaN. */
SHOAL_API shoal_status shoal_getrf_nopiv(shoal_queue *queue, shoal_batch A,
                                         const shoal_pivot_floor *pivot_floor, int *info);

/* The panel step, for callers who block by themselves: shoal_getrf_nopiv on an m x n panel that
 * starts at column `first_column` of the whole matrix, which is added to a failure's column. If
 * that is 0, `info` and `replaced` start afresh; otherwise `replaced` is added to, and a member
 * whose `info` is not 0 is left as it is, and so is its `info`. */
SHOAL_API shoal_status shoal_getf2_nopiv(shoal_queue *queue, shoal_batch A, int first_column,
                                         const shoal_pivot_floor *pivot_floor, int *info);

/* shoal_getrs, for factors without pivots. */
SHOAL_API shoal_status shoal_getrs_nopiv(shoal_queue *queue, shoal_trans trans, shoal_batch A,
                                         shoal_batch B, int *info);

/* shoal_getrf_nopiv, then shoal_getrs_nopiv on the members that did not fail. */
SHOAL_API shoal_status shoal_gesv_nopiv(shoal_queue *queue, shoal_batch A, shoal_batch B,
                                        const shoal_pivot_floor *pivot_floor, int *info);

#endif
