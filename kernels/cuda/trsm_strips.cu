/* Solves with a triangle in shared memory, for many right-hand sides. A warp holds a strip of them
 * (strips.cuh) in its registers; the parameter is the most rows. It substitutes in the top tile,
 * stores that, and takes it out of the others, which move up. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/moves.cuh"
#include "kernels/cuda/resident_solve.cuh"
#include "kernels/cuda/strips.cuh"

/* An unknown stays undivided in its own lane until the end, which saves a selection. */
template <class T, class W = wide<T>>
DEVICE void solve_tile(sums &x, const resident<T> &t, int J, const divisor<T> *divisors)
{
    divisor<W> d[2];
    W own[PAIR_ROWS<T>][2];
    UNROLL
    for (int half = 0; half < 2; half++) {
        const divisor<T> given = divisors[J * TILE + row_in_tile(half)];
        d[half] = {convert<W>(given.reciprocal), given.scale};
        UNROLL
        for (int panel = 0; panel < PAIR_ROWS<T>; panel++)
            own[panel][half] = in_panel<T>(x, panel, half);
    }
    UNROLL
    for (int k = 0; k < TILE - 1; k++) {
        W unknown[PAIR_ROWS<T>];
        UNROLL
        for (int panel = 0; panel < PAIR_ROWS<T>; panel++)
            unknown[panel] = shuffled(divided(own[panel][k / STEP], d[k / STEP]), k % STEP, STEP);
        UNROLL
        for (int half = (k + 1) / STEP; half < 2; half++) {
            const W factor =
                convert<W>(in_tile(t, J, J, place<T>(row_in_tile(half), 0) ^ place<T>(0, k)));
            UNROLL
            for (int panel = 0; panel < PAIR_ROWS<T>; panel++)
                if (half * STEP > k || row_in_tile(half) > k)
                    own[panel][half] = minus_product(own[panel][half], factor, unknown[panel]);
        }
    }
    UNROLL
    for (int e = 0; e < 2 * PAIR_ROWS<T>; e++)
        set_in_panel(x, e / 2, e % 2, divided(own[e / 2][e % 2], d[e % 2]));
}

template <class T, int TILES, class W = wide<T>>
DEVICE void solve_strip(sums (&x)[TILES], strip_cursor<T> at, const resident<T> &t,
                        const divisor<T> *divisors)
{
    const int tiles = pieces(t.n, TILE), row = lane_row() / 2 + lane_row() % 2 * STEP;
    ROLLED
    for (int J = 0; J < tiles; J++, skip_tiles(at, 1)) {
        solve_tile(x[0], t, J, divisors);
        store_tile(at, x[0]);
        sums negated;
        UNROLL
        for (int e = 0; e < 4; e++)
            negated.x[e] = negated_if(true, x[0].x[e]);
        UNROLL
        for (int r = 1; r < TILES; r++) {
            if (r % 2 == 1 && J + r >= tiles)
                break;
            x[r - 1] = x[r];
            UNROLL
            for (int half = 0; half < 2; half++)
                multiply(x[r - 1], pair_in_column<T>(negated, half),
                         convert<W>(in_tile(t, smaller(J + r, tiles - 1), J,
                                            place<T>(row, row_in_tile(half)))));
        }
    }
}

template <class T, int TILES>
DEVICE void scale_strip(sums (&x)[TILES], shoal_scalar alpha, bool conjugated)
{
    const auto factor = conjugated_if(conjugated, convert<wide<T>>(from_scalar<T>(alpha)));
    UNROLL
    for (int e = 0; e < 2 * PAIR_ROWS<T>; e++) {
        UNROLL
        for (int r = 0; r < TILES; r++)
            set_in_panel(x[r], e / 2, e % 2, factor * in_panel<T>(x[r], e / 2, e % 2));
    }
}

/* The triangle is taken as it is stored, so where its view conjugates it, B is conjugated too. */
template <class T, int TILES>
DEVICE void solve_system(const lower_system<T> &s, shoal_scalar alpha, char *memory, team all)
{
    const auto t = resident_lower<T>(memory, s.t.m, s.t.n);
    auto *divisors = (divisor<T> *)(memory + resident_bytes(t));
    const matrix<T> b = {s.b, s.b.conjugated != s.t.conjugated};
    const int strips = pieces(b.n, STRIP<T>);
    move<LOAD>(t, s.t, all, s.unit);
    ROLLED
    for (int strip = all.rank; strip < larger(strips, all.size); strip += all.size) {
        const strip_cursor<T> at = cursor_in(submatrix(b, 0, strip * STRIP<T>, b.m, STRIP<T>));
        sums x[TILES];
        load_tiles(x, at);
        if (strip == all.rank) {
            finish_loads();
            take_divisors(divisors, t, s.unit);
            __syncthreads();
        }
        if (!is_one(alpha))
            scale_strip<T>(x, alpha, s.t.conjugated);
        if (strip < strips)
            solve_strip(x, at, t, divisors);
    }
    __syncthreads();
}

/* A block's warps at most; and the threads that the registers are to have room for. */
template <class T>
constexpr int MOST_WARPS = IS_COMPLEX<T> ? 8 : 4;

template <class T, int TILES>
constexpr int BOUND = TILES > 8   ? (IS_COMPLEX<T> ? 256 : 384)
                      : TILES > 4 ? 512
                                  : 768;

template <class T, int TILES>
static __global__ void __launch_bounds__(BOUND<T, TILES>, 1)
    trsm_strips(ARGUMENT members ms, ARGUMENT substitution task, int parts)
{
    char *memory = shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        if (w.part == 0 && threadIdx.x == 0)
            report_at(ms, w);
        ROLLED
        for (int pass = 0; pass < 1 + is_present(&task.second.a); pass++) {
            const triangle &given = pass == 0 ? task.first : task.second;
            const matrix<T> whole = matrix_at<T>(task.b, w);
            const matrix<T> b = {share_of_columns(whole, w.part, parts, all.size * STRIP<T>),
                                 whole.conjugated};
            if (b.n > 0)
                solve_system<T, TILES>(
                    as_lower(matrix_at<T>(given.a, w), given.upper, given.unit, b),
                    pass == 0 ? task.alpha : shoal_scalar{1, 0}, memory, all);
        }
    }
}

template <class T>
static size_t shared_bytes(int order)
{
    return resident_bytes(resident_lower<T>(nullptr, order, order)) + divisors_bytes<T>(order);
}

static bool accepts(const device *d, const plan *p)
{
    const auto bytes = FOR_TYPE(shared_bytes, p->problem.type);
    return fits_order(d, p) && bytes(p->problem.order) <= cuda_of(d)->shared_memory;
}

/* A size class has the whole batch's bound on the right-hand sides, which is loose. Its members are
 * likely to have no more of them than their order. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int strips = pieces(p->problem.breadth, STRIP<T>);
    const int likely = c->variable ? smaller(strips, pieces(c->order, STRIP<T>)) : strips;
    const int warps = larger(smaller(likely, MOST_WARPS<T>), 1), threads = warps * WARP;
    const int parts =
        parts_to_fill(c, threads, threads, pieces(strips, warps), likely / (2 * warps));
    const auto function = p->parameter == 32   ? trsm_strips<T, 4>
                          : p->parameter == 64 ? trsm_strips<T, 8>
                                               : trsm_strips<T, 16>;
    launch_over_members(c, function, {threads, threads, parts, shared_bytes<T>(p->problem.order)},
                        *(const substitution *)task);
}

C_LINKAGE const kernel trsm_by_strips = {OP_TRSM, "strips", {32, 64, 128},
                                         accepts, nullptr,  BY_TYPE(run)};
