/* Matrices whose factors are known exactly, and scales at the ends of each precision's range. */
#ifndef TESTS_HARNESS_EXAMPLES_H
#define TESTS_HARNESS_EXAMPLES_H

#include "tests/harness/matrix.h"

#define MATRIX_G MATRIX(2, 2, 4, 2, 2, 2)
#define CHOLESKY_OF_G MATRIX(2, 2, 2, OFF_LIMITS, 1, 1)

#define MATRIX_P MATRIX(3, 3, 4, 2, 2, 2, 5, 3, 2, 3, 6)
#define CHOLESKY_OF_P part_of(SHOAL_LOWER, MATRIX(3, 3, 2, 0, 0, 1, 2, 0, 1, 1, 2), OFF_LIMITS)
#define LU_OF_P MATRIX(3, 3, 4, 2, 2, 0.5, 4, 2, 0.5, 0.5, 4)

/* Two matrices whose second pivot is exactly 0, with LAPACK's factors. */
#define RANK_TWO MATRIX(3, 3, 1, 2, 3, 2, 4, 6, 4, 8, 16)
#define LU_OF_RANK_TWO MATRIX(3, 3, 4, 8, 16, 0.5, 0, -2, 0.25, 0, -1)
#define RANK_ONE filled(3, 3, 2)
#define LU_OF_RANK_ONE MATRIX(3, 3, 2, 2, 2, 1, 0, 0, 1, 0, 0)

/* K(a, b) = 4 min(a, b), counting from 1. Its Cholesky factor is all 2. */
static inline matrix matrix_k(int n)
{
    const matrix k = filled(n, n, 0);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            AT(k, i, j) = 4 * (smaller(i, j) + 1);
    return k;
}

/* The reciprocal of a small multiple of it overflows. */
static inline double subnormal_scale(shoal_type type)
{
    return real_type(type) == SHOAL_S ? 0x1p-135 : 0x1p-1030;
}

/* Its square overflows, and the square of its reciprocal underflows. */
static inline double huge_scale(shoal_type type)
{
    return real_type(type) == SHOAL_S ? 0x1p100 : 0x1p900;
}

/* Small multiples of it are just finite, and their reciprocals subnormal. */
static inline double topmost_scale(shoal_type type)
{
    return real_type(type) == SHOAL_S ? 0x1p125 : 0x1p1021;
}

/* 1, or for complex types a number that is neither real nor imaginary. */
static inline number slant(shoal_type type)
{
    return is_complex(type) ? CMPLX(1, -1) : 1;
}

#endif
