/* The whole block's part in a run of steps (gram_top.cuh): the products before it, and the later
 * columns after it. */
#ifndef KERNELS_CUDA_GRAM_PANEL_CUH
#define KERNELS_CUDA_GRAM_PANEL_CUH

#include "kernels/cuda/gram_top.cuh"

/* As many as give each warp a share of a strip; under the top tile, a power of 2. */
template <class T>
PORTABLE int shares_for(int tiles, int warps)
{
    int lower = 1;
    while (2 * lower * pieces(tiles, PAIR_ROWS<T>) <= warps)
        lower *= 2;
    return 1 + lower;
}

/* The most that the products of n columns take. */
template <class T>
static size_t products_bytes(int n, int warps)
{
    size_t most = 0;
    for (int tiles = 1; tiles <= pieces(n, TILE); tiles++) {
        const int rows = shares_for<T>(tiles, warps) * TILE;
        const size_t bytes = resident_bytes(resident_rectangle<T>(nullptr, rows, tiles * TILE));
        most = bytes > most ? bytes : most;
    }
    return most;
}

/* After so many steps. The products follow the matrix. */
template <class T>
DEVICE gram_panel<T> panel_after(const resident<T> &a, int done, team all)
{
    const int tile = (unsigned)done / TILE, columns = a.n - tile * TILE;
    const int shares = shares_for<T>(pieces(columns, TILE), all.size);
    return {a, tile, done % TILE,
            resident_rectangle<T>(a.data + resident_bytes(a), shares * TILE, columns), shares};
}

/* One share of a strip, from every `period`-th tile between `top` and `end`. */
template <class T>
DEVICE void project_share(const gram_panel<T> &p, int strip, int share, span tiles, int period)
{
    using W = wide<T>;
    const int last = pieces(p.a.n, TILE) - 1, left = p.tile + strip * PAIR_ROWS<T>;
    sums y = {};
    UNROLL_TWICE
    for (int I = tiles.first; I < tiles.end; I += period) {
        const both_halves<T> own = get_halves(p.a, I, p.tile, lane_row());
        sums x;
        UNROLL
        for (int panel = 0; panel < PAIR_ROWS<T>; panel++) {
            const auto both = get_halves(p.a, I, smaller(left + panel, last), lane_row());
            set_in_panel(x, panel, 0, convert<W>(both.x[0]));
            set_in_panel(x, panel, 1, convert<W>(both.x[1]));
        }
        UNROLL
        for (int half = 0; half < 2; half++) {
            const bool counts = share > 0 || lane_column(half) >= p.first;
            multiply(y, pair_in_column<T>(x, half),
                     convert<W>(counts ? conjugated(own.x[half]) : T{}));
        }
    }
    UNROLL
    for (int panel = 0; panel < PAIR_ROWS<T>; panel++)
        if (left + panel <= last)
            put_halves<T>(
                p.products, share, left + panel - p.tile, lane_row(),
                {convert<T>(in_panel<T>(y, panel, 0)), convert<T>(in_panel<T>(y, panel, 1))});
}

/* Under the top tile, only the rows of tiles from `first` on count. */
template <class T>
DEVICE void project(const gram_panel<T> &p, int first, team all)
{
    const int strips = pieces(p.products.n, STRIP<T>), lower = p.shares - 1;
    ROLLED
    for (int job = all.rank; job < strips * lower; job += all.size) {
        const int share = job & (lower - 1), strip = job >> __popc(lower - 1);
        project_share(p, strip, 1 + share, {first + share, pieces(p.a.m, TILE)}, lower);
        if (share == lower - 1)
            project_share(p, strip, 0, {p.tile, p.tile + 1}, 1);
    }
}

/* A lane takes a later column through the run. Its top becomes R's, and its first share of the
 * products U's. The last warps begin, since the first may have rows to do. */
template <class T>
DEVICE void follow_in_columns(const gram_panel<T> &p, const gram_steps<T> &steps, team all)
{
    ROLLED
    for (int j = TILE + (all.size - 1 - all.rank) * WARP + lane_index(); j < p.products.n;
         j += all.size * WARP) {
        T y[TILE], x[TILE];
        get_column(y, p.products, 0, j);
        ROLLED
        for (int share = 1; share < p.shares; share++) {
            get_column(x, p.products, share, j);
            UNROLL
            for (int k = 0; k < TILE; k++)
                y[k] = y[k] + x[k];
        }
        get_column(x, p.a, p.tile, p.tile * TILE + j);
        UNROLL
        for (int k = 0; k < TILE; k++) {
            const T r = steps.inverse_beta[k] == 0 ? x[k] : y[k] * steps.inverse_beta[k];
            y[k] = steps.inverse_beta[k] == 0 ? T{} : x[k] + negated_if(true, r);
            x[k] = r;
            UNROLL
            for (int i = k + 1; i < TILE; i++) {
                y[i] = minus_product(y[i], steps.conjugate_r[k][i], r);
                x[i] = minus_product(x[i], steps.v[k][i], y[k]);
            }
        }
        put_column(x, p.a, p.tile, p.tile * TILE + j);
        put_column(y, p.products, 0, j);
    }
}

/* The rest of the later columns loses V U. */
template <class T>
DEVICE void update_rest(const gram_panel<T> &p, team all)
{
    const resident<T> rest = resident_block(p.a, 0, p.tile * TILE, p.a.m, p.products.n);
    const int below = (p.tile + 1) * TILE, top = below / SLAB_ROWS<T>;
    const int slabs = below < p.a.m ? slab_count(rest) - top : 0;
    int slab = all.rank;
    ROLLED
    for (int J = 1; J * TILE < rest.n; J++, slab -= slabs) {
        ROLLED
        for (; slab < slabs; slab += all.size)
            update_block<true>(rest, top + slab, J, p.products, false, {0, 1},
                               {slab == 0 ? below % SLAB_ROWS<T> / 2 : 0, TILE});
    }
}

/* All that comes after the products. Returns the steps taken so far, and ends with a barrier. */
template <class T, class Measure>
DEVICE int take_run(const gram_panel<T> &p, const matrix<T> &tau, gram_steps<T> &steps,
                    const Measure &measure, team all)
{
    if (all.rank == 0)
        factor_top(p, tau, steps, measure);
    __syncthreads();
    const int done = p.tile * TILE + shuffled(steps.end, 0);
    substitute_rows<IN_FULL>(p.a, (p.tile + 1) * TILE, p.tile, steps.u, all);
    follow_in_columns(p, steps, all);
    __syncthreads();
    update_rest(p, all);
    __syncthreads();
    return done;
}

#endif
