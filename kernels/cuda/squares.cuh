/* Keeping the squares of a column, and its products with others, within the range. */
#ifndef KERNELS_CUDA_SQUARES_CUH
#define KERNELS_CUDA_SQUARES_CUH

#include "kernels/cuda/reflector.cuh"

#include <float.h>

template <class R>
constexpr R MAGNIFICATION = sizeof(R) == sizeof(float) ? 0x1p40 : 0x1p400;

/* Only the exponent counts, which spares the floating-point units. */
DEVICE float larger_size(float size, float x)
{
    return same_bits<float>(larger(same_bits<int>(size), same_bits<int>(x) & INT32_MAX));
}

DEVICE double larger_size(double size, double x)
{
    const int leading = larger((int)(same_bits<uint64_t>(size) >> 32),
                               (int)(same_bits<uint64_t>(x) >> 32) & INT32_MAX);
    return same_bits<double>((uint64_t)leading << 32);
}

template <class R>
DEVICE R larger_size(R size, complex<R> x)
{
    return larger_size(larger_size(size, x.re), x.im);
}

template <class R>
DEVICE R largest_size(R size, int lanes)
{
    return across_lanes(size, lanes, [](R a, R b) { return larger_size(a, b); });
}

/* A power of 2 for a whole column of that size, which QR does not notice; mostly 1. */
template <class R>
DEVICE R scale_for_squares(R size)
{
    return size > MAGNIFICATION<R> || size < 1 / MAGNIFICATION<R> ? scale_to_one(size) : 1;
}

/* Whether what is left of a scaled column has to be magnified, and its squares summed again. After
 * three tries it is all zeros. */
template <class T>
DEVICE bool is_too_small(T first, real_of<T> squares, int tries)
{
    constexpr real_of<T> LEAST = 1 / MAGNIFICATION<real_of<T>>;
    return plus_square(squares, first) < LEAST * LEAST && tries < 3;
}

/* Whether a column of m rows with these squares, whose distance from the earlier ones is
 * `diagonal`, is independent of them to working precision. */
template <class R>
DEVICE bool is_independent(R diagonal, R squares, int m)
{
    const R tolerance = (4 + sqrt((R)m)) * (sizeof(R) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);
    return diagonal * diagonal > tolerance * tolerance * squares;
}

#endif
