/* Triangular solves, a member and a right-hand side at a time, at the speed at which the triangle
 * can be read. They advance by the unknowns that fill a vector. */
#ifndef KERNELS_CPU_COLUMNS_SOLVE_H
#define KERNELS_CPU_COLUMNS_SOLVE_H

#include "kernels/cpu/columns/vectors.h"

/* x is in scratch. A counts as conjugated if it is read along its rows. */
typedef struct {
    member a, x;
    bool by_rows, upper, unit;
} triangular_system;

/* Unknowns `first` to before `end`. */
typedef struct {
    int first, end;
} span;

static void solve_panel(const triangular_system *s, span panel)
{
    const int step = s->upper ? -1 : 1, start = s->upper ? panel.end - 1 : panel.first;
    for (int i = start; i >= panel.first && i < panel.end; i += step) {
        element sum = number_at(s->x, i, 0);
        for (int j = start; j != i; j += step)
            sum = less_product(sum, conjugate_if(s->by_rows, number_at(s->a, i, j)),
                               number_at(s->x, j, 0));
        if (!s->unit)
            sum = divided(sum, divisor_of(conjugate_if(s->by_rows, number_at(s->a, i, i))));
        store_number(s->x, i, 0, sum);
    }
}

/* Takes the `known` unknowns out of some rows. */
INLINE void subtract_known(const triangular_system *s, span rows, span known)
{
    const member a =
        member_block(s->a, rows.first, known.first, rows.end - rows.first, known.end - known.first);
    const member x = member_block(s->x, known.first, 0, a.n, 1);
    const member y = member_block(s->x, rows.first, 0, a.m, 1);
    if (a.m > 0 && a.n > 0 && s->by_rows)
        subtract_projection(member_transpose(a), x, y);
    else if (a.m > 0 && a.n > 0)
        subtract_combination(a, x, y);
}

static void solve_system(const triangular_system *s)
{
    const int n = s->x.m, panels = pieces(n, VECTOR_ROWS);
    if ((s->by_rows ? s->a.column_stride : s->a.row_stride) != ELEMENT_BYTES) {
        solve_panel(s, (span){0, n});
        return;
    }
    for (int step = 0; step < panels; step++) {
        const int first = (s->upper ? panels - 1 - step : step) * VECTOR_ROWS;
        const span panel = {first, first + smaller(VECTOR_ROWS, n - first)};
        const span above = {0, first}, below = {panel.end, n};
        if (s->by_rows)
            subtract_known(s, panel, s->upper ? below : above);
        solve_panel(s, panel);
        if (!s->by_rows)
            subtract_known(s, s->upper ? above : below, panel);
    }
}

INLINE void conjugate_column_if(bool conjugate, member x)
{
    for (int i = 0; COMPLEX && conjugate && i < x.m; i += VECTOR_ROWS)
        store_rows(x, i, load_rows(x, i) * alternating(1, -1));
}

/* Where the triangle is conjugated otherwise than its system takes it, x is too, meanwhile. */
static void solve_triangle(const triangle *t, int position, member x)
{
    const member a = member_at(&t->a, position);
    const triangular_system s = {a, x, a.row_stride != ELEMENT_BYTES, t->upper, t->unit};
    conjugate_column_if(t->a.conjugated != s.by_rows, x);
    solve_system(&s);
    conjugate_column_if(t->a.conjugated != s.by_rows, x);
}

static void solve_member(const substitution *t, int position, char *memory)
{
    const member b = member_at(&t->b, position), x = {memory, b.m, 1, ELEMENT_BYTES, 0};
    for (int j = 0; j < b.n && b.m > 0; j++) {
        store((real *)address(x, (b.m - 1) & -VECTOR_ROWS, 0), broadcast(0));
        for (int i = 0; i < b.m; i++)
            store_number(x, i, 0,
                         times_scalar(conjugate_if(t->b.conjugated, number_at(b, i, j)), t->alpha));
        solve_triangle(&t->first, position, x);
        if (is_present(&t->second.a))
            solve_triangle(&t->second, position, x);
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
