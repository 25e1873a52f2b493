/* The error ratio of a partial factorization, from its action on a random vector. It takes O(n^2)
 * work and O(n) memory. */
#ifndef BENCH_FRONT_CHECK_H
#define BENCH_FRONT_CHECK_H

#include "bench/workload.h"

/* `output` has a copy of the member's bytes for each operand. */
double front_ratio(const workload *w, int member, void *const output[MAX_ROLES], double epsilon);

#endif
