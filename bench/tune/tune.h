/* shoal-bench tune: times the kernels of the device at hand, and writes a tuning file. */
#ifndef BENCH_TUNE_TUNE_H
#define BENCH_TUNE_TUNE_H

#include "bench/machine.h"
#include "bench/options.h"

/* Comes before the cases are selected and the machine is opened. Sets the tuner's defaults. */
void prepare_tuning(options *o);

/* Returns the number of faults. */
int tune(machine *m, case_list asked, const options *o);

#endif
