/* cov_solve by one block a member. The covariance is summed and factored in shared memory, and
 * never leaves the chip. Where it does not fit, the same code runs `spilled`: each block has one
 * slot of scratch, which it uses for member after member. */
#include "kernels/cuda/correlate.cuh"
#include "kernels/cuda/loading.cuh"
#include "kernels/cuda/resident_factor.cuh"
#include "kernels/cuda/resident_launch.cuh"

/* By one warp. */
template <class T>
DEVICE void load_diagonal(const resident<T> &r, loading l)
{
    const double weight = reciprocal_of((double)r.n);
    double share = 0;
    for (int i = lane_index(); i < r.n; i += WARP)
        share += weight * real_part(element(r, i, i));
    const double delta = loading_for(l, share);
    for (int i = lane_index(); i < r.n; i += WARP)
        element(r, i, i) = from_parts<T>((real_of<T>)(real_part(element(r, i, i)) + delta));
}

/* B becomes R^-1 B, or R^-1 X W D^H. Ends with a barrier, unless B is empty. */
template <int PIECE, motion LOADING, class T>
DEVICE void solve_sides(const covariance_system &task, const walk &w, const resident<T> &r,
                        dealing sides, team all)
{
    char *memory = r.data + resident_bytes(r);
    const int round = sides.solvers * sides.group;
    if (by_vectors(sides)) {
        solve_vectors_with_factors<false>(matrix_at<T>(task.b, w), r, false, memory, all);
        __syncthreads();
        return;
    }
    ROLLED
    for (int left = matrix_at<T>(task.b, w).n; left > 0; left -= round) {
        const matrix<T> b = matrix_at<T>(task.b, w);
        const matrix<T> rows = group_of(b, b.n - left, round);
        const auto y = resident_rectangle<T>(memory + divisors_bytes<T>(r.n), rows.m, rows.n);
        if (is_present(&task.d)) {
            factors<T> f = {conjugate_of(submatrix(matrix_at<T>(task.d, w), b.n - left, 0)),
                            matrix_at<T>(task.x, w), matrix_at<real_of<T>>(task.weights, w)};
            f.a.conjugated ^= b.conjugated;
            f.b.conjugated ^= b.conjugated;
            correlate<PIECE>(y, f, all);
        } else {
            move<LOADING>(y, rows, all);
        }
        finish_loads();
        solve_rows_with_factors<false>(y, r, b.conjugated, (divisor<T> *)memory, sides.group, all);
        move<STORE>(y, group_of(matrix_at<T>(task.b, w), b.n - left, round), all);
        __syncthreads();
    }
}

/* How the snapshots are summed: straight from global memory in pieces of one slab or of two, or
 * through stages, in pieces of two slabs or in a lone one. */
enum summing { SMALL_PIECES, LARGE_PIECES, IN_STAGES, IN_ONE_PIECE };

template <summing SUMMING, motion LOADING, class T>
DEVICE void solve_members(const members &ms, const covariance_system &task, dealing sides,
                          workspace<T, false> &shared, char *memory)
{
    constexpr int PIECE = SUMMING == LARGE_PIECES ? 2 : 1;
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        const matrix<T> x = matrix_at<T>(task.x, w);
        const auto weights = matrix_at<real_of<T>>(task.weights, w);
        const auto r = resident_lower<T>(memory, x.m, x.m);
        if constexpr (SUMMING >= IN_STAGES)
            correlate_in_stages<SUMMING == IN_STAGES ? 2 : LONE_PIECE>(r, source_of(x), weights,
                                                                       all);
        else
            correlate<PIECE, T>(r, {x, conjugate_of(x), weights}, all);
        __syncthreads();
        if (all.rank == 0) { /* which also factors the first columns */
            load_diagonal(r, task.loading);
            __syncwarp();
        }
        const pivot_record record = factor_resident<false>(r, 0, shared, all);
        if (report_to_all(ms, w, record, 0, shared.failure, all))
            solve_sides<PIECE, LOADING>(task, w, r, sides, all);
    }
}

/* Larger pieces need more registers. A lone one is only taken by small blocks. */
template <class T, summing SUMMING>
constexpr int BOUND = SUMMING == SMALL_PIECES   ? RESIDENT_BOUND<T>
                      : SUMMING == IN_ONE_PIECE ? 384
                                                : 512;

template <class T, summing SUMMING>
static __global__ void __launch_bounds__(BOUND<T, SUMMING>, 1)
    cov_solve_resident(ARGUMENT members ms, ARGUMENT covariance_system task, int, dealing sides)
{
    auto &shared = *(workspace<T, false> *)shared_memory();
    solve_members<SUMMING, LOAD>(ms, task, sides, shared, (char *)(&shared + 1));
}

template <class T>
static __global__ void __launch_bounds__(512, 1)
    cov_solve_spilled(ARGUMENT members ms, ARGUMENT covariance_system task, residence slot,
                      char *slots)
{
    /* No result depends on the padding, but it is read, and a caller's sanitizer would object. */
    auto *memory = (sixteen_bytes *)(slots + blockIdx.x * slot.bytes);
    const walk w = walk_by_blocks(ms);
    for (size_t i = threadIdx.x; goes_on(w) && i < slot.bytes / sizeof *memory; i += blockDim.x)
        memory[i] = {};
    __syncthreads();
    solve_members<LARGE_PIECES, LOAD_OFF_CHIP>(
        ms, task, slot.sides, *(workspace<T, false> *)shared_memory(), (char *)memory);
}

template <class T>
static summing summing_for(const plan *p)
{
    const int n = p->problem.order;
    return n <= SLAB_ROWS<T>                           ? SMALL_PIECES
           : can_stage<T, 2>(n, p->parameter)          ? IN_STAGES
           : can_stage<T, LONE_PIECE>(n, p->parameter) ? IN_ONE_PIECE
                                                       : LARGE_PIECES;
}

template <class T>
static residence needs_within(const plan *p, size_t limit, bool may_be_vectors)
{
    constexpr size_t WORKSPACE = sizeof(workspace<T, false>);
    const int n = p->problem.order;
    const residence r = residence_for<T>(
        p, WORKSPACE + resident_bytes(resident_lower<T>(nullptr, n, n)), limit, may_be_vectors);
    const size_t stages = summing_for<T>(p) >= IN_STAGES ? STAGES * snapshot_stage_bytes<T>(n) : 0;
    return {r.bytes > WORKSPACE + stages ? r.bytes : WORKSPACE + stages, r.sides};
}

/* The most, which is with a second signal. */
template <class T>
static residence needs(const device *d, const plan *p)
{
    return needs_within<T>(p, cuda_of(d)->shared_memory, false);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const covariance_system &t = *(const covariance_system *)task;
    const summing s = summing_for<T>(p);
    auto function = s == SMALL_PIECES ? cov_solve_resident<T, SMALL_PIECES>
                    : s == IN_STAGES  ? cov_solve_resident<T, IN_STAGES>
                                      : cov_solve_resident<T, LARGE_PIECES>;
    if constexpr (IS_COMPLEX<T>)
        function = s == IN_ONE_PIECE ? cov_solve_resident<T, IN_ONE_PIECE> : function;
    launch_resident(c, function, p,
                    needs_within<T>(p, cuda_of(c->device)->shared_memory, !is_present(&t.d)), t);
}

static residence slot_for(const plan *p)
{
    constexpr int BEYOND_ANY_MEMORY = 1 << 22;
    plan bounded = *p;
    bounded.problem.order = smaller(p->problem.order, BEYOND_ANY_MEMORY);
    return FOR_TYPE(needs_within, p->problem.type)(&bounded, SIZE_MAX, false);
}

/* A slot for each multiprocessor, but fewer where they are large. */
static int slot_count(const device *d, const plan *p)
{
    constexpr size_t BUDGET = 256 << 20;
    const int affordable = (int)(BUDGET / slot_for(p).bytes);
    return larger(1, smaller(smaller(p->problem.count, cuda_of(d)->multiprocessors), affordable));
}

static size_t scratch_bytes(const device *d, const plan *p)
{
    return slot_count(d, p) * slot_for(p).bytes;
}

template <class T>
static void run_spilled(call *c, const plan *p, const void *task)
{
    launch_grid(c, cov_solve_spilled<T>, slot_count(c->device, p), p->parameter * WARP,
                sizeof(workspace<T, false>), c->members, *(const covariance_system *)task,
                slot_for(p), (char *)p->scratch);
}

C_LINKAGE const kernel cov_solve_by_resident = {OP_COV_SOLVE, "resident", {RESIDENT_WARPS},
                                                FITS(needs),  nullptr,    BY_TYPE(run)};
C_LINKAGE const kernel cov_solve_by_spilled = {OP_COV_SOLVE, "spilled",     {16},
                                               nullptr,      scratch_bytes, BY_TYPE(run_spilled)};
