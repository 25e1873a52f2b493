/* The tensor cores' view of a matrix.
 *
 * A pair is two real numbers that a lane takes together: the parts of a complex element, or two
 * real elements one above the other. So one code serves both, and a column-major pair moves in one
 * piece. A slab is eight rows of pairs, and a block is a slab's share of eight columns. */
#ifndef KERNELS_CUDA_PAIRS_CUH
#define KERNELS_CUDA_PAIRS_CUH

#include "kernels/cuda/matrix.cuh"

constexpr int TILE = 8; /* the columns of a block, and the order of a tile */
constexpr int STEP = 4; /* the terms that the tensor cores take at once */

template <class T>
constexpr int PAIR_ROWS = IS_COMPLEX<T> ? 1 : 2;

template <class T>
constexpr int SLAB_ROWS = TILE * PAIR_ROWS<T>;

template <class T>
struct alignas(2 * sizeof(real_of<T>)) pair {
    T x[PAIR_ROWS<T>];
};

template <class T>
using parts_of = complex<real_of<T>>;

/* Pair e of an array of elements. */
template <class T>
DEVICE pair<T> get_pair(const T *x, int e)
{
    pair<T> p;
    UNROLL
    for (int r = 0; r < PAIR_ROWS<T>; r++)
        p.x[r] = x[e * PAIR_ROWS<T> + r];
    return p;
}

template <class T>
DEVICE void put_pair(T *x, int e, pair<T> p)
{
    UNROLL
    for (int r = 0; r < PAIR_ROWS<T>; r++)
        x[e * PAIR_ROWS<T> + r] = p.x[r];
}

/* Lane 4g + t has pair g of a slab, and g is also its row of a right operand. */
DEVICE int lane_row()
{
    return lane_index() / 4;
}

/* It has term t of a step, and columns 2t and 2t + 1 of a sum. */
DEVICE int lane_term()
{
    return lane_index() % 4;
}

DEVICE int lane_column(int half)
{
    return 2 * lane_term() + half;
}

/* A block of sums of products. */
struct sums {
    double x[4];
};

template <class T>
DEVICE pair<wide<T>> pair_in_column(const sums &s, int half)
{
    return same_bits<pair<wide<T>>>(complex<double>{s.x[half], s.x[2 + half]});
}

template <class To, class From>
DEVICE pair<To> convert_pair(pair<From> p, bool conjugate = false)
{
    pair<To> q;
    UNROLL
    for (int e = 0; e < PAIR_ROWS<To>; e++)
        q.x[e] = convert<To>(conjugated_if(conjugate, p.x[e]));
    return q;
}

/* One step of C += A B^T. */
DEVICE void multiply(sums &c, pair<double> a, double b)
{
    mma(c.x, a.x[0], a.x[1], b);
}

DEVICE void multiply(sums &c, pair<complex<double>> a, complex<double> b)
{
    mma(c.x, a.x[0].re, a.x[0].im, b.re);
    mma(c.x, negated_if(true, a.x[0].im), a.x[0].re, b.im);
}

/* The bytes from the first number of a pair to the second. */
template <class T>
DEVICE int64_t gap_in_pair(const matrix<T> &a)
{
    return IS_COMPLEX<T> ? (int64_t)sizeof(real_of<T>) : a.row_stride;
}

/* Whether the pairs of A can move in one piece. */
template <class T>
DEVICE bool has_packed_pairs(const matrix<T> &a)
{
    return gap_in_pair(a) == (int64_t)sizeof(real_of<T>) &&
           ((uintptr_t)a.data | (uintptr_t)a.column_stride) % sizeof(pair<T>) == 0;
}

/* The same, and none is cut by the last row. */
template <class T>
DEVICE bool has_whole_pairs(const matrix<T> &a)
{
    return has_packed_pairs(a) && a.m % PAIR_ROWS<T> == 0;
}

/* Which numbers of a pair lie within a matrix, or a part of one. */
struct presence {
    bool first, second;
};

/* A pair as it is stored, not yet conjugated. What is absent becomes 0. */
template <bool WHOLE, class T>
DEVICE pair<T> load_pair(const matrix<T> &a, const char *address, presence has)
{
    parts_of<T> x = {};
    if constexpr (WHOLE) {
        load_if(has.first, address, true, x);
    } else {
        load_if(has.first, address, true, x.re);
        load_if(has.second, advanced(address, gap_in_pair(a)), true, x.im);
    }
    return same_bits<pair<T>>(x);
}

template <bool WHOLE, class T>
DEVICE void store_pair(const matrix<T> &a, char *address, pair<T> p, presence has)
{
    const auto x = same_bits<parts_of<T>>(p);
    if constexpr (WHOLE) {
        store_if(has.first, address, true, x);
    } else {
        store_if(has.first, address, true, x.re);
        store_if(has.second, advanced(address, gap_in_pair(a)), true, x.im);
    }
}

/* A `diagonal` limits a matrix to the elements with j <= i + diagonal. This one is no limit. */
constexpr int NO_DIAGONAL = 1 << 20;

/* The diagonal of the submatrix at (i, j) of a lower triangle. */
DEVICE int diagonal_at(int i, int j)
{
    return larger(-NO_DIAGONAL, smaller(i - j, NO_DIAGONAL));
}

/* The columns that row i has. */
DEVICE int reach_in_row(const member &a, int i, int diagonal)
{
    return i < a.m ? smaller(a.n, i + diagonal + 1) : 0;
}

/* Of the pair that starts at (i, j). */
template <class T>
DEVICE presence presence_at(const matrix<T> &a, int i, int j, int diagonal = NO_DIAGONAL)
{
    return {j < reach_in_row(a, i, diagonal), j < reach_in_row(a, i + PAIR_ROWS<T> - 1, diagonal)};
}

/* The first slabs and steps of a left operand, straight from global memory. */
template <class T, int HEIGHT, int DEPTH>
struct slab_steps {
    pair<T> x[DEPTH][HEIGHT];
};

template <bool WHOLE, class T, int HEIGHT, int DEPTH>
DEVICE void load_steps_by(slab_steps<T, HEIGHT, DEPTH> &to, const matrix<T> &a)
{
    const int i = PAIR_ROWS<T> * lane_row();
    const char *row = address_of(a, i, lane_term());
    UNROLL
    for (int s = 0; s < HEIGHT; s++, row = advanced(row, SLAB_ROWS<T> * a.row_stride)) {
        const int top = i + s * SLAB_ROWS<T>, terms = a.n - lane_term();
        const int first = top < a.m ? terms : 0, second = top + PAIR_ROWS<T> <= a.m ? terms : 0;
        const char *from = row;
        UNROLL
        for (int k = 0; k < DEPTH; k++, from = advanced(from, STEP * a.column_stride))
            to.x[k][s] = load_pair<WHOLE>(a, from, {k * STEP < first, k * STEP < second});
    }
}

template <class T, int HEIGHT, int DEPTH>
DEVICE void load_steps(slab_steps<T, HEIGHT, DEPTH> &to, const matrix<T> &a)
{
    if (has_whole_pairs(a))
        load_steps_by<true>(to, a);
    else
        load_steps_by<false>(to, a);
}

#endif
