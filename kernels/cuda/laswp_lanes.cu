/* Row exchanges in a member of at most WIDTH rows, by as many lanes. Each traces where one row gets
 * its final contents from, and then all move at once. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int THREADS = 128;
constexpr int AT_ONCE = 8; /* columns */

/* Lane i moves row i. */
template <class T>
DEVICE void move_in_columns(matrix<T> a, int i, int source)
{
    ROLLED
    for (int left = warp_maximum(a.n); left > 0; left -= AT_ONCE, a = submatrix(a, 0, AT_ONCE)) {
        const int columns = source != i ? a.n : 0;
        T x[AT_ONCE];
        UNROLL
        for (int j = 0; j < AT_ONCE; j++)
            x[j] = load(a, address_of(a, source, j), j < columns);
        __syncwarp();
        UNROLL
        for (int j = 0; j < AT_ONCE; j++)
            store(a, address_of(a, i, j), x[j], j < columns);
    }
}

/* In a row-major member, lane j moves column j. */
template <int WIDTH, class T>
DEVICE void move_along_rows(matrix<T> a, int j, int source)
{
    const unsigned moving = ballot_in_group<WIDTH>(source != j);
    ROLLED
    for (int left = warp_maximum(a.n); left > 0; left -= WIDTH, a = submatrix(a, 0, WIDTH)) {
        const unsigned rows = j < a.n ? moving : 0;
        T x[WIDTH];
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            x[i] = load(a, address_of(a, shuffled(source, i, WIDTH), j), rows >> i & 1);
        char *target = address_of(a, 0, j);
        UNROLL
        for (int i = 0; i < WIDTH; i++, target = advanced(target, a.row_stride))
            store(a, target, x[i], rows >> i & 1);
    }
}

template <class T, int WIDTH, bool ROW_MAJOR>
static __global__ void __launch_bounds__(THREADS)
    laswp_lanes(ARGUMENT members ms, ARGUMENT exchange task, int parts)
{
    const int lane = (int)threadIdx.x % WIDTH;
    for (walk w = walk_over(ms, WIDTH, parts); goes_on(w); advance(w)) {
        const member whole = matrix_at<T>(task.a, w, has_work(w, ms));
        const matrix<T> a = {parts > 1 ? share_of_columns(whole, w.part, parts, WARP) : whole,
                             false};
        const member ipiv = matrix_at<T>(task.ipiv, w, a.n > 0);
        const int source =
            origin_of<WIDTH>(lane, ipiv, a.m, task.first, task.origin, task.backward);
        if constexpr (ROW_MAJOR)
            move_along_rows<WIDTH>(a, lane, source);
        else
            move_in_columns(a, lane, source);
    }
}

static bool accepts(const device *, const plan *p)
{
    return p->problem.beside <= p->parameter;
}

template <class T, int WIDTH>
static void run_width(call *c, const exchange &task)
{
    const bool by_rows = task.a.n > 1 && is_row_major(task.a.row_stride, task.a.column_stride);
    launch_over_members(
        c, by_rows ? laswp_lanes<T, WIDTH, true> : laswp_lanes<T, WIDTH, false>,
        {THREADS, WIDTH, parts_to_fill(c, THREADS, WIDTH, pieces(task.a.n, WARP), 1)}, task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 4    ? run_width<T, 4>
     : p->parameter == 8  ? run_width<T, 8>
     : p->parameter == 16 ? run_width<T, 16>
                          : run_width<T, WARP>)(c, *(const exchange *)task);
}

C_LINKAGE const kernel laswp_by_lanes = {OP_LASWP, "lanes", {4, 8, 16, WARP},
                                         accepts,  nullptr, BY_TYPE(run)};
