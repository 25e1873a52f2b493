/* Solves with triangles that fit shared memory. Blocks that share a member take every `parts`-th
 * group of right-hand sides. */
#include "kernels/cuda/resident_launch.cuh"
#include "kernels/cuda/resident_solve.cuh"

template <class T>
DEVICE void scale(const resident<T> &x, shoal_scalar alpha, bool conjugated)
{
    const T factor = conjugated_if(conjugated, from_scalar<T>(alpha));
    T *elements = (T *)x.data;
    for (unsigned e = threadIdx.x; e < resident_bytes(x) / sizeof(T); e += blockDim.x)
        elements[e] = factor * elements[e];
    __syncthreads();
}

template <class T>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    trsm_resident(ARGUMENT members ms, ARGUMENT substitution task, int parts, int group)
{
    auto &shared = *(corner<T> *)shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        if (w.part == 0 && threadIdx.x == 0)
            report_at(ms, w);
        ROLLED
        for (int pass = 0; pass < 1 + is_present(&task.second.a); pass++) {
            const triangle &given = pass == 0 ? task.first : task.second;
            const lower_system<T> s = as_lower(matrix_at<T>(given.a, w), given.upper, given.unit,
                                               matrix_at<T>(task.b, w));
            if (s.b.n <= w.part * group)
                break;
            const auto t = resident_lower<T>((char *)(&shared + 1), s.t.m, s.t.n);
            move<LOAD>(t, s.t, all, s.unit);
            ROLLED
            for (int left = s.b.n - w.part * group; left > 0; left -= parts * group) {
                const matrix<T> rows = group_of(s.b, s.b.n - left, group);
                const auto x = resident_rectangle<T>(t.data + resident_bytes(t), rows.m, rows.n);
                move<LOAD>(x, rows, all);
                finish_loads();
                if (pass == 0 && !is_one(task.alpha))
                    scale(x, task.alpha, rows.conjugated);
                solve_resident<false>(x, t, {false, s.unit, s.t.conjugated != rows.conjugated},
                                      shared, all);
                move<STORE>(x, rows, all);
                __syncthreads();
            }
        }
    }
}

template <class T>
static residence needs(const device *d, const plan *p)
{
    const int n = p->problem.order;
    return residence_for<T>(p, sizeof(corner<T>) + resident_bytes(resident_lower<T>(nullptr, n, n)),
                            cuda_of(d)->shared_memory);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const residence r = needs<T>(c->device, p);
    const int threads = p->parameter * WARP;
    const int groups = smaller(pieces(p->problem.breadth, larger(r.group, 1)), MOST_PARTS);
    launch_resident(c, trsm_resident<T>, p, r, *(const substitution *)task,
                    parts_to_fill(c, threads, threads, groups));
}

const kernel trsm_by_resident = {OP_TRSM,     "resident", {RESIDENT_WARPS},
                                 FITS(needs), nullptr,    BY_TYPE(run)};
