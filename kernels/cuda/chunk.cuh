/* A chunk of reflectors in a block's shared memory, with what it takes to apply them as one. */
#ifndef KERNELS_CUDA_CHUNK_CUH
#define KERNELS_CUDA_CHUNK_CUH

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

/* A given T takes the place of the Gram matrix, negated and with zeros under its diagonal. */
template <class T>
DEVICE void load_negated_t(const resident<wide<T>> &to, const matrix<T> &t, team all)
{
    const int i = lane_index();
    ROLLED
    for (int J = all.rank; J * TILE < to.n; J += all.size) {
        T x[TILE];
        UNROLL
        for (int k = 0, j = J * TILE; k < TILE; k++, j++)
            x[k] = load(t, address_of(t, i, j), i <= j && j < to.n);
        UNROLL
        for (int k = 0; k < TILE && i < (J + 1) * TILE; k++)
            element(to, i, J * TILE + k) = convert<wide<T>>(negated_if(true, x[k]));
    }
}

/* What `weigh` does, with that. */
template <bool ADJOINT, class W>
DEVICE void weigh_by_t(sums (&y)[PANELS], const resident<W> &t)
{
    UNROLL
    for (int step = 0; step < PANELS; step++) {
        const int P = ADJOINT ? PANELS - 1 - step : step;
        sums w = {};
        UNROLL
        for (int L = ADJOINT ? 0 : P; L < (ADJOINT ? P + 1 : PANELS); L++) {
            if (larger(L, P) * TILE >= t.n)
                continue;
            if (ADJOINT)
                add_adjoint_product(w, t, L, P, y[L]);
            else
                add_product(w, t, P, L, y[L]);
        }
        y[P] = w;
    }
}

template <class W>
static size_t chunk_bytes(int rows, int reflectors)
{
    return resident_bytes(resident_rectangle<W>(nullptr, reflectors, reflectors)) +
           resident_bytes(resident_rectangle<W>(nullptr, rows, reflectors));
}

static inline size_t chunk_bytes(const problem &p, int width)
{
    return (is_complex(p.type) ? chunk_bytes<complex<double>> : chunk_bytes<double>)(p.order,
                                                                                     width);
}

constexpr int SPARE_BYTES = 128; /* for a kernel's own use */

/* The most reflectors that fit, or 0. */
static inline int chunk_width(const device *d, const problem &p)
{
    int width = smaller(pieces(larger(p.breadth, 1), TILE), PANELS) * TILE;
    while (width > 0 && SPARE_BYTES + chunk_bytes(p, width) > cuda_of(d)->shared_memory)
        width = width / 2 / TILE * TILE;
    return width;
}

static inline bool fits_one_chunk(const device *d, const plan *p)
{
    return chunk_width(d, p->problem) >= larger(p->problem.breadth, 1);
}

#endif
