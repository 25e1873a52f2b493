/* Triangular solves. */
#ifndef KERNELS_CPU_LANES_SUBSTITUTION_H
#define KERNELS_CPU_LANES_SUBSTITUTION_H

#include "kernels/cpu/lanes/transfer.h"

/* A triangle in a tile, ready to solve with. */
typedef struct {
    tile t;
    bool upper;
    integers order;
    const divisor *diagonal; /* NULL for a unit one */
    forecast *ahead;         /* may be NULL */
} tile_triangle;

INLINE divisor *take_diagonal(element **rest, int order)
{
    static_assert(sizeof(divisor) <= DIVISOR_ELEMENTS * sizeof(element), "divisors need room");
    divisor *diagonal = (divisor *)*rest;
    *rest += (ptrdiff_t)DIVISOR_ELEMENTS * order;
    return diagonal;
}

/* The divisors of a tile's diagonal. The padding divides by 1. */
INLINE const divisor *take_divisors(element **rest, tile t, integers order)
{
    divisor *diagonal = take_diagonal(rest, t.m);
    for (int j = 0; j < t.m; j++)
        diagonal[j] = divisor_of(choose_element(j < order, *at(t, j, j), from_real(broadcast(1))));
    return diagonal;
}

/* The unknown of a row, from its finished sum. Those of the padding are kept at 0, since an upper
 * triangle meets them first. */
INLINE element unknown(element sum, const divisor *diagonal, integers order, int row)
{
    return choose_element(row < order,
                          without_negative_zero(diagonal ? divided(sum, diagonal[row]) : sum),
                          from_real(broadcast(0)));
}

/* Solves for the m x n block at (i, j) of X U^-1, where m and n are constants. */
INLINE void solve_block(const tile_triangle *t, tile u, tile x, int i, int j, int m, int n)
{
    const divisor *diagonal = t->diagonal;
    const integers order = t->order;
    sums s;
    s.m = m;
    s.n = n;
    start_sums(&s, x, u, j, x, i, j);
    UNROLLED
    for (int c = 0; c < n; c++) {
        const int row = t->upper ? x.n - 1 - j - c : j + c;
        UNROLLED
        for (int r = 0; r < m; r++)
            s.sum[r][c] = unknown(s.sum[r][c], diagonal, order, row);
        UNROLLED
        for (int later = c + 1; later < n; later++) {
            const element factor = conjugate_if(u.conjugated, *at(u, j + c, j + later));
            UNROLLED
            for (int r = 0; r < m; r++)
                s.sum[r][later] = less_product(s.sum[r][later], s.sum[r][c], factor);
        }
        UNROLLED
        for (int r = 0; r < m; r++)
            *at(x, i + r, j + c) = s.sum[r][c];
    }
}

INLINE void solve_rows(const tile_triangle *t, tile u, tile x, int i, int m, int first)
{
    int j = first;
    for (; j + PANEL <= x.n; j += PANEL) {
        fetch_ahead(t->ahead, PANEL + (j + PANEL) * PARTS * m / BLOCK_ROWS);
        solve_block(t, u, x, i, j, m, PANEL);
    }
    for (; j < x.n; j++)
        solve_block(t, u, x, i, j, m, 1);
}

/* B = T^-1 B, of which the first `known` unknowns are there already. It is solved as B^T T^-T, so
 * that the triangle is the factor that may be conjugated. */
static void substitute_from(int known, const tile_triangle *t, const tile *b)
{
    const tile u = tile_transpose(t->upper ? tile_reverse(t->t) : t->t);
    const tile x = tile_transpose(t->upper ? tile_reverse_rows(*b) : *b);
    int i = 0;
    for (; i + BLOCK_ROWS <= x.m; i += BLOCK_ROWS)
        solve_rows(t, u, x, i, BLOCK_ROWS, known);
    for (; i < x.m; i++)
        solve_rows(t, u, x, i, 1, known);
}

INLINE void substitute(const tile_triangle *t, tile b)
{
    substitute_from(0, t, &b);
}

INLINE void scale_tile(tile t, shoal_scalar alpha)
{
    if (alpha.re != 1 || alpha.im != 0)
        for (int j = 0; j < t.n; j++)
            for (int i = 0; i < t.m; i++)
                *at(t, i, j) = times_scalar(*at(t, i, j), alpha);
}

/* Solves with each of the triangles in turn. Before that, each row j is exchanged with
 * exchanges[j], unless `exchanges` is NULL. */
INLINE void solve_tile(const tile_triangle *triangles, int count, const integers *exchanges, tile x)
{
    for (int i = 0; exchanges && i < x.m; i++)
        exchange_row(&x, i, exchanges[i]);
    for (int i = 0; i < count; i++)
        substitute(&triangles[i], x);
}

/* Few columns, which stay in the first cache; but enough for the runs along rows to be long. */
INLINE int slab_width(const matrices *b)
{
    enum { FEW = 8 };
    return b->by_rows ? larger(LANES, FEW) : FEW;
}

/* B becomes alpha B, solved likewise. */
static void solve_slabs(const tile_triangle *triangles, int count, shoal_scalar alpha,
                        const integers *exchanges, const matrices *b, element *rest)
{
    const int columns = b->n.most;
    const int width = slab_width(b);
    for (int slab = 0; slab < pieces(columns, width); slab++) {
        const int j = slab * width;
        element *free_space = rest;
        const tile x = take_tile(&free_space, triangles->t.m, smaller(width, columns - j));
        gather(b, 0, j, whole, x);
        scale_tile(x, alpha);
        solve_tile(triangles, count, exchanges, x);
        scatter(x, whole, b, 0, j);
    }
}

/* Fills the vacant lanes by giving each member several, with a stripe of its right-hand sides in
 * each: this is what keeps the vectors full in the recursion on a few large members. */
static void locate_stripes(matrices *b, group *stripes, const view *v, const group *g)
{
    const int each = 2 * g->size > LANES ? 1 : LANES / g->size;
    *stripes = *g;
    stripes->size = g->size * each;
    for (int l = 0; each > 1 && l < stripes->size; l++)
        stripes->position[l] = g->position[l / each];
    locate(b, v, stripes);
    if (each == 1)
        return;
    integers columns = b->n.each;
    for (int l = 0; l < LANES; l++) {
        const int width = pieces((int)columns[l], each);
        const int first = l < stripes->size ? l % each * width : 0;
        b->address[l] += first * (b->by_rows ? b->step : b->line_stride[l]);
        columns[l] = clipped((int)columns[l], first, width);
    }
    b->n = extent_of(columns);
}

INLINE shape shape_of(const triangle *t)
{
    return (shape){t->upper ? SHOAL_UPPER : SHOAL_LOWER, t->unit};
}

/* A part of the leading squares, whose orders B gives. */
INLINE tile take_square(element **rest, const view *v, shape s, const group *g, const matrices *b)
{
    matrices a;
    locate(&a, v, g);
    a.m = lesser_extent(a.m, b->m);
    a.n = lesser_extent(a.n, b->m);

    const tile gathered = take_tile(rest, b->m.most, b->m.most);
    gather(&a, 0, 0, s, gathered);
    return gathered;
}

/* One gather serves both triangles. */
static void solve_group(const substitution *t, const group *g, const matrices *b, element *rest)
{
    const bool paired = is_present(&t->second.a);
    const bool mirrored = paired && t->second.a.conjugated != t->first.a.conjugated;
    const shape s = paired && !mirrored ? whole : shape_of(&t->first);
    const tile a = take_square(&rest, &t->first.a, s, g, b);
    const divisor *diagonal = s.strict ? NULL : take_divisors(&rest, a, b->m.each);
    const tile_triangle pair[] = {
        {a, t->first.upper, b->m.each, t->first.unit ? NULL : diagonal, g->ahead},
        {mirrored ? tile_adjoint(a) : a, t->second.upper, b->m.each,
         t->second.unit ? NULL : diagonal, g->ahead}};
    solve_slabs(pair, 1 + paired, t->alpha, NULL, b, rest);
}

static void trsm_group(const void *task, const group *g, element *rest)
{
    const substitution *t = task;
    FORESEE(g, &t->first.a, &t->b);
    group stripes;
    matrices b;
    locate_stripes(&b, &stripes, &t->b, g);
    if (b.n.most > 0)
        solve_group(t, &stripes, &b, rest);
    report_group(g, (integers){0}, (integers){0});
}

#endif
