/* LAPACK's choice of a pivot among lanes and warps, and what becomes of a small one. */
#ifndef KERNELS_CUDA_PIVOTING_CUH
#define KERNELS_CUDA_PIVOTING_CUH

#include "kernels/cuda/matrix.cuh"

/* What LAPACK compares. */
template <class T>
DEVICE real_of<T> pivot_magnitude(T x)
{
    return IS_COMPLEX<T> ? fabs(real_part(x)) + fabs(imaginary_part(x)) : fabs(real_part(x));
}

/* Without the sign. Magnitudes are ordered as their bits are, and the leading 32 mostly decide. */
template <class R>
DEVICE int leading_bits(R x)
{
    if constexpr (sizeof(R) == 8)
        return (int)(same_bits<uint64_t>(x) >> 32) & INT32_MAX;
    else
        return same_bits<int32_t>(x) & INT32_MAX;
}

template <int LANES>
DEVICE int maximum_in_group(int x)
{
    if constexpr (LANES == WARP) {
        return warp_maximum(x);
    } else {
        UNROLL
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            x = larger(x, __shfl_xor_sync(ALL_LANES, x, distance));
        return x;
    }
}

/* The votes of this lane's group. */
template <int LANES>
DEVICE unsigned ballot_in_group(bool vote)
{
    const unsigned votes = __ballot_sync(ALL_LANES, vote);
    return LANES == WARP ? votes : votes >> (lane_index() & -LANES) & (ALL_LANES >> (WARP - LANES));
}

/* Whether this lane is its group's candidate with the largest magnitude, and among those the first
 * position. */
template <int LANES, class R>
DEVICE bool is_best(R magnitude, int position, bool candidate)
{
    const int leading = leading_bits(magnitude);
    candidate &= leading == maximum_in_group<LANES>(candidate ? leading : -1);
    const unsigned votes = ballot_in_group<LANES>(candidate);
    const bool tied = (votes & (votes - 1)) != 0;
    if (LANES == WARP ? tied : __any_sync(ALL_LANES, tied)) {
        const uint64_t bits = sizeof(R) == 8 ? same_bits<uint64_t>((double)magnitude) : 0;
        const int trailing = (int)((uint32_t)bits ^ 1U << 31);
        candidate &= trailing == maximum_in_group<LANES>(candidate ? trailing : INT32_MIN);
        candidate &= -position == maximum_in_group<LANES>(candidate ? -position : INT32_MIN);
    }
    return candidate;
}

/* That lane of the warp, or 0 if there is no candidate. */
template <class R>
DEVICE int best_lane(R magnitude, int position, bool candidate)
{
    return warp_maximum(is_best<WARP>(magnitude, position, candidate) ? lane_index() : 0);
}

/* A row of -1 is none. */
template <class T>
struct alignas(16) candidate_row {
    T pivot;
    int row;
};

template <class T>
DEVICE void improve(candidate_row<T> &best, T x, int row)
{
    if (best.row < 0 || pivot_magnitude(x) > pivot_magnitude(best.pivot))
        best = {x, row};
}

template <class T>
DEVICE candidate_row<T> best_in_warp(candidate_row<T> own)
{
    const int lane = best_lane(pivot_magnitude(own.pivot), own.row, own.row >= 0);
    return {shuffled(own.pivot, lane), shuffled(own.row, lane)};
}

template <class T>
DEVICE candidate_row<T> best_in_block(candidate_row<T> own, candidate_row<T> *candidates)
{
    own = best_in_warp(own);
    if (lane_index() == 0)
        candidates[threadIdx.x / WARP] = own;
    __syncthreads();
    return best_in_warp(lane_index() < (int)(blockDim.x / WARP) ? candidates[lane_index()]
                                                                : candidate_row<T>{{}, -1});
}

/* A row's position after rows k and `chosen` are exchanged. */
DEVICE int exchanged(int position, int k, int chosen)
{
    return position == chosen ? k : position == k ? chosen : position;
}

/* The row that the exchanges of an `exchange` task bring to row i of n, for WIDTH lanes with a row
 * each. */
template <int WIDTH>
DEVICE int origin_of(int i, const member &ipiv, int n, int first = 0, int origin = 0,
                     bool backward = false)
{
    const bool exchanges = i >= first && i < smaller(ipiv.m, n);
    const unsigned named = exchanges ? (unsigned)*integer_at(&ipiv, i) - 1 - origin : i;
    const int partner = named < (unsigned)n ? (int)named : i;
    UNROLL
    for (int step = 0; step < WIDTH; step++) {
        const int k = backward ? step : WIDTH - 1 - step;
        i = exchanged(i, k, shuffled(partner, k, WIDTH));
    }
    return i;
}

/* Where a pivot is at most the floor: raises it, or records a failure. A zero divides by 1, so that
 * its column of zeros stays one. */
template <class T>
DEVICE void settle_pivot(T &pivot, divisor<T> &d, real_of<T> floor, int column, int pivots,
                         pivot_record &record)
{
    if (largest_part(pivot) <= floor) {
        pivot = checked_pivot(pivot, floor, column, pivots, record);
        d = divisor_of(largest_part(pivot) == 0 ? from_parts<T>(1) : pivot);
    }
}

#endif
