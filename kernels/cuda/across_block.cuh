/* Sums and maxima over a block that has a member in global memory, and launching such blocks. */
#ifndef KERNELS_CUDA_ACROSS_BLOCK_CUH
#define KERNELS_CUDA_ACROSS_BLOCK_CUH

#include "kernels/cuda/launch.cuh"

/* Combines a value of each thread, in a fixed order. */
template <class X, class Combine>
DEVICE X across_block(X x, const Combine &combine)
{
    auto *mail = (X *)shared_memory();
    x = across_lanes(x, WARP, combine);
    if (blockDim.x == WARP)
        return x;
    __syncthreads();
    if (lane_index() == 0)
        mail[threadIdx.x / WARP] = x;
    __syncthreads();
    x = mail[0];
    for (unsigned warp = 1; warp < blockDim.x / WARP; warp++)
        x = combine(x, mail[warp]);
    return x;
}

template <class X>
DEVICE X block_sum(X x)
{
    return across_block(x, [](X a, X b) { return a + b; });
}

/* A NaN is passed over. */
template <class R>
DEVICE R block_maximum(R x)
{
    return across_block(x, [](R a, R b) { return fmax(a, b); });
}

template <class T>
DEVICE real_of<T> larger_part(real_of<T> size, T x)
{
    return fmax(size, fmax(fabs(real_part(x)), fabs(imaginary_part(x))));
}

/* The plan's parameter is the warps of a block. */
template <class Task>
static void launch_blocks(call *c, void (*function)(members, Task, int), const plan *p,
                          const void *task)
{
    const int threads = p->parameter * WARP;
    launch_over_members(c, function, {threads, threads, 1, p->parameter * sizeof(complex<double>)},
                        *(const Task *)task);
}

#endif
