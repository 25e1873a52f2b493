/* Q C or Q^H C, for reflectors whose rows fit shared memory. They come a chunk at a time, with
 * their Gram matrix, and each warp takes its strips of C through the chunk: it reads a strip once
 * to project it, and again, from the cache, to update it. The parameter is the warps of a block. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/strips.cuh"

constexpr int PANELS = 4;    /* of eight reflectors, at most, in a chunk */
constexpr int IN_FLIGHT = 4; /* tiles of a strip */

/* `gram` has V^H V above the tiles of its diagonal, and in those each panel's -T. */
template <class W>
struct chunk {
    resident<W> v, gram;
};

template <class W>
DEVICE chunk<W> chunk_at(char *memory, int rows, int reflectors)
{
    const auto gram = resident_rectangle<W>(memory, reflectors, reflectors);
    return {resident_rectangle<W>(memory + resident_bytes(gram), rows, reflectors), gram};
}

/* Spells out the ones and zeros. Rows beyond the last, and reflectors, are zeros. */
template <class T>
DEVICE void load_vectors(const resident<wide<T>> &to, const matrix<T> &v, team all)
{
    using W = wide<T>;
    const int tiles = pieces(v.m, TILE), runs = pieces(tiles, IN_FLIGHT);
    ROLLED
    for (int job = all.rank; job < runs * pieces(v.n, STRIP<T>); job += all.size) {
        const int first = job % runs * IN_FLIGHT, j = job / runs * STRIP<T>;
        strip_cursor<T> at = cursor_in(submatrix(v, first * TILE, j), ADJACENT<T>);
        T x[IN_FLIGHT][PAIR_ROWS<T>][2];
        UNROLL
        for (int r = 0; r < IN_FLIGHT; r++, skip_tiles(at, 1)) {
            UNROLL
            for (int e = 0; e < 2 * PAIR_ROWS<T>; e++) {
                const int under =
                    (first + r - e / 2) * TILE + row_in_tile(e % 2, ADJACENT<T>) - j - lane_row();
                const bool present = exists(at, e / 2, e % 2);
                x[r][e / 2][e % 2] = from_parts<T>(present && under == 0);
                load_if(present && under > 0, address_in_tile(at, e / 2, e % 2), is_aligned(v),
                        x[r][e / 2][e % 2]);
            }
        }
        UNROLL
        for (int e = 0; e < IN_FLIGHT * PAIR_ROWS<T>; e++) {
            const int r = e / PAIR_ROWS<T>, J = j / TILE + e % PAIR_ROWS<T>;
            const T(&both)[2] = x[r][e % PAIR_ROWS<T>];
            if (first + r < tiles && J * TILE < v.n)
                put_halves<W>(to, first + r, J, lane_row(),
                              {convert<W>(conjugated_if(v.conjugated, both[0])),
                               convert<W>(conjugated_if(v.conjugated, both[1]))});
        }
    }
}

/* The Gram matrix of panel P with a strip of V, which has no rows above its tile J. */
template <class T>
DEVICE void project_vectors(const chunk<wide<T>> &q, const matrix<T> &tau, int P, int J)
{
    using W = wide<T>;
    const int panels = pieces(q.v.n, TILE);
    const int own = P * TILE + lane_row();
    const W scalar = convert<W>(load(tau, address_of(tau, own, 0), own < q.v.n));
    sums y = {}, other = {}; /* a second sum halves the wait */
    UNROLL_TWICE
    for (int I = J; I < pieces(q.v.m, TILE); I++) {
        sums x;
        UNROLL
        for (int panel = 0; panel < PAIR_ROWS<T>; panel++) {
            const auto both = get_halves(q.v, I, smaller(J + panel, panels - 1), lane_row());
            set_in_panel(x, panel, 0, both.x[0]);
            set_in_panel(x, panel, 1, both.x[1]);
        }
        const auto both = get_halves(q.v, I, P, lane_row());
        multiply(y, pair_in_column<W>(x, 0), conjugated_if(true, both.x[0]));
        multiply(other, pair_in_column<W>(x, 1), conjugated_if(true, both.x[1]));
    }
    UNROLL
    for (int e = 0; e < 4; e++)
        y.x[e] += other.x[e];
    UNROLL
    for (int panel = 0; panel < PAIR_ROWS<T>; panel++) {
        both_halves<W> both;
        UNROLL
        for (int half = 0; half < 2; half++)
            both.x[half] = J + panel == P && lane_column(half) == lane_row()
                               ? scalar
                               : in_panel<T>(y, panel, half);
        if (P <= J + panel && J + panel < panels)
            put_halves(q.gram, P, J + panel, lane_row(), both);
    }
    if (P >= J)
        form_negated_t(q.gram, P);
}

template <class T>
DEVICE void form_gram(const chunk<wide<T>> &q, const matrix<T> &tau, team all)
{
    const int panels = pieces(q.v.n, TILE);
    int P = all.rank;
    ROLLED
    for (int J = 0; J < panels; J += PAIR_ROWS<T>) {
        const int end = smaller(J + PAIR_ROWS<T>, panels);
        ROLLED
        for (; P < end; P += all.size)
            project_vectors(q, tau, P, J);
        P -= end;
    }
}

/* V^H C becomes what V has to be multiplied by, a panel at a time in the reflectors' order. */
template <bool ADJOINT, class W>
DEVICE void weigh(sums (&y)[PANELS], const resident<W> &gram)
{
    UNROLL
    for (int step = 0; step < PANELS; step++) {
        const int P = ADJOINT ? step : PANELS - 1 - step;
        if (P * TILE >= gram.n)
            continue;
        sums w = {};
        UNROLL
        for (int earlier = 0; earlier <= step; earlier++) {
            const int L = ADJOINT ? earlier : PANELS - 1 - earlier;
            if (ADJOINT)
                add_adjoint_product(L == P ? w : y[P], gram, L, P, y[L]);
            else if (L * TILE < gram.n)
                add_product(L == P ? w : y[P], gram, P, L, y[L]);
        }
        y[P] = w;
    }
}

/* The tiles of a strip from `first` on meet V: Y gains their projection, or they their update. With
 * all of them and all panels there, nothing branches, and the chains of products overlap. */
template <bool UPDATES, bool FULL, class W>
DEVICE void meet_vectors(sums (&c)[IN_FLIGHT], sums (&y)[PANELS], const resident<W> &v, int first)
{
    UNROLL
    for (int e = 0; e < IN_FLIGHT * PANELS; e++) {
        const int r = FULL && UPDATES ? e % IN_FLIGHT : e / PANELS, I = first + r;
        const int P = FULL && UPDATES ? e / IN_FLIGHT : e % PANELS;
        if (!FULL && (I * TILE >= v.m || P * TILE >= v.n || P > I))
            continue;
        if (UPDATES)
            add_product(c[r], v, I, P, y[P]);
        else
            add_adjoint_product(y[P], v, I, P, c[r]);
    }
}

constexpr int RUN = IN_FLIGHT * TILE, AHEAD = 2 * RUN; /* rows */

template <bool UPDATES, class T>
DEVICE void pass_strip(const resident<wide<T>> &v, const matrix<T> &strip, sums (&y)[PANELS])
{
    const bool in_pieces = moves_in_pieces(strip);
    strip_cursor<T> at = cursor_in(strip, ADJACENT<T>);
    ROLLED
    for (int top = 0; top < v.m; top += RUN, skip_tiles(at, IN_FLIGHT)) {
        const bool whole = in_pieces && top + RUN <= v.m;
        sums c[IN_FLIGHT];
        if (whole)
            load_whole_tiles(c, at);
        else
            load_tiles(c, at);
        if (top + AHEAD < v.m)
            prefetch_all(submatrix(strip, top + AHEAD, 0, RUN));
        if (top + RUN - TILE < v.m && v.n > (PANELS - 1) * TILE)
            meet_vectors<UPDATES, true>(c, y, v, top / TILE);
        else
            meet_vectors<UPDATES, false>(c, y, v, top / TILE);
        if (UPDATES && whole) {
            store_whole_tiles(c, at);
        } else if (UPDATES) {
            strip_cursor<T> tile = at;
            UNROLL
            for (int r = 0; r < IN_FLIGHT; r++, skip_tiles(tile, 1))
                if (top + r * TILE < v.m)
                    store_tile(tile, c[r]);
        }
    }
}

template <class T>
DEVICE void reflect_strip(const chunk<wide<T>> &q, const matrix<T> &strip, bool adjoint)
{
    sums y[PANELS] = {};
    pass_strip<false>(q.v, strip, y);
    if (adjoint)
        weigh<true>(y, q.gram);
    else
        weigh<false>(y, q.gram);
    pass_strip<true>(q.v, strip, y);
}

/* A lane has the same elements of C in every chunk, and so needs no barrier for them. */
template <class T>
static __global__ void __launch_bounds__(512, 1)
    unmqr_strips(ARGUMENT members ms, ARGUMENT reflection task, int parts, int width)
{
    char *memory = shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> whole = matrix_at<T>(task.c, w), tau = matrix_at<T>(task.tau, w);
        const matrix<T> c = {share_of_columns(whole, w.part, parts, STRIP<T>), whole.conjugated};
        const matrix<T> v = submatrix(matrix_at<T>(task.v, w), 0, 0, c.m, tau.m);
        const int count = c.n > 0 ? smaller(v.m, v.n) : 0, chunks = pieces(count, width);
        ROLLED
        for (int step = 0; step < chunks; step++) {
            const int j = (task.adjoint ? step : chunks - 1 - step) * width;
            const auto q = chunk_at<wide<T>>(memory, v.m - j, smaller(width, count - j));
            load_vectors(q.v, submatrix(v, j, j, q.v.m, q.v.n), all);
            for (int top = 0; top < AHEAD; top += RUN)
                prefetch_all(submatrix(c, j + top, all.rank * STRIP<T>, RUN, STRIP<T>));
            __syncthreads();
            form_gram(q, submatrix(tau, j, 0), all);
            __syncthreads();
            ROLLED
            for (int s = all.rank; s < pieces(c.n, STRIP<T>); s += all.size)
                reflect_strip(q, submatrix(c, j, s * STRIP<T>, q.v.m, STRIP<T>), task.adjoint);
            __syncthreads();
        }
    }
}

template <class W>
static size_t chunk_bytes(int rows, int reflectors)
{
    return resident_bytes(resident_rectangle<W>(nullptr, reflectors, reflectors)) +
           resident_bytes(resident_rectangle<W>(nullptr, rows, reflectors));
}

static size_t chunk_bytes(const problem &p, int width)
{
    return (is_complex(p.type) ? chunk_bytes<complex<double>> : chunk_bytes<double>)(p.order,
                                                                                     width);
}

/* The most reflectors that fit, or 0. */
static int chunk_width(const device *d, const problem &p)
{
    int width = smaller(pieces(larger(p.breadth, 1), TILE), PANELS) * TILE;
    while (width > 0 && chunk_bytes(p, width) > cuda_of(d)->shared_memory)
        width = width / 2 / TILE * TILE;
    return width;
}

static bool accepts(const device *d, const plan *p)
{
    return chunk_width(d, p->problem) > 0;
}

/* Warps beyond those that the strips or the panels can use would only wait. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const reflection &t = *(const reflection *)task;
    const int width = chunk_width(c->device, p->problem), strips = pieces(t.c.n, STRIP<T>);
    const int warps = larger(1, smaller(p->parameter, larger(strips, width / STRIP<T>))),
              threads = warps * WARP;
    const int parts = parts_to_fill(c, threads, threads, pieces(strips, warps), 1);
    launch_over_members(c, unmqr_strips<T>,
                        {threads, threads, parts, chunk_bytes(p->problem, width)}, t, width);
}

C_LINKAGE const kernel unmqr_by_strips = {OP_UNMQR, "strips", {1, 2, 4, 8, 16},
                                          accepts,  nullptr,  BY_TYPE(run)};
