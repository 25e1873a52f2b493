/* The two steps of every elimination in shared memory, which goes eight columns at a time: a block
 * loses a product on the tensor cores, and a lane takes a row or a column through the tile on the
 * diagonal. That is substitution proper, and not a product with an inverse, whose error grows with
 * the tile's condition. */
#ifndef KERNELS_CUDA_RESIDENT_STEPS_CUH
#define KERNELS_CUDA_RESIDENT_STEPS_CUH

#include "kernels/cuda/resident.cuh"

/* Of tiles, or of the pairs in a slab. */
struct span {
    int first, end;
};

/* The product of a block and a tile. Complex ones take two sums, for B's real and imaginary parts,
 * whose steps overlap on the tensor cores. */
template <bool TRANSPOSED, class T>
DEVICE void multiply_tile(sums (&c)[2], const resident<T> &x, int slab, const resident<T> &b, int J,
                          int K)
{
    UNROLL
    for (int half = 0; half < 2; half++) {
        const T right = right_operand<TRANSPOSED>(b, J, K, half);
        const auto left = same_bits<pair<double>>(
            convert_pair<wide<T>>(pair_in<T>(block_at(x, slab, K), own_place<T>(half))));
        multiply(c[0], left, real_part(right));
        if constexpr (IS_COMPLEX<T>)
            multiply(c[1], left, imaginary_part(right));
    }
}

/* Block (slab, J) of X loses X(slab, K) B(J, K)^T for all K of the span, which is not empty; but
 * only in the given pairs. */
template <bool TRANSPOSED, class T>
DEVICE void update_block(const resident<T> &x, int slab, int J, const resident<T> &b,
                         bool conjugate, span terms, span pairs = {0, TILE})
{
    sums c[2] = {};
    multiply_tile<TRANSPOSED>(c, x, slab, b, J, terms.first);
    UNROLL_TWICE
    for (int K = terms.first + 1; K < terms.end; K++)
        multiply_tile<TRANSPOSED>(c, x, slab, b, J, K);
    if (lane_row() < pairs.first || lane_row() >= pairs.end)
        return;
    parts_of<T> old[2];
    UNROLL
    for (int half = 0; half < 2; half++)
        old[half] = same_bits<parts_of<T>>(pair_in<T>(block_at(x, slab, J), own_place<T>(half)));
    UNROLL
    for (int half = 0; half < 2; half++) {
        double first = c[0].x[half], second = c[0].x[2 + half];
        if constexpr (IS_COMPLEX<T>) {
            first = fma(conjugate ? 1. : -1., c[1].x[2 + half], first);
            second = fma(conjugate ? -1. : 1., c[1].x[half], second);
        }
        pair_in<T>(block_at(x, slab, J), own_place<T>(half)) = same_bits<pair<T>>(
            parts_of<T>{old[half].re - (real_of<T>)first, old[half].im - (real_of<T>)second});
    }
}

/* Likewise for the blocks of column J from slab `first` down. */
template <bool TRANSPOSED, class T>
DEVICE void update_column(const resident<T> &x, int first, int J, const resident<T> &b,
                          bool conjugate, span terms, team t)
{
    ROLLED
    for (int slab = first + t.rank; slab < slab_count(x); slab += t.size)
        update_block<TRANSPOSED>(x, slab, J, b, conjugate, terms);
}

/* A tile on the diagonal, ready for substitution: unknown j loses unknown k times factor[k][j]. */
template <class T>
struct alignas(128) corner {
    T factor[TILE][TILE];
    divisor<T> pivot[TILE];
};

/* How much of a divisor is needed: none for a unit diagonal, and for Cholesky's only the scale. */
enum division { BY_ONE, BY_SCALE, IN_FULL };

template <class T>
DEVICE T factor_in(const corner<T> &c, int k, int j)
{
    return c.factor[k][j];
}

template <class T>
DEVICE divisor<T> pivot_in(const corner<T> &c, int k)
{
    return c.pivot[k];
}

/* The same, read in place from a triangle or its transpose. An UPPER one is reversed. */
template <class T, bool TRANSPOSED, bool UPPER>
struct corner_in_place {
    const char *block;
    unsigned half; /* the place of its first row */
    const divisor<T> *pivot;
};

template <bool TRANSPOSED, bool UPPER, class T>
DEVICE corner_in_place<T, TRANSPOSED, UPPER> corner_at(const resident<T> &t, unsigned J,
                                                       const divisor<T> *divisors)
{
    return {block_at(t, J / PAIR_ROWS<T>, J), place<T>(J % PAIR_ROWS<T> * TILE, 0),
            divisors + J * TILE};
}

/* Spelt so that all elements are at constant offsets from two addresses. */
template <class T, bool TRANSPOSED, bool UPPER>
DEVICE T factor_in(const corner_in_place<T, TRANSPOSED, UPPER> &c, int k, int j)
{
    const int reversal = UPPER ? TILE - 1 : 0;
    const int row = (TRANSPOSED ? k : j) ^ reversal, column = (TRANSPOSED ? j : k) ^ reversal;
    const unsigned offset = place<T>(row & -PAIR_ROWS<T>, column);
    const char *base =
        offset & place<T>(TILE % SLAB_ROWS<T>, 0) ? c.block - c.half : c.block + c.half;
    const pair<T> both = *(const pair<T> *)(base + offset);
    return both.x[row % PAIR_ROWS<T>];
}

template <class T, bool TRANSPOSED, bool UPPER>
DEVICE divisor<T> pivot_in(const corner_in_place<T, TRANSPOSED, UPPER> &c, int k)
{
    return c.pivot[UPPER ? TILE - 1 - k : k];
}

template <division DIVISION, class T, class Corner>
DEVICE void substitute(T (&x)[TILE], const Corner &c)
{
    UNROLL
    for (int k = 0; k < TILE; k++) {
        if (DIVISION != BY_ONE)
            x[k] =
                DIVISION == BY_SCALE ? x[k] * pivot_in(c, k).scale : divided(x[k], pivot_in(c, k));
        UNROLL
        for (int j = k + 1; j < TILE; j++)
            x[j] = minus_product(x[j], x[k], factor_in(c, k, j));
    }
}

/* A lane takes a row, from row `first` down. */
template <division DIVISION, class T, class Corner>
DEVICE void substitute_rows(const resident<T> &r, int first, int J, const Corner &c, team t,
                            bool backward = false, bool conjugate = false)
{
    ROLLED
    for (int i = first + t.rank * WARP + lane_index(); i < r.m; i += t.size * WARP) {
        T *in_row[TILE], x[TILE];
        find_row(in_row, r, i, J, backward);
        UNROLL
        for (int k = 0; k < TILE; k++)
            x[k] = conjugated_if(conjugate, *in_row[k]);
        substitute<DIVISION>(x, c);
        UNROLL
        for (int k = 0; k < TILE; k++)
            *in_row[k] = conjugated_if(conjugate, x[k]);
    }
}

/* The pairs of column j in row I of tiles. */
template <class T>
DEVICE pair<T> &pair_of_column(const resident<T> &a, int I, unsigned j, int e)
{
    return (pair<T> &)in_tile(a, I, j / TILE,
                              place<T>(0, j % TILE) ^ place<T>(e * PAIR_ROWS<T>, 0));
}

template <class T>
DEVICE void get_column(T (&x)[TILE], const resident<T> &a, int I, unsigned j)
{
    UNROLL
    for (int e = 0; e < TILE / PAIR_ROWS<T>; e++)
        put_pair(x, e, pair_of_column(a, I, j, e));
}

template <class T>
DEVICE void put_column(const T (&x)[TILE], const resident<T> &a, int I, unsigned j)
{
    UNROLL
    for (int e = 0; e < TILE / PAIR_ROWS<T>; e++)
        pair_of_column(a, I, j, e) = get_pair(x, e);
}

/* A lane takes a column of row J of tiles through a unit lower corner, from column `first` on. The
 * last warps begin, since the first may have rows to do. */
template <class T>
DEVICE void substitute_columns(const resident<T> &a, int J, int first, const corner<T> &c, team t)
{
    first += (t.size - 1 - t.rank) * WARP;
    ROLLED
    for (unsigned j = first + lane_index(); j < (unsigned)a.n; j += t.size * WARP) {
        T column[TILE];
        get_column(column, a, J, j);
        substitute<BY_ONE>(column, c);
        put_column(column, a, J, j);
    }
}

/* By a whole block: zeros in the columns, or in a TRANSPOSED matrix's, that fill up the last tile.
 * What goes backwards starts there. */
template <bool TRANSPOSED, class T>
DEVICE void clear_padding(const resident<T> &r)
{
    ROLLED
    for (int j = r.n; j % TILE != 0; j++)
        for (int i = (int)threadIdx.x; i < pieces(r.m, TILE) * TILE; i += (int)blockDim.x)
            (TRANSPOSED ? element(r, j, i) : element(r, i, j)) = {};
}

#endif
