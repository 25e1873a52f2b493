/* What a crew does with the vectors of a step of the reduction to tridiagonal form, which makes
 * H^H A H = A - v w^H - w v^H. Element i of a vector belongs to the thread of rank i, cyclically.
 */
#ifndef KERNELS_CUDA_TWO_SIDED_CUH
#define KERNELS_CUDA_TWO_SIDED_CUH

#include "kernels/cuda/crew_work.cuh"
#include "kernels/cuda/reflector.cuh"

template <class T>
DEVICE real_of<T> sum_of_squares(crew g, const T *x, int count, real_of<T> scale)
{
    real_of<T> sum = 0;
    for (int i = rank_in(g); i < count; i += size_of(g))
        sum = plus_square(sum, x[i] * scale);
    return combined<SUM>(g, sum);
}

/* The reflector of a column at any scale. Its `others` become those of v, and are copied. */
template <class T>
DEVICE reflector<T> reflect_column(crew g, T first, T *others, int count, T *copy)
{
    using R = real_of<T>;
    R scale = 1, squares = sum_of_squares(g, others, count, scale);
    bool below = count > 0;
    const bool ordinary =
        (is_ordinary(squares) || !below) && is_ordinary(plus_square(squares, first));
    if (__any_sync(ALL_LANES, !ordinary)) {
        R size = 0;
        for (int i = rank_in(g); i < count; i += size_of(g))
            size = greater_part(size, others[i]);
        size = combined<GREATEST>(g, size);
        below = size != 0;
        scale = ordinary ? 1 : scale_to_one(greater_part(size, first));
        squares = sum_of_squares(g, others, count, scale);
    }
    reflector<T> h = reflector_of(first * scale, squares, below);
    if (!ordinary)
        h.beta /= scale;
    for (int i = rank_in(g); i < count; i += size_of(g))
        copy[i] = others[i] = others[i] * scale * h.factor;
    return h;
}

/* y, which is A v, becomes w = tau y - |tau|^2 (v^H y) v / 2. */
template <class T>
DEVICE void finish_partner(crew g, T *y, const T *v, int count, T tau)
{
    real_of<T> form = 0;
    for (int i = rank_in(g); i < count; i += size_of(g))
        form += real_part(conjugated(v[i]) * y[i]);
    const real_of<T> shift = combined<SUM>(g, form) * (plus_square<T>(0, tau) / -2);
    for (int i = rank_in(g); i < count; i += size_of(g))
        y[i] = plus_product(v[i] * shift, tau, y[i]);
}

#endif
