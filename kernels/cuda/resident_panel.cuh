/* LU with partial pivoting of a panel: eight columns of a resident matrix.
 *
 * A lane holds up to four rows in registers, so one warp takes most panels alone and needs no
 * barrier. Rows never move while they are there. The lane that has the pivot writes its row of U to
 * shared memory, where all read it, and the row retires. If several warps share a panel, each
 * offers its best row, and they choose again among the offers.
 *
 * That is the quick way of bids.cuh. A panel that it leaves in doubt is factored in shared memory
 * instead. Positions count from the panel's first row. */
#ifndef KERNELS_CUDA_RESIDENT_PANEL_CUH
#define KERNELS_CUDA_RESIDENT_PANEL_CUH

#include "kernels/cuda/bids.cuh"
#include "kernels/cuda/resident_steps.cuh"

/* Of a lane's rows. */
template <class T>
constexpr int MOST_HEIGHT = sizeof(T) == 16 ? 2 : 4;

constexpr int MOST_WARPS = 16;

template <class T>
PORTABLE int warps_for_panel(int rows)
{
    return pieces(rows, MOST_HEIGHT<T> * WARP);
}

template <class T>
struct alignas(16) offer {
    T row[TILE];
    int bid, position;
};

/* What a panel has done to the rows, for the other columns to follow: top row k gets the row that
 * starts at `source[k]`, and goes to `target[k]`. */
struct alignas(16) panel_moves {
    unsigned source[TILE], target[TILE];
    int partner[TILE]; /* LAPACK's pivots */
};

template <class T>
struct alignas(16) panel_workspace {
    union {
        T upper[TILE][TILE]; /* the last panel's U, which is not in the matrix yet */
        candidate_row<T> candidates[MOST_WARPS];
    };
    pivot_record record;
    int doubted; /* the first column of the last panel that was left in doubt */
};

template <class T>
struct elimination {
    resident<T> a;
    int rows, pivots; /* the rows are those that may be exchanged */
    int under;        /* where the other rows begin */
    bool exchanges;
    real_of<T> floor;
    int first_column;

    panel_workspace<T> *shared;
    offer<T> *offers;   /* two for each warp, which take turns, so one barrier a column is enough */
    panel_moves *moves; /* for each panel */
};

/* Where row i of a rectangle starts, and its element j. */
template <class T>
DEVICE unsigned row_start(const resident<T> &a, unsigned i)
{
    return i / SLAB_ROWS<T> * a.pitch + place<T>(i % SLAB_ROWS<T>, 0);
}

template <class T>
DEVICE T &in_row(const resident<T> &a, unsigned start, unsigned j)
{
    constexpr unsigned COLUMN = TILE * sizeof(pair<T>);
    const unsigned offset = place<T>(0, j);
    return *(T *)(a.data + (start ^ offset % COLUMN) + offset / COLUMN * COLUMN);
}

/* Row r of a lane is named r * WARP + lane, and when it retires, RETIRED | its position. Until then
 * only the first can change its position. */
template <class T, int HEIGHT>
struct panel_rows {
    T x[HEIGHT][TILE];
    int names[HEIGHT];
    int position;
    doubts noted;
    int bids[HEIGHT], best, name; /* for the present column; the last two are the warp's */
};

template <class T, int HEIGHT>
DEVICE void load_panel(panel_rows<T, HEIGHT> &own, const elimination<T> &e, int J, team t)
{
    const resident<T> panel = resident_block(e.a, 0, J * TILE, e.rows, TILE);
    const int first = J * TILE, rows = e.rows - first;
    own.position = t.rank * HEIGHT * WARP + lane_index();
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        const int i = own.position + r * WARP;
        const unsigned start = row_start(panel, first + smaller(i, rows - 1));
        own.names[r] = i < rows ? r * WARP + lane_index() : RETIRED | i;
        UNROLL
        for (int k = 0; k < TILE; k++)
            own.x[r][k] = in_row(panel, start, k);
    }
}

/* Writes out the warp's best row for column k. */
template <bool TOGETHER, class T, int HEIGHT>
DEVICE void offer_pivot(panel_rows<T, HEIGHT> &own, int k, const elimination<T> &e, int J, team t)
{
    constexpr int NAMES = HEIGHT * WARP;
    own.best = INT32_MIN;
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        own.bids[r] = bid_of<NAMES>(own.x[r][k], own.names[r]);
        own.best = larger(own.best, own.bids[r]);
    }
    own.best = warp_maximum(own.best);
    own.name = e.exchanges ? own.best & (NAMES - 1) : k;
    offer<T> &ours = e.offers[k % 2 * t.size + t.rank];
    T *row = TOGETHER ? ours.row : e.shared->upper[k];
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        UNROLL
        for (int j = k; j < TILE; j++)
            if (own.names[r] == own.name)
                row[j] = own.x[r][j];
    }
    if ((unsigned)own.name % WARP == (unsigned)lane_index()) {
        (TOGETHER ? ours.position : e.moves[J].partner[k]) =
            own.name < WARP ? own.position : t.rank * NAMES + own.name;
        if (TOGETHER)
            ours.bid = own.best & -NAMES;
    }
}

/* Retires the row of the best offer, and returns where that can be read. */
template <bool TOGETHER, class T, int HEIGHT>
DEVICE const T *take_pivot(panel_rows<T, HEIGHT> &own, int k, const elimination<T> &e, int J,
                           team t)
{
    const T *row = e.shared->upper[k];
    const int *position = &e.moves[J].partner[k];
    bool wins = true;
    if constexpr (TOGETHER) {
        const offer<T> *offers = e.offers + k % 2 * t.size;
        const int bid = lane_index() < t.size ? offers[lane_index()].bid | lane_index() : RETIRED;
        const int overall = warp_maximum(bid), winner = e.exchanges ? overall & (WARP - 1) : 0;
        note_bid(own.noted, bid, overall);
        wins = winner == t.rank;
        row = offers[winner].row;
        position = &offers[winner].position;
        const T x = row[lane_index() % TILE];
        const int chosen = *position;
        if (wins && lane_index() < TILE)
            e.shared->upper[k][lane_index()] = x;
        if (wins && lane_index() == 0)
            e.moves[J].partner[k] = chosen;
    }
    const int name = wins ? own.name : HEIGHT * WARP;
    doubts further = own.noted;
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        note_bid(further, own.bids[r], own.best);
        own.names[r] = own.names[r] == name ? RETIRED | k : own.names[r];
    }
    own.noted = wins ? further : own.noted;
    own.position = own.position == k ? *position : own.position;
    return (const T *)__builtin_assume_aligned(row, 16);
}

/* A row that has retired goes on with anything in its part of U. */
template <class T, int HEIGHT>
DEVICE void eliminate_column(panel_rows<T, HEIGHT> &own, int k, const T *row)
{
    note_pivot(own.noted, row[k]);
    const T reciprocal = ordinary_reciprocal(row[k]);
    UNROLL
    for (int r = 0; r < HEIGHT; r++)
        own.x[r][k] = own.x[r][k] * reciprocal;
    UNROLL
    for (int j = k + 1; j < TILE; j++) {
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            own.x[r][j] = minus_product(own.x[r][j], own.x[r][k], row[j]);
    }
}

template <class T, int HEIGHT>
DEVICE void store_panel(const panel_rows<T, HEIGHT> &own, const elimination<T> &e, int J, team t)
{
    const resident<T> panel = resident_block(e.a, 0, J * TILE, e.rows, TILE);
    const int first = J * TILE, rows = e.rows - first;
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        const int i = (t.rank * HEIGHT + r) * WARP + lane_index();
        const int position = own.names[r] < 0 ? own.names[r] & ~RETIRED : r == 0 ? own.position : i;
        const unsigned start = row_start(panel, first + position);
        UNROLL
        for (int k = 0; k < TILE; k++)
            if (i < rows)
                in_row(panel, start, k) = own.x[r][k];
        if (position < TILE)
            e.moves[J].source[position] = row_start(panel, first + i);
        if (r == 0 && i < TILE)
            e.moves[J].target[i] = start;
    }
}

/* By one warp; or TOGETHER by a block, whose warps beyond the team only keep the barriers. A named
 * barrier would spare them that, but compute-sanitizer's racecheck cannot follow one. */
template <int HEIGHT, bool TOGETHER, class T>
DEVICE void factor_quickly(const elimination<T> &e, int J, team t)
{
    const int first = J * TILE, pivots = e.pivots - first;
    const bool has_rows = t.rank < t.size;
    panel_rows<T, HEIGHT> own = {};
    if (has_rows) {
        load_panel(own, e, J, t);
        offer_pivot<TOGETHER>(own, 0, e, J, t);
    }
    UNROLL
    for (int k = 0; k < TILE; k++) {
        if constexpr (TOGETHER)
            __syncthreads();
        else
            __syncwarp();
        if (has_rows) {
            eliminate_column(own, k, take_pivot<TOGETHER>(own, k, e, J, t));
            if (k + 1 < TILE)
                offer_pivot<TOGETHER>(own, k + 1, e, J, t);
        }
        if (k + 1 >= pivots)
            break;
    }

    bool doubted =
        has_rows && __any_sync(ALL_LANES, (e.exchanges & (own.noted.closest < HEIGHT * WARP)) |
                                              !are_ordinary(own.noted, e.floor));
    if (doubted && lane_index() == 0)
        e.shared->doubted = e.first_column + first;
    if constexpr (TOGETHER) {
        __syncthreads();
        doubted = e.shared->doubted == e.first_column + first;
    }
    if (has_rows && !doubted)
        store_panel(own, e, J, t);
}

/* By a whole block, a thread a row. Ends with a barrier. */
template <class T>
DEVICE void factor_with_care(const elimination<T> &e, int J)
{
    const resident<T> panel = resident_block(e.a, 0, J * TILE, e.rows, TILE);
    const int first = J * TILE, pivots = smaller(e.pivots - first, TILE), thread = (int)threadIdx.x;
    panel_moves &moves = e.moves[J];
    ROLLED
    for (int k = 0; k < pivots; k++) {
        const int diagonal = first + k, end = e.exchanges ? e.rows : diagonal + 1;
        candidate_row<T> best = {{}, -1};
        ROLLED
        for (int i = diagonal + thread; i < end; i += (int)blockDim.x)
            improve(best, element(panel, i, k), i);
        best = best_in_block(best, e.shared->candidates);
        divisor<T> d = divisor_of(best.pivot);
        pivot_record ignored = {};
        settle_pivot(best.pivot, d, e.floor, e.first_column + diagonal, INT32_MAX,
                     thread == 0 ? e.shared->record : ignored);
        if (thread < TILE) {
            const T x = element(panel, diagonal, thread), y = element(panel, best.row, thread);
            element(panel, best.row, thread) = x;
            element(panel, diagonal, thread) = thread == k ? best.pivot : y;
        }
        if (thread == 0)
            moves.partner[k] = best.row - first;
        __syncthreads();
        ROLLED
        for (int i = diagonal + 1 + thread; i < e.rows; i += (int)blockDim.x) {
            const T multiplier = element(panel, i, k) = divided(element(panel, i, k), d);
            ROLLED
            for (int j = k + 1; j < TILE; j++)
                element(panel, i, j) =
                    minus_product(element(panel, i, j), multiplier, element(panel, diagonal, j));
        }
    }
    if (thread < TILE) {
        int source = thread, target = thread;
        ROLLED
        for (int k = 0; k < pivots; k++) {
            source = exchanged(source, pivots - 1 - k, moves.partner[pivots - 1 - k]);
            target = exchanged(target, k, moves.partner[k]);
            e.shared->upper[k][thread] = element(panel, first + k, thread);
        }
        moves.source[thread] = row_start(panel, first + source);
        moves.target[thread] = row_start(panel, first + target);
    }
    __syncthreads();
}

/* Factors panel J, by a whole block that has enough warps for it. Ends with a barrier. */
template <class T>
DEVICE void factor_panel(const elimination<T> &e, int J, team all)
{
    const int rows = e.rows - J * TILE;
    const team t = {warps_for_panel<T>(rows), all.rank};
    if (t.size > 1)
        factor_quickly<MOST_HEIGHT<T>, true>(e, J, t);
    else if (t.rank == 0 && rows <= WARP)
        factor_quickly<1, false>(e, J, alone());
    else if (t.rank == 0 && (MOST_HEIGHT<T> == 2 || rows <= 2 * WARP))
        factor_quickly<2, false>(e, J, alone());
    else if (t.rank == 0)
        factor_quickly<MOST_HEIGHT<T>, false>(e, J, alone());
    __syncthreads();
    if (shuffled(e.shared->doubted, 0) == e.first_column + J * TILE)
        factor_with_care(e, J);
}

/* By one warp. */
template <class T>
DEVICE void store_upper(const elimination<T> &e, int J)
{
    UNROLL
    for (int half = 0; half < 2; half++) {
        const int i = lane_row(), j = lane_column(half);
        if (i <= j && J * TILE + i < e.pivots)
            in_tile(e.a, J, J, place<T>(i, j)) = e.shared->upper[i][j];
    }
}

#endif
