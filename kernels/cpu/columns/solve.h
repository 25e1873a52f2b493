/* Triangular solves, a member and a right-hand side at a time, at the speed at which the triangle
 * can be read. They advance by the unknowns that fill a vector. */
#ifndef KERNELS_CPU_COLUMNS_SOLVE_H
#define KERNELS_CPU_COLUMNS_SOLVE_H

#include "kernels/cpu/columns/vectors.h"

typedef struct {
    member a;
    bool conjugated, upper, unit;
    member x; /* in scratch, with zeros to the end of its last vector */
} triangular_system;

/* Unknowns `first` to before `end`. */
typedef struct {
    int first, end;
} span;

/* A vector of A's elements from (i, j) on, of which `left` exist. The next panel's is due. */
INLINE vector load_from_triangle(const triangular_system *s, int i, int j, int left)
{
    const int64_t line = s->a.row_stride + s->a.column_stride - ELEMENT_BYTES;
    __builtin_prefetch(advanced(address(s->a, i, j), (s->upper ? -line : line) * VECTOR_ROWS), 0,
                       2);
    const vector a = masked_load((const real *)address(s->a, i, j),
                                 lanes_between(0, smaller(left, VECTOR_ROWS) * PARTS));
    return COMPLEX ? a * alternating(1, s->conjugated ? -1 : 1) : a;
}

static void solve_panel(const triangular_system *s, span panel)
{
    const int step = s->upper ? -1 : 1, start = s->upper ? panel.end - 1 : panel.first;
    for (int i = start; i >= panel.first && i < panel.end; i += step) {
        element sum = number_at(s->x, i, 0);
        for (int j = start; j != i; j += step)
            sum = less_product(sum, conjugate_if(s->conjugated, number_at(s->a, i, j)),
                               number_at(s->x, j, 0));
        if (!s->unit)
            sum = divided(sum, divisor_of(conjugate_if(s->conjugated, number_at(s->a, i, i))));
        store_number(s->x, i, 0, sum);
    }
}

enum { TOGETHER = 4 }; /* vectors, whose sums do not wait for each other */

/* In `count` vectors from row i on, a constant; each has that many `rows` or is full. */
INLINE void subtract_from_rows(const triangular_system *s, span panel, const element *x, int i,
                               int rows, int count)
{
    vector sum[TOGETHER];
    UNROLLED
    for (int v = 0; v < count; v++)
        sum[v] = load((real *)address(s->x, i + v * VECTOR_ROWS, 0));
    for (int j = panel.first; j < panel.end; j++, x++) {
        UNROLLED
        for (int v = 0; v < count; v++) {
            const vector a = load_from_triangle(s, i + v * VECTOR_ROWS, j, rows);
            sum[v] = multiply_add(-a, re(*x), sum[v]);
            if (COMPLEX)
                sum[v] = multiply_add(-swap_parts(a), im(*x), sum[v]);
        }
    }
    UNROLLED
    for (int v = 0; v < count; v++)
        store((real *)address(s->x, i + v * VECTOR_ROWS, 0), sum[v]);
}

/* Takes a solved panel out of the later rows, down its columns. */
INLINE void subtract_panel(const triangular_system *s, span panel, span later)
{
    element x[VECTOR_ROWS];
    for (int j = panel.first; j < panel.end; j++) {
        const element known = number_at(s->x, j, 0);
        x[j - panel.first] = element_of(re(known), im(known) * alternating(-1, 1));
    }
    int i = later.first;
    for (; later.end - i >= TOGETHER * VECTOR_ROWS; i += TOGETHER * VECTOR_ROWS)
        subtract_from_rows(s, panel, x, i, VECTOR_ROWS, TOGETHER);
    for (; i < later.end; i += VECTOR_ROWS)
        subtract_from_rows(s, panel, x, i, later.end - i, 1);
}

/* Takes the earlier unknowns out of a panel, along its rows. */
INLINE void subtract_earlier(const triangular_system *s, span panel, span earlier)
{
    for (int i = panel.first; i < panel.end && earlier.first < earlier.end; i++) {
        vector straight = {0}, crossed = {0};
        for (int j = earlier.first; j < earlier.end; j += VECTOR_ROWS) {
            const vector a = load_from_triangle(s, i, j, earlier.end - j);
            const vector x = load((real *)address(s->x, j, 0));
            straight = multiply_add(a, x, straight);
            crossed = multiply_add(a, swap_parts(x), crossed);
        }
        const element sum = element_of(sum_of_lanes(straight * alternating(1, COMPLEX ? -1 : 1)),
                                       sum_of_lanes(crossed));
        store_number(s->x, i, 0, minus(number_at(s->x, i, 0), sum));
    }
}

static void solve_system(const triangular_system s)
{
    const int n = s.x.m, panels = pieces(n, VECTOR_ROWS);
    const bool by_columns = s.a.row_stride == ELEMENT_BYTES;
    if (!by_columns && s.a.column_stride != ELEMENT_BYTES) {
        solve_panel(&s, (span){0, n});
        return;
    }
    for (int step = 0; step < panels; step++) {
        const int first = (s.upper ? panels - 1 - step : step) * VECTOR_ROWS;
        const span panel = {first, first + smaller(VECTOR_ROWS, n - first)};
        const span above = {0, first}, below = {panel.end, n};
        if (!by_columns)
            subtract_earlier(&s, panel, s.upper ? below : above);
        solve_panel(&s, panel);
        if (by_columns)
            subtract_panel(&s, panel, s.upper ? above : below);
    }
}

static void solve_member(const substitution *t, int position, char *memory)
{
    const member b = member_at(&t->b, position), x = {memory, b.m, 1, ELEMENT_BYTES, 0};
    const triangle *const triangles[] = {&t->first, &t->second};
    for (int j = 0; j < b.n && b.m > 0; j++) {
        store((real *)address(x, (b.m - 1) & -VECTOR_ROWS, 0), broadcast(0));
        for (int i = 0; i < b.m; i++)
            store_number(x, i, 0,
                         times_scalar(conjugate_if(t->b.conjugated, number_at(b, i, j)), t->alpha));
        for (int k = 0; k < LENGTH(triangles) && is_present(&triangles[k]->a); k++) {
            const triangle *one = triangles[k];
            solve_system((triangular_system){member_at(&one->a, position), one->a.conjugated,
                                             one->upper, one->unit, x});
        }
        for (int i = 0; i < b.m; i++)
            store_number(b, i, j, conjugate_if(t->b.conjugated, number_at(x, i, 0)));
    }
}

static void solve_columns(const members *ms, const substitution *t, char *memory)
{
    for (int position = -1; next_member(ms, &position);) {
        solve_member(t, position, memory);
        report(ms, index_at(ms, position), 0, 0);
    }
}

#endif
