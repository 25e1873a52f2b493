/* Products of any size. A block takes DOWN x ACROSS strips of C. The parameter is its warps. */
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pipeline.cuh"

#ifndef GEMM_BOUND
#define GEMM_BOUND 512
#endif

template <class T, int DOWN, int ACROSS>
static __global__ void __launch_bounds__(GEMM_BOUND, 1)
    gemm_strips(ARGUMENT members ms, ARGUMENT product task, int parts)
{
    constexpr int ROWS = DOWN * STRIP_ROWS, COLUMNS = ACROSS * STRIP_COLUMNS<T>;
    char *memory = shared_memory();
    const unsigned warp = warp_index();
    const warp_grid grid = {DOWN, ACROSS, (int)(warp % DOWN), (int)(warp / DOWN % ACROSS)};
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> c = matrix_at<T>(task.c, w);
        const unsigned down = pieces(c.m, ROWS), across = pieces(c.n, COLUMNS);
        ROLLED
        for (unsigned block = w.part; block < down * across; block += parts) {
            const int i = (int)(block % down) * ROWS, j = (int)(block / down) * COLUMNS;
            if (task.part == SHOAL_FULL || j - i < ROWS)
                multiply_block(task, factors_at<T>(task, w, c), c, i, j, grid, memory);
        }
    }
}

template <class T, int DOWN, int ACROSS>
static void run_grid(call *c, const product &task)
{
    constexpr int THREADS = DOWN * ACROSS * WARP;
    const int64_t blocks =
        (int64_t)pieces(task.c.m, DOWN * STRIP_ROWS) * pieces(task.c.n, ACROSS * STRIP_COLUMNS<T>);
    const int parts = blocks < MOST_PARTS ? (int)blocks : MOST_PARTS;
    launch_over_members(c, gemm_strips<T, DOWN, ACROSS>,
                        {THREADS, THREADS, parts, pipeline_bytes<T>(DOWN, ACROSS)}, task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 1   ? run_grid<T, 1, 1>
     : p->parameter == 2 ? run_grid<T, 1, 2>
     : p->parameter == 4 ? run_grid<T, 2, 2>
                         : run_grid<T, 2, 4>)(c, without_upper(*(const product *)task));
}

const kernel gemm_by_strips = {OP_GEMM, "strips", {1, 2, 4, 8}, nullptr, nullptr, BY_TYPE(run)};
