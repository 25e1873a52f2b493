/* The bytes that a kernel needs for a plan, by a template for each type. */
#ifndef KERNELS_CUDA_MEMORY_NEEDS_CUH
#define KERNELS_CUDA_MEMORY_NEEDS_CUH

#include "kernels/cuda/launch.cuh"

using bytes_of = size_t(const plan *);

template <bytes_of... BYTES>
static size_t bytes_by_type(const plan *p)
{
    return instance_for<BYTES...>(p->problem.type)(p);
}

/* The function that calls the instance of a template for the problem's type. */
#define BYTES_BY_TYPE(of) bytes_by_type<INSTANCES(of)>

template <bytes_of BYTES>
static bool fits_shared(const device *d, const plan *p)
{
    return BYTES(p) <= cuda_of(d)->shared_memory;
}

#endif
