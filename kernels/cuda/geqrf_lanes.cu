/* QR of order at most WIDTH. A lane holds whole columns, so their products with a reflector, which
 * comes by shuffles, need no sum across lanes.
 *
 * With one column in each lane, a member is done soonest. With `bundles` of them, more members
 * share the instructions that make a reflector and hand it round. */
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/squares.cuh"

/* Step k, in the members that `have` it. Returns the reflector. */
template <int LANES, class T, int HEIGHT, int WIDTH>
DEVICE reflector<T> reflect_columns(T (&x)[HEIGHT][WIDTH], int k, bool have)
{
    using R = real_of<T>;
    const int lane = lane_in_member<LANES>(), slot = k / LANES, owner = k % LANES;
    T column[WIDTH], dots[HEIGHT] = {};
    R squares, undo = 1;
    ROLLED
    for (int tries = 0;; tries++) {
        dots[slot] = {};
        UNROLL
        for (int i = 0; i < WIDTH; i++) {
            if (i >= k)
                column[i] = shuffled(x[slot][i], owner, LANES);
            if (i > k)
                dots[slot] = plus_product(dots[slot], conjugated(column[i]), x[slot][i]);
        }
        squares = shuffled(real_part(dots[slot]), owner, LANES);
        const bool small = have && is_too_small(column[k], squares, tries);
        if (!__any_sync(ALL_LANES, small))
            break;
        const R magnification = small && lane == owner ? MAGNIFICATION<R> : 1;
        undo /= magnification;
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            if (i >= k)
                x[slot][i] = x[slot][i] * magnification;
    }
    UNROLL
    for (int e = 0; e < HEIGHT * WIDTH; e++)
        if (const int i = e / HEIGHT, s = e % HEIGHT; s > slot && i > k)
            dots[s] = plus_product(dots[s], conjugated(column[i]), x[s][i]);
    const reflector<T> r = reflector_of(column[k], squares, squares != 0);
    UNROLL
    for (int s = 0; s < HEIGHT; s++) {
        const T weight = conjugated(r.tau) * plus_product(x[s][k], conjugated(r.factor), dots[s]);
        const T multiple = r.factor * weight;
        const bool follows = have && (s > slot || (s == slot && lane > owner));
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            if (i >= k && follows)
                x[s][i] = i == k ? x[s][i] + negated_if(true, weight)
                                 : minus_product(x[s][i], multiple, column[i]);
    }
    if (have && lane == owner)
        x[slot][k] = from_parts<T>(r.beta * undo);
    return r;
}

/* Returns the factor. */
template <class T, int WIDTH>
DEVICE real_of<T> scale_column(T (&x)[WIDTH])
{
    real_of<T> size = 0;
    UNROLL
    for (int i = 0; i < WIDTH; i++)
        size = larger_size(size, x[i]);
    const real_of<T> scale = scale_for_squares(size);
    if (scale != 1) {
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            x[i] = x[i] * scale;
    }
    return scale;
}

template <class T, int WIDTH, int LANES>
static __global__ void __launch_bounds__(LANES_THREADS)
    geqrf_lanes(ARGUMENT members ms, ARGUMENT qr_system task, int)
{
    using R = real_of<T>;
    constexpr int HEIGHT = rows<T, WIDTH, LANES>::HEIGHT;
    char *buffer = shared_memory() + threadIdx.x / WARP * rows<T, WIDTH, LANES>::BUFFER_BYTES;
    const int lane = lane_in_member<LANES>();
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = transposed(matrix_at<T>(task.a, w, active));
        const int pivots = smaller(a.m, a.n), steps = warp_maximum(pivots);
        rows<T, WIDTH, LANES> columns;
        load_rows<false>(columns, a, buffer);
        R scales[HEIGHT];
        UNROLL
        for (int s = 0; s < HEIGHT; s++)
            scales[s] = scale_column(columns.x[s]);
        reflector<T> own[HEIGHT] = {};
        UNROLL
        for (int k = 0; k < WIDTH; k++) {
            if (k % 4 == 0 && k >= steps)
                break;
            const reflector<T> r = reflect_columns<LANES>(columns.x, k, k < pivots);
            own[k / LANES] = lane == k % LANES ? r : own[k / LANES];
        }
        const matrix<T> tau = matrix_at<T>(task.tau, w, active);
        UNROLL
        for (int s = 0; s < HEIGHT; s++) {
            const int j = s * LANES + lane;
            const R unscale = scales[s] == 1 ? 1 : 1 / scales[s];
            UNROLL
            for (int i = 0; i < WIDTH; i++) {
                T &x = columns.x[s][i];
                x = i > s * LANES && i > j ? x * own[s].factor : x * unscale;
            }
            store(tau, address_of(tau, j, 0), own[s].tau, j < pivots);
        }
        store_rows<false>(columns, transposed(matrix_anew<T>(task.a, w, active)), buffer, false);
    }
}

constexpr int lanes_of_member(int width, bool bundled)
{
    return !bundled ? one_row_each(width) : width <= 12 ? 4 : width <= 24 ? 8 : 16;
}

/* Whether a lane has the registers for its own columns and the reflector's. Wider bundles would
 * also outgrow the instruction cache. */
constexpr bool fits_lane(int width, bool bundled, int element_bytes, bool of_complex)
{
    const int bytes = width * element_bytes;
    return bundled && width > 16 ? !of_complex && bytes <= 192 : bytes <= 256;
}

template <bool BUNDLED, class T, int WIDTH>
static void run_width(call *c, const qr_system &task)
{
    constexpr int LANES = lanes_of_member(WIDTH, BUNDLED);
    constexpr size_t SHARED = LANES_THREADS / WARP * rows<T, WIDTH, LANES>::BUFFER_BYTES;
    if constexpr (fits_lane(WIDTH, BUNDLED, sizeof(T), IS_COMPLEX<T>))
        launch_over_members(c, geqrf_lanes<T, WIDTH, LANES>, {LANES_THREADS, LANES, 1, SHARED},
                            task);
}

template <class T, int WIDTH>
constexpr auto run_single = run_width<false, T, WIDTH>;

template <class T, int WIDTH>
constexpr auto run_bundled = run_width<true, T, WIDTH>;

template <class T>
static void run_lanes(call *c, const plan *p, const void *task)
{
    BY_WIDTH(run_single, T, p)(c, *(const qr_system *)task);
}

template <class T>
static void run_bundles(call *c, const plan *p, const void *task)
{
    BY_WIDTH(run_bundled, T, p)(c, *(const qr_system *)task);
}

template <bool BUNDLED>
static bool accepts(const device *, const plan *p)
{
    return p->problem.beside == 0 &&
           fits_lane(p->parameter, BUNDLED, element_size(p->problem.type),
                     is_complex(p->problem.type)) &&
           larger(p->problem.order, p->problem.breadth) <= p->parameter;
}

C_LINKAGE const kernel geqrf_by_lanes = {OP_GEQRF,       "lanes", {LANES_WIDTHS},
                                         accepts<false>, nullptr, BY_TYPE(run_lanes)};
C_LINKAGE const kernel geqrf_by_bundles = {OP_GEQRF,      "bundles", {8, 12, 16, 24, 32},
                                           accepts<true>, nullptr,   BY_TYPE(run_bundles)};
