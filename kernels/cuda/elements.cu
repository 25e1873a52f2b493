/* Kernels in which a thread takes an element at a time. The parameter is the threads a member. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/loading.cuh"
#include "kernels/cuda/pivoting.cuh"
#include "kernels/cuda/product.cuh"
#include "kernels/description.h"

constexpr int THREADS = 256;

/* A thread's place in a matrix whose elements are dealt out column by column, and its step. */
struct cursor {
    unsigned i, j, down, across, m;
};

DEVICE cursor first_element(const member &a, int threads, int part, int parts)
{
    const unsigned m = larger(a.m, 1);
    const unsigned first = part * threads + threadIdx.x % threads;
    const unsigned step = parts * threads;
    return {first % m, a.m > 0 ? first / m : a.n, step % m, step / m, m};
}

DEVICE void advance(cursor &at)
{
    at.i += at.down;
    at.j += at.across + (at.i >= at.m);
    at.i -= at.i >= at.m ? at.m : 0;
}

template <class T, int PER_MEMBER>
static __global__ void __launch_bounds__(THREADS)
    copy_elements(ARGUMENT members ms, ARGUMENT copying task, int parts)
{
    constexpr int IN_FLIGHT = 4;
    for (walk w = walk_over(ms, PER_MEMBER, parts); goes_on(w); advance(w)) {
        matrix<T> to = matrix_at<T>(task.to, w, has_work(w, ms));
        matrix<T> from = matrix_at<T>(task.from, w, has_work(w, ms));
        const bool flip = is_row_major(to);
        if (flip) {
            to = transposed(to);
            from = transposed(from);
        }
        for (cursor at = first_element(to, PER_MEMBER, w.part, parts); at.j < (unsigned)to.n;) {
            T x[IN_FLIGHT];
            char *target[IN_FLIGHT];
            bool wanted[IN_FLIGHT];
            UNROLL
            for (int e = 0; e < IN_FLIGHT; e++, advance(at)) {
                const int i = (int)at.i, j = (int)at.j;
                wanted[e] = at.j < (unsigned)to.n && in_part(task.part, flip ? j : i, flip ? i : j);
                target[e] = address_of(to, i, j);
                x[e] = is_present(&task.from)
                           ? load(from, address_of(from, i, j), wanted[e])
                           : from_scalar<T>(i == j ? task.diagonal : task.off_diagonal);
            }
            UNROLL
            for (int e = 0; e < IN_FLIGHT; e++)
                store(to, target[e], x[e], wanted[e]);
        }
    }
}

/* For products too small or too thin to fill the tensor cores' tiles. */
template <class T, int PER_MEMBER>
static __global__ void __launch_bounds__(THREADS)
    gemm_elements(ARGUMENT members ms, ARGUMENT product task, int parts)
{
    constexpr int IN_FLIGHT = 4;
    for (walk w = walk_over(ms, PER_MEMBER, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a, w);
        const matrix<T> b = matrix_at<T>(task.b, w);
        const matrix<T> c = matrix_at<T>(task.c, w);
        const matrix<real_of<T>> weights = matrix_at<real_of<T>>(task.weights, w);
        const int depth = is_zero(task.alpha) ? 0 : a.n;

        for (cursor at = first_element(c, PER_MEMBER, w.part, parts); at.j < (unsigned)c.n;
             advance(at)) {
            const int i = (int)at.i, j = (int)at.j;
            if (!in_part(task.part, i, j))
                continue;
            T old[] = {load(c, address_of(c, i, j), !is_zero(task.beta))}, sum[1] = {};
            for (int left = depth; left > 0; left -= IN_FLIGHT) {
                T x[IN_FLIGHT], y[IN_FLIGHT];
                UNROLL
                for (int e = 0; e < IN_FLIGHT; e++) {
                    const int k = depth - left + smaller(e, left - 1);
                    x[e] = load(a, address_of(a, i, k), e < left);
                    y[e] = load(b, address_of(b, k, j), e < left);
                    if (weights.m > 0)
                        y[e] = y[e] * load(weights, address_of(weights, k, 0), e < left);
                }
                UNROLL
                for (int e = 0; e < IN_FLIGHT; e++)
                    sum[0] = plus_product(sum[0], x[e], y[e]);
            }
            combine(sum, old, i == j, depth, task);
            store(c, address_of(c, i, j), sum[0]);
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(THREADS)
    load_diagonals(ARGUMENT members ms, ARGUMENT diagonal_loading task, int)
{
    for (walk w = walk_over(ms, WARP); goes_on(w); advance(w))
        load_diagonal(matrix_at<T>(task.a, w, has_work(w, ms)), task.loading);
}

template <class T, int LANES>
static __global__ void __launch_bounds__(THREADS)
    check_diagonals(ARGUMENT members ms, ARGUMENT triangle task, int)
{
    const int lane = (int)threadIdx.x % LANES;
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool exists = w.first + w.slot < w.end;
        const matrix<T> a = matrix_at<T>(task.a, w, exists);
        int from_end = 0; /* how far the first zero is */
        for (int left = a.n - lane; left > 0; left -= LANES) {
            const T x = load(a, address_of(a, a.n - left, a.n - left));
            from_end = is_zero(x) ? larger(from_end, left) : from_end;
        }
        from_end = maximum_in_group<LANES>(from_end);
        if (exists && lane == 0)
            report_at(ms, w, {from_end > 0 ? a.n - from_end + 1 : 0, 0});
    }
}

template <class T>
static __global__ void __launch_bounds__(THREADS)
    invert_taus(ARGUMENT members ms, ARGUMENT block_triangle task, int)
{
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        const matrix<T> t = matrix_at<T>(task.t, w, has_work(w, ms)),
                        tau = matrix_at<T>(task.tau, w);
        for (int i = (int)threadIdx.x; i < t.n; i += (int)blockDim.x) {
            const T x = load(tau, address_of(tau, i, 0));
            store(t, address_of(t, i, i),
                  is_zero(x) ? from_parts<T>(INFINITY) : divided(from_parts<T>(1), divisor_of(x)));
        }
    }
}

static __global__ void __launch_bounds__(THREADS)
    write_pointers(ARGUMENT members ms, ARGUMENT addressing task, int)
{
    for (walk w = walk_over(ms, 1); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const member a = member_at(&task.a, position_of(w));
        task.pointers[index_at(&ms, position_of(w))] = a.m > 0 && a.n > 0 ? a.data : nullptr;
    }
}

static __global__ void __launch_bounds__(THREADS)
    write_descriptors(ARGUMENT members ms, ARGUMENT description task, int)
{
    for (walk w = walk_over(ms, 1); goes_on(w); advance(w))
        if (has_work(w, ms))
            describe_at(&ms, &task, position_of(w));
}

/* Cuts large members so that a thread has a few elements, or more once the GPU is full. */
static geometry geometry_for(const call *c, const plan *p, const view &a, int per_thread)
{
    constexpr int LARGE_SHARE = 16;
    const int64_t all = (int64_t)a.m * a.n / p->parameter / per_thread + 1;
    const int most = all < MOST_PARTS ? (int)all : MOST_PARTS;
    const int parts = parts_to_fill(c, THREADS, p->parameter, most, most / LARGE_SHARE);
    return {THREADS, p->parameter, parts};
}

template <class T>
static void run_copy(call *c, const plan *p, const void *task)
{
    const copying &t = *(const copying *)task;
    const auto function = p->parameter == 4    ? copy_elements<T, 4>
                          : p->parameter == 8  ? copy_elements<T, 8>
                          : p->parameter == 32 ? copy_elements<T, 32>
                                               : copy_elements<T, THREADS>;
    launch_over_members(c, function, geometry_for(c, p, t.to, 4), t);
}

template <class T>
static void run_gemm(call *c, const plan *p, const void *task)
{
    const product &t = *(const product *)task;
    const auto function = p->parameter == 4    ? gemm_elements<T, 4>
                          : p->parameter == 32 ? gemm_elements<T, 32>
                                               : gemm_elements<T, THREADS>;
    launch_over_members(c, function, geometry_for(c, p, t.c, 1), t);
}

template <class T>
static void run_load_diagonal(call *c, const plan *, const void *task)
{
    launch_over_members(c, load_diagonals<T>, {THREADS, WARP, 1}, *(const diagonal_loading *)task);
}

template <class T>
static void run_check_diagonal(call *c, const plan *p, const void *task)
{
    launch_over_members(c, p->parameter == 4 ? check_diagonals<T, 4> : check_diagonals<T, WARP>,
                        {THREADS, p->parameter, 1}, *(const triangle *)task);
}

template <class T>
static void run_invert_tau(call *c, const plan *, const void *task)
{
    launch_over_members(c, invert_taus<T>, {THREADS, THREADS, 1}, *(const block_triangle *)task);
}

static void run_pointers(call *c, const plan *, const void *task)
{
    launch_over_members(c, write_pointers, {THREADS, 1, 1}, *(const addressing *)task);
}

static void run_describe(call *c, const plan *, const void *task)
{
    launch_over_members(c, write_descriptors, {THREADS, 1, 1}, *(const description *)task);
}

C_LINKAGE const kernel copy_by_elements = {OP_COPY, "elements", {4, 8, 32, THREADS},
                                           nullptr, nullptr,    BY_TYPE(run_copy)};
C_LINKAGE const kernel gemm_by_elements = {OP_GEMM, "elements", {4, 32, THREADS},
                                           nullptr, nullptr,    BY_TYPE(run_gemm)};
C_LINKAGE const kernel load_diagonal_by_elements = {
    OP_LOAD_DIAGONAL, "elements", {WARP}, nullptr, nullptr, BY_TYPE(run_load_diagonal)};
C_LINKAGE const kernel check_diagonal_by_elements = {
    OP_CHECK_DIAGONAL, "elements", {4, WARP}, nullptr, nullptr, BY_TYPE(run_check_diagonal)};
C_LINKAGE const kernel pointers_by_elements = {OP_POINTERS, "elements", {1},
                                               nullptr,     nullptr,    run_pointers};
C_LINKAGE const kernel describe_by_elements = {OP_DESCRIBE, "elements", {1},
                                               nullptr,     nullptr,    run_describe};
C_LINKAGE const kernel invert_tau_by_elements = {
    OP_INVERT_TAU, "elements", {THREADS}, nullptr, nullptr, BY_TYPE(run_invert_tau)};
