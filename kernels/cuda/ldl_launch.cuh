/* What the launches of LDL^H's kernels share. Their memory is the block's shared memory, or where
 * it is spilled, a slot of scratch for each block. */
#ifndef KERNELS_CUDA_LDL_LAUNCH_CUH
#define KERNELS_CUDA_LDL_LAUNCH_CUH

#include "kernels/cuda/memory_needs.cuh"

/* Halves the right-hand sides that are taken at once until they fit. */
static inline int fitting_width(const call *c, const plan *p, size_t bytes_for(const plan *, int),
                                int width)
{
    while (width > 1 && bytes_for(p, width) > cuda_of(c->device)->shared_memory)
        width /= 2;
    return width;
}

/* A slot for each multiprocessor, unless there are fewer members. */
static inline int slots_for(const device *d, const plan *p)
{
    return larger(1, smaller(p->problem.count, cuda_of(d)->multiprocessors));
}

template <bytes_of BYTES>
static size_t bytes_of_slots(const device *d, const plan *p)
{
    scratch s = {};
    scratch_take(&s, slots_for(d, p), BYTES(p));
    return s.peak;
}

#endif
