/* Products of order at most 8 WIDTH, a warp each, with no shared memory. The parameter is that
 * order. */
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/product.cuh"

constexpr int THREADS = 128;

template <class T, int WIDTH, int DEPTH>
static __global__ void __launch_bounds__(THREADS)
    gemm_warps(ARGUMENT members ms, ARGUMENT product task, int)
{
    for (walk w = walk_over(ms, WARP); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> c = matrix_at<T>(task.c, w);
        const factors<T> f = factors_at<T>(task, w, c);
        tiles<T, WIDTH, WIDTH> sum = {};
        accumulate_directly<DEPTH>(sum, f);
        store_product(sum, f.a.n, task, c, 0, 0);
    }
}

/* Long sums of few rows need more terms at a time to keep enough loads in flight. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const product t = without_upper(*(const product *)task);
    const auto function = p->parameter == 8
                              ? (t.a.n <= TILE ? gemm_warps<T, 1, 1> : gemm_warps<T, 1, 4>)
                          : p->parameter == 16 ? gemm_warps<T, 2, 2>
                          : p->parameter == 24 ? gemm_warps<T, 3, 1>
                                               : gemm_warps<T, 4, 1>;
    launch_over_members(c, function, {THREADS, WARP, 1}, t);
}

const kernel gemm_by_warps = {OP_GEMM, "warps", {8, 16, 24, 32}, fits_order, nullptr, BY_TYPE(run)};
