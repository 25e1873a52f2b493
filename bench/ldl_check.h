/* The error ratios of LDL^H, from factors as LAPACK stores them in the lower triangle. */
#ifndef BENCH_LDL_CHECK_H
#define BENCH_LDL_CHECK_H

#include "bench/residuals.h"

double hetrf_ratio(sample *s);
double sytrf_ratio(sample *s);
double hetrs_ratio(sample *s);
double hesv_ratio(sample *s);
double front_ldl_ratio(sample *s);

#endif
