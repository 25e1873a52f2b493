/* A vector of reals, and all that depends on the instruction set. The rest is GCC's vector C. */
#ifndef KERNELS_CPU_LANES_VECTOR_H
#define KERNELS_CPU_LANES_VECTOR_H

/* Without GCC on x86-64, every instance gets plain 128-bit vectors. */
#if !defined(__x86_64__) || defined(__clang__)
#undef VECTOR_BITS
#define VECTOR_BITS 128
#endif

#if VECTOR_BITS == 512
#pragma GCC target("avx512f,avx512dq,fma")
#elif VECTOR_BITS == 256
#pragma GCC target("avx2,fma")
#endif

#include "aux/portable.h"

#include <float.h>
#include <math.h>

#if REAL_BITS == 32
typedef float real;
typedef int32_t integer;
#define BY_PRECISION(single, double_) single
#else
typedef double real;
typedef int64_t integer;
#define BY_PRECISION(single, double_) double_
#endif

enum { LANES = VECTOR_BITS / REAL_BITS, REGISTERS = VECTOR_BITS == 512 ? 32 : 16 };

typedef real vector __attribute__((vector_size(VECTOR_BITS / 8)));

/* A comparison gives one of these, with -1 in the lanes where it holds, and 0 in the others. */
typedef integer integers __attribute__((vector_size(VECTOR_BITS / 8)));

/* For small functions and short loops whose operands have to stay in registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

INLINE vector broadcast(real x)
{
    return x - (vector){0}; /* a sum would lose the sign of -0 */
}

INLINE integers lane_numbers(void)
{
    integers numbers = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++)
        numbers[l] = l;
    return numbers;
}

INLINE vector choose(integers condition, vector yes, vector no)
{
    return (vector)((condition & (integers)yes) | (~condition & (integers)no));
}

INLINE vector absolute(vector x)
{
    return (vector)((integers)x & ~(integers)broadcast(-0.0F));
}

INLINE vector maximum(vector x, vector y)
{
    return choose(x < y, y, x);
}

/* The power of 2 at or under a size, kept to where it and its inverse are normal numbers. */
INLINE vector power_of_2(vector size)
{
    const vector least = broadcast(BY_PRECISION(FLT_MIN, DBL_MIN));
    const vector clamped = choose(size < 1 / least, maximum(size, least), 1 / least);
    return (vector)((integers)clamped & (integers)broadcast(INFINITY));
}

/* 1 / x for such a power, without a division: the two biased exponents have a constant sum. */
INLINE vector inverse_power(vector x)
{
    const integers one = (integers)broadcast(1);
    return (vector)(one - (integers)x + one);
}

INLINE integers lesser(integers x, integers y)
{
    return (x & (x < y)) | (y & (x >= y));
}

INLINE int largest(integers sizes)
{
    integer size = 0;
    for (int l = 0; l < LANES; l++)
        size = sizes[l] > size ? sizes[l] : size;
    return (int)size;
}

/* A mask names the leading lanes of a vector: by a bit each for AVX-512, and else by their number.
 * A masked load or store touches no memory for the other lanes, which load as 0. */
INLINE integers leading_lanes(integers counts)
{
    return VECTOR_BITS == 512 ? (1 << counts) - 1 : counts;
}

#if VECTOR_BITS > 128
#include <immintrin.h>
#endif

#if VECTOR_BITS == 512

#define INTRINSIC(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)

INLINE vector masked_load(const real *from, integer mask)
{
    return INTRINSIC(maskz_loadu)(mask, from);
}

INLINE void masked_store(real *to, integer mask, vector x)
{
    INTRINSIC(mask_storeu)(to, mask, x);
}

#elif VECTOR_BITS == 256

#define INTRINSIC(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)

INLINE vector masked_load(const real *from, integer mask)
{
    return INTRINSIC(maskload)(from, (__m256i)(lane_numbers() < mask));
}

INLINE void masked_store(real *to, integer mask, vector x)
{
    INTRINSIC(maskstore)(to, (__m256i)(lane_numbers() < mask), x);
}

#else

INLINE vector masked_load(const real *from, integer mask)
{
    vector x = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++)
        x[l] = l < mask ? from[l] : 0;
    return x;
}

INLINE void masked_store(real *to, integer mask, vector x)
{
    UNROLLED
    for (int l = 0; l < LANES; l++)
        if (l < mask)
            to[l] = x[l];
}

#endif

/* a b + c. Whether it is fused is not left to the compiler, which might decide loop by loop. */
INLINE vector multiply_add(vector a, vector b, vector c)
{
#ifdef INTRINSIC
    return INTRINSIC(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE vector square_root(vector x)
{
#ifdef INTRINSIC
    return INTRINSIC(sqrt)(x);
#else
    for (int l = 0; l < LANES; l++)
        x[l] = BY_PRECISION(sqrtf, sqrt)(x[l]);
    return x;
#endif
}

/* Lane l becomes lane from[l] of x and y, laid end to end. */
INLINE vector shuffle(vector x, vector y, integers from)
{
#ifdef __clang__
    vector z = {0};
    for (int l = 0; l < LANES; l++)
        z[l] = from[l] < LANES ? x[from[l]] : y[from[l] - LANES];
    return z;
#else
    return __builtin_shuffle(x, y, from);
#endif
}

/* Transposes a square of reals, by exchanging ever larger blocks across its diagonal. */
INLINE void transpose_square(vector rows[LANES])
{
    const integers lane = lane_numbers();
    UNROLLED
    for (int level = 0; level < __builtin_ctz(LANES); level++) {
        const int size = 1 << level;
        const integers left = lane + (((lane & size) != 0) & (LANES - size));
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if ((i & size) == 0) {
                const vector upper = rows[i];
                rows[i] = shuffle(upper, rows[i + size], left);
                rows[i + size] = shuffle(upper, rows[i + size], left + size);
            }
    }
}

#endif
