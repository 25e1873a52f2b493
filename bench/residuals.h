/* The pieces of the error ratios of LAPACK's and BLAS's tests, for one member. */
#ifndef BENCH_RESIDUALS_H
#define BENCH_RESIDUALS_H

#include "bench/matrix.h"
#include "bench/routines.h"

/* A member's operands by their roles, as the plain case has them. Those that are absent, and the
 * side that a role's flow lacks, have no entries. A ratio may overwrite any of them. */
typedef struct sample {
    matrix before[MAX_ROLES], after[MAX_ROLES];
    unsigned variants;
    int pivots; /* of a front */
    double epsilon;
} sample;

/* A right result has a ratio under this. */
double ratio_limit(const routine *r);

/* 0 or infinite. */
double copy_ratio(matrix a, matrix copy);

/* The largest |C - A op(B)| / (eps |A| |op(B)|) in a part of C, with BLAS's eps: twice LAPACK's. */
double product_ratio(const sample *s, matrix a, shoal_trans trans, matrix b, matrix c,
                     shoal_uplo part);
double covariance_ratio(sample *s);

/* X W, or a copy of X if there are no weights. The caller frees it. */
matrix weighted(matrix x, matrix weights);

/* The largest |b - A x| / (|A| |x| eps) over the right-hand sides, which are operand 1. */
double solution_ratio(const sample *s, matrix a, int terms);

/* Adds to A a multiple of the product of the factors that are stored in `factors`. */
typedef void recomposition(matrix a, double alpha, matrix factors);
recomposition add_cholesky_product, add_lu_product;
void add_lu(matrix a, double alpha, matrix factors, shoal_trans trans);

/* |P^T A - the product of its factors| / (n |A| eps). */
double factor_ratio(const sample *s, recomposition *add_factors);
double factored_solution_ratio(const sample *s, recomposition *add_factors);
double factor_and_solution_ratio(const sample *s, recomposition *add_factors);

#endif
