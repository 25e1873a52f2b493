/* Lets the small functions that drivers and kernels share compile as C and as CUDA. */
#ifndef AUX_PORTABLE_H
#define AUX_PORTABLE_H

#include <stddef.h>
#include <stdint.h>

#if !defined(__cplusplus) && !defined(__clang__) && __GNUC__ < 16
#error "Shoal needs GCC 16 or later"
#endif

#ifdef __CUDACC__
#define PORTABLE static __host__ __device__ __forceinline__
#else
#define PORTABLE static inline
#endif

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE extern
#endif

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

PORTABLE int smaller(int a, int b)
{
    return a < b ? a : b;
}

PORTABLE int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Of two sizes. */
PORTABLE int saturated_sum(int a, int b)
{
    return a + smaller(b, INT32_MAX - a);
}

/* How many pieces of `size` cover n. Right up to INT_MAX. */
PORTABLE int pieces(int n, int size)
{
    return (int)(((unsigned)n + (unsigned)size - 1) / (unsigned)size);
}

#endif
