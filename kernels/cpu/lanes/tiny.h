/* Square members without gaps that are so small that a group stays in registers. Finding and moving
 * them would cost more than their arithmetic, but for their order being a constant. */
#ifndef KERNELS_CPU_LANES_TINY_H
#define KERNELS_CPU_LANES_TINY_H

#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/product.h"

typedef struct {
    element x[TINY_ORDER * TINY_ORDER];
} tiny;

INLINE tile tile_of(tiny *t, int order)
{
    return (tile){t->x, order, order, 1, order, false};
}

INLINE bool is_gapless(const view *v, int order)
{
    const int64_t line = (int64_t)order * ELEMENT_BYTES;
    return v->form != SHOAL_VARIABLE && v->m == order && v->n == order &&
           ((v->row_stride == ELEMENT_BYTES && v->column_stride == line) ||
            (v->column_stride == ELEMENT_BYTES && v->row_stride == line));
}

/* A view whose members are each one run of reals. `moved` has a bit for each of these. */
typedef struct {
    const view *v;
    int order;
    bool by_rows;
    mask moved;
} gapless;

INLINE gapless part_of(const view *v, shoal_uplo part, int order)
{
    gapless a = {v, order, v->row_stride != ELEMENT_BYTES, 0};
    const shape s = {a.by_rows ? transposed_part(part) : part, false};
    UNROLLED
    for (int j = 0; j < order; j++)
        a.moved |= (1ULL << (j * order + end_row(s, j, order)) * PARTS) -
                   (1ULL << (j * order + first_row(s, j)) * PARTS);
    return a;
}

/* Turns a matrix as it is stored into what the view shows, or back. */
INLINE void orient(tiny *t, const gapless *a)
{
    const int n = a->order;
    UNROLLED
    for (int e = 0; e < n * n; e++)
        t->x[e] = conjugate_if(a->v->conjugated, t->x[e]);
    if (a->by_rows) {
        const tiny stored = *t;
        UNROLLED
        for (int e = 0; e < n * n; e++)
            t->x[e] = stored.x[e % n * n + e / n];
    }
}

INLINE vector *real_of(tiny *t, int index)
{
    return &t->x[index / PARTS].part[index % PARTS];
}

INLINE void gather_tiny(const gapless *a, const group *g, tiny *t)
{
    const int reals = a->order * a->order * PARTS;
    int64_t address[LANES];
    find_addresses(address, a->v, g);
    UNROLLED
    for (int first = 0; first < reals; first += LANES) {
        vector square[LANES];
        UNROLLED
        for (int l = 0; l < LANES; l++)
            square[l] = masked_load(reals_at(address[l]) + first, a->moved >> first);
        transpose_square(square, 1);
        UNROLLED
        for (int r = 0; r < LANES; r++)
            if (first + r < reals)
                *real_of(t, first + r) = square[r];
    }
    orient(t, a);
}

INLINE void scatter_tiny(tiny *t, const gapless *a, const group *g)
{
    const int reals = a->order * a->order * PARTS;
    int64_t address[LANES];
    find_addresses(address, a->v, g);
    orient(t, a);
    UNROLLED
    for (int first = 0; first < reals; first += LANES) {
        vector square[LANES] = {0};
        UNROLLED
        for (int r = 0; r < LANES; r++)
            if (first + r < reals)
                square[r] = *real_of(t, first + r);
        const int count = smaller(reals - first, LANES);
        const int width = count > 8 ? 16 : count > 4 ? 8 : count > 2 ? 4 : count;
        transpose_rows(square, width);
        UNROLLED
        for (int l = 0; l < LANES; l++)
            if (count < LANES && a->moved >> first == lanes_between(0, count))
                store_leading(reals_at(address[l]) + first, square[l], count, width);
            else
                masked_store(reals_at(address[l]) + first, a->moved >> first, square[l]);
    }
}

INLINE void factor_tiny(bool hermitian, const call *c, const factorization *t, int order)
{
    const gapless matrix = part_of(&t->a, hermitian ? SHOAL_LOWER : SHOAL_FULL, order);
    forecast ahead;
    for (group g = before_first_group(c, &ahead); next_group(&g);) {
        FORESEE(&g, &t->a);
        divisor diagonal[TINY_ORDER];
        progress p = progress_of(t, equal_extent(order), NULL);
        tiny a;
        p.diagonal = diagonal;
        gather_tiny(&matrix, &g, &a);
        factor_block(hermitian, tile_of(&a, order), 0, order, &p);
        scatter_tiny(&a, &matrix, &g);
        report_group(&g, p.info, p.replaced);
    }
}

INLINE void multiply_tiny(const call *c, const product *t, int order)
{
    const gapless left = part_of(&t->a, SHOAL_FULL, order),
                  right = part_of(&t->b, SHOAL_FULL, order);
    const gapless result = part_of(&t->c, t->part, order);
    forecast ahead;
    for (group g = before_first_group(c, &ahead); next_group(&g);) {
        FORESEE(&g, &t->a, &t->b, &t->c);
        fetch_ahead(g.ahead, 2 * order * order * PARTS);
        tiny a, b, sum;
        gather_tiny(&left, &g, &a);
        gather_tiny(&right, &g, &b);
        UNROLLED
        for (int e = 0; e < order * order; e++) {
            sum.x[e] = from_real(broadcast(0));
            UNROLLED
            for (int k = 0; k < order; k++)
                sum.x[e] =
                    less_product(sum.x[e], a.x[k * order + e % order], b.x[e - e % order + k]);
        }
        if (!is_zero(t->beta))
            gather_tiny(&result, &g, &a);
        UNROLLED
        for (int e = 0; e < order * order; e++) {
            sum.x[e] = new_element(t, sum.x[e], equal_extent(order).each, &a.x[e]);
            if (e % (order + 1) == 0 && t->real_diagonal)
                sum.x[e] = from_real(re(sum.x[e]));
        }
        scatter_tiny(&sum, &result, &g);
    }
}

INLINE bool run_if_of_order(operation op, const call *c, const void *task, int order)
{
    const product *p = task;
    const factorization *f = task;
    /* With more, the sums spill, and a member at a time is quicker. */
    const bool fits = order * order * ELEMENT_BYTES <= 3 * CACHE_LINE;
    if (op == OP_GEMM && fits && is_gapless(&p->a, order) && is_gapless(&p->b, order) &&
        is_gapless(&p->c, order) && !is_present(&p->weights) && !is_zero(p->alpha))
        multiply_tiny(c, p, order);
    else if (op == OP_POTRF && is_gapless(&f->a, order) && f->b.n == 0)
        factor_tiny(true, c, f, order);
    else if (op == OP_GETRF_NOPIV && is_gapless(&f->a, order) && f->b.n == 0)
        factor_tiny(false, c, f, order);
    else
        return false;
    return true;
}

/* Returns whether it took the task. */
static bool run_if_tiny(operation op, const call *c, const void *task)
{
    return run_if_of_order(op, c, task, 2) || run_if_of_order(op, c, task, 3) ||
           run_if_of_order(op, c, task, TINY_ORDER);
}

#endif
