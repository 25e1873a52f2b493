/* Unblocked QR of a tile, with each lane's share of a column in registers.
 *
 * Each step reads its column from the tile, and the lanes of the next column write theirs there as
 * they update it. The first column is never in registers, so a right-hand side takes its lanes. A
 * finished layer goes to the tile too, and the others move up. */
#ifndef KERNELS_CUDA_TILE_QR_CUH
#define KERNELS_CUDA_TILE_QR_CUH

#include "kernels/cuda/column_tile.cuh"
#include "kernels/cuda/rows.cuh"
#include "kernels/cuda/squares.cuh"

/* Layers are skipped this many at a time, so a run ends in zeros. */
constexpr int stride_for(int packs)
{
    return packs > 8 ? 4 : 2;
}

template <int PACKS>
constexpr int STRIDE = stride_for(PACKS);

/* Scales the columns that need it, and ends their runs in zeros. */
template <int PACKS, class T>
DEVICE void prepare_columns(const column_tile<T> &t, int columns, int layers)
{
    using R = real_of<T>;
    const int most = warp_maximum(columns);
    ROLLED
    for (int first = 0; first < most; first += t.threads >> t.spread) {
        const int j = first + (t.rank >> t.spread), own = j < columns ? layers : 0;
        pack<T> *run = run_of(t, j, lane_in_column(t));
        R size = 0;
        UNROLL_TWICE
        for (int layer = 0; layer < own; layer++)
            for (const pack<T> p = run[layer]; const T x : p.x)
                size = larger_size(size, x);
        const R scale = scale_for_squares(largest_size(size, 1 << t.spread));
        T unscale = from_parts<T>(1);
        if (scale != 1) {
            ROLLED
            for (int layer = 0; layer < own; layer++)
                for (T &x : run[layer].x)
                    x = x * scale;
            unscale = from_parts<T>(1 / scale);
        }
        if (j >= columns)
            continue;
        UNROLL
        for (int beyond = 0; beyond < STRIDE<PACKS> - 1; beyond++)
            run[layers + beyond] = {};
        if (lane_in_column(t) == 0) {
            t.notes[j].scale = scale;
            t.notes[j].by[0] = unscale;
            t.notes[j].magnified = 0;
        }
    }
}

/* A lane's view of a step. It is kept up as the steps go by, since finding it anew would take as
 * many instructions as the arithmetic. Places are in bytes from the start of shared memory. */
struct step {
    int column, own; /* the top packs of the step's column and of the lane's */
    int note;
    int layers;   /* that are left; none after the member's last step */
    int diagonal; /* its place in the top pack, if it is there */
    int ahead;    /* how far the lane's column is after the step's; at most 0 if it has none */
};

template <class X>
DEVICE X *at(char *memory, int place)
{
    return (X *)(memory + place);
}

/* What a column's lanes find before they can be reflected. */
template <class T>
struct meeting {
    pack<T> top;        /* of the step's column, with zeros down to the diagonal */
    T first, in_row;    /* the diagonal's row of that column and of the lane's */
    T dot;              /* under it, their product */
    real_of<T> squares; /* and that of the step's column with itself */
};

template <class T, int PACKS>
DEVICE meeting<T> meet_column(const pack<T> (&x)[PACKS], const pack<T> *column, const step &s,
                              int lanes)
{
    meeting<T> m = {column[0], {}, x[0].x[0], {}, 0};
    m.first = m.top.x[0];
    UNROLL
    for (int e = 0; e < PACK_ROWS<T>; e++) {
        m.first = e == s.diagonal ? m.top.x[e] : m.first;
        m.in_row = e == s.diagonal ? x[0].x[e] : m.in_row;
        m.top.x[e] = e > s.diagonal ? m.top.x[e] : T{};
    }
    UNROLL
    for (int first = 0; first < PACKS; first += STRIDE<PACKS>) {
        if (first > 0 && first >= s.layers)
            break;
        UNROLL
        for (int layer = first; layer < first + STRIDE<PACKS>; layer++) {
            const pack<T> v = layer == 0 ? m.top : column[layer];
            UNROLL
            for (int e = 0; e < PACK_ROWS<T>; e++) {
                m.dot = plus_product(m.dot, conjugated(v.x[e]), x[layer].x[e]);
                m.squares = plus_square(m.squares, v.x[e]);
            }
        }
    }
    if (lanes > 1) {
        const int holder = (lane_index() * PACK_ROWS<T> + s.diagonal) / (unsigned)PACK_ROWS<T>;
        m.first = shuffled(m.first, holder);
        m.in_row = shuffled(m.in_row, holder);
        ROLLED
        for (int distance = lanes / 2; distance > 0; distance /= 2) {
            m.dot = m.dot + shuffled(m.dot, lane_index() ^ distance);
            m.squares += shuffled(m.squares, lane_index() ^ distance);
        }
    }
    return m;
}

/* The lane's column goes to the tile if it is the next. With RISE, every later one's top does. */
template <bool RISE, class T, int PACKS>
DEVICE void reflect_column(pack<T> (&x)[PACKS], char *memory, const step &s, const meeting<T> &m,
                           const reflector<T> &r)
{
    const T weight = conjugated(r.tau) * plus_product(m.in_row, conjugated(r.factor), m.dot);
    const T multiple = r.factor * weight, in_row = m.in_row + negated_if(true, weight);
    const pack<T> *column = at<pack<T>>(memory, anew(s.column));
    UNROLL
    for (int first = 0; first < PACKS; first += STRIDE<PACKS>) {
        if (first >= s.layers)
            break;
        pack<T> v[STRIDE<PACKS>];
        UNROLL
        for (int l = 0; l < STRIDE<PACKS>; l++)
            v[l] = first + l == 0 ? m.top : column[first + l];
        UNROLL
        for (int layer = first; layer < first + STRIDE<PACKS>; layer++) {
            pack<T> p = x[layer];
            UNROLL
            for (int e = 0; e < PACK_ROWS<T>; e++)
                p.x[e] = layer == 0 && e == s.diagonal
                             ? in_row
                             : minus_product(p.x[e], multiple, v[layer - first].x[e]);
            if (RISE && layer == 0 ? s.ahead > 0 : s.ahead == 1)
                at<pack<T>>(memory, s.own)[layer] = p;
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
    constexpr int PACK = sizeof(pack<T>), NOTE = sizeof(column_note<T>);
    char *memory = shared_memory();
    const auto place_of = [&](const void *p) { return anew((int)((const char *)p - memory)); };
    const int lanes = 1 << t.spread, lane = lane_in_column(t), j = 1 + (t.rank >> t.spread);
    const int steps = warp_maximum(pivots), layer_rows = PACK_ROWS<T> * lanes;
    /* A warp rests once it has no column after the step's. The next column's lane writes the note.
     */
    const int until = warp_maximum(j <= larger(columns - 1, pivots) ? j : 0);
    const int writes_at = anew(lane == 0 && j <= pivots ? j - 1 : -1);
    step s = {place_of(run_of(t, 0, lane)),     place_of(run_of(t, j, lane)), place_of(t.notes),
              pivots > 0 ? layers_of(t, m) : 0, -lane * PACK_ROWS<T>,         j < columns ? j : 0};
    pack<T> x[PACKS];
    UNROLL
    for (int layer = 0; layer < PACKS; layer++)
        x[layer] = layer < s.layers && j < columns ? at<pack<T>>(memory, s.own)[layer] : pack<T>{};

    ROLLED
    for (int k = 0; k < steps; k++) {
        const bool rises = ((k + 1) & (layer_rows - 1)) == 0;
        column_note<T> &note = *at<column_note<T>>(memory, s.note);
        ROLLED
        for (int tries = 0;; tries++) {
            bool small = false;
            if (k < until) {
                const meeting<T> met = meet_column(x, at<pack<T>>(memory, s.column), s, lanes);
                small = k < pivots && is_too_small(met.first, met.squares, tries);
                if (k == writes_at)
                    note.too_small = small;
                small = __any_sync(ALL_LANES, small);
                if (!small) {
                    const reflector<T> r = reflector_of(met.first, met.squares, met.squares != 0);
                    if (k == writes_at) {
                        note.by[1] = r.factor;
                        note.tau = r.tau;
                        note.beta = r.beta;
                    }
                    if (rises)
                        reflect_column<true>(x, memory, s, met, r);
                    else
                        reflect_column<false>(x, memory, s, met, r);
                }
            }
            sync_member(t);
            if (!(k < until ? small : note.too_small))
                break;
            if (k < pivots && note.too_small) {
                for (int i = k + t.rank; i < m; i += t.threads)
                    element(t, i, k) = element(t, i, k) * MAGNIFICATION<R>;
                if (t.rank == 0)
                    note.magnified++;
            }
            sync_member(t);
        }
        if (k + 1 < pivots) {
            s.column += (lanes * t.run + rises) * PACK;
            s.note += NOTE;
        }
        s.own += rises * PACK;
        s.layers -= rises;
        s.diagonal += rises ? 1 - layer_rows : 1;
        s.ahead--;
        if (k + 1 == pivots) {
            UNROLL
            for (int layer = 0; layer < PACKS; layer++)
                if (layer < s.layers && s.ahead > 0)
                    at<pack<T>>(memory, s.own)[layer] = x[layer];
            s.layers = 0;
        }
    }
    ROLLED
    for (int k = t.rank; k < pivots; k += t.threads) {
        R beta = t.notes[k].beta;
        for (int times = t.notes[k].magnified; times > 0; times--)
            beta /= MAGNIFICATION<R>;
        element(t, k, k) = from_parts<T>(beta);
    }
}

#endif
