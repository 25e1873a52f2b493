/* Partial factorizations of fronts. F11 and F21 stay in their tiles while the other columns pass.
 * Each block is padded by itself, since members differ in their numbers of pivots. */
#ifndef KERNELS_CPU_LANES_FRONT_H
#define KERNELS_CPU_LANES_FRONT_H

#include "kernels/cpu/lanes/pivoted.h"
#include "kernels/cpu/lanes/product.h"

/* What the forward step takes. */
typedef struct {
    tile_triangle pair[2];
    int solves;                /* with the first of the pair, or with both */
    const integers *exchanges; /* or NULL */
    tile f21;
} elimination;

/* The forward step on columns beside F11 and under it, in some lanes. */
static void eliminate_columns(const elimination *e, const view *beside, const view *under,
                              const group *g, integers lanes, element *rest)
{
    matrices top, bottom;
    locate(&top, beside, g);
    locate(&bottom, under, g);
    keep_only(&top, lanes);
    keep_only(&bottom, lanes);
    const int columns = top.n.most, width = slab_width(&top);
    for (int slab = 0; slab < pieces(columns, width); slab++) {
        const int j = slab * width;
        element *free_space = rest;
        const tile x = take_tile(&free_space, e->f21.n, smaller(width, columns - j));
        const tile y = take_tile(&free_space, e->f21.m, x.n);
        gather(&top, 0, j, whole, x);
        gather(&bottom, 0, j, whole, y);
        solve_tile(e->pair, e->solves, e->exchanges, x);
        subtract_tiles(&e->f21, &x, &y, g->ahead);
        scatter(x, whole, &top, 0, j);
        scatter(y, whole, &bottom, 0, j);
    }
}

/* Gathers F21. With a triangle, it becomes F21 T^-T, in the members too. */
INLINE tile take_f21(element **rest, const view *v, const group *g, int pivots,
                     const tile_triangle *t)
{
    matrices a;
    locate(&a, v, g);
    const tile f21 = take_tile(rest, a.m.most, pivots);
    gather(&a, 0, 0, whole, f21);
    if (t) {
        substitute(t, tile_transpose(f21));
        scatter(f21, whole, &a, 0, 0);
    }
    return f21;
}

static void front_lu_group(const void *task, const group *g, element *rest)
{
    const front *t = task;
    FORESEE(g, &t->a11, &t->a21, &t->a12, &t->a22, &t->b1);
    matrices a;
    locate(&a, &t->a11, g);
    progress p = {.pivots = a.n.each, .pivot_floor = (real)t->pivot_floor, .ahead = g->ahead};
    const int pivots = a.n.most;
    const tile f11 = take_tile(&rest, pivots, pivots);
    const pivoting v = take_pivoting(&rest, &a, pivots);
    elimination e = {.solves = 1 + t->solved};
    p.diagonal = take_diagonal(&rest, pivots);
    gather(&a, 0, 0, whole, f11);
    if (is_present(&t->ipiv)) {
        pivoted_lu(&f11, &v, &p);
        store_pivots(&t->ipiv, g, v.exchanges, &p);
        e.exchanges = v.exchanges;
    } else {
        unpivoted_lu(&f11, &p);
    }
    scatter(f11, whole, &a, 0, 0);

    factor_triangles(e.pair, false, f11, &p);
    const tile_triangle u = {tile_transpose(f11), false, p.pivots, p.diagonal, p.ahead};
    e.f21 = take_f21(&rest, &t->a21, g, pivots, t->solved ? NULL : &u);
    eliminate_columns(&e, &t->a12, &t->a22, g, p.pivots > 0, rest);
    if (t->b1.n > 0)
        eliminate_columns(&e, &t->b1, &t->b2, g, (p.pivots > 0) & (p.info == 0), rest);
    report_group(g, p.info, p.replaced);
}

static void subtract_hermitian_product(const view *v, const group *g, tile l21, element *rest)
{
    matrices a;
    locate(&a, v, g);
    const tile f22 = take_tile(&rest, l21.m, l21.m);
    gather(&a, 0, 0, lower_triangle, f22);
    subtract_part(l21, tile_adjoint(l21), SHOAL_LOWER, f22, g->ahead);
    for (int j = 0; COMPLEX && j < f22.n; j++)
        *at(f22, j, j) = from_real(re(*at(f22, j, j)));
    scatter(f22, lower_triangle, &a, 0, 0);
}

static void front_cholesky_group(const void *task, const group *g, element *rest)
{
    const front *t = task;
    FORESEE(g, &t->a11, &t->a21, &t->a22, &t->b1);
    matrices a;
    locate(&a, &t->a11, g);
    progress p = {.pivots = a.n.each, .ahead = g->ahead};
    const int pivots = a.n.most;
    const tile f11 = take_tile(&rest, pivots, pivots);
    p.diagonal = take_diagonal(&rest, pivots);
    gather(&a, 0, 0, lower_triangle, f11);
    cholesky(&f11, &p);
    scatter(f11, lower_triangle, &a, 0, 0);

    elimination e = {.solves = 1};
    factor_triangles(e.pair, true, f11, &p);
    const tile_triangle conjugate = {tile_transpose(tile_adjoint(f11)), false, p.pivots, p.diagonal,
                                     p.ahead};
    e.f21 = take_f21(&rest, &t->a21, g, pivots, &conjugate);
    subtract_hermitian_product(&t->a22, g, e.f21, rest);
    if (t->b1.n > 0)
        eliminate_columns(&e, &t->b1, &t->b2, g, (p.pivots > 0) & (p.info == 0), rest);
    report_group(g, p.info, p.replaced);
}

#endif
