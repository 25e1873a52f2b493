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
 * and each triangle is the leading square of its view. alpha is not 0. Reports. */
typedef struct {
    triangle first, second;
    view b;
    shoal_scalar alpha;
} substitution;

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

#endif
