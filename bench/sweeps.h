/* A sweep is a few trials. A trial is a set of cases, and a bound on a measure of each. */
#ifndef BENCH_SWEEPS_H
#define BENCH_SWEEPS_H

#include "bench/measures.h"
#include "bench/selection.h"

enum { MAX_TRIALS = 8 };

typedef struct {
    const char *title;
    const measure *measure;
    double limit;         /* 0: there is no verdict */
    bool at_vector_speed; /* the CPU's goals for the means hold as well */
    case_list cases;
} trial;

/* Makes the sweep's trials, with the cases that pass the filter, and returns their number. The
 * caller frees the cases. */
int trials_of_sweep(trial trials[MAX_TRIALS], const char *name, const selection *filter);

#endif
