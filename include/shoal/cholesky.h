/* Cholesky factorization of Hermitian positive definite matrices. Only the triangle `uplo` of A is
 * read or written, and the imaginary parts of its diagonal are ignored. */
#ifndef SHOAL_CHOLESKY_H
#define SHOAL_CHOLESKY_H

#include <shoal/queue.h>

/* Overwrites the n x n matrix A = L L^H (SHOAL_LOWER) or U^H U with its factor.
 * info = j > 0: pivot j was not positive, or was NaN. The leading block of order j - 1 then holds
 * its factor, and the rest of the triangle holds intermediate values, which may be NaN. */
SHOAL_API shoal_status shoal_potrf(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, int *info);

/* The panel step, for callers who block by themselves. With SHOAL_LOWER, the m x n panel
 * [A11; A21] becomes [L11; A21 L11^-H], where A11 has order min(m, n); SHOAL_UPPER is the mirror
 * image. The panel starts at column `first_column` of the whole matrix, which is added to a
 * failure's column. If that is 0, `info` starts afresh; otherwise a member whose `info` is not 0 is
 * left as it is, and so is its `info`. */
SHOAL_API shoal_status shoal_potf2(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   int first_column, int *info);

/* Overwrites the n x nrhs matrix B with A^-1 B, given the factor of A from shoal_potrf or LAPACK.
 * As in LAPACK, the factor is taken on trust, to have a real diagonal too: `info` is never
 * positive. */
SHOAL_API shoal_status shoal_potrs(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch B, int *info);

/* shoal_potrf, then shoal_potrs on the members that did not fail. */
SHOAL_API shoal_status shoal_posv(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch B,
                                  int *info);

#endif
