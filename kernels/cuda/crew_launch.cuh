/* The launch of a kernel whose crews each have their member in shared memory. Its parameter is the
 * threads of a crew. */
#ifndef KERNELS_CUDA_CREW_LAUNCH_CUH
#define KERNELS_CUDA_CREW_LAUNCH_CUH

#include "kernels/cuda/memory_needs.cuh"

/* From one crew's memory to the next one's, so that they meet in different banks. */
template <class T>
static size_t crew_pitch(size_t bytes, int threads)
{
    return (bytes + 127) / 128 * 128 + larger(threads * (int)sizeof(T), 16) % 128;
}

/* Small crews share one warp, since shared memory limits how many run at once. */
static inline geometry crew_geometry(int threads, size_t pitch)
{
    return {larger(threads, WARP), threads, 1, pitch * pieces(WARP, threads)};
}

template <bytes_of PITCH, int LARGEST_ORDER>
static bool crews_fit(const device *d, const plan *p)
{
    return p->problem.order <= LARGEST_ORDER &&
           crew_geometry(p->parameter, PITCH(p)).shared <= cuda_of(d)->shared_memory;
}

#endif
