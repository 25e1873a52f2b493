/* Right-looking LU with partial pivoting of a resident matrix, which may go on beside and under the
 * part that has the pivots.
 *
 * A step takes a panel of eight columns. A thread holds one of its rows, and for each column every
 * warp offers its best. Then the other columns are exchanged and substituted, and the rest of the
 * matrix is updated on the tensor cores. */
#ifndef KERNELS_CUDA_RESIDENT_PIVOTED_CUH
#define KERNELS_CUDA_RESIDENT_PIVOTED_CUH

#include "kernels/cuda/pivoting.cuh"
#include "kernels/cuda/resident_steps.cuh"

/* A warp's best row, whose position is -1 if it has none. */
template <class T>
struct offer {
    shared_row<T, TILE> row;
    divisor<T> d;
    real_of<T> magnitude;
    int position;
};

/* Rows count from the panel's first. */
struct alignas(8) row_move {
    int from, to;
};

/* Two offers for each warp follow it. They take turns, so that one barrier a column is enough. */
template <class T>
struct pivoted_workspace {
    corner<T> corners[2];
    row_move moves[2 * TILE]; /* to the panel's top rows, and from them */
    int failure;
};

template <class T>
PORTABLE size_t pivoted_workspace_bytes(int warps)
{
    return sizeof(pivoted_workspace<T>) + whole_lines(2 * warps * sizeof(offer<T>));
}

template <class T>
struct elimination {
    resident<T> a;
    int rows, pivots; /* the rows are those that may be exchanged */
    int under;        /* where the other rows begin */
    bool exchanges;
    real_of<T> floor;
    member ipiv; /* may be empty */
    int first_column;
};

template <class T>
DEVICE void make_offer(offer<T> &o, const T (&x)[TILE], int k, int position, bool candidate)
{
    const divisor<T> d = divisor_of(x[k]); /* by all, since it hides behind the search */
    const real_of<T> magnitude = pivot_magnitude(x[k]);
    const bool stands_in = !__any_sync(ALL_LANES, candidate) && lane_index() == 0;
    if (!is_best<WARP>(magnitude, position, candidate) && !stands_in)
        return;
    share_row(o.row, x, k);
    o.d = d;
    o.magnitude = magnitude;
    o.position = candidate ? position : -1;
}

template <class T>
DEVICE const offer<T> &best_offer(const offer<T> *offers, int count)
{
    if (count == 1)
        return offers[0];
    const offer<T> &own = offers[smaller(lane_index(), count - 1)];
    return offers[best_lane(own.magnitude, own.position,
                            lane_index() < count && own.position >= 0)];
}

/* Factors panel J, and lists the moves that the other columns have to follow. */
template <class T>
DEVICE void factor_panel(const elimination<T> &e, int J, pivoted_workspace<T> &shared, team all,
                         pivot_record &record)
{
    const int first = J * TILE, rows = e.rows - first, pivots = e.pivots - first;
    const int origin = all.rank * WARP + lane_index(), bidders = pieces(rows, WARP);
    const bool bids = all.rank < bidders;
    T x[TILE] = {}, *in_row[TILE];
    if (origin < rows) {
        find_row(in_row, e.a, first + origin, J);
        UNROLL
        for (int k = 0; k < TILE; k++)
            x[k] = *in_row[k];
    }
    int position = origin, own_pivot = 0;
    UNROLL
    for (int k = 0; k < TILE; k++) {
        if (k >= pivots)
            break;
        offer<T> *offers = (offer<T> *)(&shared + 1) + k % 2 * all.size;
        if (bids)
            make_offer(offers[all.rank], x, k, position,
                       origin < rows && (e.exchanges ? position >= k : position == k));
        __syncthreads();
        if (!bids)
            continue;
        const offer<T> &best = best_offer(offers, bidders);
        const int chosen = best.position;
        T pivot = element_of(best.row, k);
        divisor<T> d = best.d;
        settle_pivot(pivot, d, e.floor, first + k, e.pivots, record);
        own_pivot = origin == k ? chosen : own_pivot;
        position = exchanged(position, k, chosen);
        eliminate_row(x, position, k, best.row, pivot, d);
    }
    if (origin < rows) {
        find_row(in_row, e.a, first + position, J);
        UNROLL
        for (int k = 0; k < TILE; k++)
            *in_row[k] = x[k];
    }
    if (position < TILE)
        shared.moves[position] = {origin, position};
    if (origin < TILE) {
        shared.moves[TILE + origin] = {origin, position < TILE ? origin : position};
        if (origin < pivots && e.ipiv.m > 0)
            *integer_at(&e.ipiv, first + origin) = e.first_column + first + own_pivot + 1;
    }
}

/* A warp takes a column of tiles at a time, and a lane one move in four of its columns. */
template <class T>
DEVICE void follow_moves(const resident<T> &a, int J, const row_move *moves, team all)
{
    constexpr int AT_ONCE = TILE / 2;
    const row_move own = moves[lane_index() % (2 * TILE)];
    const unsigned from = J * TILE + own.from, to = J * TILE + own.to;
    const unsigned column = lane_index() / (2 * TILE);
    const unsigned source = place<T>(from % SLAB_ROWS<T>, column);
    const unsigned target = place<T>(to % SLAB_ROWS<T>, column);
    const int others = __any_sync(ALL_LANES, from != to) ? pieces(a.n, TILE) - 1 : 0;
    ROLLED
    for (int other = all.rank; other < others; other += all.size) {
        const int I = other + (other >= J);
        T x[AT_ONCE] = {};
        UNROLL
        for (int j = 0; j < AT_ONCE; j++)
            if (from != to)
                x[j] = *(T *)(block_at(a, from / SLAB_ROWS<T>, I) + (source ^ place<T>(0, 2 * j)));
        __syncwarp();
        UNROLL
        for (int j = 0; j < AT_ONCE; j++)
            if (from != to)
                *(T *)(block_at(a, to / SLAB_ROWS<T>, I) + (target ^ place<T>(0, 2 * j))) = x[j];
    }
}

/* The tiles in `rows` and `columns` lose their row's tile K times their column's. */
template <class T>
DEVICE void update_tiles(const resident<T> &a, span rows, span columns, int K, team all)
{
    constexpr int PAIRS = TILE / PAIR_ROWS<T>; /* in a tile's column */
    const int width = columns.end - columns.first;
    const int end = rows.first < rows.end && width > 0 ? pieces(rows.end, PAIR_ROWS<T>) : 0;
    int J = columns.first + all.rank;
    ROLLED
    for (int slab = (unsigned)rows.first / PAIR_ROWS<T>; slab < end; slab++, J -= width) {
        const span pairs = {rows.first * PAIRS - slab * TILE, rows.end * PAIRS - slab * TILE};
        ROLLED
        for (; J < columns.end; J += all.size)
            update_block<true>(a, slab, J, a, false, {K, K + 1}, pairs);
    }
}

template <class T>
DEVICE resident<T> pivot_block(const elimination<T> &e)
{
    return resident_block(e.a, 0, 0, e.pivots, e.pivots);
}

/* The record is that of the first rank. Ends with a barrier, unless there are no pivots. */
template <class T>
DEVICE pivot_record eliminate(const elimination<T> &e, pivoted_workspace<T> &shared, team all)
{
    const bool has_rows_under = e.under < e.a.m;
    pivot_record record = {};
    ROLLED
    for (int J = 0; J < pieces(e.pivots, TILE); J++) {
        factor_panel(e, J, shared, all, record);
        __syncthreads();
        if (all.rank == all.size - 1)
            prepare_corner<false>(shared.corners[0], pivot_block(e), J, {false, true});
        if (all.rank == larger(all.size - 2, 0) && has_rows_under)
            prepare_corner<true>(shared.corners[1], pivot_block(e), J, {});
        follow_moves(e.a, J, shared.moves, all);
        __syncthreads();
        substitute_columns<false>(e.a, J, (J + 1) * TILE, shared.corners[0], all);
        if (has_rows_under)
            substitute_rows<IN_FULL>(e.a, e.under, J, shared.corners[1], all);
        __syncthreads();
        update_tiles(e.a, {J + 1, pieces(e.a.m, TILE)}, {J + 1, pieces(e.a.n, TILE)}, J, all);
        __syncthreads();
    }
    return record;
}

/* Solves with U for the columns beside it. Ends likewise. */
template <class T>
DEVICE void substitute_back(const elimination<T> &e, pivoted_workspace<T> &shared, team all)
{
    const int tiles = pieces(e.pivots, TILE);
    ROLLED
    for (int J = tiles - 1; J >= 0; J--) {
        if (all.rank == all.size - 1)
            prepare_corner<false>(shared.corners[0], pivot_block(e), J, {true, false});
        if (J + 1 < tiles)
            update_tiles(e.a, {0, J + 1}, {tiles, pieces(e.a.n, TILE)}, J + 1, all);
        __syncthreads();
        substitute_columns<true>(e.a, J, tiles * TILE, shared.corners[0], all);
        __syncthreads();
    }
}

#endif
