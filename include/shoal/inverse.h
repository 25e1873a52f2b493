/* Inverses of n x n matrices. Where only A^-1 B is needed, a solve is quicker and more accurate. */
#ifndef SHOAL_INVERSE_H
#define SHOAL_INVERSE_H

#include <shoal/queue.h>

/* X becomes the inverse of A, by LU with partial pivoting. A is kept, unless X is A itself.
 * info = j > 0: pivot j was exactly 0. X then holds no useful values. */
SHOAL_API shoal_status shoal_inverse(shoal_queue *queue, shoal_batch A, shoal_batch X, int *info);

/* The next three work in place.
 * info = j > 0: element j of the diagonal is exactly 0, and the member is left as it is. */

/* From the factors and the pivots of shoal_getrf to the inverse. */
SHOAL_API shoal_status shoal_getri(shoal_queue *queue, shoal_batch A, shoal_batch ipiv, int *info);

/* From the factor of shoal_potrf to the same triangle of the inverse. */
SHOAL_API shoal_status shoal_potri(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, int *info);

/* Inverts a triangle. A unit diagonal is neither read nor written. */
SHOAL_API shoal_status shoal_trtri(shoal_queue *queue, shoal_uplo uplo, shoal_diag diag,
                                   shoal_batch A, int *info);

#endif
