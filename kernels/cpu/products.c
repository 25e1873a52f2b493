/* C is cut into square tiles, and each tile is a piece of work for one thread. */
#include "kernels/cpu/products.h"

#include "kernels/cpu/elements.h"

#include <stdlib.h>

typedef struct {
    member_product whole;
    multiplier *multiply;
    size_t tile_bytes;
} tiling;

size_t packed_tile_bytes(const plan *p, int tile)
{
    const int order = smaller(p->problem.order, tile);
    const int bytes = order * smaller(p->problem.breadth, tile) * element_size(p->problem.type);
    return (size_t)pieces(bytes, CACHE_LINE) * CACHE_LINE;
}

member_product product_block(const member_product *x, int i, int j, int m, int n)
{
    member_product piece = *x;
    piece.c = member_block(x->c, i, j, m, n);
    piece.a = member_block(x->a, i, 0, piece.c.m, x->a.n);
    piece.b = member_block(x->b, 0, j, x->a.n, piece.c.n);
    piece.ahead = NULL;
    piece.part = i == j ? x->part : SHOAL_FULL;
    return piece;
}

void multiply_packed(multiplier *multiply, member_product x, char *packed, char *memory)
{
    const member c = x.c;
    x.c = packed_member(x.type, packed, c.m, c.n);
    if (!is_zero(x.task->beta))
        copy_member(x.type, x.part, c, false, x.c);
    multiply(&x, memory);
    copy_member(x.type, x.part, x.c, false, c);
}

static void multiply_tile(const void *work, int64_t piece, void *memory)
{
    const tiling *t = work;
    const int tile = t->whole.tile, tile_rows = pieces(t->whole.c.m, tile);
    const int i = (int)(piece % tile_rows) * tile, j = (int)(piece / tile_rows) * tile;
    if (!in_part(t->whole.part, i, j))
        return;
    const member_product x = product_block(&t->whole, i, j, tile, tile);
    char *rest = advanced(memory, (int64_t)t->tile_bytes);
    if (is_column_major(x.type, x.c))
        t->multiply(&x, rest);
    else
        multiply_packed(t->multiply, x, memory, rest);
}

static shoal_scalar conjugate(shoal_scalar x)
{
    return shoal_complex(x.re, -x.im);
}

/* The same task, with a C that is not conjugated, and is column-major if it can be. */
static product turned(product t)
{
    if (t.c.conjugated) {
        t.a.conjugated = !t.a.conjugated;
        t.b.conjugated = !t.b.conjugated;
        t.alpha = conjugate(t.alpha);
        t.beta = conjugate(t.beta);
    }
    if (llabs(t.c.column_stride) < llabs(t.c.row_stride)) { /* C^T = B^T W A^T */
        const view a = t.a;
        t.a = transpose(t.b);
        t.b = transpose(a);
        t.c = transpose(t.c);
        t.part = transposed_part(t.part);
    }
    return t;
}

/* As many members as the first cache would hold, or one that is still about a tile; else none. */
static int members_at_once(const call *c, const product *t, int tile)
{
    const double elements = ((double)t->c.m + t->c.n) * t->a.n + (double)t->c.m * t->c.n;
    const double fitting = (double)((const cpu_device *)c->device)->cache_bytes /
                           (2 * elements * element_size(c->type) + 1);
    return elements > 2.0 * tile * tile ? 0
           : fitting < FORECAST_MEMBERS ? larger((int)fitting, 1)
                                        : FORECAST_MEMBERS;
}

/* Finds how far the members after the first lie from it, as long as they have its sizes and
 * strides, but for at most `count` in all. Returns their number. */
static inline int find_distances(const view *v, int first, int count, int64_t *bytes)
{
    if (v->form == SHOAL_STRIDED) {
        for (int i = 0; i < count; i++)
            bytes[i] = i * v->member_stride;
        return count;
    }
    const member x = member_at(v, first);
    for (int i = 1; i < count; i++) {
        const member y = member_at(v, first + i);
        if (x.m != y.m || x.n != y.n || x.row_stride != y.row_stride ||
            x.column_stride != y.column_stride)
            return i;
        bytes[i] = (intptr_t)y.data - (intptr_t)x.data;
    }
    return count;
}

static int take_alike(const members *ms, const product *t, int first, int most, distances *d)
{
    int count = 1;
    while (count < smaller(most, ms->first + ms->count - first) && !is_skipped(ms, first + count))
        count++;
    count = find_distances(&t->a, first, count, d->a);
    count = find_distances(&t->b, first, count, d->b);
    count = find_distances(&t->c, first, count, d->c);
    return is_present(&t->weights) ? find_distances(&t->weights, first, count, d->weights) : count;
}

static void locate_product(member_product *x, int position)
{
    const product *t = x->task;
    x->a = member_at(&t->a, position);
    x->b = member_at(&t->b, position);
    x->c = member_at(&t->c, position);
    x->weights = member_at(&t->weights, position);
    x->a.n = is_zero(t->alpha) ? 0 : smaller(x->a.n, x->b.m);

    /* A and B need not extend beyond what the part reaches. */
    x->c.m = smaller(x->c.m, t->part == SHOAL_UPPER ? x->c.n : x->c.m);
    x->c.n = smaller(x->c.n, t->part == SHOAL_LOWER ? x->c.m : x->c.n);
    x->a.m = x->c.m;
}

static void make_diagonals_real(const member_product *x)
{
    for (int i = 0; x->task->real_diagonal && is_complex(x->type) && i < x->count; i++) {
        member c = x->c;
        c.data = advanced(c.data, x->alike->c[i]);
        make_diagonal_real(x->type, c);
    }
}

void multiply_members(call *c, const plan *p, const product *task, multiplier *multiply, int tile,
                      bool together)
{
    const product t = turned(*task);
    const int at_once = members_at_once(c, &t, tile);
    const view *const operands[] = {&t.a, &t.b, &t.c};
    distances alike;
    forecast ahead;
    alike.a[0] = alike.b[0] = alike.c[0] = alike.weights[0] = 0;
    tiling work = {
        {&t, c->type, t.part, .tile = tile, .ahead = forecast_for(c, &ahead), .alike = &alike},
        multiply,
        packed_tile_bytes(p, tile)};
    member_product *x = &work.whole;
    for (int position = -1; next_member(&c->members, &position); position += x->count - 1) {
        locate_product(x, position);
        x->count = 1;
        if (x->c.m == 0 || x->c.n == 0)
            continue;
        const bool direct = larger(x->c.m, x->c.n) <= tile && is_column_major(c->type, x->c);
        if (direct && together)
            x->count = take_alike(&c->members, &t, position, at_once, &alike);
        if (x->ahead)
            foresee(x->ahead, &c->members, element_size(c->type), operands, LENGTH(operands),
                    position + x->count, smaller(x->count, at_once));
        if (!is_zero(t.beta)) /* or a NaN there would spread through beta */
            make_diagonals_real(x);
        if (direct)
            multiply(x, advanced(p->scratch, (int64_t)work.tile_bytes));
        else
            run_pieces(c, p, multiply_tile, &work,
                       (int64_t)pieces(x->c.m, tile) * pieces(x->c.n, tile));
        make_diagonals_real(x);
    }
}
