/* Long products for the warps of a block, each of which holds a strip of the result.
 *
 * The factors pass through shared memory, copied asynchronously ahead of their use. A layer is
 * eight terms of the sum: a panel of A for each row of warps, and a panel of B for each column. The
 * warps that share a panel take turns to copy it. A stage is the layers between two barriers. */
#ifndef KERNELS_CUDA_PIPELINE_CUH
#define KERNELS_CUDA_PIPELINE_CUH

#include "kernels/cuda/product.cuh"

#ifndef STAGE_COUNT
#define STAGE_COUNT 2
#endif
#ifndef LAYER_COUNT
#define LAYER_COUNT 2
#endif
constexpr int STAGES = STAGE_COUNT, LAYERS = LAYER_COUNT;

/* A strip takes 64 registers in every type. */
constexpr int STRIP_HEIGHT = 4, STRIP_ROWS = STRIP_HEIGHT * TILE;

template <class T>
constexpr int STRIP_WIDTH = IS_COMPLEX<T> ? 2 : 4;

template <class T>
constexpr int STRIP_COLUMNS = STRIP_WIDTH<T> *TILE;

template <class T>
using strip = tiles<T, STRIP_HEIGHT, STRIP_WIDTH<T>>;

/* A panel is stored by terms. The padding keeps a tile's reads free of bank conflicts, and in a
 * panel of B it holds the term's weight. */
template <class T, int ROWS>
constexpr int PITCH = ROWS + 32 / sizeof(T);

/* How the warps of a block stand, and where this one does. */
struct warp_grid {
    int down, across;
    int row, column;
};

template <class T>
PORTABLE int layer_elements(int down, int across)
{
    return TILE * (down * PITCH<T, STRIP_ROWS> + across * PITCH<T, STRIP_COLUMNS<T>>);
}

template <class T>
PORTABLE size_t pipeline_bytes(int down, int across)
{
    return sizeof(T) * STAGES * LAYERS * layer_elements<T>(down, across);
}

/* A lane's part in copying one factor. A panel is cut into slots of 32 elements that are close in
 * global memory: runs down the columns, or four rows of a row-major factor. */
struct feed {
    const char *source;
    int64_t row_stride, term_stride;
    int target; /* in a layer, in elements */
    int slots;  /* how many are within the factor's rows */
    int turn;   /* the layers until this warp copies one */
    bool by_rows, aligned;
};

template <int ROWS>
DEVICE int first_term(bool by_rows)
{
    return by_rows ? lane_index() % TILE : lane_index() / ROWS;
}

template <int ROWS, bool INTERLEAVED, class T>
DEVICE feed feed_from(matrix<T> a, int panel, int turn)
{
    const bool by_rows = is_row_major(a);
    const int i = by_rows ? lane_index() / TILE : lane_index() % ROWS;
    const int k = first_term<ROWS>(by_rows);
    return {address_of(a, i, k),
            a.row_stride,
            a.column_stride,
            panel + k * PITCH<T, ROWS> + (INTERLEAVED ? interleaved_place(i) : i),
            i >= a.m  ? 0
            : by_rows ? pieces(a.m - i, 4)
                      : TILE,
            turn,
            by_rows,
            is_aligned(a)};
}

/* Copies a panel in pieces of PIECE bytes. What lies beyond the factor, or its `terms`, becomes 0.
 */
template <int ROWS, bool INTERLEAVED, bool BY_ROWS, int PIECE, class T>
DEVICE void copy_slots(const feed &f, T *layer, int terms)
{
    constexpr int TERMS = WARP / ROWS; /* in a slot that runs down the columns */
    int valid = f.slots;
    if (terms < TILE) {
        const int left = terms - first_term<ROWS>(BY_ROWS);
        valid = left <= 0 ? 0 : BY_ROWS ? valid : smaller(valid, pieces(left, TERMS));
    }
    const char *source = f.source;
    UNROLL
    for (int slot = 0; slot < ROWS * TILE / WARP; slot++) {
        const int place = !BY_ROWS      ? slot * TERMS * PITCH<T, ROWS>
                          : INTERLEAVED ? interleaved_place(4 * slot)
                                        : 4 * slot;
        UNROLL
        for (int byte = 0; byte < (int)sizeof(T); byte += PIECE)
            copy_async<PIECE>((char *)(layer + f.target + place) + byte, advanced(source, byte),
                              slot < valid);
        source = advanced(source, BY_ROWS ? 4 * f.row_stride : TERMS * f.term_stride);
    }
}

/* Moves on by a layer, which is copied if it is `wanted` and this warp's turn among `warps`. */
template <int ROWS, bool INTERLEAVED, class T>
DEVICE void copy_panel(feed &f, T *layer, int terms, int warps, bool wanted)
{
    constexpr int WHOLE = sizeof(T), PART = sizeof(real_of<T>);
    if (wanted && (warps == 1 || f.turn == 0)) {
        if (f.aligned && f.by_rows)
            copy_slots<ROWS, INTERLEAVED, true, WHOLE>(f, layer, terms);
        else if (f.aligned)
            copy_slots<ROWS, INTERLEAVED, false, WHOLE>(f, layer, terms);
        else if (f.by_rows)
            copy_slots<ROWS, INTERLEAVED, true, PART>(f, layer, terms);
        else
            copy_slots<ROWS, INTERLEAVED, false, PART>(f, layer, terms);
    }
    f.turn = (f.turn == 0 ? warps : f.turn) - 1;
    f.source = advanced(f.source, TILE * f.term_stride);
}

/* An UPDATE is what a factorization takes from a strip: it is subtracted, has no weights, and is
 * whole layers long. */
template <class T, bool UPDATE>
struct pipeline {
    warp_grid grid;
    T *layers;
    feed a, b;
    matrix<real_of<T>> weights;
    bool weighted, conjugate_a, conjugate_b;
    int rows, columns; /* of this warp's strip */
    int terms, uncopied;
};

template <class T>
DEVICE int a_panel(warp_grid grid)
{
    return layer_elements<T>(grid.row, 0);
}

template <class T>
DEVICE int b_panel(warp_grid grid)
{
    return layer_elements<T>(grid.down, grid.column);
}

template <class T, bool UPDATE>
DEVICE T *layer_of(const pipeline<T, UPDATE> &p, int stage, int layer)
{
    return p.layers + (stage * LAYERS + layer) * layer_elements<T>(p.grid.down, p.grid.across);
}

template <class T, bool UPDATE>
DEVICE void fill_stage(pipeline<T, UPDATE> &p, int stage)
{
    constexpr int COLUMNS = STRIP_COLUMNS<T>;
    ROLLED
    for (int index = 0; index < LAYERS && p.uncopied > 0; index++, p.uncopied -= TILE) {
        T *layer = layer_of(p, stage, index);
        const int terms = UPDATE ? TILE : p.uncopied, k = lane_index();
        if (p.weighted && p.b.turn == 0 && k < TILE)
            copy_async<sizeof(real_of<T>)>(
                layer + b_panel<T>(p.grid) + k * PITCH<T, COLUMNS> + COLUMNS,
                address_of(p.weights, p.terms - terms + k, 0), k < terms);
        copy_panel<STRIP_ROWS, false>(p.a, layer, terms, p.grid.across, p.rows > 0);
        copy_panel<COLUMNS, true>(p.b, layer, terms, p.grid.down, p.columns > 0);
    }
    commit_copies();
}

/* Starts the first copies. The factors begin at this warp's strip, and have the same number of
 * terms in all warps. Warps whose strip is empty take part too. */
template <bool UPDATE, class T>
DEVICE pipeline<T, UPDATE> start_pipeline(factors<T> f, warp_grid grid, char *memory)
{
    pipeline<T, UPDATE> p = {
        grid,
        (T *)memory,
        feed_from<STRIP_ROWS, false>(f.a, a_panel<T>(grid), grid.column),
        feed_from<STRIP_COLUMNS<T>, true>(f.b, b_panel<T>(grid), grid.down - 1 - grid.row),
        f.weights,
        !UPDATE && f.weights.m > 0,
        f.a.conjugated,
        f.b.conjugated,
        f.a.m,
        f.b.m,
        f.a.n,
        f.a.n};
    ROLLED
    for (int stage = 0; stage < STAGES - 1; stage++)
        fill_stage(p, stage);
    return p;
}

template <int ROWS, class T>
DEVICE wide<T> panel_element(const T *panel, int tile, int half)
{
    return convert<wide<T>>(panel[tile_column(half) * PITCH<T, ROWS> + tile * TILE + tile_row()]);
}

/* `upper` and `lower` are the columns that matter in the two halves of the strip. */
template <class T, bool UPDATE>
DEVICE void multiply_layer(strip<T> &c, const pipeline<T, UPDATE> &p, const T *layer, int upper,
                           int lower)
{
    constexpr int COLUMNS = STRIP_COLUMNS<T>;
    tiles<T, STRIP_HEIGHT, 1> a;
    wide<T> b[STRIP_WIDTH<T>][2];
    UNROLL
    for (int half = 0; half < 2; half++) {
        UNROLL
        for (int i = 0; i < STRIP_HEIGHT; i++)
            a.x[i][0][half] = conjugated_if(
                p.conjugate_a, panel_element<STRIP_ROWS>(layer + a_panel<T>(p.grid), i, half));
        UNROLL
        for (int j = 0; j < STRIP_WIDTH<T>; j++)
            b[j][half] = negated_if(
                UPDATE, conjugated_if(p.conjugate_b,
                                      panel_element<COLUMNS>(layer + b_panel<T>(p.grid), j, half)));
    }
    if (p.weighted) {
        UNROLL
        for (int e = 0; e < 2 * STRIP_WIDTH<T>; e++) {
            const T *term = layer + b_panel<T>(p.grid) + tile_column(e % 2) * PITCH<T, COLUMNS>;
            b[e / 2][e % 2] = b[e / 2][e % 2] * (double)*(const real_of<T> *)(term + COLUMNS);
        }
    }
    if (smaller(upper, lower) > COLUMNS - TILE) {
        UNROLL
        for (int j = 0; j < STRIP_WIDTH<T>; j++)
            multiply_column(c, j, a, 0, b[j]);
        return;
    }
    UNROLL
    for (int j = 0; j < STRIP_WIDTH<T>; j++) {
        if (j * TILE < upper)
            multiply_column(c, j, a, 0, b[j], 0, 2);
        if (j * TILE < lower)
            multiply_column(c, j, a, 0, b[j], 2, 4);
    }
}

/* The strip gains or loses A W B^T, as far as its diagonal. Unless there are no terms, this ends
 * with a barrier, after which the next pipeline may start. */
template <class T, bool UPDATE>
DEVICE void run_pipeline(strip<T> &c, pipeline<T, UPDATE> &p, int diagonal = NO_DIAGONAL)
{
    constexpr int HALF = STRIP_ROWS / 2;
    const int upper = p.rows > 0 ? smaller(p.columns, diagonal + HALF) : 0;
    const int lower = p.rows > HALF ? smaller(p.columns, diagonal + STRIP_ROWS) : 0;
    int current = 0, spent = STAGES - 1;
    ROLLED
    for (int left = p.terms; left > 0; left -= LAYERS * TILE) {
        wait_for_copies<STAGES - 2>();
        __syncthreads();
        fill_stage(p, spent);
        ROLLED
        for (int layer = 0; layer < LAYERS && layer * TILE < left && larger(upper, lower) > 0;
             layer++)
            multiply_layer(c, p, layer_of(p, current, layer), upper, lower);
        spent = current;
        current = current == STAGES - 1 ? 0 : current + 1;
    }
    if (p.terms > 0)
        __syncthreads();
}

/* The warps of a block compute the block of C at (i, j), a strip each. */
template <class T>
DEVICE void multiply_block(const product &task, factors<T> f, matrix<T> c, int i, int j,
                           warp_grid grid, char *memory)
{
    i += smaller(grid.row * STRIP_ROWS, c.m - i);
    j += smaller(grid.column * STRIP_COLUMNS<T>, c.n - j);
    f.a = submatrix(f.a, i, 0, c.m - i);
    f.b = submatrix(f.b, j, 0, c.n - j);
    auto p = start_pipeline<false>(f, grid, memory);
    strip<T> sum = {};
    run_pipeline(sum, p, task.part == SHOAL_LOWER ? diagonal_at(i, j) : NO_DIAGONAL);
    store_product(sum, p.terms, task, c, i, j);
}

#endif
