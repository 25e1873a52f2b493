/* Matrices on the host. Every precision is checked in double complex. */
#ifndef BENCH_MATRIX_H
#define BENCH_MATRIX_H

#include <complex.h>
#include <shoal/types.h>
#include <stddef.h>

/* Column-major and packed. */
typedef struct {
    double complex *entries;
    int m, n;
} matrix;

static inline double complex *entry(matrix a, int i, int j)
{
    return &a.entries[(size_t)j * (size_t)a.m + (size_t)i];
}

/* Shares the entries of `a`. */
static inline matrix column_of(matrix a, int j)
{
    return (matrix){entry(a, 0, j), a.m, 1};
}

/* |re| + |im|, which LAPACK's tests use for the modulus. */
double abs1(double complex x);

/* The larger of two errors, or NaN if either is. */
double worse(double a, double b);

/* These return a new matrix, which the caller frees. */
matrix zero_matrix(int m, int n);
matrix identity_matrix(int m, int n);
matrix moduli_of(matrix a);
matrix leading_part(matrix a, shoal_uplo part, int m, int n);
void free_matrix(matrix a);

void exchange_two_rows(matrix a, int i, int other);

/* As laswp. False if a pivot is not its own row or a later one. */
bool exchange_rows_of(matrix a, matrix pivots);

void add_product(matrix c, double alpha, shoal_trans trans_a, matrix a, shoal_trans trans_b,
                 matrix b);

/* The 1-norm of A - B, which overwrites A. */
double distance(matrix a, matrix b);

double column_norm(matrix a, int j);
double one_norm(matrix a);

/* Elements of a precision, in memory. */
bool has_imaginary_part(shoal_type type);
bool is_single(shoal_type type);
size_t bytes_of(shoal_type type);
double complex load_element(shoal_type type, const void *array, size_t index);
void store_element(shoal_type type, void *array, size_t index, double complex x);

/* Room for a scalar of any precision, for libraries that take one by its address. */
typedef union {
    float s;
    double d;
    float complex c;
    alignas(16) double complex z;
} element;

element element_of(shoal_type type, double x);

#endif
