/* Prints results on stdout, a row at a time: as a table for people, or as CSV. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/floor.h"
#include "bench/plans.h"

/* A figure that is missing is NaN. */
typedef struct {
    const bench_case *c;
    char plan[PLAN_SIZE];
    effort effort;
    double time_us, floor_us, peer_us, mkl_us;
    double error_ratio;
    bool wrong;
} result;

typedef struct {
    bool csv;
    const char *peer;
    const char *mkl_path; /* the instructions that MKL uses; NULL without it */
} report_layout;

void print_heading(const machine *m, effort rates, report_layout layout);
void print_result(const result *r, report_layout layout);

/* Says on stderr what went wrong with a case. `plan_name` may be empty. */
void report_fault(const bench_case *c, const char *plan_name, const char *fault);

#endif
