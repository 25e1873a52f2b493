/* LU factors and their pivots, on reference matrices. An `ipiv` with NULL data exchanges nothing.
 */
#ifndef TESTS_ROUTINES_PIVOTS_H
#define TESTS_ROUTINES_PIVOTS_H

#include "tests/harness/trial.h"

/* The trial's kind of `ipiv` around these pivots. A long one is as long in every member, so that it
 * can have equal sizes beside matrices that do not. */
matrix as_ipiv(const trial *t, matrix pivots);

/* Overwrites a with LAPACK's factors, and returns the pivots. */
matrix factor_by_lapack(matrix a);

/* shoal_laswp. */
matrix exchanged(matrix a, int k1, int k2, matrix ipiv, int incx);

/* P a, for the first `count` pivots. */
matrix unpivoted(matrix a, matrix ipiv, int count);

/* L U, and P L U. */
matrix lu_product(matrix factors);
matrix plu_product(matrix factors, matrix ipiv);

/* The largest element under pivot j as the elimination found it, over the pivot, by |re| + |im|. */
double rival_of_pivot(matrix factors, int j);

/* Whether each pivot is a row from its own on, and was the largest of its column. */
bool is_pivoted_partially(shoal_type type, matrix factors, matrix ipiv);

/* Makes pivot j the first of up to two that are exactly 0, in the leading m x n block of a copy. */
matrix with_zero_pivot(matrix a, int m, int n, int j);

#endif
