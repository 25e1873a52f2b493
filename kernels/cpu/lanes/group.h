/* A group is the members that share a vector. They are gathered from any view into a tile, padded
 * with zeros to the largest of them, and scattered back; only their own elements are touched. */
#ifndef KERNELS_CPU_LANES_GROUP_H
#define KERNELS_CPU_LANES_GROUP_H

#include "kernels/cpu/lanes/tile.h"

#include "kernels/cpu/lanes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int size; /* the lanes from here on are vacant */
    int position[LANES];
    int last; /* the position last looked at */
} group;

INLINE group before_first_group(void)
{
    return (group){.last = -1};
}

/* Moves on to the next members that are not skipped. */
INLINE bool next_group(const members *ms, group *g)
{
    for (g->size = 0; g->size < LANES && next_member(ms, &g->last); g->size++)
        g->position[g->size] = g->last;
    return g->size > 0;
}

INLINE void report_group(const members *ms, const group *g, integers info, integers replaced)
{
    for (int l = 0; l < g->size; l++)
        report(ms, index_at(ms, g->position[l]), (int)info[l], (int)replaced[l]);
}

/* Where a group's members lie in one view. They are described as they are stored, in lines along
 * which the step is the same in every lane; the lines are the columns, unless `by_rows`. */
typedef struct {
    integers m, n; /* 0 in a vacant lane */
    int64_t address[LANES], line_stride[LANES];
    int64_t step;
    int64_t ahead; /* from a lane's member to its next, if members are evenly spaced */
    bool by_rows, conjugated;
} matrices;

INLINE bool is_row_major(member a)
{
    return a.n > 1 && (a.m == 1 || llabs(a.column_stride) < llabs(a.row_stride));
}

/* Vacant lanes get the first member's address, since a masked load is slow at one that is not
 * mapped, even if it reads nothing. */
INLINE member member_in_lane(const view *v, const group *g, int l)
{
    return member_at(v, g->position[l < g->size ? l : 0]);
}

INLINE void locate_equal(matrices *a, const view *v, const group *g)
{
    const member first = member_in_lane(v, g, 0);
    a->m = (integers){0} + first.m;
    a->n = (integers){0} + first.n;
    a->by_rows = is_row_major(first);
    a->step = a->by_rows ? first.column_stride : first.row_stride;
    for (int l = 0; l < LANES; l++) {
        a->address[l] = (intptr_t)member_in_lane(v, g, l).data;
        a->line_stride[l] = a->by_rows ? first.row_stride : first.column_stride;
    }
}

/* Of the two strides, only a leading dimension can differ between members. */
INLINE void locate_variable(matrices *a, const view *v, const group *g)
{
    const member first = member_in_lane(v, g, 0);
    int64_t row_stride[LANES], column_stride[LANES];
    bool same_row_stride = true, same_column_stride = true;
    for (int l = 0; l < LANES; l++) {
        const member one = member_in_lane(v, g, l);
        a->m[l] = one.m;
        a->n[l] = one.n;
        a->address[l] = (intptr_t)one.data;
        row_stride[l] = one.row_stride;
        column_stride[l] = one.column_stride;
        same_row_stride &= one.row_stride == first.row_stride;
        same_column_stride &= one.column_stride == first.column_stride;
    }
    a->by_rows = !same_row_stride || (same_column_stride && is_row_major(first));
    a->step = a->by_rows ? first.column_stride : first.row_stride;
    memcpy(a->line_stride, a->by_rows ? row_stride : column_stride, sizeof a->line_stride);
}

/* Empties the members outside `lanes`, so that nothing of theirs is touched. */
INLINE void keep_only(matrices *a, integers lanes)
{
    a->m &= lanes;
    a->n &= lanes;
}

static void locate(matrices *a, const view *v, const group *g)
{
    if (v->form == SHOAL_VARIABLE)
        locate_variable(a, v, g);
    else
        locate_equal(a, v, g);
    a->ahead = v->form == SHOAL_VARIABLE ? 0 : (a->address[1] - a->address[0]) * LANES;
    a->conjugated = v->conjugated;
    keep_only(a, lane_numbers() < g->size);
}

/* The address of element (i, j) in a lane. */
INLINE int64_t address_in(const matrices *a, int l, int i, int j)
{
    return a->address[l] + (a->by_rows ? j : i) * a->step +
           (a->by_rows ? i : j) * a->line_stride[l];
}

/* Which elements of a member move: a triangle without its diagonal is `strict`. */
typedef struct {
    shoal_uplo part;
    bool strict;
} shape;

static const shape whole = {SHOAL_FULL, false};
static const shape lower_triangle = {SHOAL_LOWER, false};

INLINE int first_row(shape s, int column)
{
    return s.part == SHOAL_LOWER ? column + s.strict : 0;
}

INLINE int end_row(shape s, int column, int rows)
{
    return s.part == SHOAL_UPPER ? smaller(column + !s.strict, rows) : rows;
}

INLINE real *reals_at(int64_t address)
{
    return (real *)advanced(NULL, address);
}

/* A run of elements from each member is a square of reals, whose transpose is that run of a tile.
 * With 1 part, real members go to the real parts of the tile. */
INLINE void gather_run(const int64_t line[LANES], int64_t offset, integers lengths, bool conjugate,
                       tile run, int parts)
{
    const integers masks = leading_lanes(lengths * parts);
    vector square[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        square[l] = masked_load(reals_at(line[l] + offset), masks[l]);
    transpose_square(square);
    const int longest = LANES / parts;
    UNROLLED
    for (int e = 0; e < longest; e++)
        if (e < run.m)
            *at(run, e, 0) = conjugate_if(
                conjugate, element_of(square[parts * e], square[parts * e + parts - 1]));
}

INLINE void scatter_run(const int64_t line[LANES], int64_t offset, integers lengths, bool conjugate,
                        tile run, int parts)
{
    const integers masks = leading_lanes(lengths * parts);
    const int longest = LANES / parts;
    vector square[LANES] = {0};
    UNROLLED
    for (int e = 0; e < longest; e++)
        if (e < run.m) {
            const element x = conjugate_if(conjugate, *at(run, e, 0));
            square[parts * e + parts - 1] = im(x);
            square[parts * e] = re(x);
        }
    transpose_square(square);
    UNROLLED
    for (int l = 0; l < LANES; l++)
        masked_store(reals_at(line[l] + offset), masks[l], square[l]);
}

/* The processor does not foresee so many short streams by itself. */
INLINE void prefetch_run(const int64_t line[LANES], int64_t offset)
{
    UNROLLED
    for (int l = 0; l < LANES; l++)
        __builtin_prefetch(reals_at(line[l] + offset), 0, 2);
}

typedef enum { GATHER, SCATTER } direction;

/* Moves between a tile and the block of its size at (row, column), of which the shape speaks. */
INLINE void transfer(direction d, int parts, const matrices *a, int row, int column, shape s,
                     tile t)
{
    const int64_t step = a->step, ahead = a->ahead;
    const int longest_run = step == parts * (int64_t)sizeof(real) ? LANES / parts : 1;
    const bool conjugate = a->conjugated;
    const integers length = a->by_rows ? a->n - column : a->m - row;
    const integers lines = a->by_rows ? a->m - row : a->n - column;
    if (a->by_rows) {
        t = tile_transpose(t);
        s.part = transposed_part(s.part);
    }
    int64_t line[LANES];
    for (int l = 0; l < LANES; l++)
        line[l] = address_in(a, l, row, column);

    for (int j = 0; j < t.n; j++) {
        const int end = end_row(s, j, t.m);
        for (int i = first_row(s, j); i < end; i += longest_run) {
            const tile run = tile_block(t, i, j, smaller(longest_run, end - i), 1);
            const integers left = (length - i) & (length > i) & (lines > j);
            const integers lengths = lesser(left, (integers){0} + run.m);
            if (d == SCATTER) {
                scatter_run(line, i * step, lengths, conjugate, run, parts);
            } else {
                gather_run(line, i * step, lengths, conjugate, run, parts);
                prefetch_run(line, i * step + ahead);
            }
        }
        for (int l = 0; l < LANES; l++)
            line[l] += a->line_stride[l];
    }
}

static void gather(const matrices *a, int row, int column, shape s, tile t)
{
    transfer(GATHER, PARTS, a, row, column, s, t);
}

static void scatter(tile t, shape s, const matrices *a, int row, int column)
{
    transfer(SCATTER, PARTS, a, row, column, s, t);
}

#endif
