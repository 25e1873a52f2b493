/* The product of members, by blocks. A strip of A's rows stays in the first cache while B passes.
 */
#ifndef KERNELS_CPU_COLUMNS_PRODUCT_H
#define KERNELS_CPU_COLUMNS_PRODUCT_H

#include "kernels/cpu/columns/block.h"

#include "kernels/cpu/instances.h"

enum {
    STRIP_ROWS = MOST_VECTORS * VECTOR_ROWS,
    STRIP_DEPTH = STRIP_BYTES / (MOST_VECTORS * CACHE_LINE)
};

/* So many rows and a stretch of the inner dimension, in some of the members that are alike. */
typedef struct {
    int first_row, rows, first_term, depth, first_member, count;
} strip;

/* The block's first column meets the diagonal in its row `diagonal`. Bits stand for reals here. */
INLINE void mask_block(column_block *block, shoal_uplo part, int rows, int diagonal)
{
    const uint64_t present = (1ULL << rows * PARTS) - 1;
    block->vectors = pieces(rows, VECTOR_ROWS);
    block->last = larger(rows - VECTOR_ROWS, 0) * PARTS;
    block->rows = (mask)present;
    for (int e = 0; e < WIDTH; e++)
        block->lanes[0][e] = block->lanes[1][e] = (mask)present;
    const bool crosses =
        part == SHOAL_LOWER ? diagonal >= 0 : part == SHOAL_UPPER && diagonal < rows;
    for (int e = 0; crosses && e < block->c.n; e++) {
        const uint64_t above =
            (1ULL << smaller(diagonal + e + (part == SHOAL_UPPER), rows) * PARTS) - 1;
        const uint64_t written = part == SHOAL_UPPER ? above : present - above;
        block->lanes[0][e] = (mask)written;
        block->lanes[1][e] = (mask)(written >> block->last);
    }
}

/* `block` has the strip's A, and takes each of its blocks that reach into the part in turn. Rows
 * count from the strip's first, which starts a vector and so, on the diagonal, a block. */
INLINE void multiply_strip(const member_product *x, const strip *s, column_block *block)
{
    const int end = x->part == SHOAL_LOWER ? smaller(s->first_row + s->rows, x->c.n) : x->c.n;
    char *a = block->a.data;
    block->to_b = x->alike->b + s->first_member;
    block->to_c = x->alike->c + s->first_member;
    block->count = s->count;
    for (int j = x->part == SHOAL_UPPER ? s->first_row : 0, width = WIDTH; j < end; j += width) {
        while (width > end - j)
            width /= 2;
        const int diagonal = j - s->first_row, its_vector = larger(diagonal, 0) & -VECTOR_ROWS;
        const int i = x->part == SHOAL_LOWER ? its_vector : 0;
        const int end_row =
            x->part == SHOAL_UPPER ? smaller(its_vector + VECTOR_ROWS, s->rows) : s->rows;
        block->a.data = advanced(a, (int64_t)i * ELEMENT_BYTES);
        block->b.data = address(x->b, s->first_term, j);
        block->c.data = address(x->c, s->first_row + i, j);
        block->c.n = width;
        mask_block(block, x->part, end_row - i, diagonal - i);
        multiply_block(block);
    }
}

INLINE void pack_rows(member a, member packed)
{
    for (int i = 0; i < a.m; i += VECTOR_ROWS)
        for (int k = 0; k < a.n; k += VECTOR_ROWS) {
            const mask present = lanes_between(0, smaller(a.n - k, VECTOR_ROWS) * PARTS);
            vector square[LANES];
            UNROLLED
            for (int r = 0; r < VECTOR_ROWS; r++)
                square[r * PARTS] =
                    masked_load((real *)address(a, smaller(i + r, a.m - 1), k), present);
            transpose_square(square, PARTS);
            UNROLLED
            for (int r = 0; r < VECTOR_ROWS; r++)
                store((real *)address(packed, i, k + r), square[r * PARTS]);
        }
}

INLINE void pack_columns(member a, member packed)
{
    for (int k = 0; k < a.n; k++)
        for (int i = 0; i < a.m; i += VECTOR_ROWS)
            store((real *)address(packed, i, k),
                  masked_load((real *)address(a, i, k),
                              lanes_between(0, smaller(a.m - i, VECTOR_ROWS) * PARTS)));
}

/* Copies one member's strip of A, times its weights. */
INLINE void pack_strip(const member_product *x, const strip *s, int index, member packed)
{
    member a = member_block(x->a, s->first_row, s->first_term, s->rows, s->depth);
    a.data = advanced(a.data, x->alike->a[index]);
    if (a.row_stride == ELEMENT_BYTES)
        pack_columns(a, packed);
    else if (a.column_stride == ELEMENT_BYTES)
        pack_rows(a, packed);
    else
        copy_member(x->type, SHOAL_FULL, a, false, packed);
    for (int k = 0; is_present(&x->task->weights) && k < a.n; k++) {
        const real weight =
            *(real *)advanced(address(x->weights, s->first_term + k, 0), x->alike->weights[index]);
        for (int i = 0; i < a.m; i += VECTOR_ROWS)
            store((real *)address(packed, i, k), weight * load((real *)address(packed, i, k)));
    }
}

/* Packs as many members as there is room for, and returns their number. */
static int pack_strips(const member_product *x, const strip *s, char *memory, int64_t *places,
                       member *first)
{
    const int64_t stride = (int64_t)(pieces(s->rows, VECTOR_ROWS) * sizeof(vector));
    const int64_t bytes = stride * pieces(s->depth, VECTOR_ROWS) * VECTOR_ROWS;
    int count = 0;
    for (; s->first_member + count < x->count && (count + 1) * bytes <= STRIP_BYTES; count++) {
        places[count] = count * bytes;
        pack_strip(x, s, s->first_member + count,
                   (member){memory + places[count], s->rows, s->depth, ELEMENT_BYTES, stride});
    }
    *first = (member){memory, s->rows, s->depth, ELEMENT_BYTES, stride};
    return count;
}

INLINE void multiply_rows(const member_product *x, strip s, column_block *block, char *memory)
{
    /* Packing pays anyway for a strip that is much used, unless its columns are so near in bytes.
     */
    enum { REUSES = 4, NEAR = 8 * CACHE_LINE };
    const bool packs = x->a.row_stride != ELEMENT_BYTES || is_present(&x->task->weights) ||
                       (x->c.n > REUSES * WIDTH * PARTS && x->a.column_stride > NEAR);
    int64_t places[FORECAST_MEMBERS];
    for (; s.first_member < x->count; s.first_member += s.count) {
        block->a = member_block(x->a, s.first_row, s.first_term, s.rows, s.depth);
        block->to_a = packs ? places : x->alike->a;
        s.count = packs ? pack_strips(x, &s, memory, places, &block->a) : x->count;
        multiply_strip(x, &s, block);
    }
    block->to_a = NULL;
}

/* Two strips of two vectors beat one of three and one of one. */
INLINE int strip_rows(int left)
{
    return left <= STRIP_ROWS                 ? left
           : left <= STRIP_ROWS + VECTOR_ROWS ? 2 * VECTOR_ROWS
                                              : STRIP_ROWS;
}

static void multiply_columns(const member_product *x, char *memory)
{
    /* With few columns in C, the time goes into reading A: down few of its columns at once. */
    enum { STREAMS = 32 };
    const bool streams = x->c.n <= 2 && x->a.row_stride == ELEMENT_BYTES && x->c.m > STRIP_ROWS;
    const product *t = x->task;
    column_block block;
    block.b = x->b;
    block.c = x->c;
    block.alpha = x->a.n > 0 ? (scalar){(real)t->alpha.re, (real)t->alpha.im} : (scalar){0, 0};
    block.a_sign = t->a.conjugated ? -1 : 1;
    block.b_sign = t->b.conjugated ? -1 : 1;
    block.ahead = x->ahead;
    int k = 0;
    do { /* once even if k is 0, for the sake of beta */
        const int depth = smaller(x->a.n - k, streams ? STREAMS : STRIP_DEPTH);
        block.beta = k == 0 ? (scalar){(real)t->beta.re, (real)t->beta.im} : (scalar){1, 0};
        block.reads_c = k > 0 || !is_zero(t->beta);
        for (int i = 0; i < x->c.m; i += strip_rows(x->c.m - i))
            multiply_rows(x, (strip){i, strip_rows(x->c.m - i), k, depth, 0, 0}, &block, memory);
        k += depth;
    } while (k < x->a.n);
}

#endif
