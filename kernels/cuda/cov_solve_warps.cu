/* cov_solve for at most 8 WIDTH channels, a warp a member. The covariance is summed and factored in
 * the warp's tiles, and never leaves the chip. The parameter is the padded order. */
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/loading.cuh"
#include "kernels/cuda/product.cuh"
#include "kernels/cuda/tiles_factor.cuh"

constexpr int THREADS = 64;

/* Tiles of terms to load at a time, for some sixteen loads in flight. */
template <class T, int WIDTH>
constexpr int DEPTH = WIDTH == 1   ? 8
                      : WIDTH == 2 ? 4
                                   : 2;

/* The lower triangle of X W X^H. One load serves as both factors, so the rows of the sum come out
 * interleaved, and are put in order at the end. */
template <class T, int WIDTH>
DEVICE void sum_covariance(tiles<T, WIDTH, WIDTH> &r, matrix<T> x, matrix<real_of<T>> weights)
{
    constexpr int TILES = IS_COMPLEX<T> ? DEPTH<T, WIDTH> / 2 : DEPTH<T, WIDTH>;
    ROLLED
    for (factors<T> f = {x, x, weights}; f.a.n > 0; f = after_terms(f, TILES * TILE)) {
        tiles<T, WIDTH, TILES> a;
        load_tiles<true>(a, f.a);
        tiles<T, WIDTH, TILES> b = a;
        apply_weights(b, f.weights);
        UNROLL
        for (int e = 0; e < TILES * WIDTH; e++) {
            const int k = e / WIDTH, j = e % WIDTH;
            multiply_column(r, j, a, k, {conjugated(b.x[j][k][0]), conjugated(b.x[j][k][1])}, j);
        }
    }
    const int source = lane_holding(interleaved_place(tile_row()), tile_column());
    UNROLL
    for (int e = 0; e < WIDTH * WIDTH * 2; e++) {
        const int i = e / (WIDTH * 2), j = e / 2 % WIDTH;
        if (j <= i)
            r.x[i][j][e % 2] = shuffled(r.x[i][j][e % 2], source);
    }
}

template <class T, int WIDTH>
DEVICE void load_diagonal(tiles<T, WIDTH, WIDTH> &r, int n, loading l)
{
    const double weight = reciprocal_of((double)n);
    double share = 0;
    UNROLL
    for (int e = 0; e < 2 * WIDTH; e++)
        if (tile_row() == tile_column(e % 2))
            share += weight * real_part(r.x[e / 2][e / 2][e % 2]);
    const wide<T> delta = from_parts<wide<T>>(loading_for(l, share));
    UNROLL
    for (int e = 0; e < 2 * WIDTH; e++)
        if (tile_row() == tile_column(e % 2))
            r.x[e / 2][e / 2][e % 2] = r.x[e / 2][e / 2][e % 2] + delta;
}

/* Shares L^T with its rows and columns reversed, which is a lower triangle. */
template <class T, int WIDTH>
DEVICE void share_reversed(shared_triangle<T, WIDTH> &t, const tiles<T, WIDTH, WIDTH> &l, int n)
{
    UNROLL
    for (int e = 0; e < WIDTH * WIDTH * 2; e++) {
        const int I = e / (WIDTH * 2), J = e / 2 % WIDTH;
        const int i = n - 1 - J * TILE - tile_column(e % 2), j = n - 1 - I * TILE - tile_row();
        if (J <= I && j >= 0 && i >= j)
            entry(t, i >> 3, j >> 3, i & 7, j & 7) = l.x[I][J][e % 2];
    }
    share_pivots(t, false);
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(THREADS)
    cov_solve_warps(ARGUMENT members ms, ARGUMENT covariance_system task, int)
{
    constexpr int HEIGHT = 2;
    auto *triangles = (shared_triangle<T, WIDTH> *)shared_memory() + 2 * warp_index();
    for (walk w = walk_over(ms, WARP); goes_on(w); advance(w)) {
        const matrix<T> x = matrix_at<T>(task.x, w);
        const auto weights = matrix_at<real_of<T>>(task.weights, w);
        tiles<T, WIDTH, WIDTH> r = {};
        sum_covariance(r, x, weights);
        load_diagonal(r, x.m, task.loading);
        const pivot_record record = factor_cholesky(r, x.m, triangles[0]);
        if (lane_index() == 0)
            report_at(ms, w, record);
        if (record.failure)
            continue;
        share_reversed(triangles[1], r, x.m);

        /* The triangles are conjugates of those of R, so they solve for Y^H from B^H. */
        const matrix<T> d = matrix_at<T>(task.d, w);
        const matrix<T> b = conjugate_of(matrix_at<T>(task.b, w));
        ROLLED
        for (int left = b.n; left > 0; left -= HEIGHT * TILE) {
            ROLLED
            for (int pass = 0; pass < 2; pass++) {
                const matrix<T> group = submatrix(b, 0, b.n - left);
                const matrix<T> y = transposed(
                    pass == 0 ? group : matrix<T>{member_reverse_rows(group), b.conjugated});
                tiles<T, HEIGHT, WIDTH> unknowns = {};
                if (pass == 0 && is_present(&task.d))
                    accumulate_directly<WIDTH == 1 ? 2 : 1>(
                        unknowns, {submatrix(d, b.n - left, 0), conjugate_of(x), weights});
                else
                    load_tiles(unknowns, y);
                solve_tiles<HEIGHT>(unknowns, triangles[pass], x.m);
                store_tiles<HEIGHT>(unknowns, y);
                __syncwarp();
            }
        }
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const covariance_system &task)
{
    const size_t shared = THREADS / WARP * 2 * sizeof(shared_triangle<T, WIDTH>);
    launch_over_members(c, cov_solve_warps<T, WIDTH>, {THREADS, WARP, 1, shared}, task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 8    ? run_width<T, 1>
     : p->parameter == 16 ? run_width<T, 2>
     : p->parameter == 24 ? run_width<T, 3>
                          : run_width<T, 4>)(c, *(const covariance_system *)task);
}

const kernel cov_solve_by_warps = {OP_COV_SOLVE, "warps", {8, 16, 24, 32},
                                   fits_order,   nullptr, BY_TYPE(run)};
