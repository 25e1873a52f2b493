/* Long sums A W B^T into a resident matrix. A warp takes a piece of PIECE x PIECE slabs.
 *
 * B is loaded in pairs too. The two rows of a real pair go to two blocks of sums, of the even and
 * of the odd columns. So a piece on the diagonal of X W X^H loads nothing but its A. */
#ifndef KERNELS_CUDA_CORRELATE_CUH
#define KERNELS_CUDA_CORRELATE_CUH

#include "kernels/cuda/product.cuh"
#include "kernels/cuda/stages.cuh"

template <class T, int PIECE>
struct piece_sums {
    sums of[PIECE][PIECE][PAIR_ROWS<T>];
};

/* One step. B has the SAME elements as A on the diagonal, where only the lower slabs matter. */
template <bool SAME, class T, int PIECE>
DEVICE void multiply_piece(piece_sums<T, PIECE> &c, const pair<T> (&a)[PIECE],
                           const pair<T> (&b)[PIECE], bool conjugate_a, bool conjugate_b,
                           bool weighted, double weight)
{
    pair<wide<T>> left[PIECE], right[PIECE];
    UNROLL
    for (int s = 0; s < PIECE; s++) {
        left[s] = convert_pair<wide<T>>(a[s], conjugate_a);
        right[s] =
            SAME ? convert_pair<wide<T>>(left[s], true) : convert_pair<wide<T>>(b[s], conjugate_b);
    }
    if (weighted) {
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

/* Straight from global memory, with as many loads in flight as there are registers for. */
template <bool SAME, class T, int PIECE>
DEVICE void sum_piece(piece_sums<T, PIECE> &c, factors<T> f)
{
    constexpr int BYTES = 128, FITTING = BYTES / (sizeof(pair<T>) * PIECE * (SAME ? 1 : 2));
    constexpr int DEPTH = FITTING > 8 ? FITTING / 2 : FITTING;
    ROLLED
    for (; f.a.n > 0; f = after_terms(f, DEPTH * STEP)) {
        slab_steps<T, PIECE, DEPTH> a, b;
        load_steps(a, f.a);
        if constexpr (!SAME)
            load_steps(b, f.b);
        const bool weighted = f.weights.m > 0;
        const real_of<T> weights = weighted ? weight_of(f.weights, lane_index()) : 0;
        UNROLL
        for (int k = 0; k < DEPTH; k++)
            multiply_piece<SAME>(c, a.x[k], SAME ? a.x[k] : b.x[k], f.a.conjugated, f.b.conjugated,
                                 weighted,
                                 weighted ? shuffled(weights, k * STEP + lane_term()) : 0);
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

template <class T, int PIECE>
PORTABLE int pieces_across(int n)
{
    return pieces(n, PIECE * SLAB_ROWS<T>);
}

/* A warp has the registers for the triangle of a piece of four complex slabs, but not for all. */
constexpr int LONE_PIECE = 4;

/* Whether a block has a warp for each piece of a covariance. */
template <class T, int PIECE>
PORTABLE bool can_stage(int n, int warps)
{
    const int64_t across = pieces_across<T, PIECE>(n);
    return PIECE == LONE_PIECE ? IS_COMPLEX<T> && across <= 1 : across * (across + 1) / 2 <= warps;
}

/* Has the snapshots, and then their weights. */
template <class T>
PORTABLE int snapshot_stage_bytes(int n)
{
    return pieces(n, SLAB_ROWS<T>) * SLAB_ROWS<T> * PATCH * (int)sizeof(T) + WEIGHTS_BYTES;
}

/* The last slab stands in for those beyond it. */
template <bool SAME, class T, int PIECE>
DEVICE void sum_stage(piece_sums<T, PIECE> &c, const resident<T> &x, int I, int J, bool conjugated,
                      const real_of<T> *weights)
{
    UNROLL
    for (int step = 0; step < PATCH / STEP; step++) {
        const int K = step / 2, half = step % 2;
        pair<T> a[PIECE], b[PIECE];
        UNROLL
        for (int s = 0; s < PIECE; s++) {
            a[s] = pair_in<T>(block_at(x, smaller(PIECE * I + s, slab_count(x) - 1), K),
                              own_place<T>(half));
            b[s] = SAME ? a[s] : pair_in<T>(block_at(x, PIECE * J + s, K), own_place<T>(half));
        }
        multiply_piece<SAME>(c, a, b, conjugated, !conjugated, weights != nullptr,
                             weights ? weights[K * TILE + lane_column(half)] : 0);
    }
}

/* R becomes X W X^H, where the block `can_stage`. The snapshots pass once through stages, which may
 * lie where R will. */
template <int PIECE, class T>
DEVICE void correlate_in_stages(const resident<T> &r, const source<T> &snapshots,
                                const matrix<real_of<T>> &weights, team all)
{
    int I = 0, J = all.rank;
    for (; J > I; I++)
        J -= I + 1;
    const bool wanted = I < pieces_across<T, PIECE>(r.n);
    const bool weighted = weights.m > 0;
    const bool conjugated = snapshots.a.conjugated;
    const int bytes = snapshot_stage_bytes<T>(r.n);
    piece_sums<T, PIECE> c = {};
    ROLLED
    for (turn t = first_turn(r.n > 0 ? snapshots.a.n : 0); goes_on(t); advance(t)) {
        char *filled = r.data + t.filled * bytes, *full = r.data + t.full * bytes;
        await_stage(t);
        if (fills(t)) {
            ROLLED
            for (int slab = all.rank; slab < slab_count(r); slab += all.size)
                stage_patch(block_at(staged<T>(filled, r.n, PATCH), slab, 0), snapshots,
                            slab * SLAB_ROWS<T>, (int)t.term);
            if (weighted && all.rank == all.size - 1)
                stage_weights(filled + bytes - WEIGHTS_BYTES, weights, (int)t.term);
        }
        commit_copies();
        const auto *own_weights = weighted ? (real_of<T> *)(full + bytes - WEIGHTS_BYTES) : nullptr;
        if (uses(t) && wanted && (PIECE == LONE_PIECE || I == J))
            sum_stage<true>(c, staged<T>(full, r.n, PATCH), I, J, conjugated, own_weights);
        else if (uses(t) && wanted && PIECE != LONE_PIECE)
            sum_stage<false>(c, staged<T>(full, r.n, PATCH), I, J, conjugated, own_weights);
    }
    __syncthreads();
    if (wanted)
        store_piece(c, r, PIECE == LONE_PIECE ? 0 : PIECE * I, PIECE == LONE_PIECE ? 0 : PIECE * J);
}

#endif
