/* LDL^H in shared memory, of a matrix with its solve or of a front. A block takes a member, a panel
 * at a time, and the parameter is its warps. */
#include "kernels/cuda/ldl_launch.cuh"
#include "kernels/cuda/ldl_panel.cuh"
#include "kernels/cuda/ldl_solve.cuh"
#include "kernels/cuda/packed_front.cuh"

constexpr int PANEL = 8;

/* More threads than a block has: this leaves each 80 registers in single precision, or else 128. */
template <class T>
constexpr int BOUND = sizeof(real_of<T>) == 4 ? 768 : 512;

/* The columns after the panel lose W L^H. A lane keeps a row of W, and the warps share its columns.
 */
template <class T>
DEVICE void update_rest(const panel<T> &p, const packed<T> &a, crew c)
{
    constexpr int PIECE = PIECE_LENGTH<T>, COLUMNS = sizeof(T) == 16 ? 2 : 4;
    const bool symmetric = p.system->factors.symmetric;
    /* From the end, so that the shortest rows are the ones to leave lanes idle. */
    ROLLED
    for (int i = p.rows - WARP + c.lane; i >= p.width; i -= WARP) {
        T w[PANEL], *row = &element(a, i, 0);
        UNROLL
        for (int k = 0; k < PANEL; k++)
            w[k] = k < p.done ? mirrored(p, element_of_w(p, i, k)) : T{};
        ROLLED
        for (int first = p.width + COLUMNS * c.warp; first <= i; first += COLUMNS * c.warps) {
            T x[COLUMNS];
            UNROLL
            for (int e = 0; e < COLUMNS; e++)
                x[e] = first + e <= i ? mirrored(p, row[first + e]) : T{};
            UNROLL
            for (int k = 0; k < PANEL * COLUMNS / PIECE; k++) {
                const int e = k % COLUMNS, piece = k / COLUMNS;
                const piece_of<T> l = (&piece_at(p, first, piece))[e]; /* may be past the end */
                UNROLL
                for (int t = 0; t < PIECE; t++)
                    x[e] = minus_product(x[e], w[piece * PIECE + t], l.x[t]);
            }
            UNROLL
            for (int e = 0; e < COLUMNS; e++)
                if (first + e <= i)
                    row[first + e] = on_diagonal(symmetric || first + e < i, mirrored(p, x[e]));
        }
    }
    __syncthreads();
}

template <class T>
static __global__ void __launch_bounds__(BOUND<T>, 1)
    hetrf_resident(ARGUMENT members ms, ARGUMENT indefinite_system task, int,
                   ARGUMENT panel_layout layout, int width)
{
    char *memory = shared_memory();
    T *whole = (T *)memory;
    const crew c = crew_of_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const int n = shuffled(matrix_at<T>(task.factors.a, w).m, 0);
        const int rows = n + shuffled(matrix_at<T>(task.a22, w).m, 0);
        load_front(whole, task, w, true, n, c);

        pivot_record record = {};
        panel<T> p = panel_in<T>(memory, layout, task, w, c);
        ROLLED
        for (; p.first < n; p.first += p.done) {
            const packed<T> a = {whole, p.first, p.first};
            p.pivots = n - p.first;
            p.rows = rows - p.first;
            p.width = smaller(PANEL, p.pivots);
            load_panel(p, a, PANEL);
            factor_panel(p, a, record, c);
            update_rest(p, a, c);
        }

        pass_front<COPY_OUT>(whole, task, w, true, n, c);
        if (threadIdx.x == 0)
            report_at(ms, w, record);
        if (width > 0)
            solve_packed(whole, task.factors, p.ipiv, matrix_at<T>(task.b, w, !record.failure),
                         SOLVE_LDL, memory + layout.pieces, width, c);
        __syncthreads();
    }
}

template <class T>
static panel_layout layout_for(const plan *p)
{
    return lay_out_panel<T>(packed_bytes<T>(p->problem.order), p->problem.order, PANEL,
                            p->parameter);
}

/* The solve takes the panel's place. */
template <class T>
static size_t bytes_for(const plan *p, int width)
{
    const panel_layout l = layout_for<T>(p);
    const size_t end = l.pieces + solve_bytes<T>(p->problem.order, width, p->parameter);
    return end > l.end ? end : l.end;
}

template <class T>
static size_t least_bytes(const plan *p)
{
    return p->problem.order > LARGEST_PACKED ? SIZE_MAX : bytes_for<T>(p, 1);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    const int width =
        fitting_width(c, p, bytes_for<T>, width_for(p->problem.breadth, WARP, p->parameter));
    launch_over_members(c, hetrf_resident<T>, {threads, threads, 1, bytes_for<T>(p, width)},
                        *(const indefinite_system *)task, layout_for<T>(p), width);
}

C_LINKAGE const kernel hetrf_by_resident = {
    OP_HETRF, "resident",  {1, 2, 3, 4, 6, 8}, fits_shared<BYTES_BY_TYPE(least_bytes)>,
    nullptr,  BY_TYPE(run)};
