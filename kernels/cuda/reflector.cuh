/* LAPACK's larfg: the reflector I - tau v v^H that takes a column to beta times the first unit
 * vector, from the column's first element and the sum of the squares of the others. */
#ifndef KERNELS_CUDA_REFLECTOR_CUH
#define KERNELS_CUDA_REFLECTOR_CUH

#include "kernels/cuda/matrix.cuh"

/* v is 1, and under that the column times `factor`. */
template <class T>
struct reflector {
    T tau, factor;
    real_of<T> beta;
};

template <class T>
DEVICE real_of<T> plus_square(real_of<T> sum, T x)
{
    sum = fma(real_part(x), real_part(x), sum);
    return IS_COMPLEX<T> ? fma(imaginary_part(x), imaginary_part(x), sum) : sum;
}

/* Whether squares of this sum have neither overflowed nor lost digits. If not, which is rare and
 * includes 0, the column has to be scaled by scale_to_one of its largest part, and summed again. */
DEVICE bool is_ordinary(float squares)
{
    return squares > 0x1p-80F && squares < 0x1p80F;
}

DEVICE bool is_ordinary(double squares)
{
    return squares > 0x1p-800 && squares < 0x1p800;
}

/* The root of `squares`, given its reciprocal. */
template <class R>
DEVICE R norm_of(R squares, R reciprocal)
{
    const R rough = squares * reciprocal;
    return fma(fma(-rough, rough, squares), reciprocal / 2, rough);
}

/* Of a column whose squares, with the first's, are ordinary or all 0. It is the identity unless
 * there is something `below` the first element, or that has an imaginary part. */
template <class T>
DEVICE reflector<T> reflector_of(T first, real_of<T> squares, bool below)
{
    using R = real_of<T>;
    if (!below && imaginary_part(first) == 0)
        return {{}, {}, real_part(first)};
    const R all = plus_square(squares, first), root = reciprocal_root(all);
    const R norm = norm_of(all, root);
    const bool negative = real_part(first) < 0;
    const R beta = negated_if(!negative, norm);
    const T gap = from_parts<T>(real_part(first) - beta, imaginary_part(first));
    const T tau = gap * negated_if(negative, root);
    if constexpr (IS_COMPLEX<T>)
        return {tau, conjugated(gap) * reciprocal_of(plus_square<T>(0, gap)), beta};
    else
        return {tau, reciprocal_of(gap), beta};
}

#endif
