/* The steps of an inversion of order at most WIDTH. A lane makes a row of the result in registers,
 * from the lower triangle in shared memory. */
#include "kernels/cuda/lanes.cuh"

/* The divisor also takes neighbouring rows to different banks. */
template <class T, int WIDTH>
struct alignas(16) shared_row {
    T x[WIDTH];
    divisor<T> diagonal;
};

/* The row X becomes X L^-1. It is 0 after column `last`. */
template <class T, int WIDTH>
DEVICE void divide_row(T (&x)[WIDTH], const shared_row<T, WIDTH> *l, int last)
{
    UNROLL
    for (int k = WIDTH - 1; k >= 0; k--) {
        if (k > last)
            continue;
        x[k] = divided(x[k], l[k].diagonal);
        UNROLL
        for (int j = 0; j < k; j++)
            x[j] = minus_product(x[j], x[k], l[k].x[j]);
    }
}

/* X, which is 0, becomes row i of the lower triangle of L^H L. */
template <class T, int WIDTH>
DEVICE void multiply_row(T (&x)[WIDTH], const shared_row<T, WIDTH> *l, int i, int n)
{
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        if (k < i || k >= n)
            continue;
        const T factor = conjugated(l[k].x[i]);
        UNROLL
        for (int j = 0; j <= k; j++)
            x[j] = plus_product(x[j], factor, l[k].x[j]);
    }
    UNROLL
    for (int j = 0; j < WIDTH; j++)
        x[j] = j == i ? from_parts<T>(real_part(x[j])) : x[j];
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(LANES_THREADS)
    invert_lanes(ARGUMENT members ms, ARGUMENT inversion task, int)
{
    const int i = lane_in_member<WIDTH>();
    auto *l = (shared_row<T, WIDTH> *)shared_memory() + (threadIdx.x - i);
    char *buffer =
        (char *)(l - (lane_index() - i)); /* the warp's rows, while they are not in use */
    const bool divides = task.step == DIVIDE_BY_LOWER;
    for (walk w = walk_over(ms, WIDTH); goes_on(w); advance(w)) {
        const member given = matrix_at<T>(task.t.a, w, has_work(w, ms));
        const matrix<T> a = {task.t.upper ? member_reverse(given) : given, false};
        const int gap = divides ? -1 : task.t.unit;
        rows<T, WIDTH, WIDTH> own;
        T(&x)[WIDTH] = own.x[0];
        load_rows<false>(own, a, buffer, gap);
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            l[i].x[j] = x[j];
        l[i].diagonal = divisor_of(task.t.unit ? from_parts<T>(1) : l[i].x[i]);
        __syncwarp();
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            x[j] = divides && j >= i ? x[j] : from_parts<T>(j == i && task.step == INVERT_TRIANGLE);
        if (task.step == MULTIPLY_BY_ADJOINT)
            multiply_row(x, l, i, a.n);
        else
            divide_row(x, l, divides ? a.n - 1 : smaller(i, a.n - 1));
        __syncwarp();
        store_rows<false>(own, a, buffer, false, gap);
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const inversion &task)
{
    launch_over_members(c, invert_lanes<T, WIDTH>,
                        {LANES_THREADS, WIDTH, 1, LANES_THREADS * sizeof(shared_row<T, WIDTH>)},
                        task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 4    ? run_width<T, 4>
     : p->parameter == 8  ? run_width<T, 8>
     : p->parameter == 16 ? run_width<T, 16>
                          : run_width<T, 32>)(c, *(const inversion *)task);
}

C_LINKAGE const kernel invert_by_lanes = {OP_INVERT,  "lanes", {4, 8, 16, WARP},
                                          fits_order, nullptr, BY_TYPE(run)};
