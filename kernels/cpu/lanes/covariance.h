/* The solve with a loaded covariance, which never leaves its tile. */
#ifndef KERNELS_CPU_LANES_COVARIANCE_H
#define KERNELS_CPU_LANES_COVARIANCE_H

#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/product.h"

static void form_product(const factors *f, int column, shoal_uplo part, tile t, element *rest)
{
    negated_product(f, column, part, t, rest);
    for (int j = 0; j < t.n; j++)
        for (int i = 0; i < t.m; i++)
            *at(t, i, j) = negative(*at(t, i, j));
}

static void load_diagonal(tile r, integers order, loading l)
{
    const vector share = 1 / maximum(__builtin_convertvector(order, vector), broadcast(1));
    vector mean = broadcast(0); /* summed in shares, since the trace itself may overflow */
    for (int j = 0; j < r.n; j++)
        mean = multiply_add(re(*at(r, j, j)), share, mean);
    const vector delta = (real)l.relative * mean + (real)l.absolute;
    for (int j = 0; j < r.n; j++)
        *at(r, j, j) = from_real(re(*at(r, j, j)) + delta);
}

/* B becomes the product, solved with the two triangles. */
static void solve_for_product(const tile_triangle pair[2], const factors *f, const matrices *b,
                              element *rest)
{
    const int columns = b->n.most;
    for (int slab = 0; slab < pieces(columns, SLAB); slab++) {
        const int j = slab * SLAB;
        element *free_space = rest;
        const tile y = take_tile(&free_space, pair->t.m, smaller(SLAB, columns - j));
        form_product(f, j, SHOAL_FULL, y, free_space);
        substitute(&pair[0], y);
        substitute(&pair[1], y);
        scatter(y, whole, b, 0, j);
    }
}

static void cov_solve_group(const void *task, const group *g, element *rest)
{
    const covariance_system *t = task;
    FORESEE(g, &t->x, &t->d, &t->b);
    factors f;
    locate_factors(&f, &t->x, &t->weights, NULL, g);
    progress p = {.pivots = f.a.m.each, .ahead = g->ahead};
    const int n = f.a.m.most;
    const tile r = take_tile(&rest, n, n);
    p.diagonal = take_diagonal(&rest, n);
    form_product(&f, 0, SHOAL_LOWER, r, rest);
    clear_padding_rows(r, p.pivots);
    load_diagonal(r, p.pivots, t->loading);
    cholesky(&r, &p);

    matrices b;
    tile_triangle pair[2];
    locate(&b, &t->b, g);
    keep_only(&b, p.info == 0);
    factor_triangles(pair, true, r, &p);
    if (is_present(&t->d)) {
        const view d_adjoint = adjoint(t->d);
        locate_factors(&f, &t->x, &t->weights, &d_adjoint, g);
        solve_for_product(pair, &f, &b, rest);
    } else {
        solve_slabs(pair, LENGTH(pair), shoal_real(1), NULL, &b, rest);
    }
    report_group(g, p.info, p.replaced);
}

#endif
