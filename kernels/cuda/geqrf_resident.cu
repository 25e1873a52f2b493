/* QR of a member that fits shared memory, by one block, eight columns at a time. */
#include "kernels/cuda/gram_panel.cuh"
#include "kernels/cuda/resident_launch.cuh"

/* Scales the columns whose squares could leave the range. */
template <class T>
DEVICE void scale_columns(const resident<T> &a, real_of<T> *scales, team all)
{
    using R = real_of<T>;
    ROLLED
    for (int J = all.rank; J * TILE < a.n; J += all.size) {
        R size = 0;
        for (int I = 0; I * TILE < a.m; I++)
            for (const both_halves<T> both = get_halves(a, I, J, lane_row()); const T x : both.x)
                size = larger_size(size, x);
        size = largest_size(size, STEP);
        const int j = J * TILE + lane_row();
        const R scale = j < a.n ? scale_for_squares(size) : 1;
        if (lane_term() == 0)
            scales[j] = scale;
        ROLLED
        for (int I = 0; I * TILE < a.m && scale != 1; I++) {
            const both_halves<T> both = get_halves(a, I, J, lane_row());
            put_halves<T>(a, I, J, lane_row(), {both.x[0] * scale, both.x[1] * scale});
        }
    }
}

/* The vectors do not depend on the scales. */
template <class T>
DEVICE void unscale_r(const resident<T> &a, const real_of<T> *scales)
{
    ROLLED
    for (int j = (int)threadIdx.x; j < a.n; j += (int)blockDim.x) {
        ROLLED
        for (int i = 0; scales[j] != 1 && i < smaller(j + 1, a.m); i++)
            element(a, i, j) = element(a, i, j) * (1 / scales[j]);
    }
}

/* Ends with a barrier. */
template <class T>
DEVICE void factor_by_runs(const resident<T> &a, const matrix<T> &tau, gram_steps<T> &steps,
                           char *memory, team all)
{
    if (threadIdx.x == 0)
        steps.magnification = 1;
    ROLLED
    for (int done = 0; done < smaller(a.m, a.n);) {
        const int tile = (unsigned)done / TILE, columns = a.n - tile * TILE;
        const int shares = shares_for<T>(pieces(columns, TILE), all.size);
        const gram_panel<T> p = {a, tile, done % TILE,
                                 resident_rectangle<T>(memory, shares * TILE, columns), shares};
        project(p, all);
        __syncthreads();
        if (all.rank == 0)
            factor_top(p, tau, steps);
        __syncthreads();
        done = tile * TILE + shuffled(steps.end, 0);
        substitute_rows<IN_FULL>(a, (tile + 1) * TILE, tile, steps.u, all);
        follow_in_columns(p, steps, all);
        __syncthreads();
        update_rest(p, all);
        __syncthreads();
    }
}

/* Whole patches are loaded, so that the padding is 0. */
template <class T>
PORTABLE resident<T> padded_matrix(char *data, int m, int n)
{
    resident<T> a = resident_rectangle<T>(data, m, pieces(n, PATCH) * PATCH);
    a.n = n;
    return a;
}

template <class T>
PORTABLE size_t scales_bytes(int n)
{
    return whole_lines(sizeof(real_of<T>) * TILE * pieces(n, TILE));
}

/* The QR of a conjugate is the conjugate of the QR, so tau makes up for A's view. */
template <class T>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    geqrf_resident(ARGUMENT members ms, ARGUMENT qr_system task, int, dealing)
{
    auto &steps = *(gram_steps<T> *)shared_memory();
    auto *scales = (real_of<T> *)(&steps + 1);
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> given = matrix_at<T>(task.a, w);
        const auto a =
            padded_matrix<T>((char *)scales + scales_bytes<T>(given.n), given.m, given.n);
        move<LOAD_OR_ZERO>(a, given, all);
        finish_loads();
        scale_columns(a, scales, all);
        __syncthreads();
        const matrix<T> tau = {matrix_at<T>(task.tau, w), task.tau.conjugated != task.a.conjugated};
        factor_by_runs(a, tau, steps, a.data + resident_bytes(a), all);
        unscale_r(a, scales);
        __syncthreads();
        move<STORE>(a, matrix_at<T>(task.a, w), all);
        __syncthreads();
    }
}

template <class T>
static residence needs(const device *, const plan *p)
{
    const int m = p->problem.order, n = p->problem.breadth;
    if (p->problem.beside > 0 || n > LARGEST_RESIDENT)
        return {SIZE_MAX, {}};
    size_t products = 0;
    for (int tiles = 1; tiles <= pieces(n, TILE); tiles++) {
        const int rows = shares_for<T>(tiles, p->parameter) * TILE;
        const size_t bytes = resident_bytes(resident_rectangle<T>(nullptr, rows, tiles * TILE));
        products = bytes > products ? bytes : products;
    }
    return {sizeof(gram_steps<T>) + scales_bytes<T>(n) +
                resident_bytes(padded_matrix<T>(nullptr, m, n)) + products,
            {}};
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_resident(c, geqrf_resident<T>, p, needs<T>(c->device, p), *(const qr_system *)task);
}

C_LINKAGE const kernel geqrf_by_resident = {OP_GEQRF,    "resident", {RESIDENT_WARPS},
                                            FITS(needs), nullptr,    BY_TYPE(run)};
