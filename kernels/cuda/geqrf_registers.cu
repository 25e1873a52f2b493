/* QR and least squares, with the columns in registers. A column has as few lanes as can hold it;
 * the parameter is the most packs (column_tile.cuh) that a lane holds. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tile_least_squares.cuh"
#include "kernels/cuda/tile_qr.cuh"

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
        const int rows = layers * PACK_ROWS<T> << t.spread;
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
        prepare_columns<PACKS>(t, columns, layers);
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
            solve_in_tile(t, a.n, result, task.b.n, task.least_norm);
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

/* More right-hand sides are quicker in separate steps, where a lane takes a whole one. */
constexpr int MOST_SIDES = 16;

static bool accepts(const device *d, const plan *p)
{
    const problem &q = p->problem;
    const int most = most_threads(p->parameter);
    if (q.order > p->parameter * WARP * PACK_ROWS<float> || q.breadth > most ||
        q.beside > MOST_SIDES)
        return false;
    const tile_shape t = FOR_TYPE(shape_for, q.type)(p);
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
