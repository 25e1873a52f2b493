/* Solves with triangles of order at most WIDTH, for many right-hand sides. A lane takes a whole one
 * through the triangles, which wait in shared memory, so that nothing passes between lanes. */
#include "kernels/cuda/lanes.cuh"

/* A lower and an upper triangle share a square. The divisors go by `upper`. */
template <class T, int WIDTH>
struct alignas(16) both_triangles {
    T columns[WIDTH][WIDTH];
    divisor<T> diagonal[2][WIDTH];
    sixteen_bytes padding; /* so that the members of a warp meet in different banks */
};

template <int LANES, class T, int WIDTH>
DEVICE void load_triangle(both_triangles<T, WIDTH> &to, const triangle &t, const matrix<T> &a,
                          char *buffer)
{
    const int i = lane_in_member<LANES>();
    rows<T, WIDTH, LANES> lower;
    load_rows<true>(lower, t.upper ? transposed(a) : a, buffer, t.unit);
    if (i >= WIDTH)
        return;
    T *own = t.upper ? to.columns[i] : &to.columns[0][i], diagonal = from_parts<T>(1);
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        if (k < i)
            own[k * (t.upper ? 1 : WIDTH)] = lower.x[0][k];
        diagonal = either(k == i && !t.unit, lower.x[0][k], diagonal);
    }
    to.diagonal[t.upper][i] = divisor_of(diagonal);
}

template <bool UPPER, class T, int WIDTH>
DEVICE void substitute(T (&x)[WIDTH], const both_triangles<T, WIDTH> &t, int n)
{
    UNROLL
    for (int step = 0; step < WIDTH; step++) {
        const int k = UPPER ? WIDTH - 1 - step : step;
        if (k >= n)
            continue;
        x[k] = divided(x[k], t.diagonal[UPPER][k]);
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            if (UPPER ? i < k : i > k)
                x[i] = minus_product(x[i], t.columns[k][i], x[k]);
    }
}

template <class T, int WIDTH, int LANES = one_row_each(WIDTH)>
static __global__ void __launch_bounds__(LANES_THREADS)
    trsm_sides(ARGUMENT members ms, ARGUMENT substitution task, int parts)
{
    const auto shared = crew_memory<both_triangles<T, WIDTH>, T, WIDTH>();
    const int passes = 1 + is_present(&task.second.a);
    for (walk w = walk_over(ms, LANES, parts); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        matrix<T> b = matrix_at<T>(task.b, w, active);
        if (parts > 1)
            b = {share_of_columns(b, w.part, parts, LANES), b.conjugated};
        const int n = b.n > 0 ? b.m : 0;
        ROLLED
        for (int pass = 0; pass < passes; pass++) {
            const triangle &t = pass == 0 ? task.first : task.second;
            load_triangle<LANES>(shared.own, t, submatrix(matrix_at<T>(t.a, w, n > 0), 0, 0, n, n),
                                 shared.buffer);
        }
        __syncwarp();
        b = transposed(b);
        ROLLED
        for (int left = warp_maximum(b.m); left > 0; left -= WIDTH, b = submatrix(b, WIDTH, 0)) {
            rows<T, WIDTH, LANES> sides;
            load_rows<false>(sides, submatrix(b, 0, 0, WIDTH), shared.buffer);
            UNROLL
            for (int i = 0; i < WIDTH && !is_one(task.alpha); i++)
                sides.x[0][i] = from_scalar<T>(task.alpha) * sides.x[0][i];
            ROLLED
            for (int pass = 0; pass < passes; pass++)
                if ((pass == 0 ? task.first : task.second).upper)
                    substitute<true>(sides.x[0], shared.own, n);
                else
                    substitute<false>(sides.x[0], shared.own, n);
            store_rows<false>(sides, submatrix(b, 0, 0, WIDTH), shared.buffer, false);
        }
        if (active && w.part == 0 && lane_in_member<LANES>() == 0)
            report_at(ms, w);
        __syncwarp();
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const substitution &task)
{
    launch_over_members(c, trsm_sides<T, WIDTH>,
                        crews_geometry<both_triangles<T, WIDTH>, T, WIDTH>(c, task.b.n), task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 8    ? run_width<T, 8>
     : p->parameter == 12 ? run_width<T, 12>
                          : run_width<T, 16>)(c, *(const substitution *)task);
}

C_LINKAGE const kernel trsm_by_sides = {OP_TRSM,    "sides", {8, 12, 16},
                                        fits_order, nullptr, BY_TYPE(run)};
