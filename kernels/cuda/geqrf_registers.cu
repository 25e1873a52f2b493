/* Unblocked QR, and least squares, with the columns in registers. A column has as few lanes as can
 * hold it; the parameter is the most packs (column_tile.cuh) that a lane holds.
 *
 * Each step reads its column from the tile, and the lanes of the next column write theirs there as
 * they update it. The first column is never in registers, so a right-hand side takes its lanes. A
 * finished layer goes to the tile too, and the others move up. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tile_least_squares.cuh"

/* Layers are skipped this many at a time, so a run ends in zeros. */
constexpr int stride_for(int packs)
{
    return packs > 8 ? 4 : 2;
}

template <int PACKS>
constexpr int STRIDE = stride_for(PACKS);

template <class T>
DEVICE void multiply_run(sixteen_bytes *run, int layers, real_of<T> factor)
{
    ROLLED
    for (int layer = 0; layer < layers; layer++) {
        pack<T> p = unpacked<T>(run[layer]);
        for (T &x : p.x)
            x = x * factor;
        put_pack(run[layer], p);
    }
}

template <class T>
DEVICE void scale_columns(const column_tile<T> &t, int columns, int layers)
{
    using R = real_of<T>;
    const int most = warp_maximum(columns);
    ROLLED
    for (int first = 0; first < most; first += t.threads >> t.spread) {
        const int j = first + (t.rank >> t.spread), own = j < columns ? layers : 0;
        sixteen_bytes *run = run_of(t, j, lane_in_column(t));
        R size = 0;
        UNROLL_TWICE
        for (int layer = 0; layer < own; layer++)
            for (const T x : unpacked<T>(run[layer]).x)
                size = larger_size(size, x);
        const R scale = scale_for_squares(
            across_lanes(size, 1 << t.spread, [](R a, R b) { return larger_size(a, b); }));
        T unscale = from_parts<T>(1);
        if (scale != 1) {
            multiply_run<T>(run, own, scale);
            unscale = from_parts<T>(1 / scale);
        }
        if (j < columns && lane_in_column(t) == 0) {
            t.notes[j].scale = scale;
            t.notes[j].by[0] = unscale;
        }
    }
}

/* A lane's view of step k. */
template <class T>
struct step {
    const sixteen_bytes *column; /* k, from the top layer on */
    sixteen_bytes *own;
    int layers;   /* that are left */
    int diagonal; /* its place in the top pack; negative above it, and beyond its end below */
};

template <class T>
DEVICE pack<T> under_diagonal(const step<T> &s, int layer)
{
    pack<T> p = unpacked<T>(s.column[layer]);
    UNROLL
    for (int e = 0; e < PACK_ROWS<T>; e++)
        p.x[e] = layer > 0 || e > s.diagonal ? p.x[e] : T{};
    return p;
}

/* Under the diagonal: column k's products with the lane's own and with itself. */
template <class T, int PACKS>
DEVICE void meet_column(const pack<T> (&x)[PACKS], const step<T> &s, T &dot, real_of<T> &squares)
{
    T dots[2] = {};
    real_of<T> sums[2] = {};
    UNROLL
    for (int first = 0; first < PACKS; first += STRIDE<PACKS>) {
        if (first >= s.layers)
            break;
        UNROLL
        for (int layer = first; layer < first + STRIDE<PACKS>; layer++) {
            const pack<T> v = under_diagonal(s, layer);
            UNROLL
            for (int e = 0; e < PACK_ROWS<T>; e++) {
                const int turn = (layer * PACK_ROWS<T> + e) % 2;
                dots[turn] = plus_product(dots[turn], conjugated(v.x[e]), x[layer].x[e]);
                sums[turn] = plus_square(sums[turn], v.x[e]);
            }
        }
    }
    dot = dots[0] + dots[1];
    squares = sums[0] + sums[1];
}

/* The diagonal's row loses `weight`, and the others that `multiple` of column k. The lane's column
 * goes to the tile if it is the `next`; with RISE, the top layer of every `later` one does. */
template <bool RISE, class T, int PACKS>
DEVICE void subtract_column(pack<T> (&x)[PACKS], const step<T> &s, T weight, T multiple, bool next,
                            bool later)
{
    UNROLL
    for (int first = 0; first < PACKS; first += STRIDE<PACKS>) {
        if (first >= s.layers)
            break;
        pack<T> v[STRIDE<PACKS>];
        UNROLL
        for (int l = 0; l < STRIDE<PACKS>; l++)
            v[l] = under_diagonal(s, first + l);
        UNROLL
        for (int layer = first; layer < first + STRIDE<PACKS>; layer++) {
            pack<T> p = x[layer];
            UNROLL
            for (int e = 0; e < PACK_ROWS<T>; e++)
                p.x[e] = layer == 0 && e == s.diagonal
                             ? p.x[e] + negated_if(true, weight)
                             : minus_product(p.x[e], multiple, v[layer - first].x[e]);
            if (RISE && layer == 0 ? later : next)
                put_pack(s.own[layer], p);
            x[larger(layer - RISE, 0)] = p;
        }
        if (RISE)
            x[first + STRIDE<PACKS> - 1] = {};
    }
}

/* Takes the first `pivots` steps on so many columns. */
template <int PACKS, class T>
DEVICE void factor_tile(const column_tile<T> &t, int m, int pivots, int columns)
{
    using R = real_of<T>;
    const int lanes = 1 << t.spread, lane = lane_in_column(t), j = 1 + (t.rank >> t.spread);
    const int layers = layers_of(t, m), steps = warp_maximum(pivots),
              layer_rows = PACK_ROWS<T> << t.spread;
    /* A warp rests once it has no column after the step's. */
    const int until = warp_maximum(j <= larger(columns - 1, pivots) ? j : 0);
    sixteen_bytes *own = run_of(t, j, lane);
    pack<T> x[PACKS];
    UNROLL
    for (int layer = 0; layer < PACKS; layer++)
        x[layer] = layer < layers && j < columns ? unpacked<T>(own[layer]) : pack<T>{};

    R undo = 1;
    ROLLED
    for (int k = 0, tries = 0; k < steps;) {
        const bool have = k < pivots, writes = have && j == k + 1 && lane == 0;
        const int top = (unsigned)k / PACK_ROWS<T> >> t.spread, place = k & (layer_rows - 1);
        bool small = false;
        R beta = 0;
        if (k < until) {
            const step<T> s = {run_of(t, k, lane) + top, own + top, have ? layers - top : 0,
                               place - lane * PACK_ROWS<T>};
            const T first = have ? element(t, k, k) : from_parts<T>(1);
            T dot, in_row = x[0].x[0];
            R squares;
            meet_column(x, s, dot, squares);
            UNROLL
            for (int e = 1; e < PACK_ROWS<T>; e++)
                in_row = e == s.diagonal ? x[0].x[e] : in_row;
            if (lanes > 1)
                in_row = shuffled(in_row, place / PACK_ROWS<T>, lanes);
            ROLLED
            for (int distance = 1; distance < lanes; distance *= 2) {
                dot = dot + shuffled(dot, lane_index() ^ distance);
                squares += shuffled(squares, lane_index() ^ distance);
            }
            small = is_too_small(first, squares, tries);
            if (writes)
                t.notes[k].too_small = small;
            small = __any_sync(ALL_LANES, small);
            if (!small) {
                const reflector<T> r = reflector_of(first, squares, squares != 0);
                const T weight =
                    conjugated(r.tau) * plus_product(in_row, conjugated(r.factor), dot);
                const bool later = j > k && j < columns;
                if (place == layer_rows - 1)
                    subtract_column<true>(x, s, weight, r.factor * weight, later && j == k + 1,
                                          later);
                else
                    subtract_column<false>(x, s, weight, r.factor * weight, later && j == k + 1,
                                           later);
                if (writes) {
                    t.notes[k].tau = r.tau;
                    t.notes[k].by[1] = r.factor;
                }
                beta = r.beta * undo;
            }
        }
        sync_member(t);
        if (k >= until ? t.threads > WARP && t.notes[k].too_small : small) {
            if (have && t.notes[k].too_small) {
                undo /= MAGNIFICATION<R>;
                for (int i = k + t.rank; i < m; i += t.threads)
                    element(t, i, k) = element(t, i, k) * MAGNIFICATION<R>;
            }
            tries++;
            sync_member(t);
            continue;
        }
        if (writes)
            element(t, k, k) = from_parts<T>(beta);
        k++;
        tries = 0;
        undo = 1;
    }

    const int top = (unsigned)pivots / PACK_ROWS<T> >> t.spread;
    if (j > pivots && j < columns) {
        UNROLL
        for (int layer = 0; layer < PACKS; layer++)
            if (top + layer < layers)
                put_pack(own[top + layer], x[layer]);
    }
}

/* A as it is stored, over zeros. */
template <class T>
DEVICE void start_loading(const column_tile<T> &t, const matrix<T> &a, int rows)
{
    constexpr int PART = sizeof(real_of<T>);
    const bool aligned = is_aligned(a);
    visit_columns(t, 0, a, rows, [&](T &to, const char *from, int i, int) {
        if (aligned) {
            copy_async<sizeof(T)>(&to, from, i < a.m);
        } else {
            copy_async<PART>(&to, from, i < a.m);
            copy_async<PART>((char *)&to + PART, advanced(from, PART), i < a.m);
        }
    });
    commit_copies();
}

/* The threads that the registers have room for. */
constexpr int most_threads(int packs)
{
    return packs > 16 ? 384 : packs > 8 ? 512 : 768;
}

/* The QR of a conjugate is the conjugate of the QR, so the other operands make up for A's view. */
template <class T, int PACKS>
static __global__ void __launch_bounds__(most_threads(PACKS), 1)
    geqrf_registers(ARGUMENT members ms, ARGUMENT qr_system task, int, tile_shape shape)
{
    const column_tile<T> t = tile_of_thread<T>(shape);
    const bool solves = is_present(&task.b);
    for (walk w = walk_over(ms, t.threads); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> a = {matrix_at<T>(task.a, w, active), false};
        const auto other = [&] {
            const view &v = solves ? task.b : task.tau;
            return matrix<T>{matrix_at<T>(v, w, active), v.conjugated != task.a.conjugated};
        };
        const int layers = layers_of(t, a.m), pivots = smaller(a.m, a.n);
        const int rows = (layers + STRIDE<PACKS> - 1) * PACK_ROWS<T> << t.spread;
        int columns = a.n;
        start_loading(t, a, rows);
        if (solves) {
            const matrix<T> b = other();
            visit_columns(t, a.n, b, rows, [&](T &to, const char *from, int i, int) {
                to = load(b, from, i < (task.least_norm ? a.n : a.m));
            });
            columns += task.least_norm ? 0 : b.n;
        }
        wait_for_copies<0>();
        sync_member(t);
        scale_columns(t, columns, layers);
        sync_member(t);
        factor_tile<PACKS>(t, a.m, pivots, columns);
        sync_member(t);
        visit_columns(t, 0, a, a.m, [&](T &x, char *to, int i, int j) {
            store(a, to, x * t.notes[j].by[i > j]);
        });
        matrix<T> result = other();
        if (solves) {
            const int failure = first_dependent_column(t, a.m, a.n);
            if (active && t.rank == 0)
                report_at(ms, w, {failure, 0});
            result.n = failure ? 0 : result.n;
            solve_in_tile(t, a.n, result, task.least_norm);
        } else {
            for (int k = t.rank; k < pivots; k += t.threads)
                store(result, address_of(result, k, 0), t.notes[k].tau);
        }
        sync_member(t);
    }
}

template <class T>
static tile_shape shape_for(const plan *p)
{
    const int packs = pieces(p->problem.order, PACK_ROWS<T>);
    tile_shape t = {1, 0, 0, p->problem.breadth + p->problem.beside, 0};
    while (packs > p->parameter << t.spread)
        t.spread++;
    const int lanes = 1 << t.spread, needed = (t.columns - (p->problem.beside > 0)) * lanes;
    for (t.threads = lanes; t.threads < needed;)
        t.threads += smaller(t.threads, WARP);
    t.run = (pieces(packs, lanes) + stride_for(p->parameter) - 1) | 1;
    const int notes = t.columns * (int)(sizeof(column_note<T>) / sizeof(sixteen_bytes));
    t.packs = (pieces(t.columns * lanes * t.run + notes, lanes) | 1) * lanes;
    return t;
}

static geometry geometry_for(tile_shape t)
{
    const int threads = t.threads > WARP ? t.threads : 2 * WARP;
    return {threads, t.threads, 1, (size_t)(threads / t.threads * t.packs) * sizeof(sixteen_bytes)};
}

static bool accepts(const device *d, const plan *p)
{
    const problem &q = p->problem;
    const int most = most_threads(p->parameter);
    if (q.order > p->parameter * WARP * PACK_ROWS<float> || larger(q.breadth, q.beside) > most)
        return false;
    const tile_shape t = (q.type == SHOAL_S   ? shape_for<float>
                          : q.type == SHOAL_D ? shape_for<double>
                          : q.type == SHOAL_C ? shape_for<complex<float>>
                                              : shape_for<complex<double>>)(p);
    return 1 << t.spread <= WARP && t.threads <= most &&
           geometry_for(t).shared <= cuda_of(d)->shared_memory;
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const tile_shape shape = shape_for<T>(p);
    const auto function = p->parameter == 8    ? geqrf_registers<T, 8>
                          : p->parameter == 16 ? geqrf_registers<T, 16>
                                               : geqrf_registers<T, 32>;
    launch_over_members(c, function, geometry_for(shape), *(const qr_system *)task, shape);
}

C_LINKAGE const kernel geqrf_by_registers = {OP_GEQRF, "registers", {8, 16, 32},
                                             accepts,  nullptr,     BY_TYPE(run)};
