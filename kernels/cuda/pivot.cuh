/* Dividing by a pivot at any scale, and what happens to pivots that are too small. */
#ifndef KERNELS_CUDA_PIVOT_CUH
#define KERNELS_CUDA_PIVOT_CUH

#include "kernels/cuda/scalar.cuh"

/* x / d is (x * scale) * reciprocal. The scale is a power of two that brings d near 1, since the
 * reciprocal of a subnormal d overflows, as does the squared modulus of a large complex one. */
template <class T>
struct alignas(2 * sizeof(real_of<T>)) divisor {
    T reciprocal;
    real_of<T> scale;
};

DEVICE float scale_to_one(float x)
{
    const int32_t exponent = 0x7f000000 - (same_bits<int32_t>(x) & 0x7f800000);
    return same_bits<float>(exponent < 0x00800000 ? 0x00800000 : exponent);
}

DEVICE double scale_to_one(double x)
{
    const int32_t exponent = 0x7fe00000 - ((int32_t)(same_bits<uint64_t>(x) >> 32) & 0x7ff00000);
    return same_bits<double>((uint64_t)(exponent < 0x00100000 ? 0x00100000 : exponent) << 32);
}

/* For x in the middle of the range, this is a division without its branch to the rare cases. */
template <class R>
DEVICE R reciprocal_of(R x)
{
    const R rough = rough_reciprocal(x);
    const R error = fma(-x, rough, (R)1);
    const R refined = fma(fma(error, error, error), rough, rough);
    return isnan(refined) ? rough : refined; /* 0 and infinity refine to NaN */
}

template <class T>
DEVICE divisor<T> divisor_of(T d)
{
    const real_of<T> scale = scale_to_one(largest_part(d));
    d = d * scale;
    if constexpr (IS_COMPLEX<T>) {
        const real_of<T> square = fma(d.re, d.re, d.im * d.im);
        return {either(isinf(square), T{}, conjugated(d)) * reciprocal_of(square), scale};
    } else {
        return {reciprocal_of(d), scale};
    }
}

template <class T>
DEVICE T divided(T x, divisor<T> d)
{
    return x * d.scale * d.reciprocal;
}

DEVICE double reciprocal_root(double x)
{
    return rsqrt(x);
}

DEVICE float reciprocal_root(float x)
{
    const float rough = rsqrtf(x);
    return fmaf(fmaf(-x * rough, rough, 1), rough / 2, rough);
}

/* What a factorization has met so far. */
struct pivot_record {
    int failure;  /* the column of the first failure, counting from 1; or 0 */
    int replaced; /* how many pivots were raised to the floor */
};

/* `pivot` with its modulus raised to `floor`, if it is below. Out of line, since it is rare. */
template <class T>
static __device__ __noinline__ T raised_to(real_of<T> floor, T pivot)
{
    const real_of<T> scale = scale_to_one(largest_part(pivot));
    const T scaled = pivot * scale;
    const real_of<T> modulus = hypot(real_part(scaled), imaginary_part(scaled));
    if (!(modulus < floor * scale))
        return pivot;
    if (modulus == 0)
        return from_parts<T>(floor);
    return from_parts<T>(real_part(scaled) / modulus, imaginary_part(scaled) / modulus) * floor;
}

/* The pivot that LU goes on with in `column`, counting from 0. Columns from `pivots` on are
 * padding, and leave no record. */
template <class T>
DEVICE T checked_pivot(T pivot, real_of<T> floor, int column, int pivots, pivot_record &record)
{
    if (!(largest_part(pivot) <= floor) || column >= pivots)
        return pivot;
    const T raised = raised_to(floor, pivot);
    if (largest_part(raised) > largest_part(pivot))
        record.replaced++;
    if (largest_part(raised) == 0 && record.failure == 0)
        record.failure = column + 1;
    return raised;
}

/* Likewise for Cholesky, which only has to look. */
template <class R>
DEVICE void check_positive(R pivot, int column, int pivots, pivot_record &record)
{
    if (!(pivot > 0) && column < pivots && record.failure == 0)
        record.failure = column + 1;
}

#endif
