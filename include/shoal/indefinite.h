/* Hermitian and symmetric indefinite systems, by LDL^H with Bunch and Kaufman's pivoting.
 *
 * A = L D L^H, or U D U^H for SHOAL_UPPER, where D has diagonal blocks of order 1 and 2, and L or U
 * is a product of exchanges and unit triangles. Only the triangle `uplo` is read or written. The
 * factors and `ipiv` are stored as LAPACK's hetrf and sytrf store them.
 *
 * `ipiv` is a SHOAL_INT batch of one column, with at least n rows, and counts from 1:
 * - ipiv(k) = p > 0: D(k, k) is a block, and rows and columns k and p were exchanged.
 * - ipiv(k) = ipiv(k + 1) = -p: D has a block of order 2 at k, and p was exchanged with k + 1; or
 *   for SHOAL_UPPER, with k. */
#ifndef SHOAL_INDEFINITE_H
#define SHOAL_INDEFINITE_H

#include <shoal/queue.h>

/* Overwrites the Hermitian n x n matrix A with its factors. The imaginary parts of its diagonal are
 * ignored. info = j > 0: D(j, j) is exactly 0 or is NaN, and was the first such in the order of
 * elimination, which for SHOAL_UPPER starts at n. After a 0 the factors are complete even so. */
SHOAL_API shoal_status shoal_hetrf(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch ipiv, int *info);

/* Overwrites the n x nrhs matrix B with A^-1 B, given the factors. As in LAPACK, they are taken on
 * trust: `info` is never positive. A pivot that is not a row of A exchanges nothing. */
SHOAL_API shoal_status shoal_hetrs(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch ipiv, shoal_batch B, int *info);

/* shoal_hetrf, then shoal_hetrs on the members that did not fail. */
SHOAL_API shoal_status shoal_hesv(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                  shoal_batch ipiv, shoal_batch B, int *info);

/* The same three for a symmetric A = L D L^T, whose diagonal may be complex. For real types there
 * is no difference. */
SHOAL_API shoal_status shoal_sytrf(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch ipiv, int *info);

SHOAL_API shoal_status shoal_sytrs(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch ipiv, shoal_batch B, int *info);

SHOAL_API shoal_status shoal_sysv(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                  shoal_batch ipiv, shoal_batch B, int *info);

/* Given the factors of Hermitian matrices, in either triangle, sets counts[3 b], counts[3 b + 1]
 * and counts[3 b + 2] to the numbers of positive, negative and zero eigenvalues of member b. The
 * array lives where the matrices do. These are the signs of D, so only an exact 0 counts as zero,
 * and a NaN counts as nothing. */
SHOAL_API shoal_status shoal_inertia(shoal_queue *queue, shoal_batch A, shoal_batch ipiv,
                                     int *counts);

/* The step of shoal_hetrf for a block of order 2: the m x 2 matrix A becomes C D^-1. W has m + 2
 * rows and 2 columns: for SHOAL_LOWER it is [D; C], and for SHOAL_UPPER [C; D]. If m is 0, W may be
 * empty. D is Hermitian, and given by its triangle `uplo` and the real parts of its diagonal. All
 * is first divided by its off-diagonal element, so that no product overflows. That must not be 0,
 * nor D singular; neither is checked. */
SHOAL_API shoal_status shoal_lascl_2x2(shoal_queue *queue, shoal_uplo uplo, shoal_batch W,
                                       shoal_batch A);

#endif
