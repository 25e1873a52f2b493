/* Geometric means and the worst row, for each routine and precision. */
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "bench/sweeps.h"

/* Returns how many of its lines miss the trial's bounds. */
int print_summary(const trial *t, result_list results, report_layout layout);

#endif
