/* Finds the fastest choice for a case. */
#ifndef BENCH_TUNE_CONTEST_H
#define BENCH_TUNE_CONTEST_H

#include "bench/tune/regions.h"

typedef struct {
    machine *machine; /* between contests, its queue's table has the findings */
    findings findings;
    double deadline; /* by omp_get_wtime */
    int faults;
    bool full[OP_COUNT]; /* a candidate found no room among the operation's rules */
} tuner;

bool has_time(const tuner *t);

/* Adds to the findings, and prints each win. */
void tune_case(tuner *t, const bench_case *c);

#endif
