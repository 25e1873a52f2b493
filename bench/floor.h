/* The time under which the hardware cannot do a case. */
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include "bench/workload.h"

/* Bytes and flops: those of a case, or those that a device manages in a second. */
typedef struct {
    double bytes, flops;
} effort;

/* Times the peer's dgemm, and on a GPU a large copy. On the CPU a copy is no limit: work in place
 * moves fewer lines than it does, and a small batch stays in cache. There the bytes are 0. */
effort measure_rates(machine *m, int runs);

/* Each operand is read once and written once. A complex flop counts as four. */
effort effort_of(const workload *w);

/* Under the time of the launches and the bytes; and under that of the flops as well. Where `rates`
 * has no bytes, the first times a pass over the case's own operands. */
double memory_floor_us(const workload *w, effort needed, effort rates);
double floor_us(const workload *w, effort needed, effort rates, double memory_us);

#endif
