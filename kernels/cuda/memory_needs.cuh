/* The bytes that a kernel needs for a plan, by a template for each type. */
#ifndef KERNELS_CUDA_MEMORY_NEEDS_CUH
#define KERNELS_CUDA_MEMORY_NEEDS_CUH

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

#endif
