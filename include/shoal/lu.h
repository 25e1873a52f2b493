/* LU factorization without pivoting. It is stable only for matrices that need no row exchanges,
 * such as diagonally dominant ones, or together with a pivot floor and iterative refinement. */
#ifndef SHOAL_LU_H
#define SHOAL_LU_H

#include <shoal/queue.h>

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

/* Overwrites the n x nrhs matrix B with op(A)^-1 B, given the factors of the n x n matrix A.
 * As in LAPACK, the factors are taken on trust: `info` is never positive. */
SHOAL_API shoal_status shoal_getrs_nopiv(shoal_queue *queue, shoal_trans trans, shoal_batch A,
                                         shoal_batch B, int *info);

/* shoal_getrf_nopiv, then shoal_getrs_nopiv on the members that did not fail. */
SHOAL_API shoal_status shoal_gesv_nopiv(shoal_queue *queue, shoal_batch A, shoal_batch B,
                                        const shoal_pivot_floor *pivot_floor, int *info);

#endif
