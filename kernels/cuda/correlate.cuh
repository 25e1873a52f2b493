/* Long sums A W B^T into a resident matrix. A warp takes a piece of PIECE x PIECE slabs, and reads
 * the factors straight from global memory.
 *
 * B is loaded in pairs too. The two rows of a real pair go to two blocks of sums, of the even and
 * of the odd columns. So a piece on the diagonal of X W X^H loads nothing but its A. */
#ifndef KERNELS_CUDA_CORRELATE_CUH
#define KERNELS_CUDA_CORRELATE_CUH

#include "kernels/cuda/product.cuh"
#include "kernels/cuda/resident.cuh"

template <class T, int PIECE>
struct piece_sums {
    sums of[PIECE][PIECE][PAIR_ROWS<T>];
};

/* B has the SAME elements as A on the diagonal, where only the lower slabs matter. */
template <bool SAME, class T, int PIECE>
DEVICE void sum_piece(piece_sums<T, PIECE> &c, factors<T> f)
{
    /* As many loads in flight as there are registers for. */
    constexpr int REGISTERS = PIECE == 1 || IS_COMPLEX<T> ? 64 : 32;
    constexpr int FITTING = REGISTERS * 4 / (sizeof(pair<T>) * PIECE * (SAME ? 1 : 2));
    constexpr int DEPTH = FITTING < 8 ? FITTING : 8;
    ROLLED
    for (; f.a.n > 0; f = after_terms(f, DEPTH * STEP)) {
        slab_steps<T, PIECE, DEPTH> a, b;
        load_steps(a, f.a);
        if constexpr (!SAME)
            load_steps(b, f.b);
        const bool weighted = f.weights.m > 0;
        const real_of<T> weights = weighted ? weight_of(f.weights, lane_index()) : 0;
        UNROLL
        for (int k = 0; k < DEPTH; k++) {
            pair<wide<T>> left[PIECE], right[PIECE];
            UNROLL
            for (int s = 0; s < PIECE; s++) {
                left[s] = convert_pair<wide<T>>(a.x[s][k], f.a.conjugated);
                right[s] = SAME ? convert_pair<wide<T>>(left[s], true)
                                : convert_pair<wide<T>>(b.x[s][k], f.b.conjugated);
            }
            if (weighted) {
                const double weight = shuffled(weights, k * STEP + lane_term());
                UNROLL
                for (int e = 0; e < PIECE * PAIR_ROWS<T>; e++)
                    right[e % PIECE].x[e / PIECE] = right[e % PIECE].x[e / PIECE] * weight;
            }
            UNROLL
            for (int e = 0; e < PIECE * PIECE * PAIR_ROWS<T>; e++) {
                const int s = e % PIECE, t = e / PIECE % PIECE, odd = e / (PIECE * PIECE);
                if (!SAME || t <= s)
                    multiply(c.of[s][t][odd], left[s], right[t].x[odd]);
            }
        }
    }
}

template <class T, int PIECE>
DEVICE void store_piece(const piece_sums<T, PIECE> &c, const resident<T> &r, int slab, int across)
{
    constexpr int ROWS = PAIR_ROWS<T>;
    UNROLL
    for (int e = 0; e < PIECE * PIECE * ROWS * 2; e++) {
        const int half = e % 2, odd = e / 2 % ROWS, t = e / (2 * ROWS) % PIECE;
        const int s = e / (2 * ROWS * PIECE), j = ROWS * lane_column(half) + odd;
        const bool stored = slab + s < slab_count(r) && (!r.lower || across + t <= slab + s);
        if (stored && (across + t) * SLAB_ROWS<T> + j < r.n)
            pair_in<T>(block_at(r, slab + s, (across + t) * ROWS), place<T>(ROWS * lane_row(), j)) =
                convert_pair<T>(pair_in_column<T>(c.of[s][t][odd], half));
    }
}

/* R becomes A W B^T. If it is a triangle, B is the conjugate of A. */
template <int PIECE, class T>
DEVICE void correlate(const resident<T> &r, const factors<T> &f, team all)
{
    constexpr int SIZE = PIECE * SLAB_ROWS<T>;
    int J = all.rank;
    ROLLED
    for (int I = 0; I < pieces(r.m, SIZE); I++) {
        const int end = r.lower ? I + 1 : pieces(r.n, SIZE);
        ROLLED
        for (; J < end; J += all.size) {
            const factors<T> own = {submatrix(f.a, I * SIZE, 0, SIZE),
                                    submatrix(f.b, J * SIZE, 0, SIZE), f.weights};
            piece_sums<T, PIECE> c = {};
            if (r.lower && I == J)
                sum_piece<true>(c, own);
            else
                sum_piece<false>(c, own);
            store_piece(c, r, I * PIECE, J * PIECE);
        }
        J -= end;
    }
}

#endif
