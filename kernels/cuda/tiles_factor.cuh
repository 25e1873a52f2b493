/* Factorizations of a panel that one warp holds in tiles. A column of tiles is factored by
 * shuffles, goes to a shared triangle, and updates the rest on the tensor cores.
 *
 * The padding turns into NaN, but elimination only carries values to later rows and columns. */
#ifndef KERNELS_CUDA_TILES_FACTOR_CUH
#define KERNELS_CUDA_TILES_FACTOR_CUH

#include "kernels/cuda/tiles_solve.cuh"

/* A column is scaled only at the end, so that no shuffle waits for a square root. Until then the
 * row that it is multiplied by carries the scale twice. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void factor_cholesky_column(tiles<T, HEIGHT, WIDTH> &a, int J, int pivots,
                                   pivot_record &record)
{
    wide<T>(&corner)[2] = a.x[J][J];
    double own_scale[2] = {};
    UNROLL
    for (int k = 0; k < TILE; k++) {
        const int half = k / 4;
        const double pivot = shuffled(real_part(corner[half]), lane_holding(k, k));
        check_positive(pivot, J * TILE + k, pivots, record);
        const double scale = reciprocal_root(pivot);
        if (tile_column(half) == k)
            own_scale[half] = scale;
        if (k == TILE - 1)
            break;
        wide<T> row[2] = {};
        UNROLL
        for (int h = 0; h < 2; h++)
            if (4 * h + 3 > k)
                row[h] = conjugated(shuffled(corner[half], lane_holding(tile_column(h), k))) *
                         scale * scale;
        UNROLL
        for (int i = 0; i < HEIGHT; i++)
            if (i >= J)
                subtract_after(k, a.x[i][J], shuffled(a.x[i][J][half], k % 4, 4), row);
    }
    UNROLL
    for (int half = 0; half < 2; half++) {
        if (tile_row() == tile_column(half))
            corner[half] = from_parts<wide<T>>(real_part(corner[half]));
        UNROLL
        for (int i = 0; i < HEIGHT; i++)
            if (i >= J)
                a.x[i][J][half] = a.x[i][J][half] * own_scale[half];
    }
}

/* Leaves conj(L) in `t`, with which the rows below are solved. */
template <class T, int HEIGHT, int WIDTH>
DEVICE pivot_record factor_cholesky(tiles<T, HEIGHT, WIDTH> &a, int pivots,
                                    shared_triangle<T, WIDTH> &t)
{
    pivot_record record = {};
    UNROLL
    for (int J = 0; J < WIDTH; J++) {
        if (J * TILE >= pivots)
            break;
        factor_cholesky_column(a, J, pivots, record);
        share_column(t, a, J, true);
        __syncwarp();
        UNROLL
        for (int I = J + 1; I < WIDTH; I++)
            eliminate_column(a, t, I, J, I, HEIGHT);
    }
    share_pivots(t, false);
    return record;
}

/* Factors column J of tiles, and the row of tiles beside its corner. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void factor_lu_cross(tiles<T, HEIGHT, WIDTH> &a, int J, int pivots, double floor,
                            pivot_record &record)
{
    constexpr bool SCALED = NEEDS_SCALING<T>;
    wide<T>(&corner)[2] = a.x[J][J];
    UNROLL
    for (int k = 0; k < TILE; k++) {
        const int half = k / 4;
        const bool below = tile_row() > k, owner = tile_column(half) == k;
        const wide<T> pivot = checked_pivot<T>(shuffled(corner[half], lane_holding(k, k)), floor,
                                               J * TILE + k, pivots, record);
        const divisor<wide<T>> d = divisor_of<SCALED>(pivot);
        if (owner && tile_row() == k)
            corner[half] = pivot;

        wide<T> row[2] = {}, multiplier = {};
        UNROLL
        for (int h = 0; h < 2; h++)
            if (4 * h + 3 > k)
                row[h] = shuffled(corner[h], lane_holding(k, tile_column()));
        UNROLL
        for (int i = HEIGHT - 1; i >= 0; i--) {
            if (i < J || (i == J && k == TILE - 1))
                continue;
            wide<T> &x = a.x[i][J][half];
            multiplier = divided<SCALED>(k < TILE - 1 ? shuffled(x, k % 4, 4) : x, d);
            if (owner && (i > J || below))
                x = multiplier;
            subtract_after(k, a.x[i][J], multiplier, row, i > J || below);
        }
        UNROLL
        for (int e = 0; e < 2 * WIDTH; e++) {
            if (e / 2 <= J || k == TILE - 1)
                continue;
            wide<T> &x = a.x[J][e / 2][e % 2];
            const wide<T> above = shuffled(x, lane_holding(k, tile_column()));
            if (below)
                x = minus_product(x, multiplier, above);
        }
    }
}

/* Leaves U^T in `t`, with which the rows below are solved. */
template <class T, int HEIGHT, int WIDTH>
DEVICE pivot_record factor_lu(tiles<T, HEIGHT, WIDTH> &a, int pivots, double floor,
                              shared_triangle<T, WIDTH> &t)
{
    pivot_record record = {};
    UNROLL
    for (int J = 0; J < WIDTH; J++) {
        if (J * TILE >= pivots)
            break;
        factor_lu_cross(a, J, pivots, floor, record);
        UNROLL
        for (int e = 0; e < 2 * WIDTH; e++)
            if (e / 2 >= J)
                entry(t, e / 2, J, tile_column(e % 2), tile_row()) = a.x[J][e / 2][e % 2];
        __syncwarp();
        UNROLL
        for (int I = J + 1; I < WIDTH; I++)
            eliminate_column(a, t, I, J, J + 1, HEIGHT);
    }
    share_pivots(t, false);
    return record;
}

#endif
