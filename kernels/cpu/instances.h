/* The code that is written on vectors: lanes/, which works on several members at once, one in each
 * lane, and columns/. Each file of instances/ compiles it for one precision and one width. */
#ifndef KERNELS_CPU_INSTANCES_H
#define KERNELS_CPU_INSTANCES_H

#include "kernels/cpu/products.h"

/* Snapshots and right-hand sides pass through a leaf in slabs of this many, so any number fits. */
enum { SLAB = 32 };

/* The elements of scratch that a divisor takes. */
enum { DIVISOR_ELEMENTS = 2 };

/* Up to this order, a group of members can stay in registers. No panel is wider. */
enum { TINY_ORDER = 4 };

/* The bytes that columns/ packs at a time. */
enum { STRIP_BYTES = 24 << 10 };

/* A Hermitian matrix multiplies a reflector in stripes, unless that is done before another thread
 * could start. The width is a multiple of any vector's rows. */
enum { STRIPE_COLUMNS = 64, ALONE_ORDER = 256 };

/* The scratch of OP_LATRD: two columns and one for each stripe, with room for zeros after each. */
static inline member reduction_columns(const plan *p)
{
    const int64_t size = element_size(p->problem.type);
    const int rows = larger(p->problem.order, 2 * p->problem.breadth);
    const int64_t lines = (rows * size + CACHE_LINE - 1) / CACHE_LINE + 1;
    return (member){p->scratch, rows, 2 + pieces(rows, STRIPE_COLUMNS), size, lines * CACHE_LINE};
}

typedef struct {
    void (*run_leaf)(operation op, const call *c, const void *task, void *memory);
    bool (*run_if_tiny)(operation op, const call *c, const void *task);
    multiplier *multiply_columns;
    void (*solve_columns)(const members *ms, const substitution *task, char *memory);
    void (*reduce_panels)(const call *c, const plan *p, const reduction_panel *task);
} instance;

extern const instance instance_s128, instance_d128, instance_c128, instance_z128;
extern const instance instance_s256, instance_d256, instance_c256, instance_z256;
extern const instance instance_s512, instance_d512, instance_c512, instance_z512;

#endif
