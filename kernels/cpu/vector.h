/* A vector of reals, and all that depends on the instruction set. The rest is GCC's vector C. */
#ifndef KERNELS_CPU_VECTOR_H
#define KERNELS_CPU_VECTOR_H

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
#include <string.h>

#if REAL_BITS == 32
typedef float real;
typedef int32_t integer;
#define BY_PRECISION(single, double_) single
#else
typedef double real;
typedef int64_t integer;
#define BY_PRECISION(single, double_) double_
#endif

enum { COMPLEX = PARTS == 2, ELEMENT_BYTES = PARTS * sizeof(real) };
enum { LANES = VECTOR_BITS / REAL_BITS, REGISTERS = VECTOR_BITS == 512 ? 32 : 16 };

typedef real vector __attribute__((vector_size(VECTOR_BITS / 8)));

/* A comparison gives one of these, with -1 in the lanes where it holds, and 0 in the others. */
typedef integer integers __attribute__((vector_size(VECTOR_BITS / 8)));

/* For small functions and short loops whose operands have to stay in registers. */
#define INLINE [[gnu::always_inline]] static inline
#define UNROLLED _Pragma("GCC unroll 24")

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

INLINE integers lesser(integers x, integers y)
{
    return (x & (x < y)) | (y & (x >= y));
}

#if VECTOR_BITS > 128
#include <immintrin.h>
#endif

INLINE vector load(const real *from)
{
    vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store(real *to, vector x)
{
    memcpy(to, &x, sizeof x);
}

/* A mask has a bit for each of some lanes; any further bits are ignored. A masked load or store
 * touches no memory for the other lanes, which load as 0. */
typedef unsigned mask;

constexpr mask all_lanes = (1U << LANES) - 1;

/* The bounds are in order, and within 0 and LANES. */
INLINE mask lanes_between(int first, int end)
{
    return (1U << end) - (1U << first);
}

#if VECTOR_BITS == 512

#define INTRINSIC(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)

INLINE vector masked_load(const real *from, mask lanes)
{
    return INTRINSIC(maskz_loadu)(lanes, from);
}

INLINE void masked_store(real *to, mask lanes, vector x)
{
    INTRINSIC(mask_storeu)(to, lanes, x);
}

INLINE mask lanes_where(integers condition)
{
    return BY_PRECISION(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)condition);
}

#elif VECTOR_BITS == 256

#define INTRINSIC(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)

typedef BY_PRECISION(uint32_t, uint64_t) bit_fields __attribute__((vector_size(sizeof(vector))));

INLINE __m256i as_signs(mask lanes)
{
    return (__m256i)(((bit_fields){0} + lanes) << (bit_fields)(REAL_BITS - 1 - lane_numbers()));
}

INLINE vector masked_load(const real *from, mask lanes)
{
    if (__builtin_constant_p(lanes) && (lanes & all_lanes) == all_lanes)
        return load(from);
    return INTRINSIC(maskload)(from, as_signs(lanes));
}

/* On Zen 3 the instruction is far slower than a plain store. */
INLINE void masked_store(real *to, mask lanes, vector x)
{
    if ((lanes & all_lanes) == all_lanes)
        store(to, x);
    else if (lanes & all_lanes)
        INTRINSIC(maskstore)(to, as_signs(lanes), x);
}

INLINE mask lanes_where(integers condition)
{
    return (mask)INTRINSIC(movemask)((vector)condition);
}

#elif VECTOR_BITS == 128

INLINE vector masked_load(const real *from, mask lanes)
{
    vector x = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++)
        x[l] = lanes >> l & 1 ? from[l] : 0;
    return x;
}

INLINE void masked_store(real *to, mask lanes, vector x)
{
    UNROLLED
    for (int l = 0; l < LANES; l++)
        if (lanes >> l & 1)
            to[l] = x[l];
}

INLINE mask lanes_where(integers condition)
{
    mask lanes = 0;
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lanes |= (mask)condition[l] & 1U << l;
    return lanes;
}

#endif

INLINE bool any(integers condition)
{
    return lanes_where(condition) != 0;
}

/* Mostly the first is as large as any. */
INLINE int largest(integers sizes)
{
    integer size = sizes[0];
    if (any(sizes > size))
        for (int l = 1; l < LANES; l++)
            size = sizes[l] > size ? sizes[l] : size;
    return (int)size;
}

/* x, if either is NaN. */
INLINE vector maximum(vector x, vector y)
{
#ifdef INTRINSIC
    return INTRINSIC(max)(y, x);
#else
    return choose(x < y, y, x);
#endif
}

/* Not if any is NaN. */
INLINE bool all_within(vector x, real least, real most)
{
    return !any(~((x >= least) & (x <= most)));
}

/* The power of 2 at or under a normal number's size. */
INLINE vector leading_power(vector x)
{
    return (vector)((integers)x & (integers)broadcast(INFINITY));
}

/* The power of 2 at or under a size, kept to where it and its inverse are normal numbers. */
INLINE vector power_of_2(vector size)
{
    const vector least = broadcast(BY_PRECISION(FLT_MIN, DBL_MIN));
    const vector clamped = choose(size < 1 / least, maximum(size, least), 1 / least);
    return leading_power(clamped);
}

/* 1 / x for such a power, without a division: the two biased exponents have a constant sum. */
INLINE vector inverse_power(vector x)
{
    const integers one = (integers)broadcast(1);
    return (vector)(one - (integers)x + one);
}

/* a b + c. Whether it is fused is not left to the compiler, which might decide loop by loop. */
INLINE vector multiply_add(vector a, vector b, vector c)
{
#ifdef INTRINSIC
    return INTRINSIC(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

/* c - a b. Given -a, the compiler might keep that in a register of its own. */
INLINE vector multiply_subtract(vector a, vector b, vector c)
{
#ifdef INTRINSIC
    return INTRINSIC(fnmadd)(a, b, c);
#else
    return c - a * b;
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

/* Stores the first `count` lanes, which are from half of the constant `width` to all of it. Without
 * quick masks, that is two stores that may overlap. */
INLINE void store_leading(real *to, vector x, int count, int width)
{
    if (VECTOR_BITS == 512) {
        masked_store(to, lanes_between(0, count), x);
        return;
    }
    const int half = larger(width / 2, 1);
    const vector last = shuffle(x, x, (lane_numbers() + (count - half)) & (LANES - 1));
    memcpy(to, &x, half * sizeof(real));
    memcpy(to + count - half, &last, half * sizeof(real));
}

/* These two give their result in every lane. */
INLINE vector sum_of_lanes(vector x)
{
    UNROLLED
    for (int level = 0; level < __builtin_ctz(LANES); level++)
        x += shuffle(x, x, lane_numbers() ^ 1 << level);
    return x;
}

INLINE vector maximum_of_lanes(vector x)
{
    UNROLLED
    for (int level = 0; level < __builtin_ctz(LANES); level++)
        x = maximum(x, shuffle(x, x, lane_numbers() ^ 1 << level));
    return x;
}

/* One step of a transposition: rows i and i + size exchange blocks of `size` across the diagonal.
 */
INLINE void exchange_blocks(vector rows[LANES], int i, int size)
{
    const integers lane = lane_numbers();
    const integers left = lane + (((lane & size) != 0) & (LANES - size));
    const vector upper = rows[i];
    rows[i] = shuffle(upper, rows[i + size], left);
    rows[i + size] = shuffle(upper, rows[i + size], left + size);
}

/* Transposes a square of entries that have `parts` reals each, with a row in every `parts`-th
 * vector. Large blocks go first, so that the compiler drops most of the work if only the first rows
 * of the result are used. */
INLINE void transpose_square(vector rows[LANES], int parts)
{
    UNROLLED
    for (int level = __builtin_ctz(LANES) - 1; level >= parts - 1; level--) {
        UNROLLED
        for (int i = 0; i < LANES; i += parts)
            if ((i >> level & 1) == 0)
                exchange_blocks(rows, i, 1 << level);
    }
}

/* Transposes the first `count` rows, a power of 2, into the leading lanes of all rows. */
INLINE void transpose_rows(vector rows[LANES], int count)
{
    UNROLLED
    for (int level = 0; level < __builtin_ctz(LANES); level++) {
        const int size = 1 << level;
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if (size >= count && i < size)
                rows[i + size] = shuffle(rows[i], rows[i], lane_numbers() ^ size);
            else if (i < count && (i & size) == 0)
                exchange_blocks(rows, i, size);
    }
}

#endif
