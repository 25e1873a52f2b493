/* Blocked QR in the registers of a block. A warp holds a strip (strips.cuh), or with a stack of
 * others every so-manieth tile of it; the parameter is the most rows that it holds.
 *
 * The strip's owners factor a panel of eight columns, with four lanes of a warp a column, and leave
 * its V and T in shared memory, where all later strips apply them. Then the top tile is final: it
 * is stored, and the others move up, so that the diagonal is always in the same registers. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/squares.cuh"
#include "kernels/cuda/strips.cuh"

/* Tiles are skipped this many at a time, so that the loads of several overlap. */
template <int TILES>
constexpr int RUN = TILES > 4 ? 4 : 2;

/* A warp's share of the matrix. */
template <class T, int TILES>
struct holding {
    sums x[TILES];
    double scale[PAIR_ROWS<T>]; /* by which the lane's columns have been multiplied */
    strip_cursor<T> at;         /* of the top tile */
    int tiles;                  /* that are left */
};

/* The warps that share a strip. Their sums meet in `mail`, whose two halves take turns. */
struct stack {
    int height, level;
    sums *mail;
    int turn;
};

/* What the owners of a panel leave. Two of these take turns. Each level has its own V. */
template <class W>
struct panel_memory {
    resident<W> v, t;
};

template <int TILES>
constexpr int V_BYTES = TILES * TILE * TILE * sizeof(double);

template <class W, int TILES>
PORTABLE size_t panel_bytes(int height)
{
    return BLOCK_BYTES<W> + (size_t)height * V_BYTES<TILES> * (1 + IS_COMPLEX<W>);
}

template <class W, int TILES>
DEVICE panel_memory<W> panel_at(char *memory, const stack &s, int J)
{
    char *t = memory + J % 2 * panel_bytes<W, TILES>(s.height);
    return {resident_rectangle<W>(t + panel_bytes<W, TILES>(s.level), TILES * TILE, TILE),
            resident_rectangle<W>(t, TILE, TILE)};
}

/* Combines the values of a stack's warps. With more than one, the whole block has to call it. Only
 * the stack that is `heard` posts anything, unless that is negative. */
template <class Combine>
DEVICE sums across_stack(sums own, stack &s, int strip, int heard, const Combine &combine)
{
    if (s.height == 1)
        return own;
    s.turn ^= 1;
    sums *mail = s.mail + (s.turn * blockDim.x + (heard < 0 ? strip : heard) * s.height * WARP) +
                 lane_index();
    if (heard < 0 || strip == heard)
        mail[s.level * WARP] = own;
    __syncthreads();
    own = mail[0];
    for (int level = 1; level < s.height; level++) {
        const sums other = mail[level * WARP];
        UNROLL
        for (int e = 0; e < 4; e++)
            own.x[e] = combine(own.x[e], other.x[e]);
    }
    return own;
}

DEVICE sums sum_across_stack(sums own, stack &s, int strip, int heard = -1)
{
    return across_stack(own, s, strip, heard, [](double a, double b) { return a + b; });
}

template <class T, int TILES>
DEVICE void scale_columns(holding<T, TILES> &h, stack &s, int strip)
{
    sums size = {};
    UNROLL
    for (int e = 0; e < TILES * 4; e++) {
        double &most = size.x[IS_COMPLEX<T> ? 0 : e % 4 / 2];
        most = larger_size(most, h.x[e / 4].x[e % 4]);
    }
    size = across_stack(size, s, strip, -1, [](double a, double b) { return larger_size(a, b); });
    bool scales = false;
    UNROLL
    for (int panel = 0; panel < PAIR_ROWS<T>; panel++) {
        double most = size.x[panel];
        UNROLL
        for (int distance = 1; distance < STEP; distance *= 2)
            most = larger_size(most, shuffled(most, lane_index() ^ distance));
        h.scale[panel] = scale_for_squares(most);
        scales |= h.scale[panel] != 1;
    }
    if (scales) {
        UNROLL
        for (int e = 0; e < TILES * 4; e++)
            h.x[e / 4].x[e % 4] *= h.scale[IS_COMPLEX<T> ? 0 : e % 4 / 2];
    }
}

template <class W>
DEVICE W sum_in_column(W x)
{
    UNROLL
    for (int distance = 1; distance < STEP; distance *= 2)
        x = x + shuffled(x, lane_index() ^ distance);
    return x;
}

/* Of the lane's column: its element in the row of the diagonal, and its product with column k under
 * that row. `diagonal` is that row in the top tile, or negative if another level has it. */
template <class T, int TILES>
DEVICE sums meet_column(const holding<T, TILES> &h, const resident<wide<T>> &v, int k, int diagonal)
{
    using W = wide<T>;
    __syncwarp();
    UNROLL
    for (int r = 0; r < TILES; r++) {
        if (r % RUN<TILES> == 0 && r >= h.tiles)
            break;
        both_halves<W> own;
        UNROLL
        for (int half = 0; half < 2; half++)
            own.x[half] =
                r > 0 || row_in_tile(half) > diagonal ? in_panel<T>(h.x[r], 0, half) : W{};
        if (lane_row() == k)
            put_halves(v, r, 0, k, own);
    }
    __syncwarp();
    W dot[2] = {};
    UNROLL
    for (int r = 0; r < TILES; r++) {
        if (r % RUN<TILES> == 0 && r >= h.tiles)
            break;
        const both_halves<W> column = get_halves(v, r, 0, k);
        UNROLL
        for (int half = 0; half < 2; half++)
            dot[half] =
                plus_product(dot[half], conjugated(column.x[half]), in_panel<T>(h.x[r], 0, half));
    }
    const W top = either(k < STEP, in_panel<T>(h.x[0], 0, 0), in_panel<T>(h.x[0], 0, 1));
    const W element = shuffled(top, k % STEP, STEP);
    sums met = {};
    set_in_panel(met, 0, 0, diagonal >= 0 ? element : W{});
    set_in_panel(met, 0, 1, sum_in_column(dot[0] + dot[1]));
    return met;
}

template <class T, int TILES>
DEVICE void magnify_column(holding<T, TILES> &h, int k, int diagonal)
{
    UNROLL
    for (int e = 0; e < 2 * TILES; e++)
        if (lane_row() == k && (e >= 2 || row_in_tile(e) >= diagonal))
            set_in_panel(h.x[e / 2], 0, e % 2,
                         in_panel<T>(h.x[e / 2], 0, e % 2) * MAGNIFICATION<double>);
}

/* The later columns lose column k times `weight`, and the row of the diagonal becomes `top`. */
template <class T, int TILES, class W>
DEVICE void subtract_column(holding<T, TILES> &h, const resident<W> &v, int k, int diagonal,
                            W weight, W top)
{
    __syncwarp(); /* reading the column again saves registers */
    UNROLL
    for (int r = 0; r < TILES; r++) {
        if (r % RUN<TILES> == 0 && r >= h.tiles)
            break;
        const both_halves<W> column = get_halves(v, r, 0, k);
        UNROLL
        for (int half = 0; half < 2; half++) {
            const W x = in_panel<T>(h.x[r], 0, half);
            if (lane_row() > k)
                set_in_panel(h.x[r], 0, half, minus_product(x, weight, column.x[half]));
        }
    }
    UNROLL
    for (int half = 0; half < 2; half++)
        if (row_in_tile(half) == diagonal && lane_row() >= k)
            set_in_panel(h.x[0], 0, half, top);
}

struct panel_step {
    int count;        /* of reflectors */
    int strip, owner; /* this warp's, and the panel's */
    bool on_diagonal; /* this level has that tile */
};

/* Leaves the Gram matrix, with tau on its diagonal. The columns under the diagonal have yet to be
 * multiplied by the lane's factor, which is returned. */
template <class T, int TILES, class W = wide<T>>
DEVICE W factor_panel(holding<T, TILES> &h, const panel_memory<W> &shared, stack &s, panel_step p)
{
    W factor = {};
    ROLLED
    for (int k = 0; k < TILE; k++) {
        const int diagonal = p.on_diagonal ? k : -1;
        W gram = {};
        if (k < p.count) {
            W element, dot, first;
            double squares, undo = 1;
            ROLLED
            for (int tries = 0;; tries++, undo /= MAGNIFICATION<double>) {
                sums met = {};
                if (p.strip == p.owner)
                    met = meet_column(h, shared.v, k, diagonal);
                met = sum_across_stack(met, s, p.strip, p.owner);
                element = in_panel<T>(met, 0, 0);
                dot = in_panel<T>(met, 0, 1);
                first = shuffled(element, k * STEP);
                squares = shuffled(real_part(dot), k * STEP);
                if (!is_too_small(first, squares, tries))
                    break;
                if (p.strip == p.owner)
                    magnify_column(h, k, diagonal);
            }
            if (p.strip != p.owner)
                continue;
            const reflector<W> r = reflector_of(first, squares, squares != 0);
            const W projection = plus_product(element, conjugated(r.factor), dot);
            const W weight = conjugated(r.tau) * projection;
            subtract_column(h, shared.v, k, diagonal, r.factor * weight,
                            lane_row() == k ? from_parts<W>(r.beta * undo)
                                            : element + negated_if(true, weight));
            gram = lane_row() == k ? r.tau : conjugated(factor * projection);
            factor = lane_row() == k ? r.factor : factor;
        }
        if (p.strip == p.owner && s.level == 0 && lane_term() == 0)
            in_tile(shared.t, 0, 0, place<W>(lane_row(), k)) = gram;
    }
    return factor;
}

/* Stores the panel, spells out its V, and moves a real strip's second panel into its place. */
template <class T, int TILES, class W = wide<T>>
DEVICE void finish_panel(holding<T, TILES> &h, const resident<W> &v, int height, panel_step p,
                         W factor)
{
    const double unscale = 1 / h.scale[0];
    strip_cursor<T> at = h.at;
    __syncwarp();
    UNROLL
    for (int r = 0; r < TILES; r++, skip_tiles(at, height)) {
        if (r % RUN<TILES> == 0 && r >= h.tiles)
            break;
        both_halves<W> spelled;
        UNROLL
        for (int half = 0; half < 2; half++) {
            const int under = r == 0 && p.on_diagonal ? row_in_tile(half) - lane_row() : 1;
            const W x = in_panel<T>(h.x[r], 0, half);
            spelled.x[half] = under > 0 ? x * factor : from_parts<W>(under == 0);
            store_in_tile(at, 0, half, under > 0 ? spelled.x[half] : x * unscale);
            set_in_panel(h.x[r], 0, half, in_panel<T>(h.x[r], PAIR_ROWS<T> - 1, half));
        }
        put_halves(v, r, 0, lane_row(), spelled);
    }
    h.scale[0] = h.scale[PAIR_ROWS<T> - 1];
    h.at.address = address_in_tile(h.at, 1, 0);
    h.at.columns -= TILE;
}

template <class T, int TILES, class W = wide<T>>
DEVICE void reflect(holding<T, TILES> &h, const panel_memory<W> &shared, stack &s, int strip,
                    bool wanted)
{
    sums y[2] = {}, w = {};
    const int tiles = wanted ? h.tiles : 0;
    UNROLL
    for (int r = 0; r < TILES; r++) {
        if (r % RUN<TILES> == 0 && r >= tiles)
            break;
        add_adjoint_product(y[r % 2], shared.v, r, 0, h.x[r]);
    }
    UNROLL
    for (int e = 0; e < 4; e++)
        y[0].x[e] += y[1].x[e];
    y[0] = sum_across_stack(y[0], s, strip);
    if (tiles > 0)
        add_adjoint_product(w, shared.t, 0, 0, y[0]);
    UNROLL
    for (int r = 0; r < TILES; r++) {
        if (r % RUN<TILES> == 0 && r >= tiles)
            break;
        add_product(h.x[r], shared.v, r, 0, w);
    }
}

template <class T, int TILES>
DEVICE void retire_top(holding<T, TILES> &h, int height)
{
    UNROLL
    for (int e = 0; e < 4; e++)
        if (h.scale[IS_COMPLEX<T> ? 0 : e / 2] != 1)
            h.x[0].x[e] /= h.scale[IS_COMPLEX<T> ? 0 : e / 2];
    store_tile(h.at, h.x[0]);
    UNROLL
    for (int r = 0; r < TILES; r++)
        h.x[r] = r + 1 < TILES ? h.x[r + 1] : sums{};
    skip_tiles(h.at, height);
    h.tiles--;
}

/* The threads that the registers have room for. */
constexpr int most_threads(int rows)
{
    return rows > 64 ? 256 : rows > 32 ? 512 : 640;
}

template <class T, int TILES>
static __global__ void __launch_bounds__(most_threads(TILES *TILE), 1)
    geqrf_strips(ARGUMENT members ms, ARGUMENT qr_system task, int, int height)
{
    using W = wide<T>;
    char *memory = shared_memory();
    const int rank = whole_block().rank, strip = rank / height;
    stack s = {height, rank % height, (sums *)(memory + 2 * panel_bytes<W, TILES>(height)), 0};
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a, w);
        const int pivots = smaller(a.m, a.n);
        holding<T, TILES> h;
        h.at = cursor_in(submatrix(a, s.level * TILE, strip * STRIP<T>, a.m, STRIP<T>));
        h.tiles = pieces(pieces(h.at.a.m, TILE), height);
        load_tiles(h.x, h.at, height);
        for (double &scale : h.scale)
            scale = 1;
        if constexpr (sizeof(T) == sizeof(W)) /* else it is far from the ends of the range */
            scale_columns(h, s, strip);
        ROLLED
        for (int J = 0, level = 0; J * TILE < pivots;
             J++, level = level + 1 < height ? level + 1 : 0) {
            const panel_memory<W> shared = panel_at<W, TILES>(memory, s, J);
            const panel_step p = {smaller(pivots - J * TILE, TILE), strip, J / PAIR_ROWS<T>,
                                  s.level == level};
            const bool goes_beside = (J + 1) * TILE < a.n;
            if (strip == p.owner || height > 1) {
                const W factor = factor_panel(h, shared, s, p);
                if (strip == p.owner)
                    finish_panel(h, shared.v, height, p, factor);
            }
            if (strip == p.owner && s.level == 0) {
                const matrix<T> tau = submatrix(matrix_at<T>(task.tau, w), J * TILE, 0);
                __syncwarp();
                if (lane_index() < p.count)
                    store(tau, address_of(tau, lane_index(), 0),
                          convert<T>(element(shared.t, lane_index(), lane_index())));
                if (goes_beside)
                    form_negated_t(shared.t, 0);
            }
            __syncthreads();
            if (!goes_beside)
                break;
            const bool wanted = (strip + 1) * PAIR_ROWS<T> > J + 1 && strip * STRIP<T> < a.n;
            reflect(h, shared, s, strip, wanted);
            if (wanted && p.on_diagonal)
                retire_top(h, height);
        }
        __syncthreads();
    }
}

static int stack_height(const plan *p)
{
    return larger(pieces(p->problem.order, p->parameter), 1);
}

static int64_t threads_for(const plan *p)
{
    const int strip = is_complex(p->problem.type) ? TILE : 2 * TILE;
    return (int64_t)stack_height(p) * larger(pieces(p->problem.breadth, strip), 1) * WARP;
}

static size_t shared_bytes(const plan *p)
{
    const size_t height = stack_height(p);
    const size_t v = p->parameter * TILE * sizeof(double) * (1 + is_complex(p->problem.type));
    return 2 *
           (BLOCK_BYTES<double> + height * v + (height > 1 ? threads_for(p) * sizeof(sums) : 0));
}

static bool accepts(const device *d, const plan *p)
{
    return p->problem.beside == 0 && threads_for(p) <= most_threads(p->parameter) &&
           shared_bytes(p) <= cuda_of(d)->shared_memory;
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = (int)threads_for(p);
    const auto function = p->parameter == 32   ? geqrf_strips<T, 4>
                          : p->parameter == 64 ? geqrf_strips<T, 8>
                                               : geqrf_strips<T, 16>;
    launch_over_members(c, function, {threads, threads, 1, shared_bytes(p)},
                        *(const qr_system *)task, stack_height(p));
}

C_LINKAGE const kernel geqrf_by_strips = {OP_GEQRF, "strips", {32, 64, 128},
                                          accepts,  nullptr,  BY_TYPE(run)};
