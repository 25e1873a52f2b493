/* The Hermitian eigenproblem. */
#ifndef SHOAL_EIGEN_H
#define SHOAL_EIGEN_H

#include <shoal/queue.h>

/* The values are those of MAGMA. */
typedef enum { SHOAL_NO_VECTORS = 301, SHOAL_VECTORS } shoal_vectors;

/* Puts the eigenvalues of the Hermitian n x n matrix A, given by its triangle `uplo`, into `w` in
 * ascending order. `w` has the real type, one column, and at least n rows. The imaginary parts of
 * A's diagonal are ignored. With SHOAL_VECTORS, all of A is overwritten, and column j becomes the
 * unit eigenvector of w(j); without, the triangle may be overwritten.
 * info = 1: the member holds a NaN or an infinity, or did not converge. Its outputs are of no use.
 */
SHOAL_API shoal_status shoal_heev(shoal_queue *queue, shoal_vectors vectors, shoal_uplo uplo,
                                  shoal_batch A, shoal_batch w, int *info);

#endif
