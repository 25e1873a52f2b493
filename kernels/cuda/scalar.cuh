/* Arithmetic that reads the same for float, double and the two complex types. */
#ifndef KERNELS_CUDA_SCALAR_CUH
#define KERNELS_CUDA_SCALAR_CUH

#include "kernels/cuda/intrinsics.cuh"

#include <shoal/types.h>

template <class T>
struct traits {
    using real = T;
    using wide = double;
};

template <class R>
struct traits<complex<R>> {
    using real = R;
    using wide = complex<double>;
};

template <class T>
using real_of = typename traits<T>::real;

/* What the tensor cores compute in. Single precision goes through them as double: they are as fast
 * as the FP32 units, and take a sixteenth of the instructions. */
template <class T>
using wide = typename traits<T>::wide;

template <class T>
constexpr bool IS_COMPLEX = sizeof(T) != sizeof(real_of<T>);

template <class R>
DEVICE complex<R> operator+(complex<R> a, complex<R> b)
{
    return {a.re + b.re, a.im + b.im};
}

template <class R>
DEVICE complex<R> operator*(complex<R> a, complex<R> b)
{
    return {fma(a.re, b.re, -a.im * b.im), fma(a.re, b.im, a.im * b.re)};
}

template <class R>
DEVICE complex<R> operator*(complex<R> a, R b)
{
    return {a.re * b, a.im * b};
}

template <class T>
DEVICE real_of<T> real_part(T x)
{
    if constexpr (IS_COMPLEX<T>)
        return x.re;
    else
        return x;
}

template <class T>
DEVICE real_of<T> imaginary_part(T x)
{
    if constexpr (IS_COMPLEX<T>)
        return x.im;
    else
        return 0;
}

template <class T>
DEVICE T from_parts(real_of<T> re, real_of<T> im = 0)
{
    if constexpr (IS_COMPLEX<T>)
        return {re, im};
    else
        return re;
}

template <class T>
DEVICE bool is_zero(T x)
{
    return real_part(x) == 0 && imaginary_part(x) == 0;
}

template <class To, class From>
DEVICE To convert(From x)
{
    return from_parts<To>((real_of<To>)real_part(x), (real_of<To>)imaginary_part(x));
}

template <class T>
DEVICE T from_scalar(shoal_scalar x)
{
    return convert<T>(complex<double>{x.re, x.im});
}

template <class To, class From>
DEVICE To same_bits(From x)
{
    To y;
    memcpy(&y, &x, sizeof y);
    return y;
}

/* By its sign bit, which leaves the floating-point units free. */
DEVICE float negated_if(bool negate, float x)
{
    return same_bits<float>(same_bits<uint32_t>(x) ^ (uint32_t)negate << 31);
}

DEVICE double negated_if(bool negate, double x)
{
    return same_bits<double>(same_bits<uint64_t>(x) ^ (uint64_t)negate << 63);
}

template <class R>
DEVICE complex<R> negated_if(bool negate, complex<R> x)
{
    return {negated_if(negate, x.re), negated_if(negate, x.im)};
}

template <class R>
DEVICE complex<R> either(bool first, complex<R> a, complex<R> b)
{
    return {either(first, a.re, b.re), either(first, a.im, b.im)};
}

template <class T>
DEVICE T conjugated_if(bool conjugate, T x)
{
    return from_parts<T>(real_part(x), negated_if(conjugate, imaginary_part(x)));
}

template <class T>
DEVICE T conjugated(T x)
{
    return from_parts<T>(real_part(x), -imaginary_part(x));
}

/* c + a b */
template <class T>
DEVICE T plus_product(T c, T a, T b)
{
    if constexpr (IS_COMPLEX<T>)
        return {fma(-a.im, b.im, fma(a.re, b.re, c.re)), fma(a.im, b.re, fma(a.re, b.im, c.im))};
    else
        return fma(a, b, c);
}

/* c - a b */
template <class T>
DEVICE T minus_product(T c, T a, T b)
{
    return plus_product(c, from_parts<T>(-real_part(a), -imaginary_part(a)), b);
}

template <class T>
DEVICE real_of<T> largest_part(T x)
{
    if constexpr (IS_COMPLEX<T>)
        return fabs(x.re) < fabs(x.im) ? fabs(x.im) : fabs(x.re);
    else
        return fabs(x);
}

/* The value in lane `from` of this lane's group of `width`. */
template <class T>
DEVICE T shuffled(T x, int from, int width = WARP)
{
#ifdef __CUDACC__
    if constexpr (IS_COMPLEX<T>)
        return {shuffled(x.re, from, width), shuffled(x.im, from, width)};
    else
#endif
        return __shfl_sync(ALL_LANES, x, from, width);
}

template <class R>
DEVICE R warp_sum(R x)
{
    UNROLL
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x += __shfl_xor_sync(ALL_LANES, x, distance);
    return x;
}

#endif
