/* A warp's two passes over a strip, a run of tiles at a time: one projects it on a chunk of
 * reflectors, and the other updates it. */
#ifndef KERNELS_CUDA_PASSES_CUH
#define KERNELS_CUDA_PASSES_CUH

#include "kernels/cuda/chunk.cuh"

constexpr int RUN = IN_FLIGHT * TILE, AHEAD = 2 * RUN; /* rows */

/* Whether tile I of a strip meets panel P of V. If a run is known to meet all of SURE panels and no
 * others, nothing branches, and the chains of products overlap. */
template <int SURE, class W>
DEVICE bool meets(const resident<W> &v, int I, int P)
{
    return SURE > 0 ? P < SURE : I * TILE < v.m && P * TILE < v.n && P <= I;
}

/* Y gains the projection of the tiles from `first` on. */
template <int SURE, class W>
DEVICE void project_run(sums (&y)[PANELS], const sums (&c)[IN_FLIGHT], const resident<W> &v,
                        int first)
{
    UNROLL
    for (int e = 0; e < IN_FLIGHT * PANELS; e++)
        if (const int r = e / PANELS, P = e % PANELS; meets<SURE>(v, first + r, P))
            add_adjoint_product(y[P], v, first + r, P, c[r]);
}

/* They gain V Y. V's imaginary parts get sums of their own, or Y would be held twice. */
template <int SURE, class W>
DEVICE void update_run(sums (&c)[IN_FLIGHT], const sums (&y)[PANELS], const resident<W> &v,
                       int first)
{
    constexpr int AT_ONCE = SURE > 0 && !IS_COMPLEX<W> ? IN_FLIGHT : 1;
    UNROLL
    for (int top = 0; top < IN_FLIGHT; top += AT_ONCE) {
        sums turned = {};
        UNROLL
        for (int e = 0; e < AT_ONCE * PANELS; e++) {
            const int r = top + e % AT_ONCE, P = e / AT_ONCE;
            UNROLL
            for (int half = 0; half < 2 && meets<SURE>(v, first + r, P); half++) {
                const W x = right_operand<false>(v, first + r, P, half);
                multiply(c[r], pair_in_column<double>(y[P], half), real_part(x));
                if constexpr (IS_COMPLEX<W>)
                    multiply(turned, pair_in_column<double>(y[P], half), x.im);
            }
        }
        UNROLL
        for (int half = 0; half < 2 && IS_COMPLEX<W>; half++) {
            c[top].x[half] -= turned.x[2 + half];
            c[top].x[2 + half] += turned.x[half];
        }
    }
}

template <bool UPDATES, int SURE, class W>
DEVICE void take_run(sums (&c)[IN_FLIGHT], sums (&y)[PANELS], const resident<W> &v, int top)
{
    if constexpr (UPDATES)
        update_run<SURE>(c, y, v, top / TILE);
    else
        project_run<SURE>(y, c, v, top / TILE);
}

/* The rows of a strip from `top` on, to `end`. */
template <bool UPDATES, class T>
DEVICE void pass_strip(const resident<wide<T>> &v, const matrix<T> &strip, int top, int end,
                       sums (&y)[PANELS])
{
    const bool in_pieces = moves_in_pieces(strip);
    strip_cursor<T> at = cursor_in(strip, ADJACENT<T>);
    skip_tiles(at, top / TILE);
    ROLLED
    for (; top < end; top += RUN, skip_tiles(at, IN_FLIGHT)) {
        const bool whole = in_pieces && top + RUN <= v.m;
        sums c[IN_FLIGHT];
        if (whole)
            load_whole_tiles(c, at);
        else
            load_tiles(c, at);
        if (top + AHEAD < end)
            prefetch_all(submatrix(strip, top + AHEAD, 0, RUN));
        const int panels = top + RUN - TILE < v.m ? pieces(v.n, TILE) : 0;
        if (panels == PANELS)
            take_run<UPDATES, PANELS>(c, y, v, top);
        else if (IS_COMPLEX<T> && panels == PANELS / 2) /* all that fit, of tall ones */
            take_run<UPDATES, PANELS / 2>(c, y, v, top);
        else
            take_run<UPDATES, 0>(c, y, v, top);
        if (UPDATES && whole) {
            store_whole_tiles(c, at);
        } else if (UPDATES) {
            strip_cursor<T> tile = at;
            UNROLL
            for (int r = 0; r < IN_FLIGHT; r++, skip_tiles(tile, 1))
                if (top + r * TILE < v.m)
                    store_tile(tile, c[r]);
        }
    }
}

#endif
