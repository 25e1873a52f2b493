/* The leaves that work on several members at once, one in each lane of a vector. Their source is in
 * lanes/, and each file of instances/ compiles it for one precision and one width of vector. */
#ifndef KERNELS_CPU_LANES_H
#define KERNELS_CPU_LANES_H

#include "kernels/cpu/cpu.h"

/* Snapshots and right-hand sides pass through a leaf in slabs of this many, so any number fits. */
enum { SLAB = 32 };

/* The elements of scratch that a divisor takes. */
enum { DIVISOR_ELEMENTS = 2 };

/* By operation; NULL where there is no leaf. */
typedef void (*const leaves[OP_COUNT])(const members *ms, const void *task, void *scratch);

extern leaves leaves_s128, leaves_d128, leaves_c128, leaves_z128;
extern leaves leaves_s256, leaves_d256, leaves_c256, leaves_z256;
extern leaves leaves_s512, leaves_d512, leaves_c512, leaves_z512;

#endif
