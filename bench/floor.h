/* The time under which the hardware cannot do a case. */
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include "bench/workload.h"

/* Bytes and flops: those of a case, or those that a device manages in a second. */
typedef struct {
    double bytes, flops;
} effort;

/* Times a large copy and the peer's dgemm. */
effort measure_rates(machine *m, int runs);

/* Each operand is read once and written once. A complex flop counts as four. */
effort effort_of(const workload *w);

double floor_us(const workload *w, effort needed, effort rates);

#endif
