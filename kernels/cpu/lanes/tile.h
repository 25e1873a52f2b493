/* A matrix of elements in scratch, and the product in which the leaves spend their time. */
#ifndef KERNELS_CPU_LANES_TILE_H
#define KERNELS_CPU_LANES_TILE_H

#include "kernels/cpu/lanes/element.h"

#include "aux/view.h"

typedef struct {
    element *data;
    int m, n;
    ptrdiff_t row_stride, column_stride;
    bool conjugated; /* heeded where a tile is the second factor of a product, or a triangle */
} tile;

/* Takes a tile from the front of the scratch at *rest. An odd stride keeps the elements of a row
 * from all falling into the same few sets of the cache. */
INLINE tile take_tile(element **rest, int m, int n)
{
    const tile t = {*rest, m, n, 1, m | 1, false};
    *rest += t.column_stride * n;
    return t;
}

INLINE element *at(tile t, int i, int j)
{
    return t.data + i * t.row_stride + j * t.column_stride;
}

/* The m x n block at (i, j), clipped to the tile. */
INLINE tile tile_block(tile t, int i, int j, int m, int n)
{
    t.data = at(t, i, j);
    t.m = clipped(t.m, i, m);
    t.n = clipped(t.n, j, n);
    return t;
}

INLINE tile tile_transpose(tile t)
{
    return (tile){t.data, t.n, t.m, t.column_stride, t.row_stride, t.conjugated};
}

INLINE tile tile_adjoint(tile t)
{
    t.conjugated = !t.conjugated;
    return tile_transpose(t);
}

INLINE tile tile_reverse_rows(tile t)
{
    t.data = at(t, larger(t.m - 1, 0), 0);
    t.row_stride = -t.row_stride;
    return t;
}

/* Reverses rows and columns, which turns an upper triangle into a lower one. */
INLINE tile tile_reverse(tile t)
{
    return tile_transpose(tile_reverse_rows(tile_transpose(tile_reverse_rows(t))));
}

static void clear_tile(tile t)
{
    for (int j = 0; j < t.n; j++)
        for (int i = 0; i < t.m; i++)
            *at(t, i, j) = from_real(broadcast(0));
}

static tile take_identity(element **rest, int m, int n)
{
    const tile t = take_tile(rest, m, n);
    clear_tile(t);
    for (int j = 0; j < smaller(m, n); j++)
        *at(t, j, j) = from_real(broadcast(1));
    return t;
}

/* Exchanges row j with, in each lane, the row that `rows` names there. */
static void exchange_row(tile t, int j, integers rows)
{
    for (int l = 0; l < LANES; l++) {
        const int i = (int)rows[l];
        if (i == j)
            continue;
        const integers lanes = rows == i;
        rows = (rows & ~lanes) | (j & lanes); /* the lanes that agree go together */
        for (int k = 0; k < t.n; k++) {
            const element upper = *at(t, j, k), lower = *at(t, i, k);
            *at(t, j, k) = choose_element(lanes, lower, upper);
            *at(t, i, k) = choose_element(lanes, upper, lower);
        }
    }
}

/* The block of a product that fills half the registers. Algorithms advance a PANEL at a time. */
enum { BLOCK_ROWS = 4 / PARTS, PANEL = REGISTERS / 8 };

/* The m x n block of C at (i, j) loses its part of A B; m and n are constants. Each element loses
 * its terms one by one and in order, so its bits do not depend on the block that it falls into. */
INLINE void subtract_block(tile a, tile b, tile c, int i, int j, int m, int n)
{
    element sum[BLOCK_ROWS][PANEL];
    UNROLLED
    for (int e = 0; e < m * n; e++)
        sum[e % m][e / m] = *at(c, i + e % m, j + e / m);
    for (int k = 0; k < a.n; k++) {
        UNROLLED
        for (int e = 0; e < m * n; e++)
            sum[e % m][e / m] = less_product(sum[e % m][e / m], *at(a, i + e % m, k),
                                             conjugate_if(b.conjugated, *at(b, k, j + e / m)));
    }
    UNROLLED
    for (int e = 0; e < m * n; e++)
        *at(c, i + e % m, j + e / m) = sum[e % m][e / m];
}

INLINE void subtract_columns(tile a, tile b, tile c, int j, int n)
{
    int i = 0;
    for (; i + BLOCK_ROWS <= c.m; i += BLOCK_ROWS)
        subtract_block(a, b, c, i, j, BLOCK_ROWS, n);
    for (; i < c.m; i++)
        subtract_block(a, b, c, i, j, 1, n);
}

/* C loses A B. C gives m and n, and A gives k. */
static void subtract_tiles(const tile *a, const tile *b, const tile *c)
{
    int j = 0;
    for (; j + PANEL <= c->n; j += PANEL)
        subtract_columns(*a, *b, *c, j, PANEL);
    for (; j < c->n; j++)
        subtract_columns(*a, *b, *c, j, 1);
}

/* The step of a left-looking elimination: the panel of X at column j, from row i down, loses the
 * columns before it, each times its row of U. */
INLINE void update_panel(tile x, tile u, int i, int j)
{
    const tile done = tile_block(x, i, 0, x.m, j);
    const tile multipliers = tile_block(u, 0, j, j, PANEL);
    const tile panel = tile_block(x, i, j, x.m, PANEL);
    if (j > 0)
        subtract_tiles(&done, &multipliers, &panel);
}

/* Element (i, j) of X, after it has also lost the columns before it within its own panel. */
INLINE element updated(tile x, tile u, int i, int j)
{
    element sum = *at(x, i, j);
    for (int k = j - j % PANEL; k < j; k++)
        sum = less_product(sum, *at(x, i, k), conjugate_if(u.conjugated, *at(u, k, j)));
    return sum;
}

#endif
