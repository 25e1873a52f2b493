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

/* A matrix in a kernel's scratch whose columns start at cache lines, with one to spare after each.
 */
static inline member padded_columns(const plan *p, int m, int n)
{
    const int64_t size = element_size(p->problem.type);
    const int64_t lines = (m * size + CACHE_LINE - 1) / CACHE_LINE + 1;
    return (member){p->scratch, m, n, size, lines * CACHE_LINE};
}

/* The scratch of OP_LATRD: two columns, and one for each stripe. */
static inline member reduction_columns(const plan *p)
{
    const int rows = larger(p->problem.order, 2 * p->problem.breadth);
    return padded_columns(p, rows, 2 + pieces(rows, STRIPE_COLUMNS));
}

typedef struct {
    void (*run_leaf)(operation op, const call *c, const void *task, void *memory);
    bool (*run_if_tiny)(operation op, const call *c, const void *task);
    multiplier *multiply_columns;
    void (*solve_columns)(const members *ms, const substitution *task, char *memory);
    void (*factor_columns)(const call *c, const plan *p, const factorization *task,
                           const view *ipiv);
    void (*reduce_panels)(const call *c, const plan *p, const reduction_panel *task);
} instance;

extern const instance instance_s128, instance_d128, instance_c128, instance_z128;
extern const instance instance_s256, instance_d256, instance_c256, instance_z256;
extern const instance instance_s512, instance_d512, instance_c512, instance_z512;

#endif
