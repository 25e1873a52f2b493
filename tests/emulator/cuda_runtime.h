/* Stands in for CUDA's header and its built-in functions, so that a C++ compiler takes the kernels
 * as they are. Grids and blocks have one dimension, shared memory is dynamic, and masks are full.
 */
#ifndef EMULATOR_CUDA_RUNTIME_H
#define EMULATOR_CUDA_RUNTIME_H

#include "cuda_runtime_api.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__

struct uint3 {
    unsigned x, y, z;
};

struct dim3 : uint3 {
    dim3(unsigned length = 1) : uint3{length, 1, 1}
    {
    }
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

extern __thread uint3 threadIdx, blockIdx, blockDim, gridDim;

/* The bodies of kernels/cuda/intrinsics.cuh. */

/* Exactly as many bytes as the launch asked for, which are NaN when a block starts. */
char *emulated_shared_memory();

/* PTX's mapa: the same place in the shared memory of a block of this cluster. That memory is NaN
 * before the block starts and after it ends. */
void *emulated_in_block(const void *shared, int rank);

/* PTX's mma.m16n8k4 on doubles: C += A B. With g = lane / 4 and t = lane % 4, a lane holds
 *   of A: (g, t), (g + 8, t);
 *   of B: (t, g);
 *   of C: (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1). */
void emulated_mma(double c[4], const double a[2], const double *b);

/* PTX's cp.async of 4, 8 or 16 bytes, which are zeros unless `valid`. The destination is NaN from
 * now until the thread waits for the copy's group. */
void emulated_copy_async(void *shared, const void *global, int bytes, bool valid);
void emulated_commit_copies();
void emulated_wait_copies(int pending_groups);

/* A grid that may start early is at fault if none of its threads calls this. */
void emulated_await_earlier_kernels();

namespace emulator
{
enum class collective {
    cluster_barrier,
    barrier,
    warp_barrier,
    shuffle,
    ballot,
    match,
    maximum,
    mma
};

/* Where in the source a thread waits. As a default argument, it is the place of the call. */
struct site {
    const char *file;
    int line;
};
#define EMULATOR_CALLER emulator::site at = {__builtin_FILE(), __builtin_LINE()}

/* What a lane gives to a collective or gets from it. It travels in registers. */
struct word {
    uint64_t low, high;
};

/* A shuffle's source: the number of the lane that asks, with some bits kept and then some flipped.
 */
struct route {
    unsigned kept, flipped;
};

/* Each waits for the other lanes of the warp, or at a barrier for the block or the cluster. */
word meet(collective kind, unsigned mask, uint64_t value, site at);
word shuffle(unsigned mask, word value, route from, site at);

/* Runs `thread(arguments)` as every thread of the grid. */
cudaError_t launch(const void *kernel, const cudaLaunchConfig_t &config,
                   void (*thread)(const void *), const void *arguments);

/* A return from a function that switches fibers is mispredicted, so the wrappers are inlined. */
#define EMULATOR_INLINE inline __attribute__((always_inline))

template <typename T>
EMULATOR_INLINE T exchange(unsigned mask, T value, route from, site at)
{
    static_assert(sizeof(T) <= sizeof(word) && __is_trivially_copyable(T));
    union { /* memcpy would take addresses, and ASan would then guard every shuffle's variables */
        word bits;
        T value;
    } both = {};
    both.value = value;
    both.bits = shuffle(mask, both.bits, from, at);
    return both.value;
}
} // namespace emulator

template <typename T>
EMULATOR_INLINE T __shfl_sync(unsigned mask, T value, unsigned lane, unsigned width = 32,
                              EMULATOR_CALLER)
{
    return emulator::exchange(mask, value, {~(width - 1), lane & (width - 1)}, at);
}

template <typename T>
EMULATOR_INLINE T __shfl_xor_sync(unsigned mask, T value, unsigned flipped, EMULATOR_CALLER)
{
    return emulator::exchange(mask, value, {~0U, flipped}, at);
}

EMULATOR_INLINE void __syncthreads(EMULATOR_CALLER)
{
    emulator::meet(emulator::collective::barrier, ~0U, 0, at);
}

EMULATOR_INLINE void emulated_sync_cluster(EMULATOR_CALLER)
{
    emulator::meet(emulator::collective::cluster_barrier, ~0U, 0, at);
}

EMULATOR_INLINE void __syncwarp(unsigned mask = ~0U, EMULATOR_CALLER)
{
    emulator::meet(emulator::collective::warp_barrier, mask, 0, at);
}

EMULATOR_INLINE unsigned __ballot_sync(unsigned mask, bool vote, EMULATOR_CALLER)
{
    return emulator::meet(emulator::collective::ballot, mask, vote, at).low;
}

EMULATOR_INLINE int __any_sync(unsigned mask, bool vote, EMULATOR_CALLER)
{
    return __ballot_sync(mask, vote, at) != 0;
}

EMULATOR_INLINE int __all_sync(unsigned mask, bool vote, EMULATOR_CALLER)
{
    return __ballot_sync(mask, !vote, at) == 0;
}

EMULATOR_INLINE unsigned __match_any_sync(unsigned mask, int64_t key, EMULATOR_CALLER)
{
    return emulator::meet(emulator::collective::match, mask, key, at).low;
}

/* For int and unsigned, both of which keep their order as int64_t. */
template <typename T>
EMULATOR_INLINE T __reduce_max_sync(unsigned mask, T value, EMULATOR_CALLER)
{
    static_assert(sizeof(T) == sizeof(int) && T(1) / 2 == 0);
    return T(emulator::meet(emulator::collective::maximum, mask, int64_t{value}, at).low);
}

inline unsigned __umulhi(unsigned a, unsigned b)
{
    return uint64_t{a} * b >> 32;
}

inline int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}

inline int __ffs(unsigned bits)
{
    return __builtin_ffs(int(bits));
}

// NOLINTEND(bugprone-reserved-identifier)

inline float rsqrtf(float x)
{
    return 1 / sqrtf(x);
}

inline double rsqrt(double x)
{
    return 1 / sqrt(x);
}

/* For integers only: sums of floating-point numbers must not depend on the order of threads. */
template <typename T, typename Step>
T atomicAdd(T *sum, Step step)
{
    return __atomic_fetch_add(sum, step, __ATOMIC_RELAXED);
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               const Arguments &...arguments)
{
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may be a pointer
    static_assert((sizeof(Parameters) + ... + 0) <= 4096, "the kernel's parameters are too large");
    const auto call = [&] { kernel(arguments...); };
    return emulator::launch(
        reinterpret_cast<const void *>(kernel), *config,
        [](const void *closure) { (*static_cast<decltype(&call)>(closure))(); }, &call);
}

template <typename... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute name, int value)
{
    return cudaFuncSetAttribute(reinterpret_cast<const void *>(kernel), name, value);
}

template <typename... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, void (*kernel)(Parameters...))
{
    return cudaFuncGetAttributes(attributes, reinterpret_cast<const void *>(kernel));
}

#endif
