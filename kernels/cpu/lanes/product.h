/* Products of members: gemm, herk and covariances. */
#ifndef KERNELS_CPU_LANES_PRODUCT_H
#define KERNELS_CPU_LANES_PRODUCT_H

#include "kernels/cpu/lanes/transfer.h"

/* The factors of A diag(weights) B. */
typedef struct {
    matrices a, b, weights;
    bool weighted;
    bool hermitian; /* B is A^H, so one gather serves both */
} factors;

/* Whether each member of B is the adjoint of A's. */
static bool are_adjoint(const matrices *a, const matrices *b)
{
    bool same = (!COMPLEX || a->conjugated != b->conjugated) && a->by_rows != b->by_rows &&
                a->step == b->step;
    for (int l = 0; same && l < LANES; l++)
        same = a->address[l] == b->address[l] && a->line_stride[l] == b->line_stride[l] &&
               a->m.each[l] == b->n.each[l] && a->n.each[l] == b->m.each[l];
    return same;
}

/* A NULL `b` stands for A^H. */
static void locate_factors(factors *f, const view *a, const view *weights, const view *b,
                           const group *g)
{
    f->weighted = is_present(weights);
    locate(&f->a, a, g);
    if (f->weighted)
        locate(&f->weights, weights, g);
    if (b)
        locate(&f->b, b, g);
    f->hermitian = !b || are_adjoint(&f->a, &f->b);
}

/* B with each row times its weight, the first of which is weight k. */
static tile weighted_rows(element *rest, tile b, const matrices *weights, int k)
{
    tile weighted = tile_transpose(take_tile(&rest, b.n, b.m));
    weighted.conjugated = b.conjugated;
    /* The weights wait in the first column, which is the last to be overwritten. */
    transfer(GATHER, 1, weights, k, 0, whole, tile_block(weighted, 0, 0, b.m, 1));
    for (int i = 0; i < b.m; i++)
        for (int j = b.n - 1; j >= 0; j--)
            *at(weighted, i, j) = times_real(*at(b, i, j), re(*at(weighted, i, 0)));
    return weighted;
}

/* A part of C loses A B, and so do the few other elements that share a panel's rows with it. */
static void subtract_part(tile a, tile b, shoal_uplo part, tile c, forecast *ahead)
{
    for (int j = 0; j < c.n; j += PANEL) {
        const int i = part == SHOAL_LOWER ? smaller(j, c.m) : 0;
        const int m = part == SHOAL_UPPER ? j + PANEL : c.m;
        const tile rows = tile_block(a, i, 0, m, a.n);
        const tile columns = tile_block(b, 0, j, b.m, PANEL);
        const tile panel = tile_block(c, i, j, m, PANEL);
        subtract_tiles(&rows, &columns, &panel, ahead);
    }
}

/* A part of `negated` becomes minus the product's columns from `column` on. */
static void negated_product(const factors *f, int column, shoal_uplo part, tile negated,
                            element *rest)
{
    const int depth = negated.m > 0 && negated.n > 0 ? f->a.n.most : 0;
    clear_tile(negated);
    for (int slab = 0; slab < pieces(depth, SLAB); slab++) {
        const int k = slab * SLAB;
        element *free_space = rest;
        const tile a = take_tile(&free_space, negated.m, smaller(SLAB, depth - k));
        gather(&f->a, 0, k, whole, a);
        tile b = tile_adjoint(a);
        if (!f->hermitian || column > 0 || negated.n != negated.m) {
            b = tile_transpose(take_tile(&free_space, negated.n, a.n));
            gather(&f->b, k, column, whole, b);
        }
        if (f->weighted)
            b = weighted_rows(free_space, b, &f->weights, k);
        subtract_part(a, b, part, negated, f->a.ahead);
    }
}

/* An element of C, from that of the negated product; `old` counts unless beta is 0. As in the BLAS,
 * a member without `terms` ignores alpha. */
INLINE element new_element(const product *t, element negated, integers terms, const element *old)
{
    const shoal_scalar minus_alpha = {-t->alpha.re, -t->alpha.im};
    const element x =
        choose_element(terms > 0, without_negative_zero(times_scalar(negated, minus_alpha)),
                       from_real(broadcast(0)));
    return is_zero(t->beta) ? x : plus(x, times_scalar(*old, t->beta));
}

static void add_to_members(const product *t, tile sum, integers terms, const matrices *c,
                           element *rest)
{
    const shape s = {t->part, false};
    const tile old = take_tile(&rest, sum.m, sum.n);
    if (!is_zero(t->beta))
        gather(c, 0, 0, s, old);
    for (int j = 0; j < sum.n; j++) {
        for (int i = first_row(s, j); i < end_row(s, j, sum.m); i++)
            *at(sum, i, j) = new_element(t, *at(sum, i, j), terms, at(old, i, j));
        if (t->real_diagonal && j < sum.m)
            *at(sum, j, j) = from_real(re(*at(sum, j, j)));
    }
    scatter(sum, s, c, 0, 0);
}

static void gemm_group(const void *task, const group *g, element *rest)
{
    const product *t = task;
    FORESEE(g, &t->a, &t->b, &t->c);
    matrices c;
    factors f;
    locate(&c, &t->c, g);
    locate_factors(&f, &t->a, &t->weights, &t->b, g);
    const tile sum = take_tile(&rest, c.m.most, c.n.most);
    if (is_zero(t->alpha))
        clear_tile(sum);
    else
        negated_product(&f, 0, t->part, sum, rest);
    add_to_members(t, sum, f.a.n.each, &c, rest);
}

#endif
