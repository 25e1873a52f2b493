/* Solves with triangles of order at most WIDTH. A triangle stays in the registers of a few lanes
 * while their part of the right-hand sides passes by. */
#include "kernels/cuda/lanes.cuh"

template <class T, int WIDTH>
static __global__ void __launch_bounds__(LANES_THREADS)
    trsm_lanes(ARGUMENT members ms, ARGUMENT substitution task, int parts)
{
    constexpr int LANES = LANES_OF<T, WIDTH>;
    char *buffer = own_buffer<T, WIDTH>();
    for (walk w = walk_over(ms, LANES, parts); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        matrix<T> b = matrix_at<T>(task.b, w, active);
        if (parts > 1)
            b = {share_of_columns(b, w.part, parts, 4), b.conjugated};
        ROLLED
        for (int pass = 0; pass < 1 + is_present(&task.second.a); pass++) {
            const triangle &t = pass == 0 ? task.first : task.second;
            const lower_system<T> s = as_lower(matrix_at<T>(t.a, w, active && b.n > 0), t.upper,
                                               t.unit, submatrix(b, 0, 0, b.n > 0 ? b.m : 0));
            rows<T, WIDTH> l;
            load_rows<true>(l, s.t, buffer, s.unit);
            solve_rows<false>(l, s.unit, s.b, pass == 0 ? task.alpha : shoal_scalar{1, 0});
            __syncwarp(); /* a reversed pass reads what other lanes have written */
        }
        if (active && w.part == 0 && lane_in_member<LANES>() == 0)
            report_at(ms, w);
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const substitution &task)
{
    const int parts = parts_to_fill(c, LANES_THREADS, LANES_OF<T, WIDTH>, task.b.n / 8,
                                    smaller(task.b.n, c->order) / 64);
    launch_over_members(c, trsm_lanes<T, WIDTH>, lanes_geometry<T, WIDTH>(parts), task);
}

template <class T>
static void run_type(call *c, const plan *p, const void *task)
{
    BY_WIDTH(run_width, T, p)(c, *(const substitution *)task);
}

C_LINKAGE const kernel trsm_by_lanes = {OP_TRSM,    "lanes", {LANES_WIDTHS},
                                        fits_order, nullptr, BY_TYPE(run_type)};
