/* Solves and products with triangles that fit shared memory. Blocks that share a member take every
 * `parts`-th group of right-hand sides. */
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

/* X becomes -X T^T. It is a solve backwards, so that each column is used before it changes. */
template <class T>
DEVICE void multiply_negated(const resident<T> &x, const resident<T> &t, sense s, corner<T> &c,
                             team all)
{
    ROLLED
    for (int J = pieces(x.n, TILE) - 1; J >= 0; J--) {
        if (all.rank == all.size - 1)
            prepare_corner<false>(c, t, J, s);
        __syncthreads();
        for (int i = all.rank * WARP + lane_index(); i < x.m; i += all.size * WARP) {
            T *in_row[TILE];
            find_row(in_row, x, i, J);
            UNROLL
            for (int j = TILE - 1; j >= 0; j--) {
                T sum = minus_product(T{}, *in_row[j], s.unit ? from_parts<T>(1) : c.factor[j][j]);
                UNROLL
                for (int k = 0; k < j; k++)
                    sum = minus_product(sum, *in_row[k], c.factor[k][j]);
                *in_row[j] = sum;
            }
        }
        __syncthreads();
        if (J > 0)
            update_column<false>(x, 0, J, t, s.conjugated, {0, J}, all);
    }
}

template <class T, bool SOLVES>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    trsm_resident(ARGUMENT members ms, ARGUMENT substitution task, int parts, int group)
{
    auto &shared = *(corner<T> *)shared_memory();
    const team all = whole_block();
    const shoal_scalar alpha = SOLVES ? task.alpha : shoal_scalar{-task.alpha.re, -task.alpha.im};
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
                const sense lower = {false, s.unit, s.t.conjugated != rows.conjugated};
                if (pass == 0 && !is_one(alpha))
                    scale(x, alpha, rows.conjugated);
                if constexpr (SOLVES)
                    solve_resident<false>(x, t, lower, shared, all);
                else
                    multiply_negated(x, t, lower, shared, all);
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
    const int group = larger(r.group, 1), breadth = p->problem.breadth;
    launch_resident(c, p->problem.op == OP_TRSM ? trsm_resident<T, true> : trsm_resident<T, false>,
                    p, r, *(const substitution *)task,
                    parts_to_fill(c, threads, threads, pieces(breadth, group),
                                  pieces(smaller(breadth, c->order), group)));
}

const kernel trsm_by_resident = {OP_TRSM,     "resident", {RESIDENT_WARPS},
                                 FITS(needs), nullptr,    BY_TYPE(run)};
const kernel trmm_by_resident = {OP_TRMM, "resident", {1, 4}, FITS(needs), nullptr, BY_TYPE(run)};
