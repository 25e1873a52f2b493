/* Right-looking LU with partial pivoting of a resident matrix, which may go on beside and under the
 * part that has the pivots.
 *
 * A step factors a panel of eight columns. Then a lane takes each other column through the panel's
 * exchanges and its corner, and the rest of the matrix is updated on the tensor cores. */
#ifndef KERNELS_CUDA_RESIDENT_PIVOTED_CUH
#define KERNELS_CUDA_RESIDENT_PIVOTED_CUH

#include "kernels/cuda/resident_panel.cuh"
#include "kernels/cuda/resident_solve.cuh"

/* The workspace, the moves and the offers, for a matrix whose pivots lie in m x n. */
template <class T>
PORTABLE size_t elimination_bytes(int m, int n)
{
    const int warps = warps_for_panel<T>(m);
    return whole_lines(sizeof(panel_workspace<T>) +
                       pieces(smaller(m, n), TILE) * sizeof(panel_moves) +
                       (warps > 1 ? 2 * warps * sizeof(offer<T>) : 0));
}

/* All of it but the matrix. A barrier has to come before its use. */
template <class T>
DEVICE elimination<T> begin_elimination(char *memory, int m, int n, const front &task)
{
    auto *shared = (panel_workspace<T> *)memory;
    auto *moves = (panel_moves *)(shared + 1);
    if (threadIdx.x == 0) {
        shared->record = {};
        shared->doubted = -1;
    }
    return {.a = {},
            .rows = m,
            .pivots = smaller(m, n),
            .under = m,
            .exchanges = task.inverts || is_present(&task.ipiv),
            .floor = (real_of<T>)task.pivot_floor,
            .first_column = task.first_column,
            .shared = shared,
            .offers = (offer<T> *)(moves + pieces(smaller(m, n), TILE)),
            .moves = moves};
}

/* By a whole block. */
template <class T>
DEVICE void store_pivots(const elimination<T> &e, const member &ipiv)
{
    for (int k = (int)threadIdx.x; k < smaller(e.pivots, ipiv.m); k += (int)blockDim.x)
        *integer_at(&ipiv, k) =
            e.first_column + (k & -TILE) + e.moves[k / TILE].partner[k % TILE] + 1;
}

/* Column j follows panel J's moves, but its top rows are left in x. */
template <class T>
DEVICE void follow_moves(T (&x)[TILE], const resident<T> &a, int J, unsigned j,
                         const panel_moves moves)
{
    T top[TILE];
    get_column(top, a, J, j);
    UNROLL
    for (int k = 0; k < TILE; k++)
        x[k] = in_row(a, moves.source[k], j);
    UNROLL
    for (int k = 0; k < TILE; k++)
        in_row(a, moves.target[k], j) = top[k];
}

/* The unit lower triangle of tile (J, J). */
template <class T>
DEVICE corner_in_place<T, false, false> lower_tile(const resident<T> &a, unsigned J)
{
    return {block_at(a, J / PAIR_ROWS<T>, J), place<T>(J % PAIR_ROWS<T> * TILE, 0), nullptr};
}

/* A panel's U, for the rows under it. Its padding acts as the identity. */
template <class T>
struct upper_tile {
    const panel_workspace<T> *shared;
    int pivots;
    divisor<T> divisors[TILE];
};

template <class T>
DEVICE T factor_in(const upper_tile<T> &u, int k, int j)
{
    return k < u.pivots ? u.shared->upper[k][j] : T{};
}

template <class T>
DEVICE divisor<T> pivot_in(const upper_tile<T> &u, int k)
{
    return u.divisors[k];
}

template <class T>
DEVICE void substitute_rows_under(const elimination<T> &e, int J, team all)
{
    if (e.a.m - e.under <= all.rank * WARP)
        return;
    upper_tile<T> u = {e.shared, e.pivots - J * TILE, {}};
    const int i = lane_index() % TILE;
    const divisor<T> own = divisor_of(i < u.pivots ? e.shared->upper[i][i] : from_parts<T>(1));
    UNROLL
    for (int k = 0; k < TILE; k++)
        u.divisors[k] = {shuffled(own.reciprocal, k), shuffled(own.scale, k)};
    substitute_rows<IN_FULL>(e.a, e.under, J, u, all);
}

/* The last warps begin, since the first may have rows to do. */
template <class T>
DEVICE void follow_panel(const elimination<T> &e, int J, team all)
{
    const int first = J * TILE, others = larger(e.a.n - TILE, first);
    ROLLED
    for (int other = (all.size - 1 - all.rank) * WARP + lane_index(); other < others;
         other += all.size * WARP) {
        const int j = other < first ? other : other + TILE;
        T x[TILE];
        follow_moves(x, e.a, J, j, e.moves[J]);
        if (j > first)
            substitute<BY_ONE>(x, lower_tile(e.a, J));
        put_column(x, e.a, J, j);
    }
}

/* A slab's share of some tiles of a left operand, as a warp holds it. */
template <class T, int TILES>
struct left_slab {
    pair<double> x[TILES][2];
};

template <class T>
DEVICE pair<double> widened(pair<T> p)
{
    return same_bits<pair<double>>(convert_pair<wide<T>>(p));
}

/* The pair that starts with an element, in one access. */
template <class T>
DEVICE parts_of<T> whole_pair(const T &first)
{
    if constexpr (sizeof(pair<T>) == sizeof(sixteen_bytes))
        return same_bits<parts_of<T>>(load_whole((const sixteen_bytes &)first));
    else
        return same_bits<parts_of<T>>((const pair<T> &)first);
}

/* The blocks of a slab in `columns` lose `left` times their columns' tiles from K on; but only in
 * the lanes where that is `wanted`. Two sums overlap on the tensor cores: those of two real blocks,
 * or those for the real and the imaginary parts of the right operand. */
template <int TILES, class T, int HELD>
DEVICE void update_slab(const resident<T> &a, int slab, span columns,
                        const left_slab<T, HELD> &left, int K, bool wanted = true)
{
    constexpr int AT_ONCE = PAIR_ROWS<T>;
    ROLLED
    for (int first = columns.first; first < columns.end; first += AT_ONCE) {
        const int J[2] = {first, smaller(first + AT_ONCE, columns.end) - 1};
        sums c[2] = {};
        parts_of<T> x[AT_ONCE][2];
        UNROLL
        for (int e = 0; e < 2 * AT_ONCE; e++)
            x[e / 2][e % 2] =
                whole_pair(pair_in<T>(block_at(a, slab, J[e / 2]), own_place<T>(e % 2)).x[0]);
        UNROLL
        for (int k = 0; k < TILES; k++) {
            /* The rows of a lane's two steps are a real pair, or two complex ones. */
            parts_of<T> right[2];
            UNROLL
            for (int e = 0; e < 2; e++)
                right[e] = whole_pair(in_tile(
                    a, K + k, J[e], place<T>(lane_column(IS_COMPLEX<T> ? e : 0), lane_row())));
            UNROLL
            for (int half = 0; half < 2; half++) {
                UNROLL
                for (int e = 0; e < 2; e++) {
                    const parts_of<T> both = right[IS_COMPLEX<T> ? half : e];
                    multiply(c[e], left.x[k][half], (IS_COMPLEX<T> ? e : half) ? both.im : both.re);
                }
            }
        }
        UNROLL
        for (int e = 0; e < 2 * AT_ONCE; e++) {
            const int half = e % 2;
            double upper = c[e / 2].x[half], lower = c[e / 2].x[2 + half];
            if constexpr (IS_COMPLEX<T>) {
                upper -= c[1].x[2 + half];
                lower += c[1].x[half];
            }
            const parts_of<T> old = x[e / 2][half];
            x[e / 2][half] = {old.re - (real_of<T>)upper, old.im - (real_of<T>)lower};
        }
        UNROLL
        for (int e = 0; e < 2 * AT_ONCE; e++)
            if (wanted)
                pair_in<T>(block_at(a, slab, J[e / 2]), own_place<T>(e % 2)) =
                    same_bits<pair<T>>(x[e / 2][e % 2]);
    }
}

/* The tiles of A in `rows` and `columns` lose their row's tile K of L times their column's of A. */
template <class T>
DEVICE void update_tiles(const resident<T> &a, const resident<T> &l, span rows, span columns, int K,
                         team t)
{
    const int end = rows.first < rows.end ? pieces(rows.end, PAIR_ROWS<T>) : 0;
    ROLLED
    for (int slab = (unsigned)rows.first / PAIR_ROWS<T> + t.rank; slab < end; slab += t.size) {
        const int I = slab * PAIR_ROWS<T> + lane_row() * PAIR_ROWS<T> / TILE;
        left_slab<T, 1> left;
        UNROLL
        for (int half = 0; half < 2; half++)
            left.x[0][half] = widened(pair_in<T>(block_at(l, slab, K), own_place<T>(half)));
        update_slab<1>(a, slab, columns, left, K,
                       IS_COMPLEX<T> || (I >= rows.first && I < rows.end));
    }
}

/* Ends with a barrier, unless there are no pivots. */
template <class T>
DEVICE void eliminate(const elimination<T> &e, team all)
{
    ROLLED
    for (int J = 0; J < pieces(e.pivots, TILE); J++) {
        factor_panel(e, J, all);
        if (all.rank == 0)
            store_upper(e, J);
        follow_panel(e, J, all);
        substitute_rows_under(e, J, all);
        __syncthreads();
        if ((J + 1) * TILE >= e.a.n)
            break;
        update_tiles(e.a, e.a, {J + 1, pieces(e.a.m, TILE)}, {J + 1, pieces(e.a.n, TILE)}, J, all);
        __syncthreads();
    }
}

/* Solves with U for the columns beside it. One column alone is a vector, and needs no barrier a
 * tile. The memory is divisors_bytes. Ends with a barrier. */
template <class T>
DEVICE void substitute_back(const elimination<T> &e, char *memory, team all)
{
    const resident<T> u = resident_block(e.a, 0, 0, e.pivots, e.pivots);
    const int tiles = pieces(e.pivots, TILE), first = tiles * TILE;
    if (e.a.n == first + 1) {
        T *x = (T *)memory;
        if (all.rank == 0) {
            for (int i = lane_index(); i < e.pivots; i += WARP)
                x[i] = element(e.a, i, first);
            __syncwarp();
            solve_vector<false, true>(x, u, false, false);
            for (int i = lane_index(); i < e.pivots; i += WARP)
                element(e.a, i, first) = x[i];
        }
        __syncthreads();
        return;
    }
    auto *divisors = (divisor<T> *)memory;
    take_divisors(divisors, u, false);
    ROLLED
    for (int J = tiles - 1; J >= 0; J--) {
        if (J + 1 < tiles)
            update_tiles(e.a, e.a, {0, J + 1}, {tiles, pieces(e.a.n, TILE)}, J + 1, all);
        __syncthreads();
        ROLLED
        for (int j = first + all.rank * WARP + lane_index(); j < e.a.n; j += all.size * WARP) {
            T column[TILE], x[TILE];
            get_column(column, e.a, J, j);
            UNROLL
            for (int k = 0; k < TILE; k++)
                x[k] = column[TILE - 1 - k];
            substitute<IN_FULL>(x, corner_at<false, true>(u, J, divisors));
            UNROLL
            for (int k = 0; k < TILE; k++)
                column[TILE - 1 - k] = x[k];
            put_column(column, e.a, J, j);
        }
        __syncthreads();
    }
}

#endif
