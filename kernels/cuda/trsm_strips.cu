/* Solves with triangles of any order. A warp takes 32 right-hand sides. */
#include "kernels/cuda/strips.cuh"

template <class T>
static __global__ void __launch_bounds__(STRIPS_BOUND, 1)
    trsm_strips(ARGUMENT members ms, ARGUMENT substitution task, int parts)
{
    auto &shared = *(workspace<T, 1> *)shared_memory();
    const warp_grid grid = warp_column();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const triangle_pair<T> t = {{matrix_at<T>(task.first.a, w), matrix_at<T>(task.second.a, w)},
                                    {task.first.upper, task.second.upper},
                                    {task.first.unit, task.second.unit},
                                    1 + is_present(&task.second.a)};
        solve_by_strips(t, matrix_at<T>(task.b, w), task.alpha, grid, shared, w.part, parts);
        if (w.part == 0 && threadIdx.x == 0)
            report_at(ms, w);
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP, group = p->parameter * STRIP_ROWS;
    const int groups = smaller(pieces(p->problem.breadth, group), MOST_PARTS);
    /* A size class's bound on the right-hand sides is that of the whole batch, and so is loose. */
    const int likely = c->variable ? smaller(groups, pieces(p->problem.order, group)) : groups;
    const int parts = larger(likely, parts_to_fill(c, threads, threads, groups));
    launch_over_members(
        c, trsm_strips<T>,
        {threads, threads, parts, workspace_bytes<T, 1>(p->parameter, p->problem.order)},
        *(const substitution *)task);
}

const kernel trsm_by_strips = {OP_TRSM,       "strips", {STRIPS_WARPS},
                               strips_fit<1>, nullptr,  BY_TYPE(run)};
