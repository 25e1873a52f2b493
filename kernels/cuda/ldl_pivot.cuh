/* The blocks of D in LDL^H: Bunch and Kaufman's choice of one, and the division by it. */
#ifndef KERNELS_CUDA_LDL_PIVOT_CUH
#define KERNELS_CUDA_LDL_PIVOT_CUH

#include "kernels/cuda/pivoting.cuh"
#include "kernels/indefinite.h"

/* The element across the diagonal. */
template <class T>
DEVICE T mirrored(bool symmetric, T x)
{
    return conjugated_if(!symmetric, x);
}

/* An element of the diagonal, without the part that is to be ignored. */
template <class T>
DEVICE T on_diagonal(bool symmetric, T x)
{
    return from_parts<T>(real_part(x), symmetric ? imaginary_part(x) : 0);
}

/* Sizes are ordered as their bits are. None may be NaN: a search passes over those, since they will
 * reach the diagonal, and be reported there. */
template <int LANES>
DEVICE float largest_in_group(float size)
{
    return same_bits<float>(maximum_in_group<LANES>(same_bits<int>(size)));
}

template <int LANES>
DEVICE double largest_in_group(double size)
{
    constexpr uint32_t SIGN = 1U << 31;
    const auto bits = same_bits<uint64_t>(size);
    const int high = maximum_in_group<LANES>((int)(bits >> 32));
    const int low = maximum_in_group<LANES>((int)(high == (int)(bits >> 32) ? bits ^ SIGN : SIGN));
    return same_bits<double>((uint64_t)high << 32 | (low ^ SIGN));
}

/* The first of the rows that the lanes of a group name. */
template <int LANES>
DEVICE int first_in_group(bool named, int row)
{
    return ~maximum_in_group<LANES>(named ? ~row : INT32_MIN);
}

/* (1 + sqrt(17)) / 8, for the least bound on growth. */
template <class R>
constexpr R ALPHA = (R)0.6403882032022076;

/* The diagonal competes as if it had been raised to the floor, so that no block of order 2 is
 * chosen whose inverse is much larger than the floor's. */
template <class T>
DEVICE real_of<T> diagonal_size(T x, real_of<T> floor)
{
    return pivot_magnitude(x) < floor ? floor : pivot_magnitude(x);
}

/* A diagonal element that nothing in its column outweighs is a pivot. If the first is outweighed,
 * the column of the largest element's row is tried. Unless one of that column's elements justifies
 * the first after all, the pivot is its diagonal element, or if that is outweighed too, a block of
 * both. */
enum pivot_choice { OWN_DIAGONAL, OTHER_DIAGONAL, BOTH_DIAGONALS };

template <class R>
DEVICE bool outweighs(R size, R diagonal)
{
    return diagonal < ALPHA<R> * size;
}

/* What an element has to reach to justify a diagonal. The scale keeps the square from overflowing
 * or vanishing. */
template <class R>
struct justification {
    R scale, diagonal, square;
};

template <class R>
DEVICE justification<R> justification_of(R diagonal, R largest_in_column)
{
    const R scale = scale_to_one(largest_in_column), largest = largest_in_column * scale;
    return {scale, diagonal * scale, ALPHA<R> * largest * largest};
}

template <class R>
DEVICE bool justifies(R size, const justification<R> &j)
{
    return j.diagonal * (size * j.scale) >= j.square;
}

/* Raises a pivot of order 1 to the floor, or records a failure as `number`. Returns what its column
 * is divided by, which for a zero is 1. */
template <class T>
DEVICE T settle_single(T &pivot, real_of<T> floor, int number, pivot_record &record)
{
    if (pivot_magnitude(pivot) > floor) [[likely]]
        return pivot;
    if (pivot_magnitude(pivot) < floor) {
        pivot = from_parts<T>(real_part(pivot) < 0 ? -floor : floor);
        record.replaced++;
    }
    if (!(pivot_magnitude(pivot) > 0) && record.failure == 0)
        record.failure = number;
    return pivot_magnitude(pivot) == 0 ? from_parts<T>(1) : pivot;
}

/* The block [first, above; below, second] with each column divided by its off-diagonal element. No
 * product of two elements is formed, since that may overflow or vanish. */
template <class T>
struct block_divisor {
    divisor<T> below, above;
    T first, second;
    T inverse_determinant;
};

template <class T>
DEVICE block_divisor<T> block_divisor_of(bool symmetric, T first, T below, T second)
{
    block_divisor<T> d;
    d.below = divisor_of(below);
    d.above = {mirrored(symmetric, d.below.reciprocal), d.below.scale};
    d.first = divided(on_diagonal(symmetric, first), d.below);
    d.second = divided(on_diagonal(symmetric, second), d.above);
    const T determinant = plus_product(from_parts<T>(-1), d.first, d.second);
    if constexpr (IS_COMPLEX<T>)
        d.inverse_determinant = divisor_of(determinant).reciprocal * divisor_of(determinant).scale;
    else /* a difference with 1 is never subnormal */
        d.inverse_determinant = reciprocal_of(determinant);
    return d;
}

/* The row [x y] becomes [x y] D^-1. */
template <class T>
DEVICE void divide_by_block(const block_divisor<T> &d, T &x, T &y)
{
    const T u = divided(x, d.below), v = divided(y, d.above);
    const T factor = d.inverse_determinant * (real_of<T>)-1;
    x = minus_product(v, d.second, u) * factor;
    y = minus_product(u, d.first, v) * factor;
}

/* Elements that shared memory moves in one piece. */
template <class T>
constexpr int PIECE_LENGTH = sizeof(sixteen_bytes) / sizeof(T);

template <class T>
struct alignas(sixteen_bytes) piece_of {
    T x[PIECE_LENGTH<T>];
};

#endif
