/* LDL^H factors and their pivots, on reference matrices. The trial says which triangle they lie in,
 * and whether they are symmetric or Hermitian. */
#ifndef TESTS_ROUTINES_LDL_H
#define TESTS_ROUTINES_LDL_H

#include "tests/harness/trial.h"

/* The whole matrix of which a holds the triangle. */
matrix from_triangle(const trial *t, matrix a);

/* The triangle of a, with all that must not be read marked so. */
matrix as_triangle(const trial *t, matrix a);

/* Overwrites the triangle with LAPACK's factors, and returns the pivots. */
matrix ldl_by_lapack(const trial *t, matrix a);

/* Factors fit only their own pivots. So where the trial has its members share an operand, this
 * makes the same random numbers follow for each. It returns the seed to go on with after them. */
unsigned seed_for_factors(const trial *t);

matrix solved_by_lapack(const trial *t, matrix factors, matrix ipiv, matrix b);

/* A front with p pivots is lower [I 0; 0 S] upper, where `upper` starts with D. */
typedef struct {
    matrix lower, upper;
} front_factors;

front_factors ldl_factors_in(const trial *t, matrix f, matrix ipiv, int p);

/* Whether the first p are in LAPACK's form. */
bool are_ldl_pivots(const trial *t, matrix ipiv, int p);

/* Makes D(j, j) exactly 0, in the leading block of order p of the triangle a. */
void isolate_zero_pivot(matrix a, int p, int j);

/* Random trials of modest orders, on each path through the drivers. */
void check_every_path(const routine *r);

#endif
