/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "bench/floor.h"
#include "bench/plans.h"
#include "bench/selection.h"

typedef struct {
    selection selection;
    plan_list plans;
    shoal_backend backend;
    const char *rules_file, *mkl_file, *sweep;
    effort rates; /* 0: measure them */
    int runs;
    bool csv, no_peer, summary;

    bool tunes; /* the first argument is "tune" */
    const char *output;
    int budget;
} options;

/* Ends the program after --help, or over a bad option. `o` starts as zeros. */
void read_options(options *o, int argc, char **argv);

#endif
