/* Square matrices that are ill-conditioned or badly scaled. */
#ifndef TESTS_HARNESS_DIFFICULT_H
#define TESTS_HARNESS_DIFFICULT_H

#include "tests/harness/matrix.h"

matrix random_unitary(shoal_type type, int n);

/* Falls geometrically from 1 to 1 / range. */
matrix graded_diagonal(int n, double range);

typedef enum {
    ILL_CONDITIONED,
    NEARLY_SINGULAR,
    SCALED_ROWS,
    SCALED_COLUMNS,
    VANDERMONDE,
    TRANSPOSED_VANDERMONDE,
    TINY,
    VAST,
    DIFFICULTY_COUNT
} difficulty;

/* The first two have the conditions of LAPACK's tests. With `root` 2, A A^H has them instead. */
matrix difficult_matrix(shoal_type type, int n, difficulty d, int root);

#endif
