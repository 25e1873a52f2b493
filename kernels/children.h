/* The children of an `extension`, as both back ends find and validate them. */
#ifndef KERNELS_CHILDREN_H
#define KERNELS_CHILDREN_H

#include "kernels/sorting.h"
#include "kernels/tasks.h"

/* Where `info` would put the blame. */
enum { WHERE_ARGUMENT = 3 };

/* An absent list of indices has no data. */
typedef struct {
    member a, rows, columns;
} child;

typedef struct {
    int first, end;
} family;

PORTABLE family family_of(const extension *t, int parent)
{
    const family f = {t->first_child ? t->first_child[parent] : parent,
                      t->first_child ? t->first_child[parent + 1] : parent + 1};
    return f;
}

PORTABLE bool is_valid_family(const extension *t, family f)
{
    return f.first >= 0 && f.first <= f.end && f.end <= t->children.count;
}

PORTABLE bool find_indices(const shoal_batch *lists, int index, int needed, member *out)
{
    if (lists->form == SHOAL_ABSENT || needed == 0)
        return true;
    return describe(lists, index, out) && out->data && out->m >= needed && out->n == 1;
}

/* Returns false if its sizes or pointers are wrong. An empty child becomes 0 x 0. */
PORTABLE bool find_child(const extension *t, int index, child *out)
{
    const member none = {NULL, 0, 0, 0, 0};
    out->a = out->rows = out->columns = none;
    if (!describe(&t->children, index, &out->a))
        return false;
    if (out->a.m == 0 || out->a.n == 0)
        out->a.m = out->a.n = 0;
    return (out->a.data || out->a.m == 0) && find_indices(&t->rows, index, out->a.m, &out->rows) &&
           find_indices(&t->columns, index, out->a.n, &out->columns);
}

PORTABLE int mapped(const member *indices, int i)
{
    return indices->data ? *integer_at(indices, i) : i;
}

/* Whether indices `first`, `first + step` and so on, of `count`, lie below `limit`. */
PORTABLE bool lie_within(const member *indices, int count, int limit, int first, int step)
{
    bool within = true;
    for (int left = count - first; left > 0; left -= step)
        within &= (unsigned)mapped(indices, count - left) < (unsigned)limit;
    return within;
}

/* Whether all the children fit the parent. Threads can share the work by `first` and `step`. */
PORTABLE bool family_fits(const extension *t, family f, const member *parent, int first, int step)
{
    bool fits = is_valid_family(t, f);
    for (int index = f.first; fits && index < f.end; index++) {
        child c;
        fits = find_child(t, index, &c) && lie_within(&c.rows, c.a.m, parent->m, first, step) &&
               lie_within(&c.columns, c.a.n, parent->n, first, step);
    }
    return fits;
}

/* Likewise for sparse entries: 0, or negated the argument that is wrong. */
PORTABLE int entries_fault(const member *rows, const member *columns, const member *a, int first,
                           int step)
{
    return !lie_within(rows, rows->m, a->m, first, step)      ? -1
           : !lie_within(columns, rows->m, a->n, first, step) ? -2
                                                              : 0;
}

#endif
