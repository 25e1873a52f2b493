/* QR and its relatives, least squares, and the reduction to tridiagonal form.
 *
 * Q is kept as in LAPACK, as a product of reflectors I - tau v v^H. A vector v stands in the matrix
 * that was factored, without its leading 1, which is implied like the zeros before it: whatever is
 * stored in their place is neither read nor written. `tau`, `d` and `e` are batches of one column,
 * and may have more rows than are needed. Complex types do not take SHOAL_TRANS. */
#ifndef SHOAL_HOUSEHOLDER_H
#define SHOAL_HOUSEHOLDER_H

#include <shoal/queue.h>

/* Overwrites the m x n matrix A = Q R with R and min(m, n) reflectors. R has a real diagonal. No
 * intermediate value overflows or underflows unless the norm of a column nearly does. */
SHOAL_API shoal_status shoal_geqrf(shoal_queue *queue, shoal_batch A, shoal_batch tau);

/* Likewise A = Q L, and A = L Q. */
SHOAL_API shoal_status shoal_geqlf(shoal_queue *queue, shoal_batch A, shoal_batch tau);
SHOAL_API shoal_status shoal_gelqf(shoal_queue *queue, shoal_batch A, shoal_batch tau);

/* C becomes op(Q) C (SHOAL_LEFT) or C op(Q), for the Q of the factorization in A, and the smaller
 * of A's two sizes counts its reflectors. Q's order is A's rows; for shoal_unmlq, its columns. */
SHOAL_API shoal_status shoal_unmqr(shoal_queue *queue, shoal_side side, shoal_trans trans,
                                   shoal_batch A, shoal_batch tau, shoal_batch C);
SHOAL_API shoal_status shoal_unmql(shoal_queue *queue, shoal_side side, shoal_trans trans,
                                   shoal_batch A, shoal_batch tau, shoal_batch C);
SHOAL_API shoal_status shoal_unmlq(shoal_queue *queue, shoal_side side, shoal_trans trans,
                                   shoal_batch A, shoal_batch tau, shoal_batch C);

/* Overwrites the m x n matrix A with the first n columns of the Q of shoal_geqrf; any beyond the
 * m-th become 0. Q is made of as many reflectors as `tau` has rows, but at most min(m, n). */
SHOAL_API shoal_status shoal_ungqr(shoal_queue *queue, shoal_batch A, shoal_batch tau);

/* The values are those of MAGMA. */
typedef enum { SHOAL_FORWARD = 391, SHOAL_BACKWARD } shoal_direction;
typedef enum { SHOAL_COLUMNWISE = 401, SHOAL_ROWWISE } shoal_storage;

/* Forms the k x k triangle T with which the k reflectors in the columns of V are one block,
 * H = I - V T V^H; or those in its rows, H = I - V^H T V. SHOAL_FORWARD is the order of shoal_geqrf
 * and shoal_gelqf, and gives an upper T; SHOAL_BACKWARD is that of shoal_geqlf, and gives a lower
 * one. The other triangle is left alone. */
SHOAL_API shoal_status shoal_larft(shoal_queue *queue, shoal_direction direction,
                                   shoal_storage storage, shoal_batch V, shoal_batch tau,
                                   shoal_batch T);

/* C becomes op(H) C (SHOAL_LEFT) or C op(H), for that block H. */
SHOAL_API shoal_status shoal_larfb(shoal_queue *queue, shoal_side side, shoal_trans trans,
                                   shoal_direction direction, shoal_storage storage, shoal_batch V,
                                   shoal_batch T, shoal_batch C);

/* Solves op(A) X = B, where op(A) is m x n and of full rank: in the least-squares sense if m >= n,
 * and otherwise with the least norm. B has at least max(m, n) rows. It enters in the first m, and X
 * leaves in the first n; if m > n, the norm of a column's next m - n rows is that of its residual.
 * A is overwritten by a QR factorization if it is tall or, untransposed, square; else by an LQ.
 *
 * info = j > 0: column j of op(A), or row j if m < n, is the first that depends on the earlier ones
 * to working precision: it is within (4 + sqrt(max(m, n))) epsilon of their span, relative to its
 * own norm. A NaN counts as that too. LAPACK would report only an exact 0. A then holds no useful
 * values. */
SHOAL_API shoal_status shoal_gels(shoal_queue *queue, shoal_trans trans, shoal_batch A,
                                  shoal_batch B, int *info);

/* Reduces the Hermitian n x n matrix A = Q T Q^H, given by its triangle `uplo`, to a real
 * tridiagonal T. `d` gets T's diagonal and `e` the n - 1 elements beside it; both have the real
 * type. The triangle gets them too, and the n - 1 reflectors. */
SHOAL_API shoal_status shoal_hetrd(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch d, shoal_batch e, shoal_batch tau);

/* C becomes op(Q) C (SHOAL_LEFT) or C op(Q), for the Q of shoal_hetrd. */
SHOAL_API shoal_status shoal_unmtr(shoal_queue *queue, shoal_side side, shoal_uplo uplo,
                                   shoal_trans trans, shoal_batch A, shoal_batch tau,
                                   shoal_batch C);

/* Overwrites all of A with the Q of shoal_hetrd. */
SHOAL_API shoal_status shoal_ungtr(shoal_queue *queue, shoal_uplo uplo, shoal_batch A,
                                   shoal_batch tau);

#endif
