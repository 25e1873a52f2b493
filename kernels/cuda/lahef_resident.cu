/* A panel of LDL^H, of a matrix or a front that stays in global memory. A block takes a member, and
 * the parameter is its most warps. The panel is resident in shared memory, or spilled to scratch.
 */
#include "kernels/cuda/ldl_launch.cuh"
#include "kernels/cuda/ldl_panel.cuh"

/* Leaves each thread 80 registers, or 128 in double complex. */
template <class T>
constexpr int BOUND = sizeof(T) == 16 ? 512 : 768;

/* The columns of a front that have pivots. */
template <class T>
struct stacked {
    matrix<T> top, bottom;
};

template <class T>
DEVICE matrix<T> row_of(const stacked<T> &a, int i)
{
    const bool top = i < a.top.m;
    matrix<T> row = top ? a.top : a.bottom;
    row.data = advanced(row.data, (unsigned)(top ? i : i - a.top.m) * row.row_stride);
    return row;
}

template <class T>
DEVICE T fetch(const stacked<T> &a, int i, int j, bool wanted = true)
{
    const matrix<T> row = row_of(a, i);
    return load(row, advanced(row.data, (unsigned)j * row.column_stride), wanted);
}

template <class T>
DEVICE void put(const stacked<T> &a, int i, int j, T x)
{
    const matrix<T> row = row_of(a, i);
    store(row, advanced(row.data, (unsigned)j * row.column_stride), x);
}

/* L and W become the panel's from row `first` on, and then zeros. */
template <class T>
DEVICE void hand_over(const panel<T> &p, int first, const matrix<T> &l, const matrix<T> &w)
{
    ROLLED
    for (int i = (int)threadIdx.x; i < l.m; i += (int)blockDim.x) {
        UNROLL_TWICE
        for (int j = 0; j < l.n; j++) {
            put(l, i, j, j < p.done ? element(p, first + i, j) : T{});
            put(w, i, j, j < p.done ? element_of_w(p, first + i, j) : T{});
        }
    }
}

template <class T, bool SPILLED>
static __global__ void __launch_bounds__(BOUND<T>, 1)
    lahef_panels(ARGUMENT members ms, ARGUMENT ldl_panel task, int, ARGUMENT panel_layout layout,
                 char *slots)
{
    char *memory = SPILLED ? slots + blockIdx.x * layout.end : shared_memory();
    const crew c = crew_of_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> whole = matrix_at<T>(task.system.factors.a, w);
        panel<T> p = panel_in<T>(memory, layout, task.system, w, c);
        const int n = shuffled(whole.m, 0), fresh = clipped(n, task.first, task.width);
        const int resumed = shuffled(
            +(task.first > 0 && fresh > 0 && *integer_at(&p.ipiv, task.first - 1) == 0), 0);
        p.first = task.first - resumed;
        p.width = fresh + resumed;
        const stacked<T> a = {submatrix(whole, p.first, p.first),
                              submatrix(matrix_at<T>(task.system.a21, w), 0, p.first)};
        p.pivots = clipped(n, p.first, n);
        p.rows = p.width > 0 ? p.pivots + shuffled(a.bottom.m, 0) : 0;

        pivot_record record = {};
        load_panel(p, a, p.width);
        factor_panel(p, a, record, c);
        hand_over(p, p.width, matrix_at<T>(task.l1, w), matrix_at<T>(task.w1, w));
        hand_over(p, p.pivots, matrix_at<T>(task.l2, w), matrix_at<T>(task.w2, w));
        if (threadIdx.x == 0)
            report_at(ms, w, record);
        __syncthreads();
    }
}

template <class T>
static panel_layout tallest_layout(const plan *p)
{
    return lay_out_panel<T>(0, p->problem.order, p->problem.breadth, p->parameter);
}

template <class T>
static size_t most_bytes(const plan *p)
{
    return tallest_layout<T>(p).end;
}

/* Later panels are shorter, and so more of them share a multiprocessor. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const ldl_panel &t = *(const ldl_panel *)task;
    const int rows = larger(p->problem.order - larger(t.first - 1, 0), 1);
    const int warps = smaller(p->parameter, pieces(rows, WARP));
    const panel_layout l = lay_out_panel<T>(0, rows, p->problem.breadth, warps);
    launch_over_members(c, lahef_panels<T, false>, {warps * WARP, warps * WARP, 1, l.end}, t, l,
                        (char *)nullptr);
}

template <class T>
static void run_spilled(call *c, const plan *p, const void *task)
{
    launch_grid(c, lahef_panels<T, true>, slots_for(c->device, p), p->parameter * WARP, 0,
                c->members, *(const ldl_panel *)task, 1, tallest_layout<T>(p), (char *)p->scratch);
}

C_LINKAGE const kernel lahef_by_resident = {
    OP_LAHEF, "resident",  {1, 2, 4, 8, 16}, fits_shared<BYTES_BY_TYPE(most_bytes)>,
    nullptr,  BY_TYPE(run)};
C_LINKAGE const kernel lahef_by_spilled = {OP_LAHEF,
                                           "spilled",
                                           {16},
                                           nullptr,
                                           bytes_of_slots<BYTES_BY_TYPE(most_bytes)>,
                                           BY_TYPE(run_spilled)};
