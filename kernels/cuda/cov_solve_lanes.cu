/* cov_solve for a few channels, which would leave a tile of the tensor cores mostly empty. The
 * lanes of a member share out its snapshots, and then each takes a row of the sums. */
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/loading.cuh"

constexpr int CHANNELS = 4; /* at most; and the lanes of a member */

/* Calls add(t, x, weight) for the lane's snapshots x, with zeros for missing channels. */
template <class T, class Add>
DEVICE void visit_snapshots(const matrix<T> &x, const matrix<real_of<T>> &weights, const Add &add)
{
    constexpr int IN_FLIGHT = sizeof(T) < sizeof(complex<double>) ? 4 : 2;
    ROLLED
    for (unsigned first = lane_in_member<CHANNELS>(); first < (unsigned)x.n;
         first += IN_FLIGHT * CHANNELS) {
        T given[IN_FLIGHT][CHANNELS];
        UNROLL
        for (int e = 0; e < IN_FLIGHT * CHANNELS; e++) {
            const int i = e % CHANNELS, t = (int)(first + e - i);
            given[e / CHANNELS][i] =
                load(x, address_of(x, i, t), i < x.m && (unsigned)t < (unsigned)x.n);
        }
        UNROLL
        for (int s = 0; s < IN_FLIGHT; s++) {
            const unsigned t = first + s * CHANNELS;
            if (t >= (unsigned)x.n)
                break;
            wide<T> snapshot[CHANNELS];
            UNROLL
            for (int i = 0; i < CHANNELS; i++)
                snapshot[i] = convert<wide<T>>(given[s][i]);
            add((int)t, snapshot,
                weights.m > 0 ? (double)load(weights, address_of(weights, (int)t, 0)) : 1);
        }
    }
}

/* Lane i gets the member's sum of shares[i]. */
template <class W>
DEVICE W sum_to_own_row(const W (&shares)[CHANNELS])
{
    const int lane = lane_index();
    W kept[2];
    UNROLL
    for (int i = 0; i < 2; i++)
        kept[i] = either(lane & 2, shares[i + 2], shares[i]) +
                  shuffled(either(lane & 2, shares[i], shares[i + 2]), lane ^ 2);
    return either(lane & 1, kept[1], kept[0]) +
           shuffled(either(lane & 1, kept[0], kept[1]), lane ^ 1);
}

template <class T, class W = wide<T>>
DEVICE rows<T, CHANNELS> loaded_covariance(const matrix<T> &x, const matrix<real_of<T>> &weights,
                                           loading l)
{
    const int lane = lane_in_member<CHANNELS>();
    W columns[CHANNELS][CHANNELS] = {};
    visit_snapshots(x, weights, [&](int, const W(&snapshot)[CHANNELS], double weight) {
        UNROLL
        for (int j = 0; j < CHANNELS; j++) {
            const W right = conjugated(snapshot[j]) * weight;
            UNROLL
            for (int i = j; i < CHANNELS; i++)
                columns[j][i] = plus_product(columns[j][i], snapshot[i], right);
        }
    });
    rows<T, CHANNELS> r;
    double diagonal = 0;
    UNROLL
    for (int j = 0; j < CHANNELS; j++) {
        r.x[0][j] = convert<T>(sum_to_own_row(columns[j]));
        diagonal = j == lane && j < x.m ? real_part(r.x[0][j]) : diagonal;
    }
    const double mean = across_lanes(diagonal * reciprocal_of((double)x.m), CHANNELS,
                                     [](double p, double q) { return p + q; });
    UNROLL
    for (int j = 0; j < CHANNELS; j++)
        if (j == lane)
            r.x[0][j] = from_parts<T>((real_of<T>)(diagonal + loading_by_mean(l, mean)));
    return r;
}

/* B becomes X W D^H. */
template <class T, class W = wide<T>>
DEVICE void correlate_sides(const matrix<T> &x, const matrix<real_of<T>> &weights,
                            const matrix<T> &d, const matrix<T> &b)
{
    const int lane = lane_in_member<CHANNELS>(), count = warp_maximum(b.n);
    ROLLED
    for (int j = 0; j < count; j++) {
        W column[CHANNELS] = {};
        if (j < b.n)
            visit_snapshots(x, weights, [&](int t, const W(&snapshot)[CHANNELS], double weight) {
                const W right = conjugated(convert<W>(load(d, address_of(d, j, t)))) * weight;
                UNROLL
                for (int i = 0; i < CHANNELS; i++)
                    column[i] = plus_product(column[i], snapshot[i], right);
            });
        store(b, address_of(b, lane, j), convert<T>(sum_to_own_row(column)), lane < b.m && j < b.n);
    }
    __syncwarp();
}

template <class T>
static __global__ void __launch_bounds__(LANES_THREADS)
    cov_solve_lanes(ARGUMENT members ms, ARGUMENT covariance_system task, int)
{
    static_assert(LANES_OF<T, CHANNELS> == CHANNELS);
    char *buffer = own_buffer<T, CHANNELS>();
    for (walk w = walk_over(ms, CHANNELS); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> x = matrix_at<T>(task.x, w, active);
        const auto weights = matrix_at<real_of<T>>(task.weights, w, active);
        rows<T, CHANNELS> l = loaded_covariance(x, weights, task.loading);
        const pivot_record record = factor_cholesky(l, x.m);
        if (active && lane_in_member<CHANNELS>() == 0)
            report_at(ms, w, record);
        const matrix<T> b = matrix_at<T>(task.b, w, active && !record.failure);
        if (is_present(&task.d))
            correlate_sides(x, weights, matrix_at<T>(task.d, w, active), b);
        solve_cholesky(l, b, buffer);
    }
}

template <class T>
static void run(call *c, const plan *, const void *task)
{
    launch_over_members(c, cov_solve_lanes<T>, lanes_geometry<T, CHANNELS>(),
                        *(const covariance_system *)task);
}

C_LINKAGE const kernel cov_solve_by_lanes = {OP_COV_SOLVE, "lanes", {CHANNELS},
                                             fits_order,   nullptr, BY_TYPE(run)};
