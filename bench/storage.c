/* Where a workload's members lie, and how their entries are stored. */
#include "bench/storage.h"

#include "bench/entries.h"

#include <math.h>

enum { PADDING = 1 };

shape shape_of_member(const workload *w, int member)
{
    if (!w->members.orders)
        return w->c.shape;
    shape s = shape_of_order(&w->c, w->members.orders[member]);
    if (w->members.pivots)
        s.k = w->members.pivots[member];
    return s;
}

bool is_laid_out(const workload *w, shoal_type type, unsigned variant)
{
    return type != SHOAL_INT && (w->c.variants & variant);
}

placement layout_of(const workload *w, const storage *s, shape sizes)
{
    placement p = {.m = extent(sizes, s->rows), .n = extent(sizes, s->columns)};
    p.ld = larger(1, p.m + (is_laid_out(w, s->type, VARIANT_PADDED) ? PADDING : 0));
    p.bytes = p.m > 0 ? (size_t)p.ld * (size_t)p.n * bytes_of(s->type) : 0;
    return p;
}

placement place_of(const workload *w, int x, int member)
{
    const storage *s = &w->x[x];
    placement p = layout_of(w, s, shape_of_member(w, member));
    p.data = s->data + (s->offsets ? s->offsets[member] : (size_t)member * p.bytes);
    return p;
}

placement place_of_level(const workload *w, int x, level l)
{
    char *start = place_of(w, x, l.first).data;
    const placement last = place_of(w, x, l.first + l.count - 1);
    return (placement){.data = start, .bytes = (size_t)(last.data - start) + last.bytes};
}

bool is_shoals(const workload *w, int x)
{
    return w->x[x].present && w->c.routine->roles[x].only_in != WITH_PEER;
}

static size_t index_of(const storage *s, placement p, int i, int j)
{
    const size_t index =
        s->swapped ? (size_t)i * (size_t)p.ld + (size_t)j : (size_t)j * (size_t)p.ld + (size_t)i;
    return s->reversed ? (size_t)(p.n - 1) * (size_t)p.ld + (size_t)(p.m - 1) - index : index;
}

/* From the plain case to memory, or back. Reversed pivots name reversed rows. */
static double complex converted(const storage *s, placement p, double complex value)
{
    if (s->type == SHOAL_INT && s->reversed)
        return copysign(p.m + 1, creal(value)) - value;
    return s->conjugated ? conj(value) : value;
}

/* A column at a time: a copy of a large member would cost more in fresh pages than in work. */
void pack_input(const workload *w, int x, int member, shape sizes, void *bytes)
{
    const storage *s = &w->x[x];
    const placement p = layout_of(w, s, sizes);
    const bool derived = is_derived(&w->c.routine->roles[x]);
    const matrix a =
        derived ? input_matrix(&w->c, x, member, sizes) : zero_matrix(s->swapped ? p.n : p.m, 1);
    for (int j = 0; j < (s->swapped ? p.m : p.n); j++) {
        const matrix column = column_of(a, derived ? j : 0);
        if (!derived)
            input_column(&w->c, x, member, j, column);
        for (int i = 0; i < column.m; i++)
            store_element(s->type, bytes, index_of(s, p, i, j), converted(s, p, column.entries[i]));
    }
    free_matrix(a);
}

void unpack_column(const workload *w, int x, int member, const void *bytes, int j, matrix column)
{
    const storage *s = &w->x[x];
    const placement p = place_of(w, x, member);
    for (int i = 0; i < column.m; i++)
        column.entries[i] = converted(s, p, load_element(s->type, bytes, index_of(s, p, i, j)));
}

matrix unpacked(const workload *w, int x, int member, const void *bytes)
{
    const placement p = place_of(w, x, member);
    const matrix a = w->x[x].swapped ? zero_matrix(p.n, p.m) : zero_matrix(p.m, p.n);
    for (int j = 0; j < a.n; j++)
        unpack_column(w, x, member, bytes, j, column_of(a, j));
    return a;
}
