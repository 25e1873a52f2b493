/* The leaves of LDL^H. Each member chooses its own blocks, so they take one member at a time. */
#ifndef KERNELS_CPU_INDEFINITE_H
#define KERNELS_CPU_INDEFINITE_H

#include "kernels/cpu/cpu.h"
#include "kernels/indefinite.h"

enum { LDL_SLAB = 16 }; /* right-hand sides that are solved for together */

typedef void ldl_leaf(const members *ms, int position, const void *task, void *scratch);

/* By operation, and compiled from kernels/cpu/ldl/ once for each precision. */
typedef ldl_leaf *const ldl_leaves[OP_COUNT];
extern ldl_leaves ldl_s, ldl_d, ldl_c, ldl_z;

#endif
