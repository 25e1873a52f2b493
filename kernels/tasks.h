/* What kernels are asked to do. Sizes are taken on trust: a member's views may have been clipped
 * one by one, so each task says which of them gives the sizes, and any of these may be 0. */
#ifndef KERNELS_TASKS_H
#define KERNELS_TASKS_H

#include "aux/view.h"

/* Whether element (i, j) lies in a part of a matrix. */
PORTABLE bool in_part(shoal_uplo part, int i, int j)
{
    return part == SHOAL_FULL || (part == SHOAL_LOWER ? i >= j : i <= j);
}

PORTABLE bool is_zero(shoal_scalar x)
{
    return x.re == 0 && x.im == 0;
}

PORTABLE bool is_one(shoal_scalar x)
{
    return x.re == 1 && x.im == 0;
}

/* OP_COPY: a part of `to`, which gives the sizes, becomes `from`, or else the two constants. */
typedef struct {
    view from, to;
    shoal_uplo part;
    shoal_scalar off_diagonal, diagonal;
} copying;

/* OP_POINTERS: pointers[index] becomes the address of the member, or NULL for an empty one. */
typedef struct {
    view a;
    void **pointers;
} addressing;

/* OP_GEMM: a part of C becomes alpha A diag(weights) B + beta C. C gives m and n, and A gives k.
 * The weights are real, k x 1, and may be absent. Nothing whose scalar is 0 is read. */
typedef struct {
    view a, b, c, weights;
    shoal_scalar alpha, beta;
    shoal_uplo part;
    bool real_diagonal; /* the imaginary parts of C's diagonal are ignored, and become 0 */
} product;

typedef struct {
    view a;
    bool upper, unit;
} triangle;

/* OP_TRSM: B becomes second^-1 first^-1 alpha B, where `second` may be absent. B gives the sizes,
 * and each triangle is the leading square of its view. `second` is the adjoint of `first`, or else
 * the other triangle of the same view. alpha is not 0. Reports.
 * OP_TRMM: B becomes alpha first B, likewise. */
typedef struct {
    triangle first, second;
    view b;
    shoal_scalar alpha;
} substitution;

/* OP_SOLVE: a substitution whose alpha is 1, and what goes with it; any of these and of its
 * triangles may be absent. B's rows are exchanged first, or last if the task `undoes` that. The
 * `others` are the right-hand sides of a front's other rows: B loses `beside` times them before the
 * substitution, and they lose `under` times B after it. Reports. */
typedef struct {
    substitution triangles;
    view ipiv, beside, under, others;
    bool undoes;
} bordered_solve;

/* OP_POTRF (lower) and OP_GETRF_NOPIV: factors the m x n matrix A, with min(m, n) pivots. If B is
 * present A is square, and B becomes A^-1 B unless the member fails. Reports a failure as
 * first_column + j, and how many pivots were raised to the floor. */
typedef struct {
    view a, b;
    int first_column;
    double pivot_floor; /* LU only */
} factorization;

/* The amount added to the diagonal of a matrix: relative * (its mean diagonal) + absolute. */
typedef struct {
    double relative, absolute;
} loading;

/* OP_LOAD_DIAGONAL: adds the loading to the real parts of the square matrix's diagonal. */
typedef struct {
    view a;
    loading loading;
} diagonal_loading;

/* OP_COV_SOLVE: shoal_cov_solve. X gives n and k, and B the right-hand sides. Reports. */
typedef struct {
    view x, weights, d, b;
    loading loading;
} covariance_system;

/* OP_FRONT_LU and OP_FRONT_CHOLESKY (lower, without a12): the partial factorizations of
 * shoal/front.h. a11 gives the pivots, a22 the other rows, and b1, which may be absent together
 * with b2, the right-hand sides. A member that fails keeps them. Without `ipiv` no rows are
 * exchanged.
 *
 * OP_GETRF: only a11, which is m x n, ipiv and perhaps b1 are present. With b1, a11 is square and
 * the form is `solved`. A zero pivot divides nothing, so that the factors are complete even then.
 * If the task `inverts`, b1 starts as the identity, a11 is only read, and there is no ipiv, though
 * rows are exchanged; b1 may lie `in_place` of a11.
 *
 * Pivots and failures count from first_column + 1. All three report, like a `factorization`. */
typedef struct {
    view a11, a12, a21, a22, ipiv, b1, b2;
    int first_column;
    double pivot_floor; /* LU only */
    bool solved, inverts, in_place;
} front;

/* OP_LASWP: exchanges rows i and ipiv(i) - 1 - origin of A, if that is one of its rows; for each i
 * from `first` on that is a row of both A and ipiv, in ascending order unless `backward`. */
typedef struct {
    view a, ipiv;
    int first, origin;
    bool backward;
} exchange;

/* OP_CHECK_DIAGONAL takes a `triangle`, and reports the first element of its diagonal that is 0. */

typedef enum {
    INVERT_TRIANGLE,     /* T becomes X, with a small I - X T */
    MULTIPLY_BY_ADJOINT, /* the lower T becomes the lower triangle of T^H T, with a real diagonal */
    DIVIDE_BY_LOWER      /* the square of the unit lower T and of an upper V becomes V T^-1 */
} inversion_step;

/* OP_INVERT: one step of an inversion, in place. */
typedef struct {
    triangle t;
    inversion_step step;
} inversion;

/* OP_EXTEND: shoal_extend_add, or shoal_gather. The members are the parents. Children are neither
 * sorted nor validated: kernels/children.h finds them. Reports only the parents that it skips. */
typedef struct {
    view parents;
    shoal_batch children, rows, columns;
    const int *first_child;
    shoal_uplo part;
    bool gathers;
} extension;

/* OP_ADD_ENTRIES: shoal_add_entries. Reports likewise. */
typedef struct {
    view a, rows, columns, values;
} sparse_entries;

/* OP_GEQRF: factors the m x n matrix A. Either `tau` is present, or B is; then m >= n, B has m
 * rows, and the first column that depends on the earlier ones is reported. If there is none, B
 * becomes the solution of A X = B over its residual; or, for the `least_norm`, that of A^H X = B's
 * top. OP_CHECK_RANK: only reports, on an A that has been factored. */
typedef struct {
    view a, tau, b;
    bool least_norm;
} qr_system;

typedef enum {
    FIND_FACTOR, /* a power of 2 that takes A away from the ends of the range, mostly 1; multiplies
                  */
    MULTIPLY_BY_FACTOR,
    DIVIDE_BY_FACTOR
} rescaling_step;

/* OP_RESCALE: a step on a part of A. `factor` is one double a member. */
typedef struct {
    view a, factor;
    rescaling_step step;
    shoal_uplo part;
} rescaling;

/* OP_UNMQR: C becomes Q C or Q^H C. V has as many rows as C, and Q as many reflectors as both V and
 * `tau` have room for.
 * OP_UNGQR: C becomes the first columns of Q. V may lie where it does, or a column further left. */
typedef struct {
    view v, tau, c;
    bool adjoint;
} reflection;

/* OP_FORM_T: shoal_larft, which has no C. OP_LARFB: shoal_larfb from the left, which has no `tau`.
 * V is by columns. The drivers turn a `backward` one around before a kernel sees it. */
typedef struct {
    view v, tau, t, c;
    bool backward, adjoint;
} block_reflector;

/* OP_LARFT: the upper triangle of V^H V, which T holds, becomes that of the block reflector. Where
 * `tau` is shorter than T, the rest counts as 0.
 * OP_INVERT_TAU: it becomes the inverse of that instead, which only takes 1 / tau on the diagonal;
 * or infinity, for a 0. `tau` is as long as T. */
typedef struct {
    view tau, t;
} block_triangle;

/* OP_HETRD: shoal_hetrd for the lower triangle, with columns of just the lengths needed. */
typedef struct {
    view a, d, e, tau;
} reduction;

/* OP_LATRD: the first steps of a reduction, one for every two columns of L and R, after which the
 * rest of A has yet to lose L R^H. Step j makes columns 2j and 2j + 1: v and w in L, and w and v in
 * R. These three matrices are column-major, not conjugated, and have the same rows. */
typedef struct {
    reduction lower;
    view l, r;
} reduction_panel;

/* OP_HEEV: shoal_heev for the lower triangle. `vectors` may be absent, or lie where A does.
 * Reports.
 */
typedef struct {
    view a, values, vectors;
} eigenproblem;

/* OP_STEDC: the eigenproblem of a real tridiagonal matrix that has been multiplied by OP_RESCALE's
 * `factor`. d and e have no gaps, and are overwritten. `vectors` may be absent. Reports. */
typedef struct {
    view d, e, factor, values, vectors;
} tridiagonal_eigenproblem;

#endif
