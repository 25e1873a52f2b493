/* Partial factorization of the frontal matrices of a sparse direct solver, and static condensation.
 *
 *     F = [F11 F12]    F11 is p x p, for the p pivots,        B = [B1]    p rows
 *         [F21 F22]    and F22 is r x r.                          [B2]    r rows
 *
 * Each member has its own p and r, either of which may be 0. A factorization eliminates F11, and
 * leaves the Schur complement F22 - F21 F11^-1 F12 in F22. The forward step leaves
 * B2 - F21 F11^-1 B1 in B2. Once B2 holds its solution, the backward step puts the rest into B1.
 *
 * A factorization that is given right-hand sides takes the forward step too; otherwise its B is
 * shoal_none(). If it fails, with info = j > 0, the front holds no useful values. The steps take
 * the factors on trust: their `info` is never positive. */
#ifndef SHOAL_FRONT_H
#define SHOAL_FRONT_H

#include <shoal/lu.h>

/* A batch of fronts. Make it with one of the two functions below. */
typedef struct {
    shoal_batch f11, f12, f21, f22;
    const int *pivots;
    int max_pivots;
} shoal_front;

/* Square members of F, with pivots[b] pivots each. The array lives where the matrices do, and
 * `max_pivots` bounds it. If it is NULL, a member has `max_pivots`, or its order if that is less.
 */
SHOAL_API shoal_front shoal_front_whole(shoal_batch F, const int *pivots, int max_pivots);

/* Four blocks that lie apart. For Cholesky and LDL^H, the one in the other triangle may be
 * shoal_none(); and for the steps, F22. */
SHOAL_API shoal_front shoal_front_blocks(shoal_batch F11, shoal_batch F12, shoal_batch F21,
                                         shoal_batch F22);

/* What LU leaves beside the factors P L11 U11 of F11. */
typedef enum {
    SHOAL_FACTORED = 151, /* LAPACK's: U12 = L11^-1 P^T F12, and L21 = F21 U11^-1 */
    SHOAL_SOLVED          /* F12 becomes F11^-1 F12, and F21 is kept */
} shoal_lu_form;

/* LU, with partial pivoting among the rows of F11; or with none, if `ipiv` is shoal_none().
 * `pivot_floor` may be NULL. info = j > 0: pivot j was exactly 0. */
SHOAL_API shoal_status shoal_front_lu(shoal_queue *queue, shoal_lu_form form, shoal_front F,
                                      shoal_batch ipiv, shoal_batch B,
                                      const shoal_pivot_floor *pivot_floor, int *info);

/* B1 becomes L11^-1 P^T B1, or in the solved form F11^-1 B1. */
SHOAL_API shoal_status shoal_front_lu_forward(shoal_queue *queue, shoal_lu_form form, shoal_front F,
                                              shoal_batch ipiv, shoal_batch B, int *info);

SHOAL_API shoal_status shoal_front_lu_backward(shoal_queue *queue, shoal_lu_form form,
                                               shoal_front F, shoal_batch B, int *info);

/* Cholesky of a Hermitian front, of which only the triangle `uplo` is read or written. With
 * SHOAL_LOWER, F11 becomes L11 and F21 becomes F21 L11^-H; SHOAL_UPPER is the mirror image. The
 * imaginary parts of the diagonal are ignored. info = j > 0: pivot j was not positive, or was NaN.
 */
SHOAL_API shoal_status shoal_front_cholesky(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                            shoal_batch B, int *info);

/* B1 becomes L11^-1 B1. */
SHOAL_API shoal_status shoal_front_cholesky_forward(shoal_queue *queue, shoal_uplo uplo,
                                                    shoal_front F, shoal_batch B, int *info);

SHOAL_API shoal_status shoal_front_cholesky_backward(shoal_queue *queue, shoal_uplo uplo,
                                                     shoal_front F, shoal_batch B, int *info);

/* LDL^H of a Hermitian front that may be indefinite, with pivoting inside F11.
 *
 * Only the triangle `uplo` is read or written. F11, `ipiv` and `info` become what shoal_hetrf makes
 * of them, so shoal_inertia takes F11. With SHOAL_LOWER, F21 becomes F21 L^-H D^-1; with
 * SHOAL_UPPER, F12 becomes D^-1 U^-1 F12.
 *
 * `pivot_floor` may be NULL. A diagonal element under the floor is tried as a pivot as if it had
 * been raised, and is raised if it is taken. Blocks of order 2 are never changed: one is taken only
 * if the moduli of its eigenvalues are above a twelfth of the floor. */
SHOAL_API shoal_status shoal_front_ldl(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                       shoal_batch ipiv, shoal_batch B,
                                       const shoal_pivot_floor *pivot_floor, int *info);

/* B1 becomes L^-1 B1, or U^-1 B1. */
SHOAL_API shoal_status shoal_front_ldl_forward(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                               shoal_batch ipiv, shoal_batch B, int *info);

SHOAL_API shoal_status shoal_front_ldl_backward(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                                shoal_batch ipiv, shoal_batch B, int *info);

#endif
