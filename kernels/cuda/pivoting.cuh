/* Partial pivoting among rows that lanes hold in registers. Rows never move while they are there:
 * each lane tracks the position that the exchanges have given to its row. */
#ifndef KERNELS_CUDA_PIVOTING_CUH
#define KERNELS_CUDA_PIVOTING_CUH

#include "kernels/cuda/matrix.cuh"

/* What LAPACK compares. */
template <class T>
DEVICE real_of<T> pivot_magnitude(T x)
{
    return IS_COMPLEX<T> ? fabs(real_part(x)) + fabs(imaginary_part(x)) : fabs(real_part(x));
}

template <int LANES>
DEVICE int maximum_in_group(int x)
{
    if constexpr (LANES == WARP) {
        return __reduce_max_sync(ALL_LANES, x);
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
 * position. Magnitudes are ordered as their bits are, and the leading 32 mostly decide. */
template <int LANES, class R>
DEVICE bool is_best(R magnitude, int position, bool candidate)
{
    const uint64_t bits = sizeof(R) == 8 ? same_bits<uint64_t>((double)magnitude)
                                         : (uint64_t)same_bits<uint32_t>((float)magnitude) << 32;
    const int leading = (int)(bits >> 32) & INT32_MAX;
    candidate &= leading == maximum_in_group<LANES>(candidate ? leading : -1);
    const unsigned votes = ballot_in_group<LANES>(candidate);
    const bool tied = (votes & (votes - 1)) != 0;
    if (LANES == WARP ? tied : __any_sync(ALL_LANES, tied)) {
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
    return __reduce_max_sync(ALL_LANES,
                             is_best<WARP>(magnitude, position, candidate) ? lane_index() : 0);
}

/* A row on its way through shared memory, in pieces of 16 bytes. */
template <class T, int WIDTH>
struct shared_row {
    static constexpr int PIECE = 16 / sizeof(T);
    sixteen_bytes pieces[WIDTH / PIECE];
};

template <class T, int PIECE>
struct row_piece {
    T x[PIECE];
};

/* Both move the elements from k on. */
template <class T, int WIDTH>
DEVICE void share_row(shared_row<T, WIDTH> &to, const T (&x)[WIDTH], int k)
{
    constexpr int PIECE = shared_row<T, WIDTH>::PIECE;
    UNROLL
    for (int e = 0; e < WIDTH / PIECE; e++) {
        row_piece<T, PIECE> p;
        UNROLL
        for (int j = 0; j < PIECE; j++)
            p.x[j] = x[e * PIECE + j];
        if (e >= k / PIECE)
            store_whole(to.pieces[e], same_bits<sixteen_bytes>(p));
    }
}

template <class T, int WIDTH>
DEVICE void fetch_row(T (&x)[WIDTH], const shared_row<T, WIDTH> &from, int k)
{
    constexpr int PIECE = shared_row<T, WIDTH>::PIECE;
    UNROLL
    for (int e = 0; e < WIDTH / PIECE; e++) {
        if (e < k / PIECE)
            continue;
        const auto p = same_bits<row_piece<T, PIECE>>(load_whole(from.pieces[e]));
        UNROLL
        for (int j = 0; j < PIECE; j++)
            x[e * PIECE + j] = p.x[j];
    }
}

template <class T, int WIDTH>
DEVICE T element_of(const shared_row<T, WIDTH> &row, int k)
{
    return ((const T *)row.pieces)[k];
}

/* A row's position after rows k and `chosen` are exchanged. */
DEVICE int exchanged(int position, int k, int chosen)
{
    return position == chosen ? k : position == k ? chosen : position;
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

/* Step k on a row, whose position is the one after the exchange. */
template <class T, int WIDTH>
DEVICE void eliminate_row(T (&x)[WIDTH], int position, int k, const shared_row<T, WIDTH> &pivot_row,
                          T pivot, divisor<T> d)
{
    const bool below = position > k;
    const T multiplier = divided(x[k], d);
    x[k] = below ? multiplier : position == k ? pivot : x[k];
    T above[WIDTH];
    fetch_row(above, pivot_row, k + 1);
    UNROLL
    for (int j = 0; j < WIDTH; j++)
        if (j > k && below)
            x[j] = minus_product(x[j], multiplier, above[j]);
}

#endif
