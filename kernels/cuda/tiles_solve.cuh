/* Substitution on tiles: X T^T = B, for a lower triangle T in shared memory. It is substitution
 * proper, and not a product with inverted blocks, whose error grows with their condition. */
#ifndef KERNELS_CUDA_TILES_SOLVE_CUH
#define KERNELS_CUDA_TILES_SOLVE_CUH

#include "kernels/cuda/tiles.cuh"

/* What lies beyond a triangle's order may hold anything: it only reaches the padding of X. */
template <class T, int WIDTH>
struct alignas(16) shared_triangle {
    wide<T> tile[WIDTH * (WIDTH + 1) / 2][TILE * TILE];
    divisor<wide<T>> pivot[WIDTH * TILE];
};

/* Element (i, j) of tile (I, J). A tile under the diagonal is stored as the lanes hold a right
 * operand, and one on it by columns. */
template <class T, int WIDTH>
DEVICE wide<T> &entry(shared_triangle<T, WIDTH> &t, int I, int J, int i, int j)
{
    const int place = I == J ? j * TILE + i : j / 4 * WARP + lane_holding(interleaved_place(i), j);
    return t.tile[I * (I + 1) / 2 + J][place];
}

/* Tiles `first` to `end` - 1 of X's column I lose those of its column J times T(I, J)^T. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void eliminate_column(tiles<T, HEIGHT, WIDTH> &x, const shared_triangle<T, WIDTH> &t, int I,
                             int J, int first, int end)
{
    const wide<T> *tile = t.tile[I * (I + 1) / 2 + J] + lane_index();
    multiply_column(x, I, x, J, {negated_if(true, tile[0]), negated_if(true, tile[WARP])}, first,
                    end);
}

/* Writes column J of the lower triangle in the tiles to the shared one. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void share_column(shared_triangle<T, WIDTH> &t, const tiles<T, HEIGHT, WIDTH> &a, int J,
                         bool conjugate = false)
{
    UNROLL
    for (int e = 0; e < 2 * WIDTH; e++)
        if (e / 2 >= J)
            entry(t, e / 2, J, tile_row(), tile_column(e % 2)) =
                conjugated_if(conjugate, a.x[e / 2][J][e % 2]);
}

/* Completes a triangle whose entries this warp has written. */
template <class T, int WIDTH>
DEVICE void share_pivots(shared_triangle<T, WIDTH> &t, bool unit)
{
    __syncwarp();
    const int k = lane_index();
    if (k < WIDTH * TILE)
        t.pivot[k] = divisor_of<NEEDS_SCALING<T>>(
            unit ? from_parts<wide<T>>(1) : entry(t, k / TILE, k / TILE, k % TILE, k % TILE));
    __syncwarp();
}

template <class T, int HEIGHT, int WIDTH>
DEVICE void share_triangle(shared_triangle<T, WIDTH> &t, const tiles<T, HEIGHT, WIDTH> &a,
                           bool unit)
{
    UNROLL
    for (int J = 0; J < WIDTH; J++)
        share_column(t, a, J);
    share_pivots(t, unit);
}

/* One tile's columns after k lose `left` times the lane's elements of a row, `right`. */
template <class W>
DEVICE void subtract_after(int k, W (&tile)[2], W left, const W (&right)[2], bool wanted = true)
{
    UNROLL
    for (int half = 0; half < 2; half++)
        if (4 * half + 3 > k && wanted && (4 * half > k || tile_column(half) > k))
            tile[half] = minus_product(tile[half], left, right[half]);
}

/* Solves for the first ROWS rows of tiles, with a triangle of order n. An unknown stays undivided
 * in its own lane until the end of its tile, which saves a selection. */
template <int ROWS, class T, int HEIGHT, int WIDTH>
DEVICE void solve_tiles(tiles<T, HEIGHT, WIDTH> &x, shared_triangle<T, WIDTH> &t, int n)
{
    constexpr bool SCALED = NEEDS_SCALING<T>;
    UNROLL
    for (int J = 0; J < WIDTH; J++) {
        if (J * TILE >= n)
            break;
        const divisor<wide<T>> pivot[2] = {t.pivot[J * TILE + tile_column(0)],
                                           t.pivot[J * TILE + tile_column(1)]};
        UNROLL
        for (int k = 0; k < TILE - 1; k++) {
            const wide<T> column[2] = {entry(t, J, J, tile_column(0), k),
                                       entry(t, J, J, tile_column(1), k)};
            UNROLL
            for (int i = 0; i < ROWS; i++) {
                const wide<T> unknown = divided<SCALED>(x.x[i][J][k / 4], pivot[k / 4]);
                subtract_after(k, x.x[i][J], shuffled(unknown, k % 4, 4), column);
            }
        }
        UNROLL
        for (int e = 0; e < 2 * ROWS; e++)
            x.x[e / 2][J][e % 2] = divided<SCALED>(x.x[e / 2][J][e % 2], pivot[e % 2]);
        UNROLL
        for (int I = J + 1; I < WIDTH; I++)
            eliminate_column(x, t, I, J, 0, ROWS);
    }
}

#endif
