/* The libraries that Shoal is compared with on the CPU. */
#ifndef BENCH_CPU_LIBRARIES_H
#define BENCH_CPU_LIBRARIES_H

#include "bench/workload.h"

extern const peer_library lapack;

/* Loads MKL from its libmkl_rt, or ends the program. Returns which of its paths it takes. */
const char *open_mkl(const char *path);

/* MKL's compact routines on a level. False where it has none. */
bool run_mkl(const workload *w, level l, peer_way way);

/* The members that the calling thread takes of an even division. */
level share_of(level l);

#endif
