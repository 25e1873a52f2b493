/* A group is the members that share a vector: which they are, and where they lie. */
#ifndef KERNELS_CPU_LANES_GROUP_H
#define KERNELS_CPU_LANES_GROUP_H

#include "kernels/cpu/vector.h"

#include "kernels/cpu/forecast.h"
#include "kernels/cpu/instances.h"

#include <stdlib.h>

/* Vacant lanes repeat the first member: they compute the same values and store them in the same
 * places, which is quicker than masking them out. */
typedef struct {
    int position[LANES];
    int size; /* the lanes from here on are vacant */
    int last; /* the position last looked at */
    const members *all;
    forecast *ahead;
} group;

INLINE group before_first_group(const call *c, forecast *f)
{
    return (group){.last = c->members.first - 1, .all = &c->members, .ahead = forecast_for(c, f)};
}

INLINE bool skips_any(const members *ms, int first)
{
    bool skips = false;
    if (!ms->fresh && !ms->persists && ms->info)
        for (int l = 0; l < LANES; l++)
            skips |= is_skipped(ms, first + l);
    return skips;
}

/* Moves on to the next members that are not skipped. */
INLINE bool next_group(group *g)
{
    const members *ms = g->all;
    if (g->last < ms->first + ms->count - LANES && !skips_any(ms, g->last + 1)) {
        UNROLLED
        for (int l = 0; l < LANES; l++)
            g->position[l] = g->last + 1 + l;
        g->size = LANES;
        g->last += LANES;
        return true;
    }
    for (g->size = 0; g->size < LANES && next_member(ms, &g->last); g->size++)
        g->position[g->size] = g->last;
    for (int l = g->size; l < LANES; l++)
        g->position[l] = g->position[0];
    return g->size > 0;
}

/* Starts to fetch the next group's members of some views, in their order. */
static void foresee_group(const group *g, const view *const *views, int count)
{
    enum { HEAD_START = 32 }; /* lines */
    if (g->ahead && g->size == LANES) {
        foresee(g->ahead, g->all, ELEMENT_BYTES, views, count, g->last + 1, LANES);
        fetch_ahead(g->ahead, HEAD_START);
    }
}

#define FORESEE(g, ...)                                                                            \
    foresee_group(g, (const view *[]){__VA_ARGS__}, LENGTH(((const view *[]){__VA_ARGS__})))

static void report_group(const group *g, integers info, integers replaced)
{
    const members *ms = g->all;
    if (any((info | replaced) != 0) || ms->replaced || ms->index || g->size < LANES) {
        for (int l = 0; l < g->size; l++)
            report(ms, index_at(ms, g->position[l]), (int)info[l], (int)replaced[l]);
    } else if (ms->fresh && ms->info) { /* none was skipped, so they are neighbours */
        memset(&ms->info[g->position[0]], 0, LANES * sizeof(int));
    }
}

/* One size of each of a group's members. Its bounds steer the loops, which would otherwise wait for
 * them to come out of the vector. */
typedef struct {
    integers each;
    int least, most;
} extent;

INLINE extent equal_extent(int size)
{
    return (extent){(integers){0} + size, size, size};
}

INLINE extent extent_of(integers sizes)
{
    return (extent){sizes, -largest(-sizes), largest(sizes)};
}

INLINE extent lesser_extent(extent x, extent y)
{
    return (extent){lesser(x.each, y.each), smaller(x.least, y.least), smaller(x.most, y.most)};
}

/* Where a group's members lie in one view. They are described as they are stored, in lines along
 * which the step is the same in every lane; the lines are the columns, unless `by_rows`. */
typedef struct {
    int64_t address[LANES], line_stride[LANES];
    extent m, n;
    int64_t step;
    forecast *ahead;
    bool by_rows, conjugated;
    bool same_stride; /* of the lines, in all lanes */
} matrices;

INLINE bool is_row_major(member a)
{
    return a.n > 1 && (a.m == 1 || llabs(a.column_stride) < llabs(a.row_stride));
}

/* Of members of equal sizes. */
INLINE void find_addresses(int64_t address[LANES], const view *v, const group *g)
{
    const int64_t offset = v->offset, stride = v->member_stride;
    if (v->form == SHOAL_POINTERS) {
        UNROLLED
        for (int l = 0; l < LANES; l++)
            address[l] = (intptr_t)advanced(((void *const *)v->base)[g->position[l]], offset);
    } else {
        const char *first = advanced(v->base, offset);
        UNROLLED
        for (int l = 0; l < LANES; l++)
            address[l] = (intptr_t)advanced(first, g->position[l] * stride);
    }
}

INLINE void locate_equal(matrices *a, const view *v, const group *g)
{
    a->m = equal_extent(v->m);
    a->n = equal_extent(v->n);
    a->by_rows = is_row_major((member){NULL, v->m, v->n, v->row_stride, v->column_stride});
    a->step = a->by_rows ? v->column_stride : v->row_stride;
    a->same_stride = true;
    find_addresses(a->address, v, g);
    const int64_t line_stride = a->by_rows ? v->row_stride : v->column_stride;
    UNROLLED
    for (int l = 0; l < LANES; l++)
        a->line_stride[l] = line_stride;
}

/* Of the two strides, only a leading dimension can differ between members. */
INLINE void locate_variable(matrices *a, const view *v, const group *g)
{
    const member first = member_at(v, g->position[0]);
    int64_t row_stride[LANES], column_stride[LANES];
    integers m = {0}, n = {0};
    bool same_row_stride = true, same_column_stride = true;
    for (int l = 0; l < LANES; l++) {
        const member one = member_at(v, g->position[l]);
        m[l] = one.m;
        n[l] = one.n;
        a->address[l] = (intptr_t)one.data;
        row_stride[l] = one.row_stride;
        column_stride[l] = one.column_stride;
        same_row_stride &= one.row_stride == first.row_stride;
        same_column_stride &= one.column_stride == first.column_stride;
    }
    a->m = extent_of(m);
    a->n = extent_of(n);
    a->by_rows = !same_row_stride || (same_column_stride && is_row_major(first));
    a->step = a->by_rows ? first.column_stride : first.row_stride;
    memcpy(a->line_stride, a->by_rows ? row_stride : column_stride, sizeof a->line_stride);
    a->same_stride = same_row_stride && same_column_stride;
}

/* Empties the members outside `lanes`, so that nothing of theirs is touched. */
INLINE void keep_only(matrices *a, integers lanes)
{
    if (any(~lanes)) {
        a->m = extent_of(a->m.each & lanes);
        a->n = extent_of(a->n.each & lanes);
    }
}

static void locate(matrices *a, const view *v, const group *g)
{
    if (v->form == SHOAL_VARIABLE)
        locate_variable(a, v, g);
    else
        locate_equal(a, v, g);
    a->conjugated = v->conjugated;
    a->ahead = g->ahead;
}

#endif
