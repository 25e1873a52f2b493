/* Solves with a resident triangle T: a resident matrix or its TRANSPOSED view, `conjugated` or not.
 *
 * Each warp has right-hand sides of its own, so there is no barrier. Up to 32 of them are the rows
 * of X T^T = B. One alone would leave the tensor cores and most lanes idle, and is a vector. */
#ifndef KERNELS_CUDA_RESIDENT_SOLVE_CUH
#define KERNELS_CUDA_RESIDENT_SOLVE_CUH

#include "kernels/cuda/resident_steps.cuh"

template <class T>
PORTABLE size_t divisors_bytes(int n)
{
    return whole_lines(sizeof(divisor<T>) * TILE * pieces(n, TILE));
}

/* By a whole block. The padding divides by 1. */
template <class T>
DEVICE void take_divisors(divisor<T> *divisors, const resident<T> &t, bool unit)
{
    for (int i = (int)threadIdx.x; i < pieces(t.n, TILE) * TILE; i += (int)blockDim.x)
        divisors[i] = divisor_of(unit || i >= t.n ? from_parts<T>(1) : element(t, i, i));
}

/* It is left-looking, a step a tile. With an UPPER triangle, the padding of both matrices has to be
 * clear. */
template <bool TRANSPOSED, bool UPPER, division DIVISION = IN_FULL, class T>
DEVICE void solve_rows(const resident<T> &x, const resident<T> &t, const divisor<T> *divisors,
                       bool conjugated, span steps = {0, INT32_MAX})
{
    const int tiles = x.m > 0 ? pieces(x.n, TILE) : 0;
    ROLLED
    for (int step = steps.first; step < smaller(steps.end, tiles); step++) {
        const int J = UPPER ? tiles - 1 - step : step;
        if (step > 0)
            update_column<TRANSPOSED>(x, 0, J, t, conjugated,
                                      UPPER ? span{J + 1, tiles} : span{0, J}, alone());
        __syncwarp();
        substitute_rows<DIVISION>(x, 0, J, corner_at<TRANSPOSED, UPPER>(t, J, divisors), alone(),
                                  UPPER, conjugated);
        __syncwarp();
    }
}

/* Row i of T in its column K of tiles, if that is `wanted`. */
template <bool TRANSPOSED, class T>
DEVICE void load_row(T (&row)[TILE], const resident<T> &t, unsigned i, int K, bool wanted)
{
    if (!wanted)
        return;
    if constexpr (TRANSPOSED) {
        UNROLL
        for (int e = 0; e < TILE / PAIR_ROWS<T>; e++)
            put_pair(row, e,
                     (pair<T> &)in_tile(t, K, i / TILE,
                                        place<T>(0, i % TILE) ^ place<T>(e * PAIR_ROWS<T>, 0)));
    } else {
        T *in_row[TILE];
        find_row(in_row, t, i, K);
        UNROLL
        for (int k = 0; k < TILE; k++)
            row[k] = *in_row[k];
    }
}

/* A lane takes an unknown, 32 at a time: it subtracts the earlier groups, and then the unknowns of
 * its own group as they are found. Each stays undivided in its lane until the end. */
template <bool TRANSPOSED, bool UPPER, class T>
DEVICE void solve_vector(T *x, const resident<T> &t, bool unit, bool conjugated)
{
    constexpr int GROUP_TILES = WARP / TILE;
    const int n = t.n, tiles = pieces(n, TILE), groups = pieces(n, WARP);
    ROLLED
    for (int step = 0; step < groups; step++) {
        const int group = UPPER ? groups - 1 - step : step;
        const int own = group * WARP + lane_index(), i = smaller(own, n - 1);
        const span mine = {group * GROUP_TILES, smaller((group + 1) * GROUP_TILES, tiles)};
        const divisor<T> d =
            divisor_of(unit ? from_parts<T>(1) : conjugated_if(conjugated, element(t, i, i)));
        T b = own < n ? x[i] : T{}, row[TILE] = {};
        T other = {}; /* a second sum halves the wait */
        ROLLED
        for (int K = UPPER ? mine.end : 0; K < (UPPER ? tiles : mine.first); K++) {
            load_row<TRANSPOSED>(row, t, i, K, true);
            UNROLL
            for (int k = 0; k < TILE; k++) {
                T &sum = k % 2 ? other : b;
                if (!UPPER || K * TILE + k < n)
                    sum = minus_product(sum, conjugated_if(conjugated, row[k]), x[K * TILE + k]);
            }
        }
        b = b + other;
        ROLLED
        for (int left = mine.end - mine.first; left > 0; left--) {
            const int K = UPPER ? mine.first + left - 1 : mine.end - left, offset = i - K * TILE;
            const int valid = n - K * TILE;
            load_row<TRANSPOSED>(row, t, i, K, UPPER ? offset < TILE : offset >= 0);
            UNROLL
            for (int e = 0; e < TILE; e++) {
                const int k = UPPER ? TILE - 1 - e : e;
                const T unknown = shuffled(divided(b, d), K % GROUP_TILES * TILE + k);
                b = either(UPPER ? offset < k && k < valid : offset > k,
                           minus_product(b, conjugated_if(conjugated, row[k]), unknown), b);
            }
        }
        if (own < n)
            x[i] = divided(b, d);
        __syncwarp();
    }
}

/* Column j of B, into a warp's vector and back. */
template <class T>
DEVICE void load_vector(T *x, const matrix<T> &b, int j, shoal_scalar alpha = {1, 0})
{
    for (int i = lane_index(); i < b.m; i += WARP)
        x[i] = times(alpha, load(b, address_of(b, i, j)));
    __syncwarp();
}

template <class T>
DEVICE void store_vector(const T *x, const matrix<T> &b, int j)
{
    for (int i = lane_index(); i < b.m; i += WARP)
        store(b, address_of(b, i, j), x[i]);
}

/* Both solves with a factorization, for a B of which each warp has at most one column. */
template <bool LU, class T>
DEVICE void solve_vectors_with_factors(const matrix<T> &b, const resident<T> &a, bool conjugated,
                                       char *memory, team all)
{
    if (all.rank >= b.n)
        return;
    T *x = (T *)memory + all.rank * b.m;
    load_vector(x, b, all.rank);
    solve_vector<false, false>(x, a, LU, conjugated);
    solve_vector<!LU, true>(x, a, false, conjugated == LU);
    store_vector(x, b, all.rank);
}

/* This warp's `group` of the rows of X. */
template <class T>
DEVICE resident<T> own_rows(const resident<T> &x, int group, int rank)
{
    const int first = smaller(rank * group, x.m);
    return resident_block(x, first, 0, smaller(group, x.m - first), x.n);
}

/* Likewise for the rows of X, by a whole block. The factors are `conjugated` if they or X are, but
 * not both. Ends with a barrier. */
template <bool LU, class T>
DEVICE void solve_rows_with_factors(const resident<T> &x, const resident<T> &a, bool conjugated,
                                    divisor<T> *divisors, int group, team all)
{
    take_divisors(divisors, a, false);
    clear_padding<!LU>(a);
    __syncthreads();
    const resident<T> own = own_rows(x, group, all.rank);
    solve_rows<false, false, LU ? BY_ONE : IN_FULL>(own, a, divisors, conjugated);
    for (int j = own.n; j % TILE != 0 && lane_index() < own.m; j++)
        element(own, lane_index(), j) = {};
    __syncwarp();
    solve_rows<!LU, true>(own, a, divisors, conjugated == LU);
    __syncthreads();
}

#endif
