/* What least squares adds to QR: the check of R's rank, and scaling away from the ends of the
 * range. The parameter is the warps of a block. */
#include "kernels/cuda/across_block.cuh"
#include "kernels/cuda/squares.cuh"
#include "kernels/scaling.h"

constexpr int IN_FLIGHT = 8; /* loads of a thread */

/* A few lanes take a column of R, and scale it by its diagonal. If its squares then overflow, it is
 * as dependent as they say. */
template <class T>
static __global__ void __launch_bounds__(512)
    check_ranks(ARGUMENT members ms, ARGUMENT qr_system task, int)
{
    using R = real_of<T>;
    constexpr int LANES = 4;
    const int lane = (int)threadIdx.x % LANES;
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = matrix_at<T>(task.a, w, active);
        int from_end = 0; /* how far the first dependent column is */
        for (int rest = a.n; rest > 0; rest -= (int)blockDim.x / LANES) {
            const int left = rest - (int)threadIdx.x / LANES, j = left > 0 ? a.n - left : -1;
            const R distance = real_part(load(a, address_of(a, j, j), j >= 0));
            const R scale = scale_to_one(distance);
            R squares = 0;
            for (int i = lane; i <= j; i += LANES * IN_FLIGHT) {
                UNROLL
                for (int e = 0; e < LANES * IN_FLIGHT; e += LANES)
                    squares =
                        plus_square(squares, load(a, address_of(a, i + e, j), i + e <= j) * scale);
            }
            squares = across_lanes(squares, LANES, [](R x, R y) { return x + y; });
            if (!is_independent(distance * scale, squares, a.m))
                from_end = larger(from_end, left);
        }
        from_end = (int)block_maximum((double)from_end);
        if (active && threadIdx.x == 0)
            report_at(ms, w, {from_end > 0 ? a.n - from_end + 1 : 0, 0});
    }
}

/* Visits the elements of a part, with neighbouring threads down the columns and on into the next.
 */
template <class Visit>
DEVICE void visit_part(const member &a, shoal_uplo part, const Visit &visit)
{
    const unsigned m = larger(a.m, 1), down = blockDim.x % m, across = blockDim.x / m;
    unsigned i = threadIdx.x % m, j = a.m > 0 ? threadIdx.x / m : a.n;
    while (j < (unsigned)a.n) {
        UNROLL
        for (int e = 0; e < IN_FLIGHT; e++, i += down, j += across + (i >= m), i -= i >= m ? m : 0)
            visit(address_of(a, (int)i, (int)j),
                  j < (unsigned)a.n && in_part(part, (int)i, (int)j));
    }
}

template <class T>
static __global__ void __launch_bounds__(512)
    rescale_members(ARGUMENT members ms, ARGUMENT rescaling task, int)
{
    using R = real_of<T>;
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a, w);
        auto *stored = (double *)matrix_at<double>(task.factor, w).data;
        double factor = 0;
        if (task.step == FIND_FACTOR) {
            R size = 0;
            visit_part(a, task.part, [&](const char *x, bool wanted) {
                size = larger_part(size, load(a, x, wanted));
            });
            factor = safe_factor(sizeof(R) == sizeof(float), block_maximum(size));
            if (threadIdx.x == 0)
                *stored = factor;
        } else {
            factor = task.step == DIVIDE_BY_FACTOR ? 1 / *stored : *stored;
        }
        if (factor != 1)
            visit_part(a, task.part, [&](char *x, bool wanted) {
                store(a, x, load(a, x, wanted) * (R)factor, wanted);
            });
    }
}

template <class T>
static void run_check_rank(call *c, const plan *p, const void *task)
{
    launch_blocks(c, check_ranks<T>, p, task);
}

template <class T>
static void run_rescale(call *c, const plan *p, const void *task)
{
    launch_blocks(c, rescale_members<T>, p, task);
}

C_LINKAGE const kernel check_rank_by_columns = {OP_CHECK_RANK, "columns", {1, 4, 16},
                                                nullptr,       nullptr,   BY_TYPE(run_check_rank)};
C_LINKAGE const kernel rescale_by_columns = {OP_RESCALE, "columns", {1, 4, 16},
                                             nullptr,    nullptr,   BY_TYPE(run_rescale)};
