/* A matrix of elements in scratch, and the product in which the leaves spend their time. */
#ifndef KERNELS_CPU_LANES_TILE_H
#define KERNELS_CPU_LANES_TILE_H

#include "kernels/cpu/lanes/element.h"

#include "kernels/cpu/forecast.h"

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
    const tile t = {*rest, m, n, 1, m % 16 == 0 ? m + 1 : m, false};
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

/* Zeros again what has arisen under the members, where an infinity may have made NaN. */
static void clear_padding_rows(tile t, integers order)
{
    for (int j = 0; j < t.n; j++)
        for (int i = j; i < t.m; i++)
            *at(t, i, j) = choose_element(i < order, *at(t, i, j), from_real(broadcast(0)));
}

/* For results that a neighbour's further steps, which are the identity here, may have touched. */
static void clear_negative_zeros(tile t)
{
    for (int j = 0; j < t.n; j++)
        for (int i = 0; i < t.m; i++)
            *at(t, i, j) = without_negative_zero(*at(t, i, j));
}

static tile take_identity(element **rest, int m, int n)
{
    const tile t = take_tile(rest, m, n);
    clear_tile(t);
    for (int j = 0; j < smaller(m, n); j++)
        *at(t, j, j) = from_real(broadcast(1));
    return t;
}

INLINE void exchange_by_blending(tile t, int j, integers rows)
{
    for (int k = 0; k < t.n; k++) {
        const element leaving = *at(t, j, k);
        element coming = leaving;
        integers distance = rows - j;
        for (int i = j + 1; i < t.m; i++) {
            const element x = *at(t, i, k);
            distance -= 1;
            coming = choose_element(distance == 0, x, coming);
            *at(t, i, k) = choose_element(distance == 0, leaving, x);
        }
        *at(t, j, k) = coming;
    }
}

/* Exchanges row j with, in each lane, the row that `rows` names there, which is no earlier. Unless
 * few rows are left, going lane by lane is quicker than blending whole vectors. */
static void exchange_row(const tile *t, int j, integers rows)
{
    if (!any(rows != j))
        return;
    if (t->m - j <= LANES) {
        exchange_by_blending(*t, j, rows);
        return;
    }
    const tile row = tile_block(*t, j, 0, 1, t->n);
    ptrdiff_t other[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        other[l] = (rows[l] - j) * row.row_stride * PARTS * LANES + l;
    for (int k = 0; k < row.n; k++) {
        UNROLLED
        for (int part = 0; part < PARTS; part++) {
            real *own = (real *)&at(row, 0, k)->part[part];
            UNROLLED
            for (int l = 0; l < LANES; l++) {
                const real leaving = own[l];
                own[l] = own[other[l]];
                own[other[l]] = leaving;
            }
        }
    }
}

/* The block of a product that fills half the registers. Algorithms advance a PANEL at a time. */
enum { BLOCK_ROWS = 4 / PARTS, PANEL = REGISTERS / 8 };

/* A block of m x n elements in registers, where m and n are constants. */
typedef struct {
    element sum[BLOCK_ROWS][PANEL];
    int m, n;
} sums;

/* The block of C at (i, j), less the first `depth` terms of A B. Each element loses its terms one
 * by one and in order, so its bits do not depend on the block that it falls into. */
INLINE void start_sums(sums *s, tile a, tile b, int depth, tile c, int i, int j)
{
    const int m = s->m, size = s->m * s->n;
    UNROLLED
    for (int e = 0; e < size; e++)
        s->sum[e % m][e / m] = *at(c, i + e % m, j + e / m);
    for (int k = 0; k < depth; k++) {
        UNROLLED
        for (int e = 0; e < size; e++)
            s->sum[e % m][e / m] = less_product(s->sum[e % m][e / m], *at(a, i + e % m, k),
                                                conjugate_if(b.conjugated, *at(b, k, j + e / m)));
    }
}

INLINE void subtract_block(tile a, tile b, tile c, int i, int j, int m, int n)
{
    sums s;
    s.m = m;
    s.n = n;
    start_sums(&s, a, b, a.n, c, i, j);
    UNROLLED
    for (int e = 0; e < m * n; e++)
        *at(c, i + e % m, j + e / m) = without_negative_zero(s.sum[e % m][e / m]);
}

INLINE void subtract_columns(tile a, tile b, tile c, int j, int n, forecast *ahead)
{
    int i = 0;
    for (; i + BLOCK_ROWS <= c.m; i += BLOCK_ROWS) {
        fetch_ahead(ahead, a.n * PARTS * n / PANEL);
        subtract_block(a, b, c, i, j, BLOCK_ROWS, n);
    }
    for (; i < c.m; i++)
        subtract_block(a, b, c, i, j, 1, n);
}

/* C loses A B. C gives m and n, and A gives k. */
static void subtract_tiles(const tile *left, const tile *right, const tile *result, forecast *ahead)
{
    const tile a = *left, b = *right, c = *result;
    int j = 0;
    for (; j + PANEL <= c.n; j += PANEL)
        subtract_columns(a, b, c, j, PANEL, ahead);
    for (; j < c.n; j++)
        subtract_columns(a, b, c, j, 1, ahead);
}

#endif
