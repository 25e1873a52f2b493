/* The error ratios of LAPACK's and BLAS's tests, for one member. */
#ifndef BENCH_RESIDUALS_H
#define BENCH_RESIDUALS_H

#include "bench/matrix.h"
#include "bench/routines.h"

/* A member's operands by their roles, as the plain case has them. Those that are absent, and the
 * side that a role's flow lacks, have no entries. A ratio may overwrite any of them. */
typedef struct sample {
    matrix before[MAX_ROLES], after[MAX_ROLES];
    unsigned variants;
    double epsilon;
} sample;

/* A right result has a ratio under this. */
double ratio_limit(const routine *r);

/* These three are 0 or infinite. */
double laset_ratio(sample *s);
double lacpy_ratio(sample *s);
double laswp_ratio(sample *s);

double gemm_ratio(sample *s);
double covariance_ratio(sample *s);
double trsm_ratio(sample *s);
double potrf_ratio(sample *s);
double potrs_ratio(sample *s);
double posv_ratio(sample *s);
double getrf_ratio(sample *s);
double getrs_ratio(sample *s);
double gesv_ratio(sample *s);
double inverse_ratio(sample *s);
double getri_ratio(sample *s);
double potri_ratio(sample *s);
double trtri_ratio(sample *s);
double cov_solve_ratio(sample *s);

#endif
