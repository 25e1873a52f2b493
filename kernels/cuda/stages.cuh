/* The factors of a long sum pass through shared memory in stages of PATCH terms, which are copied
 * asynchronously ahead of their use. */
#ifndef KERNELS_CUDA_STAGES_CUH
#define KERNELS_CUDA_STAGES_CUH

#include "kernels/cuda/moves.cuh"

constexpr int STAGES = 3;
constexpr int WEIGHTS_BYTES = 128; /* of a stage */

/* A turn fills one stage from `term` on, and uses another. The first ones only fill. */
struct turn {
    unsigned term, terms;
    int filled, full;
};

DEVICE turn first_turn(int terms)
{
    return {0, (unsigned)terms, 0, 1};
}

DEVICE bool fills(const turn &t)
{
    return t.term < t.terms;
}

DEVICE bool uses(const turn &t)
{
    return t.term >= (STAGES - 1) * PATCH;
}

DEVICE bool goes_on(const turn &t)
{
    return t.term < t.terms + (STAGES - 1) * PATCH;
}

DEVICE void advance(turn &t)
{
    t = {t.term + PATCH, t.terms, t.full, t.full == STAGES - 1 ? 0 : t.full + 1};
}

/* Each turn has to commit its copies, even if there are none. */
DEVICE void await_stage(const turn &t)
{
    if (uses(t)) {
        wait_for_copies<STAGES - 2>();
        __syncthreads();
    }
}

template <class T>
DEVICE resident<T> staged(char *data, int m, int n)
{
    return {data, m, n, (unsigned)n / TILE * BLOCK_BYTES<T>, 0, false};
}

/* A factor, and the ways in which it can move. */
template <class T>
struct alignas(16) source {
    matrix<T> a;
    bool whole_pairs, unit_rows;
};

template <class T>
DEVICE source<T> source_of(const matrix<T> &a)
{
    return {a, has_whole_pairs(a), a.row_stride == (int64_t)sizeof(T)};
}

/* Copies the patch at (i, j). What lies beyond the factor becomes 0. */
template <class T>
DEVICE void stage_patch(char *patch, source<T> from, int i, int j)
{
    const unsigned lane = anew(lane_index()) % (unsigned)WARP;
    if (from.unit_rows && from.whole_pairs) {
        from.a.row_stride = sizeof(T); /* as a constant */
        move_pairs<LOAD_OR_ZERO, ALL_WHOLE, true>(patch, submatrix(from.a, i, j), false, lane);
    } else if (IS_COMPLEX<T> && from.whole_pairs) {
        move_pairs<LOAD_OR_ZERO, ALL_WHOLE, true>(patch, submatrix(from.a, i, j), true, lane);
    } else {
        move_unpacked<LOAD_OR_ZERO, true>(patch, submatrix(from.a, i, j), is_row_major(from.a),
                                          lane);
    }
}

/* By one warp. */
template <class R>
DEVICE void stage_weights(char *to, const matrix<R> &weights, int term)
{
    const int k = lane_index();
    if (k < PATCH)
        copy_async<sizeof(R)>(to + k * sizeof(R), address_of(weights, term + k, 0),
                              k < weights.m - term);
}

#endif
