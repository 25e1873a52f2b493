/* What the launches of LDL^H's kernels share. Their memory is the block's shared memory, or where
 * it is spilled, a slot of scratch for each block. */
#ifndef KERNELS_CUDA_LDL_LAUNCH_CUH
#define KERNELS_CUDA_LDL_LAUNCH_CUH

#include "kernels/cuda/launch.cuh"

using bytes_of = size_t(const plan *);

template <bytes_of S, bytes_of D, bytes_of C, bytes_of Z>
static size_t bytes_by_type(const plan *p)
{
    const shoal_type type = p->problem.type;
    return (type == SHOAL_D ? D : type == SHOAL_C ? C : type == SHOAL_Z ? Z : S)(p);
}

/* The function that calls the instance of a template for the problem's type. */
#define BYTES_BY_TYPE(of)                                                                          \
    bytes_by_type<of<float>, of<double>, of<complex<float>>, of<complex<double>>>

template <bytes_of BYTES>
static bool fits_shared(const device *d, const plan *p)
{
    return BYTES(p) <= cuda_of(d)->shared_memory;
}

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
