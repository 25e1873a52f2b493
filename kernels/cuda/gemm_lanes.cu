/* Products of which no size exceeds WIDTH, where a warp for each member would spend its time on
 * addresses. A lane sums a row of C, and B waits in shared memory. */
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/product.cuh"

template <class T, int WIDTH>
struct alignas(16) right_factor {
    T terms[WIDTH][WIDTH + sizeof(sixteen_bytes) / sizeof(T)]; /* which start in different banks */
};

template <class T, int WIDTH>
DEVICE void accumulate(T (&c)[WIDTH], const factors<T> &f, right_factor<T, WIDTH> &b, char *buffer)
{
    const int lane = lane_in_member<WIDTH>();
    rows<T, WIDTH, WIDTH> a, term;
    load_rows<false>(term, transposed(f.b), buffer);
    load_rows<false>(a, f.a, buffer);
    const real_of<T> weight = weight_of(f.weights, lane < f.a.n ? lane : f.weights.m);
    UNROLL
    for (int j = 0; j < WIDTH; j++)
        b.terms[lane][j] = f.weights.m > 0 ? term.x[0][j] * weight : term.x[0][j];
    __syncwarp();
    UNROLL
    for (int e = 0; e < WIDTH * WIDTH; e++)
        c[e % WIDTH] = plus_product(c[e % WIDTH], a.x[0][e / WIDTH], b.terms[e / WIDTH][e % WIDTH]);
    __syncwarp();
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(LANES_THREADS)
    gemm_lanes(ARGUMENT members ms, ARGUMENT product task, int)
{
    const auto shared = crew_memory<right_factor<T, WIDTH>, T, WIDTH>();
    const int gap = task.part == SHOAL_LOWER ? 0 : -1;
    for (walk w = walk_over(ms, WIDTH); goes_on(w); advance(w)) {
        const matrix<T> c = matrix_at<T>(task.c, w, has_work(w, ms));
        const factors<T> f = factors_at<T>(task, w, c, c.m > 0);
        rows<T, WIDTH, WIDTH> sum = {}, old = {};
        accumulate(sum.x[0], f, shared.own, shared.buffer);
        if (!is_zero(task.beta))
            load_rows<false>(old, c, shared.buffer, gap);
        combine(sum.x[0], old.x[0], 1U << lane_in_member<WIDTH>(), f.a.n, task);
        store_rows<false>(sum, c, shared.buffer, false, gap);
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const product &task)
{
    launch_over_members(c, gemm_lanes<T, WIDTH>,
                        crews_geometry<right_factor<T, WIDTH>, T, WIDTH>(c),
                        with_lower_or_full(task));
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 4 ? run_width<T, 4> : run_width<T, 8>)(c, *(const product *)task);
}

static bool accepts(const device *, const plan *p)
{
    return larger(p->problem.order, p->problem.beside) <= p->parameter;
}

C_LINKAGE const kernel gemm_by_lanes = {OP_GEMM, "lanes", {4, 8}, accepts, nullptr, BY_TYPE(run)};
