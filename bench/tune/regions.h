/* The batches to tune on, and the problems that each stands for. */
#ifndef BENCH_TUNE_REGIONS_H
#define BENCH_TUNE_REGIONS_H

#include "bench/cases.h"
#include "bench/machine.h"
#include "bench/tune/findings.h"

enum { LARGEST_SMALL_BATCH = 1024 };

/* Members that keep the whole device busy, or as near to that as a modest memory allows. */
int full_count(const machine *m, const bench_case *c);

/* That of the case's members of this order; for variable sizes, of the size class that ends there.
 */
region region_of_case(const findings *f, const machine *m, const bench_case *c, int order);

#endif
