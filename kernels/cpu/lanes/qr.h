/* QR, and the least-squares solve that may follow while it is in its tile. */
#ifndef KERNELS_CPU_LANES_QR_H
#define KERNELS_CPU_LANES_QR_H

#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/reflector.h"

/* Left-looking by panels. */
static void qr(tile a, tile tau, forecast *ahead)
{
    for (int first = 0; first < a.n; first += PANEL) {
        const tile earlier = tile_block(tau, 0, 0, first, 1);
        const tile panel = tile_block(a, 0, first, a.m, PANEL);
        reflect(&a, &earlier, true, &panel);
        for (int j = first; j < smaller(first + PANEL, tau.m); j++) {
            const tile column = tile_block(a, j, j, a.m, 1), own = tile_block(tau, j, 0, 1, 1);
            const tile later = tile_block(panel, j, j + 1 - first, a.m, PANEL);
            fetch_ahead(ahead, (int64_t)a.m * 2 * PARTS);
            *at(tau, j, 0) = make_reflector(column);
            reflect(&column, &own, true, &later);
        }
    }
}

/* The square of the distance from the span of the earlier columns, relative to a column's norm,
 * that rounding errors can explain in members of so many rows. */
INLINE vector squared_tolerance(integers rows)
{
    const vector tolerance = (4 + square_root(__builtin_convertvector(rows, vector))) *
                             BY_PRECISION(FLT_EPSILON, DBL_EPSILON);
    return tolerance * tolerance;
}

/* Takes a column of R down to the diagonal, which has the norm of A's. */
static void check_independence(tile column, vector tolerance, progress *p)
{
    const int j = column.m - 1;
    const vector scale = inverse_power(power_of_2(largest_magnitude(column)));
    const vector distance = re(*at(column, j, 0)) * scale;
    accept_pivot(p, j, distance * distance > tolerance * scaled_squares(column, scale));
}

static void check_rank_group(const void *task, const group *g, element *rest)
{
    const qr_system *t = task;
    matrices a;
    locate(&a, &t->a, g);
    progress p = {.pivots = a.n.each};
    for (int j = 0; j < a.n.most; j++) {
        element *free_space = rest;
        const tile column = take_tile(&free_space, j + 1, 1);
        gather(&a, 0, j, whole, column);
        check_independence(column, squared_tolerance(a.m.each), &p);
    }
    report_group(g, p.info, p.replaced);
}

/* A part of a tile times a power of 2, which is mostly 1 in every lane. */
INLINE void rescale(tile t, shape s, vector factor)
{
    if (any(factor != 1))
        for (int j = 0; j < t.n; j++)
            for (int i = 0; i < end_row(s, j, t.m); i++)
                *at(t, i, j) = times_real(*at(t, i, j), factor);
}

/* Scales a tile away from the ends of the range, and returns the factor. */
static vector bring_into_range(const tile *t)
{
    vector size = broadcast(0);
    for (int j = 0; j < t->n; j++)
        size = maximum(size, largest_magnitude(tile_block(*t, 0, j, t->m, 1)));
    const vector factor = safe_scale(from_real(size));
    rescale(*t, whole, factor);
    return factor;
}

/* Scatters X, with the rows from `order` on divided by the scale. */
INLINE void store_residual(tile x, integers order, vector scale, const matrices *b, int column)
{
    for (int i = 0; any(scale != 1) && i < x.m; i++)
        rescale(tile_block(x, i, 0, 1, x.n), whole, choose(i < order, broadcast(1), 1 / scale));
    clear_negative_zeros(x);
    scatter(x, whole, b, 0, column);
}

/* A has been multiplied by `a_scale`. Members have `order` unknowns or, for the least norm,
 * equations. The substitution clears the rows under these, so a residual has to leave before it. */
static void solve_with_qr(tile a, tile tau, extent order, bool least_norm, vector a_scale,
                          const matrices *b, element *rest)
{
    const tile r = tile_block(a, 0, 0, a.n, a.n);
    const tile_triangle factor = {least_norm ? tile_adjoint(r) : r, !least_norm, order.each,
                                  take_divisors(&rest, r, order.each), b->ahead};
    matrices b_top = *b;
    b_top.m = lesser_extent(b->m, order);
    const int columns = b->n.most;
    for (int slab = 0; slab < pieces(columns, SLAB); slab++) {
        const int j = slab * SLAB;
        element *free_space = rest;
        const tile x = take_tile(&free_space, a.m, smaller(SLAB, columns - j));
        const tile top = tile_block(x, 0, 0, a.n, x.n);
        gather(least_norm ? &b_top : b, 0, j, whole, x);
        const vector b_scale = bring_into_range(&x);
        if (least_norm) {
            substitute(&factor, top);
            reflect(&a, &tau, false, &x);
            rescale(x, whole, a_scale / b_scale);
            clear_negative_zeros(x);
            scatter(x, whole, b, 0, j);
        } else {
            reflect(&a, &tau, true, &x);
            store_residual(x, order.each, b_scale, b, j);
            substitute(&factor, top);
            rescale(top, whole, a_scale / b_scale);
            scatter(top, whole, &b_top, 0, j);
        }
    }
}

static void geqrf_group(const void *task, const group *g, element *rest)
{
    const qr_system *t = task;
    FORESEE(g, &t->a, &t->b);
    matrices a, out;
    locate(&a, &t->a, g);
    progress p = {.pivots = lesser(a.m.each, a.n.each)};
    const tile factored = take_tile(&rest, a.m.most, a.n.most);
    const tile tau = take_tile(&rest, smaller(factored.m, factored.n), 1);
    gather(&a, 0, 0, whole, factored);
    const vector scale = is_present(&t->tau) ? broadcast(1) : bring_into_range(&factored);
    qr(factored, tau, g->ahead);
    if (is_present(&t->tau)) {
        locate(&out, &t->tau, g);
        scatter(tau, whole, &out, 0, 0);
    } else {
        for (int j = 0; j < factored.n; j++)
            check_independence(tile_block(factored, 0, j, j + 1, 1), squared_tolerance(a.m.each),
                               &p);
        locate(&out, &t->b, g);
        keep_only(&out, p.info == 0);
        solve_with_qr(factored, tau, a.n, t->least_norm, scale, &out, rest);
        rescale(factored, (shape){SHOAL_UPPER, false}, 1 / scale);
        report_group(g, p.info, p.replaced);
    }
    scatter(factored, whole, &a, 0, 0);
}

#endif
