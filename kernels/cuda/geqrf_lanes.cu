/* QR of order at most WIDTH. A lane holds a column, so its product with a reflector, which comes by
 * shuffles, needs no sum across lanes. */
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/squares.cuh"

template <int WIDTH>
constexpr int COLUMN_LANES = WIDTH % 12 == 0 ? WIDTH / 3 * 4 : WIDTH;

/* Step k, in the members that `have` it. Returns the reflector. */
template <int LANES, class T, int WIDTH>
DEVICE reflector<T> reflect_columns(T (&x)[WIDTH], int k, bool have)
{
    using R = real_of<T>;
    const int lane = lane_in_member<LANES>();
    T column[WIDTH], dot;
    R squares, undo = 1;
    ROLLED
    for (int tries = 0;; tries++) {
        dot = {};
        UNROLL
        for (int i = 0; i < WIDTH; i++) {
            if (i >= k)
                column[i] = shuffled(x[i], k, LANES);
            if (i > k)
                dot = plus_product(dot, conjugated(column[i]), x[i]);
        }
        squares = shuffled(real_part(dot), k, LANES);
        const bool small = have && is_too_small(column[k], squares, tries);
        if (!__any_sync(ALL_LANES, small))
            break;
        const R magnification = small && lane == k ? MAGNIFICATION<R> : 1;
        undo /= magnification;
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            if (i >= k)
                x[i] = x[i] * magnification;
    }
    const reflector<T> r = reflector_of(column[k], squares, squares != 0);
    const T weight = conjugated(r.tau) * plus_product(x[k], conjugated(r.factor), dot);
    const T multiple = r.factor * weight;
    if (have && lane >= k)
        x[k] = lane == k ? from_parts<T>(r.beta * undo) : x[k] + negated_if(true, weight);
    UNROLL
    for (int i = 0; i < WIDTH; i++)
        if (i > k && have && lane > k)
            x[i] = minus_product(x[i], multiple, column[i]);
    return r;
}

template <class T, int WIDTH, int LANES = COLUMN_LANES<WIDTH>>
static __global__ void __launch_bounds__(LANES_THREADS)
    geqrf_lanes(ARGUMENT members ms, ARGUMENT qr_system task, int)
{
    using R = real_of<T>;
    char *buffer = shared_memory() + threadIdx.x / WARP * rows<T, WIDTH, LANES>::BUFFER_BYTES;
    const int lane = lane_in_member<LANES>();
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = transposed(matrix_at<T>(task.a, w, active));
        const int pivots = smaller(a.m, a.n), steps = warp_maximum(pivots);
        rows<T, WIDTH, LANES> columns;
        T(&x)[WIDTH] = columns.x[0];
        load_rows<false>(columns, a, buffer);
        R size = 0;
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            size = larger_size(size, x[i]);
        const R scale = scale_for_squares(size);
        if (scale != 1) {
            UNROLL
            for (int i = 0; i < WIDTH; i++)
                x[i] = x[i] * scale;
        }
        T tau = {}, factor = {};
        UNROLL
        for (int k = 0; k < WIDTH; k++) {
            if (k % 4 == 0 && k >= steps)
                break;
            const reflector<T> r = reflect_columns<LANES>(x, k, k < pivots);
            tau = lane == k ? r.tau : tau;
            factor = lane == k ? r.factor : factor;
        }
        const R unscale = scale == 1 ? 1 : 1 / scale;
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            x[i] = i > lane ? x[i] * factor : x[i] * unscale;
        store_rows<false>(columns, a, buffer, false);
        const matrix<T> scalars = matrix_at<T>(task.tau, w, active);
        store(scalars, address_of(scalars, lane, 0), tau, lane < pivots);
    }
}

/* A lane has the registers for its own column and the reflector's up to this many bytes. */
constexpr int COLUMN_BYTES = 256;

template <class T, int WIDTH>
static void run_width(call *c, const qr_system &task)
{
    constexpr int LANES = COLUMN_LANES<WIDTH>;
    constexpr size_t SHARED = LANES_THREADS / WARP * rows<T, WIDTH, LANES>::BUFFER_BYTES;
    if constexpr (WIDTH * sizeof(T) <= COLUMN_BYTES)
        launch_over_members(c, geqrf_lanes<T, WIDTH>, {LANES_THREADS, LANES, 1, SHARED}, task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    BY_WIDTH(run_width, T, p)(c, *(const qr_system *)task);
}

static bool accepts(const device *, const plan *p)
{
    return p->problem.beside == 0 && p->parameter * element_size(p->problem.type) <= COLUMN_BYTES &&
           larger(p->problem.order, p->problem.breadth) <= p->parameter;
}

C_LINKAGE const kernel geqrf_by_lanes = {OP_GEQRF, "lanes", {LANES_WIDTHS},
                                         accepts,  nullptr, BY_TYPE(run)};
