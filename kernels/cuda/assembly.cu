/* Extend-add, gather, and sparse entries. Blocks that share a member own every `parts`-th stripe of
 * its columns, and each adds in order; so no sum needs an atomic operation. The parameter is the
 * threads of a block. */
#include "kernels/children.h"
#include "kernels/cuda/launch.cuh"

constexpr int STRIPE = 4, IN_FLIGHT = 4;

DEVICE bool owns(const walk &w, int parts, unsigned column)
{
    return (column / STRIPE & (parts - 1)) == (unsigned)w.part;
}

/* The lanes of a warp lie down a column, and across several short ones. */
template <class T>
DEVICE void move_child(const extension &task, const child &c, const matrix<T> &parent,
                       const walk &w, int parts)
{
    const matrix<T> a = {c.a, task.children.conjugated};
    const unsigned down = a.m <= 4 ? 4 : a.m <= 8 ? 8 : a.m <= 16 ? 16 : WARP;
    ROLLED
    for (unsigned j = threadIdx.x / down; j < (unsigned)a.n; j += blockDim.x / down) {
        const int column = mapped(&c.columns, (int)j);
        const unsigned end = task.part == SHOAL_UPPER ? smaller(a.m, (int)j + 1) : a.m;
        const unsigned begin = !owns(w, parts, column) ? end : task.part == SHOAL_LOWER ? j : 0;
        ROLLED
        for (unsigned top = begin + threadIdx.x % down; top < end; top += IN_FLIGHT * down) {
            char *outer[IN_FLIGHT], *inner[IN_FLIGHT];
            T x[IN_FLIGHT], y[IN_FLIGHT];
            UNROLL
            for (int e = 0; e < IN_FLIGHT; e++) {
                const bool wanted = top + e * down < end;
                const int i = (int)(wanted ? top + e * down : top);
                inner[e] = address_of(a, i, (int)j);
                outer[e] = address_of(parent, mapped(&c.rows, i), column);
                y[e] = load(a, inner[e], wanted && !task.gathers);
            }
            UNROLL
            for (int e = 0; e < IN_FLIGHT; e++)
                x[e] = load(parent, outer[e], top + e * down < end);
            UNROLL
            for (int e = 0; e < IN_FLIGHT; e++) {
                store(a, inner[e], x[e], top + e * down < end && task.gathers);
                store(parent, outer[e], x[e] + y[e], top + e * down < end && !task.gathers);
            }
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(256)
    extend(ARGUMENT members ms, ARGUMENT extension task, int parts)
{
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        const matrix<T> parent = matrix_at<T>(task.parents, w);
        const family f = family_of(&task, index_at(&ms, position_of(w)));
        if (!__all_sync(ALL_LANES, family_fits(&task, f, &parent, lane_index(), WARP))) {
            if (w.part == 0 && threadIdx.x == 0)
                report(&ms, index_at(&ms, position_of(w)), -WHERE_ARGUMENT, 0);
            continue;
        }
        ROLLED
        for (int index = f.first; index < f.end; index++) {
            child c;
            find_child(&task, index, &c);
            move_child(task, c, parent, w, parts);
            __syncthreads();
        }
    }
}

/* Lanes that have the same element take turns. */
template <class T>
static __global__ void __launch_bounds__(WARP)
    add_entries(ARGUMENT members ms, ARGUMENT sparse_entries task, int parts)
{
    const int lane = lane_index();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        const matrix<T> a = matrix_at<T>(task.a, w), values = matrix_at<T>(task.values, w);
        const member rows = matrix_at<T>(task.rows, w), columns = matrix_at<T>(task.columns, w);
        const int own_fault = entries_fault(&rows, &columns, &a, lane, WARP);
        const int fault = warp_maximum(own_fault ? own_fault : INT32_MIN);
        if (fault != INT32_MIN) {
            if (w.part == 0 && lane == 0)
                report(&ms, index_at(&ms, position_of(w)), fault, 0);
            continue;
        }
        ROLLED
        for (int left = rows.m; left > 0; left -= WARP) {
            const int e = rows.m - left + smaller(lane, left - 1);
            const int i = *integer_at(&rows, e), j = *integer_at(&columns, e);
            const bool wanted = lane < left && owns(w, parts, j);
            const T value = load(values, address_of(values, e, 0), wanted);
            const unsigned same = __match_any_sync(ALL_LANES, (int64_t)i << 32 | j);
            const int own_turn = wanted ? __popc(same & ((1U << lane) - 1)) : -1;
            ROLLED
            for (int now = 0, last = warp_maximum(own_turn); now <= last; now++) {
                char *address = address_of(a, i, j);
                store(a, address, load(a, address, own_turn == now) + value, own_turn == now);
                __syncwarp();
            }
        }
    }
}

/* A power of two, which leaves each some stripes. */
static geometry geometry_for(const plan *p)
{
    constexpr int COLUMNS = 8 * STRIPE, MOST = 256;
    int parts = 1;
    while (parts < MOST && 2 * parts * COLUMNS <= p->problem.breadth)
        parts *= 2;
    return {p->parameter, p->parameter, parts};
}

template <class T>
static void run_extend(call *c, const plan *p, const void *task)
{
    launch_over_members(c, extend<T>, geometry_for(p), *(const extension *)task);
}

template <class T>
static void run_entries(call *c, const plan *p, const void *task)
{
    launch_over_members(c, add_entries<T>, geometry_for(p), *(const sparse_entries *)task);
}

C_LINKAGE const kernel extend_by_stripes = {OP_EXTEND, "stripes", {32, 256},
                                            nullptr,   nullptr,   BY_TYPE(run_extend)};
C_LINKAGE const kernel add_entries_by_stripes = {OP_ADD_ENTRIES, "stripes", {WARP},
                                                 nullptr,        nullptr,   BY_TYPE(run_entries)};
