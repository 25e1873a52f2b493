/* LU with partial pivoting of order at most WIDTH, and the solve or the inverse. A lane holds a
 * row. The pivot row passes through shared memory, which moves it in fewer pieces than shuffles do.
 */
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int one_lane_a_row(int width)
{
    return width <= 8 ? width : width <= 16 ? 16 : WARP;
}

template <class T, int WIDTH>
struct alignas(16) offered_row {
    shared_row<T, WIDTH> row;
    int position;
};

/* Two offers a member take turns, so that one barrier a step is enough. */
template <class T, int WIDTH, int LANES>
struct alignas(16) warp_memory {
    char buffer[rows<T, WIDTH, LANES>::BUFFER_BYTES];
    offered_row<T, WIDTH> offers[2][WARP / LANES];
    int origins[WARP];
};

struct pivoted_rows {
    int pivot;  /* the row that this lane's was exchanged with */
    int origin; /* the row of A that it has become */
    pivot_record record;
};

template <class T, int WIDTH, int LANES>
DEVICE pivoted_rows factor_pivoted(rows<T, WIDTH, LANES> &a, int m, int pivots, real_of<T> floor,
                                   warp_memory<T, WIDTH, LANES> &shared)
{
    T(&x)[WIDTH] = a.x[0];
    const int lane = lane_in_member<LANES>(), steps = warp_maximum(pivots);
    pivoted_rows result = {};
    int position = lane;
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        if (k % 4 == 0 && k >= steps)
            break;
        /* Beyond the last pivot, the padding's diagonal stands in. */
        const bool candidate = k < pivots ? position >= k && lane < m : position == k;
        offered_row<T, WIDTH> &offer = shared.offers[k % 2][lane_index() / LANES];
        if (is_best<LANES>(pivot_magnitude(x[k]), position, candidate)) {
            share_row(offer.row, x, k);
            offer.position = position;
        }
        __syncwarp();
        const int chosen = offer.position;
        T pivot = element_of(offer.row, k);
        divisor<T> d = divisor_of(pivot);
        if (k < pivots)
            settle_pivot(pivot, d, floor, k, pivots, result.record);
        result.pivot = lane == k ? chosen : result.pivot;
        position = exchanged(position, k, chosen);
        eliminate_row(x, position, k, offer.row, pivot, d);
    }
    shared.origins[lane_index() - lane + position] = lane;
    __syncwarp();
    result.origin = shared.origins[lane_index()];
    UNROLL
    for (int j = 0; j < WIDTH; j++)
        x[j] = shuffled(x[j], result.origin, LANES);
    return result;
}

template <class T, int WIDTH, int LANES>
static __global__ void __launch_bounds__(LANES_THREADS)
    getrf_lanes(ARGUMENT members ms, ARGUMENT front task, int)
{
    auto &shared = ((warp_memory<T, WIDTH, LANES> *)shared_memory())[threadIdx.x / WARP];
    const int lane = lane_in_member<LANES>();
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = matrix_at<T>(task.a11, w, active);
        const int pivots = smaller(a.m, a.n);
        rows<T, WIDTH, LANES> lu;
        load_rows<false>(lu, a, shared.buffer);
        const pivoted_rows p =
            factor_pivoted(lu, a.m, pivots, (real_of<T>)task.pivot_floor, shared);
        if (!task.inverts) {
            store_rows<false>(lu, a, shared.buffer, task.b1.n > 0);
            const member ipiv = matrix_at<T>(task.ipiv, w, active);
            if (lane < pivots)
                *integer_at(&ipiv, lane) = task.first_column + p.pivot + 1;
        }
        if (active && lane == 0)
            report_at(ms, w, p.record, task.first_column);
        if (task.b1.n > 0) {
            const matrix<T> b = matrix_at<T>(task.b1, w, active && !p.record.failure);
            solve_rows<false>(lu, true, b, {1, 0}, {p.origin - lane, task.inverts});
            solve_rows<true>(lu, false, b);
        }
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const front &task)
{
    constexpr int LANES = one_lane_a_row(WIDTH);
    const size_t shared = LANES_THREADS / WARP * sizeof(warp_memory<T, WIDTH, LANES>);
    launch_over_members(c, getrf_lanes<T, WIDTH, LANES>, {LANES_THREADS, LANES, 1, shared}, task);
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
