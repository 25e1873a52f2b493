/* Triangular solves. */
#ifndef KERNELS_CPU_LANES_SUBSTITUTION_H
#define KERNELS_CPU_LANES_SUBSTITUTION_H

#include "kernels/cpu/lanes/group.h"

/* A triangle in a tile, ready to solve with. */
typedef struct {
    tile t;
    bool upper;
    integers order;
    const divisor *diagonal; /* NULL for a unit one */
} tile_triangle;

/* Takes the divisors of a tile's diagonal from scratch. The padding divides by 1. */
static const divisor *take_divisors(element **rest, tile t, integers order)
{
    _Static_assert(sizeof(divisor) <= DIVISOR_ELEMENTS * sizeof(element), "divisors need room");
    divisor *diagonal = (divisor *)*rest;
    *rest += (ptrdiff_t)DIVISOR_ELEMENTS * t.m;
    for (int j = 0; j < t.m; j++)
        diagonal[j] = divisor_of(choose_element(j < order, *at(t, j, j), from_real(broadcast(1))));
    return diagonal;
}

/* B = T^-1 B, as B^T T^-T, so that the triangle is the factor that may be conjugated. Rows of
 * padding are kept at 0, since an upper triangle meets them first. */
static void substitute(const tile_triangle *t, tile b)
{
    const tile u = tile_transpose(t->upper ? tile_reverse(t->t) : t->t);
    const tile x = tile_transpose(t->upper ? tile_reverse_rows(b) : b);
    for (int j = 0; j < x.n; j++) {
        const int row = t->upper ? x.n - 1 - j : j;
        const integers inside = row < t->order;
        if (j % PANEL == 0)
            update_panel(x, u, 0, j);
        for (int i = 0; i < x.m; i++) {
            element y = updated(x, u, i, j);
            if (t->diagonal)
                y = divided(y, t->diagonal[row]);
            *at(x, i, j) =
                choose_element(inside, without_negative_zero(y), from_real(broadcast(0)));
        }
    }
}

static void scale_tile(tile t, shoal_scalar alpha)
{
    if (alpha.re != 1 || alpha.im != 0)
        for (int j = 0; j < t.n; j++)
            for (int i = 0; i < t.m; i++)
                *at(t, i, j) = times_scalar(*at(t, i, j), alpha);
}

/* B becomes alpha B, solved with each of the triangles in turn. Before that, each row j is
 * exchanged with exchanges[j], unless `exchanges` is NULL. */
static void solve_slabs(const tile_triangle *triangles, int count, shoal_scalar alpha,
                        const integers *exchanges, const matrices *b, element *rest)
{
    const int columns = largest(b->n);
    for (int slab = 0; slab < pieces(columns, SLAB); slab++) {
        const int j = slab * SLAB;
        element *free_space = rest;
        const tile x = take_tile(&free_space, triangles->t.m, smaller(SLAB, columns - j));
        gather(b, 0, j, whole, x);
        scale_tile(x, alpha);
        for (int i = 0; exchanges && i < x.m; i++)
            exchange_row(x, i, exchanges[i]);
        for (int i = 0; i < count; i++)
            substitute(&triangles[i], x);
        scatter(x, whole, b, 0, j);
    }
}

/* Fills the vacant lanes by giving each member several, with a stripe of its right-hand sides in
 * each: this is what keeps the vectors full in the recursion on a few large members. */
static void locate_stripes(matrices *b, group *stripes, const view *v, const group *g)
{
    const int each = LANES / g->size;
    *stripes = *g;
    stripes->size = g->size * each;
    for (int l = 0; each > 1 && l < stripes->size; l++)
        stripes->position[l] = g->position[l / each];
    locate(b, v, stripes);
    for (int l = 0; each > 1 && l < stripes->size; l++) {
        const int width = pieces((int)b->n[l], each);
        const int first = l % each * width;
        b->address[l] = address_in(b, l, 0, first);
        b->n[l] = clipped((int)b->n[l], first, width);
    }
}

INLINE shape shape_of(const triangle *t)
{
    return (shape){t->upper ? SHOAL_UPPER : SHOAL_LOWER, t->unit};
}

/* The leading triangles, whose orders B gives. */
static tile take_triangle(element **rest, const triangle *t, const group *g, const matrices *b)
{
    matrices a;
    locate(&a, &t->a, g);
    const integers order = b->m;
    const int n = largest(order);
    a.m = lesser(a.m, order);
    a.n = lesser(a.n, order);

    const tile gathered = take_tile(rest, n, n);
    gather(&a, 0, 0, shape_of(t), gathered);
    return gathered;
}

static void solve_with_triangle(const triangle *t, shoal_scalar alpha, const group *g,
                                const matrices *b, element *rest)
{
    tile_triangle ready = {take_triangle(&rest, t, g, b), t->upper, b->m, NULL};
    if (!t->unit)
        ready.diagonal = take_divisors(&rest, ready.t, b->m);
    solve_slabs(&ready, 1, alpha, NULL, b, rest);
}

static void trsm_leaf(const members *ms, const void *task, void *memory)
{
    const substitution *t = task;
    for (group g = before_first_group(); next_group(ms, &g);) {
        group stripes;
        matrices b;
        locate_stripes(&b, &stripes, &t->b, &g);
        if (largest(b.n) > 0) {
            solve_with_triangle(&t->first, t->alpha, &stripes, &b, memory);
            if (is_present(&t->second.a))
                solve_with_triangle(&t->second, shoal_real(1), &stripes, &b, memory);
        }
        report_group(ms, &g, (integers){0}, (integers){0});
    }
}

#endif
