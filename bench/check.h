/* Checks the output that a call left on the device. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "bench/workload.h"

typedef struct {
    double ratio;             /* the worst among the members that were checked */
    char fault[MESSAGE_SIZE]; /* empty if the output is right */
} verdict;

/* Reads every `info`, if asked to, and takes the error ratio of a spread of members. */
verdict check_output(const workload *w, bool with_info);

#endif
