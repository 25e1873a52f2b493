/* Products of reflectors on reference matrices. LAPACK makes and applies them, so a test that
 * passes also shows that it can take ours, and we its. */
#ifndef TESTS_ROUTINES_REFLECTORS_H
#define TESTS_ROUTINES_REFLECTORS_H

#include "tests/harness/trial.h"

typedef enum { QR, QL, LQ } arrangement;

/* Reflectors as a factorization leaves them. `tau` has a row for each, and may have more. */
typedef struct {
    arrangement kind;
    matrix a, tau;
} reflectors;

/* Overwrites a with LAPACK's factors. */
reflectors factor_unitarily(arrangement kind, matrix a);

/* Random ones in an m x n matrix whose other elements are off limits. */
reflectors random_reflectors(shoal_type type, arrangement kind, int m, int n);

/* The R or L of a factorization, with zeros in place of the reflectors. */
matrix triangle_of(reflectors q);

/* op(Q) c or c op(Q). */
matrix times_q(reflectors q, shoal_side side, shoal_trans trans, matrix c);

/* LAPACK's xQRT01 and xQRT03: |got - want| / (order |want| eps). */
double unitary_ratio(shoal_type type, matrix got, matrix want, int order);

/* |I - Q^H Q| / (m eps), for m x n. */
double orthogonality_ratio(shoal_type type, matrix q);

/* The trial's kind of column for so many results. */
matrix unset_column(const trial *t, int rows);

/* The trial's triangle of a random Hermitian matrix, with NaN as the diagonal's imaginary parts. */
matrix random_hermitian_triangle(const trial *t, int n);

/* The whole matrix of such a triangle. */
matrix hermitian_of(const trial *t, matrix stored);

/* A random C that a Q of this order multiplies from the trial's side. */
matrix random_multiplicand(const trial *t, int order, int others);

#endif
