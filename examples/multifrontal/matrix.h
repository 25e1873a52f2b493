/* Square sparse matrices, held as CHOLMOD's sorted columns with both triangles. */
#ifndef MULTIFRONTAL_MATRIX_H
#define MULTIFRONTAL_MATRIX_H

#include <complex.h>
#include <suitesparse/cholmod.h>

typedef struct {
    int n, entries;
    int parts; /* doubles in a value of the matrix or of its vectors: 1, or 2 if complex */
    const int *first, *rows; /* column j is entries first[j] to first[j + 1] - 1 */
    double *values;
    cholmod_sparse *storage;
} matrix;

static inline double complex value_at(const double *values, int parts, size_t i)
{
    return values[i * parts] + (parts == 2 ? values[2 * i + 1] * I : 0);
}

static inline void set_value(double *values, int parts, size_t i, double complex value)
{
    values[i * parts] = creal(value);
    if (parts == 2)
        values[2 * i + 1] = cimag(value);
}

/* CHOLMOD's errors then end the program, so its results need no checks. */
void start_cholmod(cholmod_common *cholmod);

/* A matrix is built from a list of entries. Repeated ones are summed, and the list is freed. */
cholmod_triplet *start_list(cholmod_common *cholmod, int n, double capacity, bool is_complex);
void append(cholmod_triplet *list, int row, int column, double complex value);
matrix compress(cholmod_common *cholmod, cholmod_triplet *list);

/* The 5- or 7-point Laplacian on a square or a cube of `side` points each way. A `saddle` has
 * constraints too, which tie the points of each row together in pairs. */
matrix mesh(cholmod_common *cholmod, int dimensions, int side, bool saddle);

double one_norm(const matrix *A);

/* Only a factorization can tell whether a Hermitian matrix with a positive diagonal is definite. */
typedef enum { NOT_HERMITIAN, NOT_DEFINITE, MAY_BE_DEFINITE } structure;
structure structure_of(cholmod_common *cholmod, const matrix *A);

/* Scales rows and columns until the largest element of each is near 1, so that one pivot floor
 * suits them all. The factors are powers of 2, and a Hermitian matrix stays so. */
void equilibrate(matrix *A);

#endif
