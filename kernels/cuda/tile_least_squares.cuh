/* The solves of least squares, on a tile that holds the QR of n scaled columns, and behind them the
 * right-hand sides. The member's lanes share them out, up to a warp to each; a lane
 * keeps to its own rows, so nothing has to be waited for. */
#ifndef KERNELS_CUDA_TILE_LEAST_SQUARES_CUH
#define KERNELS_CUDA_TILE_LEAST_SQUARES_CUH

#include "kernels/cuda/column_tile.cuh"
#include "kernels/cuda/rows.cuh"
#include "kernels/cuda/squares.cuh"

struct solver {
    int lanes, lane;
    int column; /* of the tile */
    int n;      /* 0 if these lanes have nothing to solve */
    int steps;  /* the largest n in the warp */
};

/* Counts from 1, and is 0 if there is none. */
template <class T>
DEVICE int first_dependent_column(const column_tile<T> &t, int m, int n)
{
    using R = real_of<T>;
    ROLLED
    for (int j = t.rank; j < n; j += t.threads) {
        R squares = 0;
        UNROLL_TWICE
        for (int i = 0; i <= j; i++)
            squares = plus_square(squares, element(t, i, j));
        const R diagonal = real_part(element(t, j, j));
        t.notes[j].beta = is_independent(diagonal, squares, m) ? reciprocal_of(diagonal) : 0;
    }
    sync_member(t);
    const int lanes = smaller(t.threads, WARP);
    int from_end = 0;
    ROLLED
    for (int j = t.rank & (lanes - 1); j < n; j += lanes)
        from_end = larger(from_end, t.notes[j].beta == 0 ? n - j : 0);
    from_end = across_lanes(from_end, lanes, [](int a, int b) { return larger(a, b); });
    return from_end > 0 ? n - from_end + 1 : 0;
}

/* Row j of the right-hand side over R's diagonal, in all lanes. */
template <class T>
DEVICE T unknown(const column_tile<T> &t, const solver &s, int j)
{
    T x = {};
    if (j < s.n && (j & (s.lanes - 1)) == s.lane)
        element(t, j, s.column) = x = element(t, j, s.column) * t.notes[j].beta;
    return shuffled(x, j & (s.lanes - 1), s.lanes);
}

/* x times `up` over `down`, which are powers of 2 whose quotient may be out of range. */
template <class T, class R>
DEVICE T rescaled(T x, R up, R down)
{
    if (up == down)
        return x;
    const int exponent = ilogb(up) - ilogb(down);
    return from_parts<T>(ldexp(real_part(x), exponent), ldexp(imaginary_part(x), exponent));
}

/* The tile has Q^H times the scaled b. */
template <class T>
DEVICE void solve_least_squares(const column_tile<T> &t, const solver &s, const matrix<T> &b)
{
    ROLLED
    for (int j = s.steps - 1; j >= 0; j--) {
        const T x = unknown(t, s, j);
        ROLLED
        for (int i = s.lane; i < j && j < s.n; i += s.lanes)
            element(t, i, s.column) = minus_product(element(t, i, s.column), element(t, i, j), x);
    }
    ROLLED
    for (int i = s.lane; i < b.m; i += s.lanes)
        store(b, address_of(b, i, 0),
              rescaled(element(t, i, s.column), i < s.n ? t.notes[i].scale : 1,
                       t.notes[s.column].scale));
}

/* The tile has the top of b, over zeros. Its equations are scaled as their columns have been. */
template <class T>
DEVICE void solve_least_norm(const column_tile<T> &t, const solver &s, const matrix<T> &b)
{
    using R = real_of<T>;
    const auto y = [&](int i) -> T & { return element(t, i, s.column); };
    R size = 0;
    ROLLED
    for (int i = s.lane; i < s.n; i += s.lanes)
        size = larger_size(size, y(i) = y(i) * t.notes[i].scale);
    const R scale = scale_for_squares(largest_size(size, s.lanes));
    ROLLED
    for (int i = s.lane; i < s.n; i += s.lanes)
        y(i) = y(i) * scale;
    ROLLED
    for (int j = 0; j < s.steps; j++) {
        const T x = unknown(t, s, j);
        ROLLED
        for (int i = s.lane; i < s.n; i += s.lanes)
            if (i > j)
                y(i) = minus_product(y(i), conjugated(element(t, j, i)), x);
    }
    ROLLED
    for (int k = s.steps - 1; k >= 0; k--) {
        const int top = k + ((s.lane - k) & (s.lanes - 1)), end = k < s.n ? b.m : 0;
        const auto v = [&](int i) {
            return i == k ? from_parts<T>(1) : element(t, i, k) * t.notes[k].by[1];
        };
        T dot = {};
        ROLLED
        for (int i = top; i < end; i += s.lanes)
            dot = plus_product(dot, conjugated(v(i)), y(i));
        dot = across_lanes(dot, s.lanes, [](T p, T q) { return p + q; });
        ROLLED
        for (int i = top; i < end; i += s.lanes)
            y(i) = minus_product(y(i), t.notes[k].tau * dot, v(i));
    }
    ROLLED
    for (int i = s.lane; i < b.m; i += s.lanes)
        store(b, address_of(b, i, 0), y(i) * (1 / scale));
}

/* No member has more right-hand sides than `most`. */
template <class T>
DEVICE void solve_in_tile(const column_tile<T> &t, int n, const matrix<T> &b, int most,
                          bool least_norm)
{
    int lanes = smaller(t.threads, WARP);
    while (lanes > 1 && lanes * most > t.threads)
        lanes /= 2;
    const int shift = __popc(lanes - 1), steps = warp_maximum(n);
    ROLLED
    for (int r = t.rank >> shift; __any_sync(ALL_LANES, r < b.n); r += t.threads >> shift) {
        const solver s = {lanes, t.rank & (lanes - 1), n + r, r < b.n ? n : 0, steps};
        const matrix<T> column = submatrix(b, 0, r, r < b.n ? b.m : 0, 1);
        if (least_norm)
            solve_least_norm(t, s, column);
        else
            solve_least_squares(t, s, column);
    }
}

#endif
