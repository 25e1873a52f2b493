/* Covariances of snapshots. X is n x k: n channels, and a column a snapshot. W is shoal_none(), or
 * k x 1 weights in the real type of X's precision, which stand for a diagonal matrix. D is
 * shoal_none(), or a second signal of p channels, p x k. */
#ifndef SHOAL_COVARIANCE_H
#define SHOAL_COVARIANCE_H

#include <shoal/queue.h>

/* R = alpha X W X^H + beta R, or with D the n x p matrix R = alpha X W D^H + beta R, on the part
 * `uplo` of R, which may be SHOAL_FULL. Without D, alpha and beta are real, and the imaginary parts
 * of R's diagonal are ignored, and set to 0. An operand whose scalar is 0 is not read. */
SHOAL_API shoal_status shoal_covariance(shoal_queue *queue, shoal_uplo uplo, shoal_scalar alpha,
                                        shoal_batch X, shoal_batch W, shoal_batch D,
                                        shoal_scalar beta, shoal_batch R);

/* Solves (R + delta I) Y = B by Cholesky, where R = X W X^H is never written out, and the loading
 * is delta = relative * trace(R) / n + absolute. Both terms are finite and at least 0; only an
 * absolute term makes silence (X = 0) solvable. R's entries must be within range of the precision.
 * Y overwrites the n x p matrix B. With D, B is not read: X W D^H takes its place.
 * info = j > 0: pivot j of the loaded covariance was not positive, or was NaN; B is unchanged. */
SHOAL_API shoal_status shoal_cov_solve(shoal_queue *queue, shoal_batch X, shoal_batch W,
                                       shoal_batch D, double relative, double absolute,
                                       shoal_batch B, int *info);

#endif
