/* The quick way to a pivot, which has no branch.
 *
 * Each row bids the leading bits of its magnitude, with its name in the last of them, so that one
 * maximum finds the pivot and tells where it is. The pivot's reciprocal is taken without a scale.
 * That is wrong if a rival comes close, or if the pivot is near the floor or an end of the range.
 * So these are noted on the way, and where there is a doubt the work is done again with care. */
#ifndef KERNELS_CUDA_BIDS_CUH
#define KERNELS_CUDA_BIDS_CUH

#include "kernels/cuda/pivoting.cuh"

/* Set in the name of a row that can be no pivot, or no longer. */
constexpr int RETIRED = INT32_MIN;

template <class T>
DEVICE int leading_magnitude(T x)
{
    return leading_bits(IS_COMPLEX<T> ? pivot_magnitude(x) : real_part(x));
}

/* Names are under NAMES, a power of two. */
template <int NAMES, class T>
DEVICE int bid_of(T x, int name)
{
    return (leading_magnitude(x) & -NAMES) | name;
}

struct doubts {
    unsigned closest = UINT32_MAX;       /* the least that a bid has lost by, less 1 */
    int lowest = INT32_MAX, highest = 0; /* of the pivots' leading bits */
};

DEVICE void note_bid(doubts &d, int bid, int best)
{
    const unsigned gap = (unsigned)best - 1 - (unsigned)bid;
    d.closest = gap < d.closest ? gap : d.closest;
}

template <class T>
DEVICE void note_pivot(doubts &d, T pivot)
{
    d.lowest = smaller(d.lowest, leading_magnitude(pivot));
    d.highest = larger(d.highest, leading_magnitude(pivot));
}

/* Whether all pivots are clear of the floor, and can be squared. */
template <class R>
DEVICE bool are_ordinary(const doubts &d, R floor)
{
    constexpr R LIMIT = (R)(sizeof(R) == 8 ? 0x1p500 : 0x1p60);
    return d.lowest > leading_bits(fmax(2 * floor, 1 / LIMIT)) && d.highest < leading_bits(LIMIT);
}

template <class T>
DEVICE T ordinary_reciprocal(T pivot)
{
    if constexpr (IS_COMPLEX<T>) {
        return conjugated(pivot) *
               ordinary_reciprocal(fma(pivot.re, pivot.re, pivot.im * pivot.im));
    } else {
        const T rough = rough_reciprocal(pivot), error = fma(-pivot, rough, (T)1);
        return fma(fma(error, error, error), rough, rough);
    }
}

#endif
