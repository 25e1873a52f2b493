/* The operations on D alone, in which a thread takes a row at a time. The parameter is the threads
 * a member. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/ldl_pivot.cuh"
#include "kernels/cuda/packed.cuh"

constexpr int THREADS = 256;

/* A block of order 2 is chosen only if its determinant is negative, so it has one of each sign. */
template <class T>
static __global__ void __launch_bounds__(THREADS)
    count_signs(ARGUMENT members ms, ARGUMENT sign_count task, int)
{
    for (walk w = walk_over(ms, WARP); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a, w);
        const member ipiv = matrix_at<T>(task.ipiv, w);
        int positive = 0, negative = 0, zero = 0, paired = 0;
        for (unsigned k = lane_index(); k < (unsigned)a.n; k += WARP) {
            const real_of<T> d = real_part(fetch(a, (int)k, (int)k));
            const bool single = *integer_at(&ipiv, (int)k) >= 0;
            positive += single && d > 0;
            negative += single && d < 0;
            zero += single && d == 0;
            paired += !single;
        }
        paired = warp_sum(paired);
        positive = warp_sum(positive) + (paired - paired / 2);
        negative = warp_sum(negative) + paired / 2;
        zero = warp_sum(zero);
        const int lane = lane_index();
        if (lane < 3)
            task.counts[3 * (int64_t)index_at(&ms, position_of(w)) + lane] = lane == 0   ? positive
                                                                             : lane == 1 ? negative
                                                                                         : zero;
    }
}

template <class T>
static __global__ void __launch_bounds__(THREADS)
    divide_columns(ARGUMENT members ms, ARGUMENT pair_division task, int parts, int threads)
{
    for (walk w = walk_over(ms, threads, parts); goes_on(w); advance(w)) {
        const matrix<T> a = matrix_at<T>(task.a, w, has_work(w, ms));
        const unsigned first = w.part * threads + threadIdx.x % threads;
        if (first >= (unsigned)a.m)
            continue;
        if (a.n != 2) {
            if (first == 0)
                report_at(ms, w, {-task.argument, 0});
            continue;
        }
        const matrix<T> given = matrix_at<T>(task.w, w);
        const block_divisor<T> d =
            block_divisor_of(false, fetch(given, 0, 0), fetch(given, 1, 0), fetch(given, 1, 1));
        for (unsigned i = first; i < (unsigned)a.m; i += parts * threads) {
            T x = fetch(given, (int)i + 2, 0), y = fetch(given, (int)i + 2, 1);
            divide_by_block(d, x, y);
            put(a, (int)i, 0, x);
            put(a, (int)i, 1, y);
        }
    }
}

template <class T>
static void run_inertia(call *c, const plan *, const void *task)
{
    launch_over_members(c, count_signs<T>, {THREADS, WARP, 1}, *(const sign_count *)task);
}

template <class T>
static void run_lascl_2x2(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter, most = pieces(p->problem.order, threads);
    launch_over_members(c, divide_columns<T>,
                        {THREADS, threads, parts_to_fill(c, THREADS, threads, most, 1)},
                        *(const pair_division *)task, threads);
}

C_LINKAGE const kernel inertia_by_elements = {OP_INERTIA, "elements", {WARP},
                                              nullptr,    nullptr,    BY_TYPE(run_inertia)};
C_LINKAGE const kernel lascl_2x2_by_elements = {OP_LASCL_2X2, "elements", {4, WARP, THREADS},
                                                nullptr,      nullptr,    BY_TYPE(run_lascl_2x2)};
