/* Factorizations and triangular solves of a matrix in rows. All members of a warp take the steps
 * that the largest needs. */
#ifndef KERNELS_CUDA_ROWS_FACTOR_CUH
#define KERNELS_CUDA_ROWS_FACTOR_CUH

#include "kernels/cuda/rows.cuh"

/* Both factorizations leave what they divide by in `divisors`, if that is given. For Cholesky a
 * scale is all it takes. */
template <class T, int WIDTH, int LANES>
DEVICE pivot_record factor_cholesky(rows<T, WIDTH, LANES> &a, int pivots,
                                    divisor<T> *divisors = nullptr)
{
    const int steps = warp_maximum(pivots);
    pivot_record record = {};
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        if (k % 4 == 0 && k >= steps)
            break;
        T &diagonal = a.x[k / LANES][k];
        const real_of<T> pivot = shuffled(real_part(diagonal), k % LANES, LANES);
        check_positive(pivot, k, pivots, record);
        if (lane_in_member<LANES>() == k % LANES)
            diagonal = from_parts<T>(real_part(diagonal));
        const real_of<T> scale = reciprocal_root(pivot);
        if (divisors && lane_index() == 0)
            divisors[k].scale = scale;
        UNROLL
        for (int r = k / LANES; r < a.HEIGHT; r++)
            a.x[r][k] = a.x[r][k] * scale;
        UNROLL
        for (int j = k + 1; j < WIDTH; j++) {
            const T above = conjugated(shuffled(a.x[j / LANES][k], j % LANES, LANES));
            UNROLL
            for (int r = j / LANES; r < a.HEIGHT; r++)
                a.x[r][j] = minus_product(a.x[r][j], a.x[r][k], above);
        }
    }
    return record;
}

template <class T, int WIDTH, int LANES>
DEVICE pivot_record factor_lu(rows<T, WIDTH, LANES> &a, int pivots, real_of<T> floor,
                              divisor<T> *divisors = nullptr)
{
    const int lane = lane_in_member<LANES>();
    const int steps = warp_maximum(pivots);
    pivot_record record = {};
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        if (k % 4 == 0 && k >= steps)
            break;
        const int top = k / LANES, owner = k % LANES;
        const T pivot =
            checked_pivot(shuffled(a.x[top][k], owner, LANES), floor, k, pivots, record);
        const divisor<T> d = divisor_of(pivot);
        if (divisors && lane == 0)
            divisors[k] = d;
        if (lane == owner)
            a.x[top][k] = pivot;
        UNROLL
        for (int r = top; r < a.HEIGHT; r++)
            if (r > top || lane > owner)
                a.x[r][k] = divided(a.x[r][k], d);
        UNROLL
        for (int j = k + 1; j < WIDTH; j++) {
            const T above = shuffled(a.x[top][j], owner, LANES);
            UNROLL
            for (int r = top; r < a.HEIGHT; r++)
                if (r > top || lane > owner)
                    a.x[r][j] = minus_product(a.x[r][j], a.x[r][k], above);
        }
    }
    return record;
}

/* The divisors of a lane's rows. */
template <class T, int HEIGHT>
struct diagonal {
    divisor<T> of[HEIGHT];
};

template <class T, int WIDTH, int LANES>
DEVICE auto diagonal_of(const rows<T, WIDTH, LANES> &a, bool unit)
{
    diagonal<T, rows<T, WIDTH, LANES>::HEIGHT> d;
    const unsigned mine = unit ? 0 : 1U << lane_in_member<LANES>();
    UNROLL
    for (int r = 0; r < a.HEIGHT; r++) {
        T x = from_parts<T>(1);
        UNROLL
        for (int j = 0; j < a.SPAN; j++)
            x = mine >> j & 1 ? a.x[r][r * a.SPAN + j] : x;
        d.of[r] = divisor_of(x);
    }
    return d;
}

/* Solves for a few right-hand sides that lie in the same lanes as the rows of the triangle, whose
 * order is n. An unknown stays undivided in its own lane until the end, which saves a selection. */
template <bool UPPER, class T, int WIDTH, int LANES, int HEIGHT, int COLUMNS>
DEVICE void substitute(const rows<T, WIDTH, LANES> &a, const diagonal<T, HEIGHT> &d, int n,
                       int steps, T (&b)[HEIGHT][COLUMNS])
{
    const int lane = lane_in_member<LANES>();
    UNROLL
    for (int group = 0; group < WIDTH; group += 4) {
        if ((UPPER ? WIDTH - 4 - group : group) >= steps)
            continue;
        UNROLL
        for (int step = group; step < smaller(group + 4, WIDTH - 1); step++) {
            const int k = UPPER ? WIDTH - 1 - step : step;
            const int own = k / LANES, owner = k % LANES;
            UNROLL
            for (int j = 0; j < COLUMNS; j++) {
                const T x = shuffled(divided(b[own][j], d.of[own]), owner, LANES);
                UNROLL
                for (int r = 0; r < HEIGHT; r++)
                    if (UPPER ? k < n && (r < own || (r == own && lane < owner))
                              : r > own || (r == own && lane > owner))
                        b[r][j] = minus_product(b[r][j], a.x[r][k], x);
            }
        }
    }
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        UNROLL
        for (int j = 0; j < COLUMNS; j++)
            b[r][j] = divided(b[r][j], d.of[r]);
    }
}

/* The first few columns of B. */
template <int LANES, class T, int HEIGHT, int COLUMNS>
DEVICE void load_columns(T (&x)[HEIGHT][COLUMNS], matrix<T> b)
{
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        const int i = r * LANES + lane_in_member<LANES>();
        UNROLL
        for (int j = 0; j < COLUMNS; j++)
            x[r][j] = load(b, address_of(b, i, j), i < b.m && j < b.n);
    }
}

template <int LANES, class T, int HEIGHT, int COLUMNS>
DEVICE void store_columns(const T (&x)[HEIGHT][COLUMNS], matrix<T> b)
{
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        const int i = r * LANES + lane_in_member<LANES>();
        UNROLL
        for (int j = 0; j < COLUMNS; j++)
            store(b, address_of(b, i, j), x[r][j], i < b.m && j < b.n);
    }
}

/* Solves for the first `columns` of B, COLUMNS at a time, while the next ones are being loaded. */
template <bool UPPER, int COLUMNS, class T, int WIDTH, int LANES, int HEIGHT>
DEVICE void solve_columns(const rows<T, WIDTH, LANES> &a, const diagonal<T, HEIGHT> &d, matrix<T> b,
                          int columns, shoal_scalar alpha)
{
    const int steps = warp_maximum(b.m);
    T next[HEIGHT][COLUMNS];
    load_columns<LANES>(next, b);
    ROLLED
    for (; columns > 0; columns -= COLUMNS) {
        T x[HEIGHT][COLUMNS];
        UNROLL
        for (int e = 0; e < HEIGHT * COLUMNS; e++) {
            const T loaded = next[e / COLUMNS][e % COLUMNS];
            x[e / COLUMNS][e % COLUMNS] = times(alpha, loaded);
        }
        const matrix<T> rest = submatrix(b, 0, COLUMNS);
        if (columns > COLUMNS)
            load_columns<LANES>(next, rest);
        substitute<UPPER>(a, d, b.m, steps, x);
        store_columns<LANES>(x, b);
        b = rest;
    }
}

/* B becomes A^-1 alpha B, for a triangle A. */
template <bool UPPER, class T, int WIDTH, int LANES>
DEVICE void solve_rows(const rows<T, WIDTH, LANES> &a, bool unit, matrix<T> b,
                       shoal_scalar alpha = {1, 0})
{
    /* As many as hide a shuffle's latency, and leave the registers to the triangle. */
    constexpr int AT_ONCE = sizeof(T) * rows<T, WIDTH, LANES>::HEIGHT <= 16 ? 4 : 2;
    const auto d = diagonal_of(a, unit);
    const int columns = warp_maximum(b.n);
    if (columns > 1)
        solve_columns<UPPER, AT_ONCE>(a, d, b, columns, alpha);
    else
        solve_columns<UPPER, 1>(a, d, b, columns, alpha);
}

/* B becomes (L L^H)^-1 B. The rows are left holding L^H. */
template <class T, int WIDTH, int LANES>
DEVICE void solve_cholesky(rows<T, WIDTH, LANES> &l, matrix<T> b, char *buffer)
{
    solve_rows<false>(l, false, b);
    take_adjoint(l, buffer);
    solve_rows<true>(l, false, b);
}

#endif
