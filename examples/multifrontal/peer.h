/* The same system, solved on the CPU by SuiteSparse, and timed and refined in the same way. */
#ifndef MULTIFRONTAL_PEER_H
#define MULTIFRONTAL_PEER_H

#include "refine.h"

/* With the ordering and the supernodes that Shoal has. */
outcome run_cholmod(cholmod_common *cholmod, cholmod_factor *symbolic, const matrix *A);

/* With its own analysis. `factored` is false if it runs out of memory. */
outcome run_umfpack(const matrix *A);

#endif
