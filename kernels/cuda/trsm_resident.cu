/* Solves and products with triangles that fit shared memory. A warp moves its own right-hand sides,
 * so one's loads and stores overlap another's work. Blocks that share a member take turns too. */
#include "kernels/cuda/resident_launch.cuh"

template <class T>
DEVICE void scale(const resident<T> &x, span columns, shoal_scalar alpha, bool conjugated)
{
    if (is_one(alpha))
        return;
    const T factor = conjugated_if(conjugated, from_scalar<T>(alpha));
    for (int j = columns.first; j < smaller(columns.end, x.n) && lane_index() < x.m; j++)
        element(x, lane_index(), j) = factor * element(x, lane_index(), j);
    __syncwarp();
}

/* The patches of X at column j. */
template <motion MOTION, class T>
DEVICE void move_patches(const resident<T> &x, const matrix<T> &rows, int j)
{
    ROLLED
    for (int slab = 0; slab < slab_count(x); slab++)
        move_patch<MOTION>(block_at(x, slab, (unsigned)j / TILE),
                           submatrix(rows, slab * SLAB_ROWS<T>, j), has_packed_pairs(rows),
                           NO_DIAGONAL);
}

/* X becomes -X T^T. It is a solve backwards, so that each column is used before it changes. */
template <class T>
DEVICE void multiply_negated(const resident<T> &x, const resident<T> &t, bool unit, bool conjugated)
{
    ROLLED
    for (int J = pieces(x.n, TILE) - 1; J >= 0; J--) {
        const auto c = corner_at<false, false, T>(t, J, (const divisor<T> *)t.data);
        if (lane_index() < x.m) {
            T *in_row[TILE];
            find_row(in_row, x, lane_index(), J);
            UNROLL
            for (int j = TILE - 1; j >= 0; j--) {
                T sum = {};
                UNROLL
                for (int k = 0; k <= j; k++)
                    sum = minus_product(sum, *in_row[k],
                                        unit && k == j
                                            ? from_parts<T>(1)
                                            : conjugated_if(conjugated, factor_in(c, k, j)));
                *in_row[j] = sum;
            }
        }
        __syncwarp();
        if (J > 0)
            update_column<false>(x, 0, J, t, conjugated, {0, J}, alone());
        __syncwarp();
    }
}

/* The block has started to load T. This warp's columns of B begin at `first`, and recur. Its
 * unknowns come a few patches ahead of the solve, and leave as soon as they are known. */
template <bool SOLVES, class T>
DEVICE void pass_rows(const lower_system<T> &s, const resident<T> &t, shoal_scalar alpha, int first,
                      int period, dealing sides, int rank)
{
    constexpr int AHEAD = 2;
    auto *divisors = (divisor<T> *)(t.data + resident_bytes(t));
    const auto all = resident_rectangle<T>((char *)divisors + divisors_bytes<T>(t.n), 0, t.n);
    const bool conjugated = s.t.conjugated != s.b.conjugated;
    int left = rank < sides.solvers ? s.b.n - first : 0;
    ROLLED
    for (bool begins = true; begins || left > 0; begins = false, left -= period) {
        const matrix<T> rows = group_of(s.b, s.b.n - larger(left, 0), sides.group);
        const auto x = resident_block(all, rank * sides.group, 0, rows.m, rows.n);
        ROLLED
        for (int j = -AHEAD * PATCH; j < x.n; j += PATCH) {
            if (j + AHEAD * PATCH < x.n)
                move_patches<LOAD>(x, rows, j + AHEAD * PATCH);
            commit_copies();
            if (j < 0)
                continue;
            wait_for_copies<AHEAD>();
            if (begins && j == 0) {
                __syncthreads();
                take_divisors(divisors, t, s.unit);
                __syncthreads();
            }
            __syncwarp();
            scale(x, {j, j + PATCH}, alpha, rows.conjugated);
            if constexpr (SOLVES) {
                solve_rows<false, false>(x, t, divisors, conjugated,
                                         {j / TILE, (j + PATCH) / TILE});
                move_patches<STORE>(x, rows, j);
            }
        }
        if constexpr (!SOLVES) {
            multiply_negated(x, t, s.unit, conjugated);
            move<STORE>(x, rows, alone());
        }
        __syncwarp();
    }
}

template <class T>
DEVICE void pass_vectors(const lower_system<T> &s, const resident<T> &t, shoal_scalar alpha,
                         int rank)
{
    T *x = (T *)(t.data + resident_bytes(t)) + rank * t.n;
    if (rank < s.b.n)
        load_vector(x, s.b, rank, alpha);
    finish_loads();
    if (rank < s.b.n) {
        solve_vector<false, false>(x, t, s.unit, s.t.conjugated);
        store_vector(x, s.b, rank);
    }
}

template <class T, bool SOLVES>
static __global__ void __launch_bounds__(IS_COMPLEX<T> ? 512 : RESIDENT_BOUND<T>, 1)
    trsm_resident(ARGUMENT members ms, ARGUMENT substitution task, int parts, dealing sides)
{
    char *memory = shared_memory();
    const team all = whole_block();
    const int round = sides.solvers * sides.group;
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        if (w.part == 0 && threadIdx.x == 0)
            report_at(ms, w);
        shoal_scalar alpha = SOLVES ? task.alpha : shoal_scalar{-task.alpha.re, -task.alpha.im};
        ROLLED
        for (int pass = 0; pass < 1 + is_present(&task.second.a); pass++, alpha = {1, 0}) {
            const triangle &given = pass == 0 ? task.first : task.second;
            const lower_system<T> s = as_lower(matrix_at<T>(given.a, w), given.upper, given.unit,
                                               matrix_at<T>(task.b, w));
            if (s.b.n <= w.part * round)
                break;
            const auto t = resident_lower<T>(memory, s.t.m, s.t.n);
            move<LOAD>(t, s.t, all, s.unit);
            if (SOLVES && by_vectors(sides))
                pass_vectors(s, t, alpha, all.rank);
            else
                pass_rows<SOLVES>(s, t, alpha, w.part * round + all.rank * sides.group,
                                  parts * round, sides, all.rank);
            __syncthreads();
        }
    }
}

template <class T>
static residence needs(const device *d, const plan *p)
{
    const int n = p->problem.order;
    return residence_for<T>(p, resident_bytes(resident_lower<T>(nullptr, n, n)),
                            cuda_of(d)->shared_memory, p->problem.op == OP_TRSM);
}

/* A size class has the whole batch's bound on the right-hand sides, which is loose. Its members are
 * likely to have no more of them than their order. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP, breadth = p->problem.breadth;
    plan likely = *p;
    if (c->order < breadth - WARP) /* in whole groups, since only those are repeated */
        likely.problem.breadth = larger(pieces(c->order, WARP), 1) * WARP;
    const residence r = needs<T>(c->device, &likely);
    const int round = larger(r.sides.solvers * r.sides.group, 1);
    launch_resident(c, p->problem.op == OP_TRSM ? trsm_resident<T, true> : trsm_resident<T, false>,
                    p, r, *(const substitution *)task,
                    parts_to_fill(c, threads, threads, pieces(breadth, round),
                                  pieces(likely.problem.breadth, round)));
}

C_LINKAGE const kernel trsm_by_resident = {OP_TRSM,     "resident", {RESIDENT_WARPS},
                                           FITS(needs), nullptr,    BY_TYPE(run)};
C_LINKAGE const kernel trmm_by_resident = {OP_TRMM,     "resident", {1, 4},
                                           FITS(needs), nullptr,    BY_TYPE(run)};
