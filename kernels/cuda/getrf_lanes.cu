/* LU with partial pivoting of order at most WIDTH, and the solve or the inverse. A few lanes hold a
 * member's rows, which are put in their order only at the end. */
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/rows_pivoted.cuh"

/* A lane has only one row where more would take over 384 bytes. Their selections would leave too
 * few warps room, and in single complex outgrow the instruction cache. */
template <class T, int WIDTH>
constexpr int PIVOTED_LANES = sizeof(rows<T, WIDTH>) <= 384 ? LANES_OF<T, WIDTH>
                              : WIDTH <= 16                 ? 16
                                                            : WARP;

template <class T, int WIDTH>
using pivoted_rows = rows<T, WIDTH, PIVOTED_LANES<T, WIDTH>>;

/* The columns that pass through shared memory at a time. */
constexpr int REORDERED = 4;

/* Row i of a member has the slot of its lane in line i / LANES. */
template <class T, int WIDTH, int HEIGHT = pivoted_rows<T, WIDTH>::HEIGHT>
struct alignas(16) warp_memory {
    union {
        char buffer[pivoted_rows<T, WIDTH>::BUFFER_BYTES];
        T columns[REORDERED][HEIGHT][WARP];
    };
    int origins[HEIGHT][WARP];
};

template <int LANES>
DEVICE int slot_of(unsigned i)
{
    return (int)(i / LANES * WARP + i % LANES) + (lane_index() & -LANES);
}

/* Also finds the rows of A that the lane's have become. */
template <class T, int WIDTH, int LANES, int HEIGHT>
DEVICE void put_in_order(rows<T, WIDTH, LANES> &a, const int (&positions)[HEIGHT],
                         int (&origins)[HEIGHT], warp_memory<T, WIDTH> &shared)
{
    UNROLL
    for (int r = 0; r < HEIGHT; r++)
        ((int *)shared.origins)[slot_of<LANES>(positions[r])] = r * LANES + lane_in_member<LANES>();
    __syncwarp();
    UNROLL
    for (int r = 0; r < HEIGHT; r++)
        origins[r] = shared.origins[r][lane_index()];
    UNROLL
    for (int j = 0; j < WIDTH && HEIGHT == 1; j++)
        a.x[0][j] = shuffled(a.x[0][j], origins[0], LANES);
    UNROLL
    for (int first = 0; first < WIDTH && HEIGHT > 1; first += REORDERED) {
        UNROLL
        for (int e = 0; e < HEIGHT * REORDERED; e++)
            shared.columns[e / HEIGHT][e % HEIGHT][lane_index()] =
                a.x[e % HEIGHT][first + e / HEIGHT];
        __syncwarp();
        UNROLL
        for (int e = 0; e < HEIGHT * REORDERED; e++)
            a.x[e % HEIGHT][first + e / HEIGHT] =
                ((T *)shared.columns[e / HEIGHT])[slot_of<LANES>(origins[e % HEIGHT])];
        __syncwarp();
    }
}

/* B becomes A^-1 B, or A^-1 if it is the identity; COLUMNS at a time. */
template <int COLUMNS, class T, int WIDTH, int LANES, int HEIGHT>
DEVICE void solve_pivoted(const rows<T, WIDTH, LANES> &lu, const int (&origins)[HEIGHT],
                          matrix<T> b, int columns, bool is_identity)
{
    const int steps = warp_maximum(b.m);
    const diagonal<T, HEIGHT> pivots = diagonal_of(lu, false);
    diagonal<T, HEIGHT> ones;
    UNROLL
    for (int r = 0; r < HEIGHT; r++)
        ones.of[r] = {from_parts<T>(1), 1};
    ROLLED
    for (; columns > 0; columns -= COLUMNS, b = submatrix(b, 0, COLUMNS)) {
        T x[HEIGHT][COLUMNS];
        UNROLL
        for (int e = 0; e < HEIGHT * COLUMNS; e++) {
            const int i = origins[e / COLUMNS], j = e % COLUMNS;
            x[e / COLUMNS][j] = is_identity ? from_parts<T>(i == b.m - b.n + j)
                                            : load(b, address_of(b, i, j), i < b.m && j < b.n);
        }
        substitute<false>(lu, ones, b.m, steps, x);
        substitute<true>(lu, pivots, b.m, steps, x);
        store_columns<LANES>(x, b);
    }
}

/* Blocks a multiprocessor, as many as leave a thread some 40 registers beside its rows. */
PORTABLE constexpr int blocks_at_once(int row_bytes)
{
    const int registers = row_bytes / 4 + 40;
    return registers <= 64    ? 16
           : registers <= 80  ? 12
           : registers <= 96  ? 10
           : registers <= 128 ? 8
           : registers <= 168 ? 6
                              : 4;
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(LANES_THREADS,
                                         blocks_at_once(sizeof(pivoted_rows<T, WIDTH>)))
    getrf_lanes(ARGUMENT members ms, ARGUMENT front task, int)
{
    constexpr int LANES = PIVOTED_LANES<T, WIDTH>, HEIGHT = pivoted_rows<T, WIDTH>::HEIGHT;
    auto &shared = ((warp_memory<T, WIDTH> *)shared_memory())[threadIdx.x / WARP];
    const int lane = lane_in_member<LANES>();
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = matrix_at<T>(task.a11, w, active);
        const int pivots = smaller(a.m, a.n);
        pivoted_rows<T, WIDTH> lu;
        row_marks<HEIGHT> marks;
        pivot_record record = {};
        const pivoting_rules<T> rules = {a.m, pivots, (real_of<T>)task.pivot_floor};
        load_rows<false>(lu, a, shared.buffer);
        if (!factor_quickly(lu, marks, rules)) {
            load_rows<false>(lu, matrix_anew<T>(task.a11, w, active), shared.buffer);
            record = factor_with_care(lu, marks, rules);
        }
        const member ipiv = matrix_at<T>(task.ipiv, w, active);
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            if (marks.position[r] < smaller(pivots, ipiv.m))
                *integer_at(&ipiv, marks.position[r]) =
                    task.first_column + (marks.name[r] & ~RETIRED) + 1;
        const bool good = active && !record.failure;
        if (active && lane == 0)
            report_at(ms, w, record, task.first_column);
        int origins[HEIGHT];
        put_in_order(lu, marks.position, origins, shared);
        if (!task.inverts)
            store_rows<false>(lu, matrix_anew<T>(task.a11, w, active), shared.buffer,
                              task.b1.n > 0);
        if (task.b1.n > 0) {
            const matrix<T> b = matrix_at<T>(task.b1, w, good);
            const int columns = warp_maximum(b.n);
            if (columns > 1)
                solve_pivoted<sizeof(T) * HEIGHT <= 16 ? 4 : 2>(lu, origins, b, columns,
                                                                task.inverts);
            else
                solve_pivoted<1>(lu, origins, b, columns, task.inverts);
        }
        __syncwarp();
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const front &task)
{
    const size_t shared = LANES_THREADS / WARP * sizeof(warp_memory<T, WIDTH>);
    launch_over_members(c, getrf_lanes<T, WIDTH>,
                        {LANES_THREADS, PIVOTED_LANES<T, WIDTH>, 1, shared}, task);
}

template <class T>
static void run_type(call *c, const plan *p, const void *task)
{
    BY_WIDTH(run_width, T, p)(c, *(const front *)task);
}

static bool fits_both_ways(const device *, const plan *p)
{
    return larger(p->problem.order, p->problem.breadth) <= p->parameter;
}

C_LINKAGE const kernel getrf_by_lanes = {OP_GETRF,       "lanes", {LANES_WIDTHS},
                                         fits_both_ways, nullptr, BY_TYPE(run_type)};
