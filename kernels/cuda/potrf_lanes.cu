/* Cholesky of order at most WIDTH, and the solve with it, in the registers of a few lanes. */
#include "kernels/cuda/lanes.cuh"

template <class T, int WIDTH>
static __global__ void __launch_bounds__(LANES_THREADS)
    potrf_lanes(ARGUMENT members ms, ARGUMENT factorization task, int)
{
    constexpr int LANES = LANES_OF<T, WIDTH>;
    char *buffer = own_buffer<T, WIDTH>();
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = matrix_at<T>(task.a, w, active);
        rows<T, WIDTH> l;
        load_rows<true>(l, a, buffer);
        const pivot_record record = factor_cholesky(l, smaller(a.m, a.n));
        store_rows<true>(l, a, buffer, is_present(&task.b));
        if (active && lane_in_member<LANES>() == 0)
            report_at(ms, w, record, task.first_column);
        if (is_present(&task.b))
            solve_cholesky(l, matrix_at<T>(task.b, w, active && !record.failure), buffer);
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const factorization &task)
{
    launch_over_members(c, potrf_lanes<T, WIDTH>, lanes_geometry<T, WIDTH>(), task);
}

template <class T>
static void run_type(call *c, const plan *p, const void *task)
{
    BY_WIDTH(run_width, T, p)(c, *(const factorization *)task);
}

C_LINKAGE const kernel potrf_by_lanes = {OP_POTRF,   "lanes", {LANES_WIDTHS},
                                         fits_order, nullptr, BY_TYPE(run_type)};
