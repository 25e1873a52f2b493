/* Reference matrices. They are double complex whatever the type under test, so nothing is written
 * four times. Functions return new matrices, which last until the next trial is drawn. */
#ifndef TESTS_HARNESS_MATRIX_H
#define TESTS_HARNESS_MATRIX_H

#include "kernels/tasks.h"

#include <complex.h>
#include <math.h>

typedef double complex number;

/* Packed and column-major. With NULL data it stands for an operand that is left out. */
typedef struct {
    int m, n;
    number *data;
} matrix;

#define AT(a, i, j) ((a).data[(i) + (size_t)(j) * (size_t)(a).m])

/* Element i of a column of pivots or indices. */
int integer_in(matrix column, int i);

/* A literal, row by row. */
#define MATRIX(m, n, ...) from_rows(m, n, (const number[(m) * (n)]){__VA_ARGS__})

/* A NaN that marks an element which a routine must neither read nor write. */
#define OFF_LIMITS CMPLX(__builtin_nan("0x0ff"), 0)
bool is_off_limits(number x);

/* Zeroed memory that lasts as long as the matrices do. */
void *transient(size_t count, size_t size);
void free_transients(void);

void seed_random(unsigned seed);
int random_below(int limit);
number random_phase(shoal_type type);

matrix filled(int m, int n, number x);
matrix from_rows(int m, int n, const number *rows);
matrix random_matrix(shoal_type type, int m, int n); /* parts are uniform in (-1, 1) */
matrix identity(int n);
matrix random_indices(int count, int limit); /* a column of distinct ones, from 0 to limit - 1 */
matrix submatrix(matrix a, int i, int j, int m, int n);
void set_submatrix(matrix a, int i, int j, matrix part);
matrix rounded_to(shoal_type type, matrix a);

matrix op_of(shoal_trans trans, matrix a);
matrix times(matrix a, matrix b);
matrix scaled(number alpha, matrix a);
matrix plus(matrix a, matrix b);
matrix minus(matrix a, matrix b);
double magnitude(number x); /* |re| + |im|, as in BLAS */
matrix magnitudes(matrix a);

/* The part `uplo` of a, with `elsewhere` outside it. */
matrix part_of(shoal_uplo uplo, matrix a, number elsewhere);
matrix with_diagonal(matrix a, number x);
matrix with_imaginary_diagonal(matrix a, double im);

/* The Hermitian matrix, or its first columns, whose lower part a holds. */
matrix hermitian_from_lower(matrix a);

bool same_bits(matrix a, matrix b);
bool same_values(matrix a, matrix b); /* no NaN is the same, but for OFF_LIMITS */
bool has_real_diagonal(matrix a);

/* The test ratios. Each is NaN or infinite if the result holds a NaN. */
enum { LAPACK_THRESHOLD = 30, BLAS_THRESHOLD = 16 };

/* BLAS: the largest |got - want| / (eps gauge). */
double elementwise_ratio(shoal_type type, matrix got, matrix want, matrix gauge);

/* LAPACK's xPOT01 and xGET01: |rebuilt - A| / (n |A| eps). */
double factorization_ratio(shoal_type type, matrix rebuilt, matrix a);

/* LAPACK's xPOT02 and xGET02: the largest |b - A x| / (|A| |x| eps) of any column. */
double solution_ratio(shoal_type type, matrix a, matrix x, matrix b);

/* The same where b is computed too, with rounding errors in proportion to the columns of `gauge`.
 */
double gauged_solution_ratio(shoal_type type, matrix a, matrix x, matrix b, matrix gauge);

/* LAPACK's xGET03, xPOT03 and xTRT01: |I - A B| / (n |A| |B| eps). */
double inverse_ratio(shoal_type type, matrix a, matrix b);

/* The ratio of a result that is either right or wrong. */
double exactly(bool right);

/* The spacing of the type's numbers at 1. */
double spacing(shoal_type type);

/* The larger of two ratios, or NaN if either is. */
double worse(double a, double b);

#endif
