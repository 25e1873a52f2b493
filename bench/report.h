/* Prints results on stdout, a row at a time: as a table for people, or as CSV. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/floor.h"
#include "bench/plans.h"
#include "bench/timing.h"

#include <stdio.h>

enum { NAME_WIDTH = 20 };

/* A figure that is missing is NaN. */
typedef struct {
    bench_case c;
    char plan[PLAN_SIZE];
    effort effort;
    timing time;
    double floor_us, memory_us, peer_us, mkl_us;
    double measure; /* by which a summary finds the worst row */
    double error_ratio;
    bool wrong;
} result;

typedef struct {
    result *rows;
    int count;
} result_list;

typedef struct {
    bool csv;
    const char *peer;
    const char *mkl_path; /* the instructions that MKL uses; NULL without it */
    bool with_measure;
} report_layout;

/* Where text goes that is no row. */
FILE *stream_for_text(report_layout layout);

/* A cell of a table. */
void print_figure(FILE *to, double value, int width, int decimals);

void print_heading(const machine *m, effort rates, report_layout layout);
void print_result(const result *r, report_layout layout);

/* Says on stderr what went wrong with a case. `plan_name` may be empty. */
void report_fault(const bench_case *c, const char *plan_name, const char *fault);

#endif
