/* X T^T = B, for a resident triangle T and resident rows B.
 *
 * It goes eight columns at a time and is left-looking: the columns lose their product with the
 * earlier ones on the tensor cores, and then a lane takes a row through the tile on the diagonal.
 * That is substitution proper, and not a product with an inverse, whose error grows with the tile's
 * condition. Warps that have no rows to substitute get ahead with the next columns. */
#ifndef KERNELS_CUDA_RESIDENT_SOLVE_CUH
#define KERNELS_CUDA_RESIDENT_SOLVE_CUH

#include "kernels/cuda/resident.cuh"

/* Columns of tiles. */
struct span {
    int first, end;
};

/* Block (slab, J) of X loses X(slab, K) B(J, K)^T for all K of the span, from its pair `top` down.
 * Two sums let the tensor cores' steps overlap: of the even and the odd terms, or of B's real and
 * imaginary parts. */
template <bool TRANSPOSED, class T>
DEVICE void update_block(const resident<T> &x, int slab, int J, const resident<T> &b,
                         bool conjugate, span terms, int top = 0)
{
    sums p = {}, q = {};
    UNROLL_TWICE
    for (int K = terms.first; K < terms.end; K++) {
        UNROLL
        for (int half = 0; half < 2; half++) {
            const T right = right_operand<TRANSPOSED>(b, J, K, half);
            const auto left = same_bits<pair<double>>(
                convert_pair<wide<T>>(pair_in<T>(block_at(x, slab, K), own_place<T>(half))));
            multiply(IS_COMPLEX<T> || half == 0 ? p : q, left, real_part(right));
            if constexpr (IS_COMPLEX<T>)
                multiply(q, left, imaginary_part(right));
        }
    }
    if (lane_row() < top)
        return;
    const double sign = conjugate ? -1 : 1;
    UNROLL
    for (int half = 0; half < 2; half++) {
        const double first =
            IS_COMPLEX<T> ? fma(-sign, q.x[2 + half], p.x[half]) : p.x[half] + q.x[half];
        const double second =
            IS_COMPLEX<T> ? fma(sign, q.x[half], p.x[2 + half]) : p.x[2 + half] + q.x[2 + half];
        auto &c = *(parts_of<T> *)(block_at(x, slab, J) + own_place<T>(half));
        c = {c.re - (real_of<T>)first, c.im - (real_of<T>)second};
    }
}

/* A tile on the diagonal, ready for substitution: unknown j loses unknown k times factor[k][j]. */
template <class T>
struct alignas(128) corner {
    T factor[TILE][TILE];
    divisor<T> pivot[TILE];
};

template <bool UNIT, class T>
DEVICE void substitute(T (&x)[TILE], const corner<T> &c)
{
    UNROLL
    for (int k = 0; k < TILE; k++) {
        if (!UNIT)
            x[k] = divided(x[k], c.pivot[k]);
        UNROLL
        for (int j = k + 1; j < TILE; j++)
            x[j] = minus_product(x[j], x[k], c.factor[k][j]);
    }
}

/* Element k of row i in column J of tiles, or with `backward` element 7 - k. */
template <class T>
DEVICE T &in_row(const resident<T> &r, unsigned i, int J, int k, bool backward = false)
{
    const unsigned first = place<T>(i % SLAB_ROWS<T>, 0) ^ (backward ? place<T>(0, TILE - 1) : 0);
    return *(T *)(block_at(r, i / SLAB_ROWS<T>, J) + (first ^ place<T>(0, k)));
}

/* A lane takes a row, from row `first` down. */
template <class T>
DEVICE void substitute_rows(const resident<T> &r, int first, int J, const corner<T> &c, team t,
                            bool backward = false)
{
    ROLLED
    for (int i = first + t.rank * WARP + lane_index(); i < r.m; i += t.size * WARP) {
        T x[TILE];
        UNROLL
        for (int k = 0; k < TILE; k++)
            x[k] = in_row(r, i, J, k, backward);
        substitute<false>(x, c);
        UNROLL
        for (int k = 0; k < TILE; k++)
            in_row(r, i, J, k, backward) = x[k];
    }
}

/* What a resident matrix, or its transpose, stands for. */
struct sense {
    bool upper, unit, conjugated;
};

/* By one warp. An upper tile is reversed. Padding becomes the identity. */
template <bool TRANSPOSED, class T>
DEVICE void prepare_corner(corner<T> &c, const resident<T> &t, int J, sense s)
{
    const int reversal = s.upper ? TILE - 1 : 0;
    const int k = lane_row(), valid = t.n - J * TILE;
    T diagonal = from_parts<T>(1);
    UNROLL
    for (int half = 0; half < 2; half++) {
        const int j = lane_column(half), row = j ^ reversal, column = k ^ reversal;
        const bool exists = j >= k + s.unit && larger(row, column) < valid;
        const unsigned offset = TRANSPOSED ? place<T>(column, row) : place<T>(row, column);
        const T x = exists ? conjugated_if(s.conjugated, in_tile(t, J, J, offset)) : T{};
        c.factor[k][j] = x;
        diagonal = exists && j == k ? x : diagonal;
    }
    const divisor<T> d = divisor_of(diagonal);
    if (lane_term() == k / 2)
        c.pivot[k] = d;
}

/* A solve with an upper triangle starts in the padding, which therefore has to be 0. */
template <bool TRANSPOSED, class T>
DEVICE void clear_padding(const resident<T> &r)
{
    ROLLED
    for (int j = r.n; j % TILE != 0; j++)
        for (int i = (int)threadIdx.x; i < r.m; i += (int)blockDim.x)
            (TRANSPOSED ? element(r, j, i) : element(r, i, j)) = {};
}

/* Ends with a barrier, unless there is nothing to solve for. */
template <bool TRANSPOSED, class T>
DEVICE void solve_resident(const resident<T> &x, const resident<T> &t, sense s, corner<T> &c,
                           team all)
{
    const int tiles = pieces(x.n, TILE), direction = s.upper ? -1 : 1;
    const int solvers = smaller(all.size, pieces(x.m, WARP));
    const bool ahead = solvers < all.size;
    ROLLED
    for (int step = 0; step < tiles; step++) {
        const int J = s.upper ? tiles - 1 - step : step;
        const span solved = s.upper ? span{J + 1, tiles} : span{0, J};
        if (all.rank == all.size - 1)
            prepare_corner<TRANSPOSED>(c, t, J, s);
        ROLLED
        for (int slab = all.rank; slab < slab_count(x) && step > 0; slab += all.size)
            update_block<TRANSPOSED>(x, slab, J, t, s.conjugated,
                                     ahead ? span{J - direction, J - direction + 1} : solved);
        __syncthreads();
        if (all.rank < solvers) {
            substitute_rows(x, 0, J, c, {solvers, all.rank}, s.upper);
        } else if (step > 0 && step + 1 < tiles) {
            ROLLED
            for (int slab = all.rank - solvers; slab < slab_count(x); slab += all.size - solvers)
                update_block<TRANSPOSED>(x, slab, J + direction, t, s.conjugated, solved);
        }
        __syncthreads();
    }
}

#endif
