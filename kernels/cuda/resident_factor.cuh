/* Cholesky, and LU in Crout's order, of a resident matrix.
 *
 * Step J finishes a cross: column J of tiles from the diagonal down, and for LU the row beside it.
 * The cross loses its product with the earlier ones, one warp factors its top in registers, and the
 * rest is substituted. While that warp is at work, the others get ahead with the next cross. */
#ifndef KERNELS_CUDA_RESIDENT_FACTOR_CUH
#define KERNELS_CUDA_RESIDENT_FACTOR_CUH

#include "kernels/cuda/resident_steps.cuh"
#include "kernels/cuda/rows_factor.cuh"

template <class T, bool LU>
struct workspace {
    corner<T> corners[1 + LU]; /* for the rows below, and the columns beside */
    int failure;
};

template <bool LU, class T>
PORTABLE resident<T> resident_factors(char *data, int m, int n)
{
    return LU ? resident_rectangle<T>(data, m, n) : resident_lower<T>(data, m, n);
}

/* A real slab is two tiles high. In LU both are updated with the upper one's cross, so the lower
 * one's has only that cross left to subtract, once it is `finished`. */
template <bool LU, class T>
DEVICE void update_cross(const resident<T> &a, int J, span terms, bool finished, team t)
{
    const int slab = (unsigned)J / PAIR_ROWS<T>;
    update_column<LU>(a, slab + LU, J, a, !LU, terms, t);
    if constexpr (LU) {
        const bool lower = (unsigned)J % PAIR_ROWS<T> != 0;
        const int end = finished || !lower ? pieces(a.n, TILE) : 0;
        ROLLED
        for (int I = J + t.size - 1 - t.rank; I < end; I += t.size)
            update_block<true>(a, slab, I, a, false, lower ? span{J - 1, J} : terms,
                               {lower ? TILE / 2 : 0, TILE});
    }
}

/* By one warp, of which a lane takes a row. */
template <bool LU, class T>
DEVICE pivot_record factor_top(const resident<T> &a, int J, real_of<T> floor,
                               workspace<T, LU> &shared)
{
    const int lane = lane_index(), i = J * TILE + lane;
    const int pivots = smaller(a.m, a.n) - J * TILE;
    rows<T, TILE, WARP> top;
    T(&x)[TILE] = top.x[0], *in_row[TILE];
    find_row(in_row, a, smaller(i, a.m - 1), J);
    UNROLL
    for (int k = 0; k < TILE; k++)
        x[k] = *in_row[k];
    divisor<T> *divisors = shared.corners[0].pivot;
    const pivot_record record =
        LU ? factor_lu(top, pivots, floor, divisors) : factor_cholesky(top, pivots, divisors);
    __syncwarp(); /* lanes beyond the last row have read that one */
    UNROLL
    for (int k = 0; k < TILE; k++) {
        if (i < a.m)
            *in_row[k] = x[k];
        if (lane < TILE && k < TILE - 1)
            shared.corners[LU].factor[k][lane] = LU ? x[k] : conjugated(x[k]);
        if (lane < TILE && LU)
            shared.corners[0].factor[lane][k] = x[k];
    }
    return record;
}

/* The record is that of the first rank. Ends with a barrier, unless the matrix is empty. */
template <bool LU, class T>
DEVICE pivot_record factor_resident(const resident<T> &a, real_of<T> floor,
                                    workspace<T, LU> &shared, team all)
{
    const int tiles = pieces(smaller(a.m, a.n), TILE);
    pivot_record record = {};
    ROLLED
    for (int J = 0; J < tiles; J++) {
        if (J > 0) {
            update_cross<LU>(a, J, {all.size > 1 ? J - 1 : 0, J}, true, all);
            __syncthreads();
        }
        if (all.rank == 0) {
            const pivot_record top = factor_top<LU>(a, J, floor, shared);
            record.replaced += top.replaced;
            if (top.failure && !record.failure)
                record.failure = J * TILE + top.failure;
        } else if (J > 0 && J + 1 < tiles) {
            update_cross<LU>(a, J + 1, {0, J}, false, {all.size - 1, all.rank - 1});
        }
        __syncthreads();
        if (LU || J * TILE + WARP < a.m) {
            substitute_rows<LU ? IN_FULL : BY_SCALE>(a, J * TILE + WARP, J, shared.corners[0], all);
            if constexpr (LU)
                substitute_columns(a, J, (J + 1) * TILE, shared.corners[1], all);
            __syncthreads();
        }
    }
    return record;
}

#endif
