/* Iterative refinement, which also judges whether a factorization has solved the system. */
#ifndef MULTIFRONTAL_REFINE_H
#define MULTIFRONTAL_REFINE_H

#include "matrix.h"

typedef enum { CHOLESKY, LDL, LU } method;

/* Overwrites a vector on the host with an approximation of A^-1 times it. */
typedef void solve_function(void *factors, double *vector);

typedef struct {
    bool factored, accurate;
    double factor_seconds, solve_seconds; /* of one factorization, and of the quickest solve */
    int solves;
    double backward_error; /* max |b - A x| / (|A| |x| + |b|), over the rows */
    int raised_pivots;
    int positive, negative; /* the inertia, after LDL^H */
} outcome;

/* Solves for a fixed pseudo-random b. Unlike b = A x, it has no solution if A is singular. */
outcome refine(const matrix *A, solve_function *solve, void *factors);

#endif
