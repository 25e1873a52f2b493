/* Times calls: one warm-up, then some runs, each on restored input. Their median counts, or on the
 * CPU the fastest. A run is the sum of its levels. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "bench/workload.h"

enum { DEFAULT_RUNS = 7, MAX_RUNS = 1000 };

/* All return microseconds, or NaN. `runs` may be 0: DEFAULT_RUNS, or fewer of a slow call
 * and on the CPU more of a quick one. */

/* After a NaN, the queue has the error. */
double time_shoal(const workload *w, int runs);

/* The same, with the host's time until the call returns, and that time in the warm-up. */
typedef struct {
    double us, host_us, first_us;
} timing;
timing timing_of_shoal(const workload *w, int runs);

/* The fastest of the peer's sequences whose output is right. */
double time_peer(const workload *w, int runs);

/* The same for MKL, once it is open. */
double time_mkl(const workload *w, int runs);

/* The platform's pass over the operands. */
double time_pass(const workload *w, int runs);

/* The copies that restore the input. */
double time_restoring(const workload *w, int runs);

/* The host's time to launch an empty kernel; 0 on the CPU. */
double time_empty_launch(const machine *m);

#endif
