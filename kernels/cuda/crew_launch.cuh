/* The launch of a kernel whose crews each have their member in shared memory. Its parameter is the
 * threads of a crew. */
#ifndef KERNELS_CUDA_CREW_LAUNCH_CUH
#define KERNELS_CUDA_CREW_LAUNCH_CUH

#include "kernels/cuda/launch.cuh"

/* From one crew's memory to the next one's, so that they meet in different banks. */
template <class T>
static size_t crew_pitch(size_t bytes, int threads)
{
    return (size_t)pieces((int)bytes, 128) * 128 + larger(threads * (int)sizeof(T), 16) % 128;
}

/* Small crews share one warp, since shared memory limits how many run at once. */
static inline geometry crew_geometry(int threads, size_t pitch, int parts = 1)
{
    return {larger(threads, WARP), threads, parts, pitch * pieces(WARP, threads)};
}

using pitch_of = size_t(const plan *);

template <int LARGEST, pitch_of S, pitch_of D, pitch_of C, pitch_of Z>
static bool crews_fit(const device *d, const plan *p)
{
    const shoal_type type = p->problem.type;
    const auto of = type == SHOAL_D ? D : type == SHOAL_C ? C : type == SHOAL_Z ? Z : S;
    return p->problem.order <= LARGEST &&
           crew_geometry(p->parameter, of(p)).shared <= cuda_of(d)->shared_memory;
}

/* Accepts the orders up to `largest` whose pitch, by a template for each type, fits. */
#define CREWS_FIT(of, largest)                                                                     \
    crews_fit<largest, of<float>, of<double>, of<complex<float>>, of<complex<double>>>

#endif
