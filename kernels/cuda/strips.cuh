/* Blocks of reflectors, applied on the tensor cores.
 *
 * A strip is a slab's worth of columns, which one warp takes. It is held transposed, a tile of
 * eight rows in each block of sums. Sums serve as a left operand as they lie, so V^H C, its product
 * with T and the update of C pass nothing between lanes. All of it is in double precision.
 *
 * Within a tile, row t + 4 h is at position 2 t + h, so that four lanes read neighbours; or a lane
 * has two adjacent rows, which may then move in one piece. The rows of a resident V are positions.
 */
#ifndef KERNELS_CUDA_STRIPS_CUH
#define KERNELS_CUDA_STRIPS_CUH

#include "kernels/cuda/resident.cuh"

#include <type_traits>

template <class T>
constexpr int STRIP = SLAB_ROWS<T>;

DEVICE int row_in_tile(int half, bool adjacent = false)
{
    return adjacent ? lane_column(half) : lane_term() + STEP * half;
}

/* The lane's element in column lane_row() of a strip's panel of eight columns. A real strip has
 * two.
 */
template <class T>
DEVICE wide<T> in_panel(const sums &s, int panel, int half)
{
    return pair_in_column<T>(s, half).x[panel];
}

template <class W>
DEVICE void set_in_panel(sums &s, int panel, int half, W x)
{
    s.x[2 * panel + half] = real_part(x);
    if constexpr (IS_COMPLEX<W>)
        s.x[2 + half] = x.im;
}

/* Where a lane's elements of a strip lie, from some tile on. */
template <class T>
struct strip_cursor {
    matrix<T> a;
    char *address;
    int rows, columns; /* that are left, from the lane's own first on */
    int gap;           /* from its first row in a tile to its second */
};

template <class T>
DEVICE strip_cursor<T> cursor_in(const matrix<T> &strip, bool adjacent = false)
{
    const int i = row_in_tile(0, adjacent);
    return {strip, address_of(strip, i, lane_row()), strip.m - i, strip.n - lane_row(),
            adjacent ? 1 : STEP};
}

template <class T>
DEVICE void skip_tiles(strip_cursor<T> &at, int tiles)
{
    at.address = advanced(at.address, tiles * TILE * at.a.row_stride);
    at.rows -= tiles * TILE;
}

template <class T>
DEVICE char *address_in_tile(const strip_cursor<T> &at, int panel, int half)
{
    return advanced(at.address,
                    half * at.gap * at.a.row_stride + panel * TILE * at.a.column_stride);
}

template <class T>
DEVICE bool exists(const strip_cursor<T> &at, int panel, int half)
{
    return half * at.gap < at.rows && panel * TILE < at.columns;
}

/* Every `period`-th tile, with zeros beyond the strip. All are asked for before any is used. */
template <class T, int COUNT>
DEVICE void load_tiles(sums (&tiles)[COUNT], strip_cursor<T> at, int period = 1)
{
    T x[COUNT][2 * PAIR_ROWS<T>] = {};
    UNROLL
    for (int r = 0; r < COUNT; r++, skip_tiles(at, period)) {
        UNROLL
        for (int e = 0; e < 2 * PAIR_ROWS<T>; e++)
            load_if(exists(at, e / 2, e % 2), address_in_tile(at, e / 2, e % 2), is_aligned(at.a),
                    x[r][e]);
    }
    UNROLL
    for (int r = 0; r < COUNT; r++) {
        UNROLL
        for (int e = 0; e < 2 * PAIR_ROWS<T>; e++)
            set_in_panel(tiles[r], e / 2, e % 2,
                         convert<wide<T>>(conjugated_if(at.a.conjugated, x[r][e])));
    }
}

template <class T>
DEVICE void store_in_tile(const strip_cursor<T> &at, int panel, int half, wide<T> x)
{
    store(at.a, address_in_tile(at, panel, half), convert<T>(x), exists(at, panel, half));
}

template <class T>
DEVICE void store_tile(const strip_cursor<T> &at, const sums &tile)
{
    UNROLL
    for (int e = 0; e < 2 * PAIR_ROWS<T>; e++)
        store_in_tile(at, e / 2, e % 2, in_panel<T>(tile, e / 2, e % 2));
}

/* The lane's two positions in a column of a tile. */
template <class W>
struct both_halves {
    W x[2];
};

/* The same as the fewest pieces that memory can move. The rows in one piece are adjacent. */
template <class T>
struct halves_in_pieces {
    static constexpr int COUNT = sizeof(T) == 16 ? 2 : 1;
    complex<std::conditional_t<sizeof(T) == 4, float, double>> piece[COUNT];
};

template <class T>
constexpr bool ADJACENT = halves_in_pieces<T>::COUNT == 1;

template <class T>
DEVICE bool moves_in_pieces(const matrix<T> &a)
{
    return a.row_stride == (int64_t)sizeof(T) &&
           ((uintptr_t)a.data | (uintptr_t)a.column_stride) % alignof(halves_in_pieces<T>) == 0;
}

template <class T>
DEVICE char *piece_at(const strip_cursor<T> &at, int tile, int panel, int e)
{
    return advanced(at.address, panel * TILE * at.a.column_stride) +
           (tile * TILE + e * STEP) * sizeof(T);
}

/* For a strip that `moves_in_pieces`, and tiles that have all their rows. */
template <class T, int COUNT>
DEVICE void load_whole_tiles(sums (&tiles)[COUNT], const strip_cursor<T> &at)
{
    constexpr int PANELS = PAIR_ROWS<T>;
    halves_in_pieces<T> x[COUNT * PANELS] = {};
    UNROLL
    for (int n = 0; n < COUNT * PANELS; n++) {
        UNROLL
        for (int e = 0; e < halves_in_pieces<T>::COUNT; e++)
            load_if(n % PANELS * TILE < at.columns, piece_at(at, n / PANELS, n % PANELS, e), true,
                    x[n].piece[e]);
    }
    UNROLL
    for (int n = 0; n < 2 * COUNT * PANELS; n++)
        set_in_panel(tiles[n / 2 / PANELS], n / 2 % PANELS, n % 2,
                     convert<wide<T>>(conjugated_if(at.a.conjugated,
                                                    same_bits<both_halves<T>>(x[n / 2]).x[n % 2])));
}

template <class T, int COUNT>
DEVICE void store_whole_tiles(const sums (&tiles)[COUNT], const strip_cursor<T> &at)
{
    constexpr int PANELS = PAIR_ROWS<T>;
    UNROLL
    for (int n = 0; n < COUNT * PANELS; n++) {
        both_halves<T> both;
        UNROLL
        for (int half = 0; half < 2; half++)
            both.x[half] = conjugated_if(
                at.a.conjugated, convert<T>(in_panel<T>(tiles[n / PANELS], n % PANELS, half)));
        const auto x = same_bits<halves_in_pieces<T>>(both);
        UNROLL
        for (int e = 0; e < halves_in_pieces<T>::COUNT; e++)
            store_if(n % PANELS * TILE < at.columns, piece_at(at, n / PANELS, n % PANELS, e), true,
                     x.piece[e]);
    }
}

template <class W>
DEVICE both_halves<W> get_halves(const resident<W> &v, int I, int J, int column)
{
    both_halves<W> both;
    UNROLL
    for (int e = 0; e < 2 / PAIR_ROWS<W>; e++)
        put_pair(both.x, e, (pair<W> &)in_tile(v, I, J, place<W>(lane_column(e), column)));
    return both;
}

template <class W>
DEVICE void put_halves(const resident<W> &v, int I, int J, int column, both_halves<W> both)
{
    UNROLL
    for (int e = 0; e < 2 / PAIR_ROWS<W>; e++)
        (pair<W> &)in_tile(v, I, J, place<W>(lane_column(e), column)) = get_pair(both.x, e);
}

/* Y gains B(I, J)^H X. */
template <class W>
DEVICE void add_adjoint_product(sums &y, const resident<W> &b, int I, int J, const sums &x)
{
    const both_halves<W> both = get_halves(b, I, J, lane_row());
    UNROLL
    for (int half = 0; half < 2; half++)
        multiply(y, pair_in_column<W>(x, half), conjugated_if(true, both.x[half]));
}

/* Y gains B(I, J) X. */
template <class W>
DEVICE void add_product(sums &y, const resident<W> &b, int I, int J, const sums &x)
{
    UNROLL
    for (int half = 0; half < 2; half++)
        multiply(y, pair_in_column<W>(x, half), right_operand<false>(b, I, J, half));
}

/* Row i of the T of some reflectors. Element (l, k) of `gram` is that of V^H V above the diagonal,
 * and tau(k) on it. */
template <int ORDER, class W, class Gram>
DEVICE void find_row_of_t(W (&t)[ORDER], int i, const Gram &gram)
{
    UNROLL
    for (int k = 0; k < ORDER; k++) {
        W sum = from_parts<W>(i == k);
        UNROLL
        for (int l = 0; l < k; l++)
            sum = minus_product(sum, t[l], gram(l, k));
        t[k] = i <= k ? sum * gram(k, k) : W{};
    }
}

/* By one warp: turns the tile (J, J) of such a Gram matrix into -T. */
template <class W>
DEVICE void form_negated_t(const resident<W> &gram, int J)
{
    W t[TILE];
    __syncwarp();
    find_row_of_t(t, lane_row(), [&](int l, int k) { return in_tile(gram, J, J, place<W>(l, k)); });
    __syncwarp();
    UNROLL
    for (int k = 0; k < TILE; k++)
        if (lane_term() == k % STEP)
            in_tile(gram, J, J, place<W>(lane_row(), k)) = negated_if(true, t[k]);
}

#endif
