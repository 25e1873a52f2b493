/* Factorizations and solves of any order by one block, whose warps stand one above the other.
 *
 * All are left-looking, a block of columns at a time: a warp loads a strip, subtracts its product
 * with the earlier columns, solves with the diagonal block, and stores it. So each element is read
 * and written once, and the earlier columns come back from the L2 cache. */
#ifndef KERNELS_CUDA_STRIPS_CUH
#define KERNELS_CUDA_STRIPS_CUH

#include "kernels/cuda/kernels.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pipeline.cuh"
#include "kernels/cuda/tiles_factor.cuh"

/* The parameter of these kernels is the warps of a block. */
#define STRIPS_WARPS 1, 2, 3, 4, 6, 8

/* More than a block has: it leaves a thread 168 registers, and so a multiprocessor 12 warps. */
#ifndef STRIPS_BOUND
#define STRIPS_BOUND 384
#endif

/* A block's shared memory; the pipeline's stages follow it. Only LU has a second triangle. */
template <class T, int TRIANGLES>
struct alignas(16) workspace {
    shared_triangle<T, STRIP_WIDTH<T>> triangles[TRIANGLES];
    int failure;
};

/* A problem of one block of columns has no earlier ones, and needs no pipeline. */
template <class T, int TRIANGLES>
static size_t workspace_bytes(int warps, int order)
{
    return sizeof(workspace<T, TRIANGLES>) +
           (order > STRIP_COLUMNS<T> ? pipeline_bytes<T>(warps, 1) : 0);
}

template <int TRIANGLES>
static bool strips_fit(const device *d, const plan *p)
{
    const shoal_type type = p->problem.type;
    const auto bytes = type == SHOAL_S   ? workspace_bytes<float, TRIANGLES>
                       : type == SHOAL_D ? workspace_bytes<double, TRIANGLES>
                       : type == SHOAL_C ? workspace_bytes<complex<float>, TRIANGLES>
                                         : workspace_bytes<complex<double>, TRIANGLES>;
    return bytes(p->parameter, INT32_MAX) <= cuda_of(d)->shared_memory;
}

/* The first row has the most work. It goes to another warp in each block, since warps with one
 * index would share a scheduler. */
DEVICE warp_grid warp_column()
{
    const int warps = (int)blockDim.x / WARP;
    const unsigned turn = blockIdx.x * 0x9e3779b9U >> 16;
    return {warps, 1, (int)((warp_index() + turn) % warps), 0};
}

/* The factors of what the earlier columns take from the strip of A at column j. */
template <class T>
DEVICE factors<T> earlier_columns(matrix<T> a, matrix<T> other, int j)
{
    return {submatrix(a, 0, 0, STRIP_ROWS, j), submatrix(other, j, 0, STRIP_COLUMNS<T>, j), {}};
}

template <class T>
DEVICE void solve_and_store(strip<T> &x, shared_triangle<T, STRIP_WIDTH<T>> &t, matrix<T> to)
{
    if (to.m > STRIP_ROWS / 2) {
        solve_tiles<STRIP_HEIGHT>(x, t, to.n);
        store_tiles<STRIP_HEIGHT>(x, to);
    } else if (to.m > 0) {
        solve_tiles<STRIP_HEIGHT / 2>(x, t, to.n);
        store_tiles<STRIP_HEIGHT / 2>(x, to);
    }
}

/* Solves for this warp's strips, which are the first rows of X = B^T. */
template <class T, int TRIANGLES>
DEVICE void solve_row_of_strips(matrix<T> l, bool unit, matrix<T> x, shoal_scalar alpha,
                                warp_grid grid, workspace<T, TRIANGLES> &shared)
{
    constexpr int COLUMNS = STRIP_COLUMNS<T>, WIDTH = STRIP_WIDTH<T>;
    ROLLED
    for (int j = 0; j < x.n; j += COLUMNS) {
        __syncthreads(); /* the triangle is free, and the earlier columns are stored */
        auto p = start_pipeline<true>(earlier_columns(x, l, j), grid, (char *)(&shared + 1));
        const matrix<T> own = submatrix(x, 0, j, STRIP_ROWS, COLUMNS);
        strip<T> unknowns;
        load_tiles(unknowns, own);
        if (grid.row == grid.down - 1) {
            tiles<T, WIDTH, WIDTH> corner;
            load_tiles(corner, submatrix(l, j, j), -unit);
            share_triangle(shared.triangles[0], corner, unit);
        }
        if (!is_one(alpha)) {
            UNROLL
            for (int e = 0; e < STRIP_HEIGHT * WIDTH * 2; e++) {
                wide<T> &b = unknowns.x[e / (WIDTH * 2)][e / 2 % WIDTH][e % 2];
                b = times(alpha, b);
            }
        }
        if (j == 0)
            __syncthreads(); /* later, the pipeline's barriers serve */
        run_pipeline(unknowns, p);
        solve_and_store(unknowns, shared.triangles[0], own);
    }
}

/* Solves with one triangle or two in turn. Blocks that share a member take every `parts`-th group
 * of right-hand sides. */
template <class T>
struct triangle_pair {
    matrix<T> a[2];
    bool upper[2], unit[2];
    int count;
};

template <class T, int TRIANGLES>
DEVICE void solve_by_strips(const triangle_pair<T> &t, matrix<T> b, shoal_scalar alpha,
                            warp_grid grid, workspace<T, TRIANGLES> &shared, int part = 0,
                            int parts = 1)
{
    const int group = grid.down * STRIP_ROWS;
    ROLLED
    for (b = submatrix(b, 0, part * group); b.n > 0; b = submatrix(b, 0, parts * group)) {
        ROLLED
        for (int pass = 0; pass < t.count; pass++) {
            const matrix<T> own = submatrix(b, 0, grid.row * STRIP_ROWS);
            const lower_system<T> s = pass == 0 ? as_lower(t.a[0], t.upper[0], t.unit[0], own)
                                                : as_lower(t.a[1], t.upper[1], t.unit[1], own);
            solve_row_of_strips(s.t, s.unit, transposed(s.b),
                                pass == 0 ? alpha : shoal_scalar{1, 0}, grid, shared);
        }
    }
}

/* Factors the strip on the diagonal, and leaves in shared memory what the other strips need. */
template <bool LU, class T>
DEVICE void factor_corner(strip<T> &corner, matrix<T> to, double floor, int j,
                          workspace<T, 1 + LU> &shared, int &replaced)
{
    const int pivots = smaller(to.m, to.n);
    pivot_record record;
    if constexpr (LU) {
        record = factor_lu(corner, pivots, floor, shared.triangles[0]);
        share_triangle(shared.triangles[1], corner, true);
    } else {
        record = factor_cholesky(corner, pivots, shared.triangles[0]);
    }
    store_tiles<STRIP_HEIGHT>(corner, to, LU ? NO_DIAGONAL : 0);
    replaced += record.replaced;
    if (lane_index() == 0)
        shared.failure = record.failure ? j + record.failure : 0;
}

/* Cholesky, or LU in Crout's order: U's block of rows is L's block of columns in the transposed
 * matrix. All warps get the failure, and the first row of warps the count of raised pivots. */
template <bool LU, class T>
DEVICE pivot_record factor_by_strips(matrix<T> a, double floor, warp_grid grid,
                                     workspace<T, 1 + LU> &shared)
{
    constexpr int COLUMNS = STRIP_COLUMNS<T>;
    pivot_record record = {};
    ROLLED
    for (int j = 0; j < smaller(a.m, a.n) && !record.failure; j += COLUMNS) {
        ROLLED
        for (int side = 0; side < 1 + LU; side++) {
            const matrix<T> whole = side == 0 ? a : transposed(a);
            const matrix<T> other = LU ? transposed(whole) : conjugate_of(whole);
            bool has_corner = side == 0;
            ROLLED
            for (matrix<T> rest = submatrix(whole, j + side * COLUMNS, 0); rest.m > 0;
                 rest = submatrix(rest, grid.down * STRIP_ROWS, 0), has_corner = false) {
                const matrix<T> own_rows = submatrix(rest, grid.row * STRIP_ROWS, 0);
                const matrix<T> own = submatrix(own_rows, 0, j, STRIP_ROWS, COLUMNS);
                const bool is_corner = has_corner && grid.row == 0;
                const int diagonal = is_corner && !LU ? 0 : NO_DIAGONAL;

                auto p = start_pipeline<true>(earlier_columns(own_rows, other, j), grid,
                                              (char *)(&shared + 1));
                strip<T> x;
                load_tiles(x, own, diagonal);
                run_pipeline(x, p, diagonal);
                if (is_corner)
                    factor_corner<LU>(x, own, floor, j, shared, record.replaced);
                if (has_corner)
                    __syncthreads();
                if (!is_corner)
                    solve_and_store(x, shared.triangles[side], own);
            }
        }
        record.failure = shared.failure;
        __syncthreads();
    }
    return record;
}

template <bool LU, class T>
DEVICE triangle_pair<T> triangles_of(matrix<T> factored)
{
    return {{factored, LU ? factored : conjugate_of(transposed(factored))},
            {false, true},
            {LU, false},
            2};
}

template <class T, bool LU>
static __global__ void __launch_bounds__(STRIPS_BOUND, 1)
    factor_strips(ARGUMENT members ms, ARGUMENT factorization task, int)
{
    auto &shared = *(workspace<T, 1 + LU> *)shared_memory();
    const warp_grid grid = warp_column();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const pivot_record record =
            factor_by_strips<LU>(matrix_at<T>(task.a, w), task.pivot_floor, grid, shared);
        if (grid.row == 0 && lane_index() == 0)
            report_at(ms, w, record, task.first_column);
        if (is_present(&task.b) && !record.failure) {
            solve_by_strips(triangles_of<LU>(matrix_at<T>(task.a, w)), matrix_at<T>(task.b, w),
                            {1, 0}, grid, shared);
            __syncthreads();
        }
    }
}

template <class T, bool LU>
static void run_factor_strips(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    const size_t shared = workspace_bytes<T, 1 + LU>(p->parameter, p->problem.order);
    launch_over_members(c, factor_strips<T, LU>, {threads, threads, 1, shared},
                        *(const factorization *)task);
}

#endif
