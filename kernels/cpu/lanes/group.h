/* A group is the members that share a vector. They are gathered from any view into a tile, padded
 * with zeros to the largest of them, and scattered back; only their own elements are touched. */
#ifndef KERNELS_CPU_LANES_GROUP_H
#define KERNELS_CPU_LANES_GROUP_H

#include "kernels/cpu/lanes/tile.h"

#include "kernels/cpu/lanes.h"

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

/* Where a group's members lie in one view. */
typedef struct {
    member lane[LANES];
    bool conjugated;
} matrices;

static void locate(matrices *a, const view *v, const group *g)
{
    a->conjugated = v->conjugated;
    for (int l = 0; l < g->size; l++)
        a->lane[l] = member_at(v, g->position[l]);
    /* A masked load is slow at an unmapped address, even if it reads nothing. */
    for (int l = g->size; l < LANES; l++)
        a->lane[l] = (member){.data = (char *)a};
}

INLINE integers rows_of(const matrices *a)
{
    integers rows = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++)
        rows[l] = a->lane[l].m;
    return rows;
}

INLINE integers columns_of(const matrices *a)
{
    integers columns = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++)
        columns[l] = a->lane[l].n;
    return columns;
}

INLINE int largest(integers sizes)
{
    int size = 0;
    for (int l = 0; l < LANES; l++)
        size = larger(size, (int)sizes[l]);
    return size;
}

/* Empties the members that have failed, so that nothing of theirs is touched. */
static void drop_failed(matrices *a, integers info)
{
    for (int l = 0; l < LANES; l++)
        if (info[l] != 0)
            a->lane[l].m = a->lane[l].n = 0;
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

/* A move between members and a tile, turned so that it walks down columns. Each step takes a run of
 * elements from every member; as a square of reals, its transpose is that run of the tile. */
typedef struct {
    member lane[LANES];
    tile tile;
    shape shape;
    int run; /* a vector's worth if the columns are contiguous, and else 1 */
} walk;

INLINE void plan_walk(walk *w, const matrices *a, int i, int j, shape s, tile t, int parts)
{
    const int64_t size = parts * (int64_t)sizeof(real);
    bool down = true, across = true;
    for (int l = 0; l < LANES; l++) {
        const member one = w->lane[l] = member_block(a->lane[l], i, j, t.m, t.n);
        down &= one.row_stride == size || one.m <= 1;
        across &= one.column_stride == size || one.n <= 1;
    }
    w->run = down || across ? LANES / parts : 1;
    if (across && (!down || t.n > t.m)) {
        for (int l = 0; l < LANES; l++)
            w->lane[l] = member_transpose(w->lane[l]);
        t = tile_transpose(t);
        s.part = transposed_part(s.part);
    }
    w->tile = t;
    w->shape = s;
}

INLINE real *run_address(const member *a, int i, int j)
{
    return (real *)advanced(a->data, i * a->row_stride + j * a->column_stride);
}

/* How many of the `count` elements from (i, j) down the member has. */
INLINE int run_length(const member *a, int i, int j, int count)
{
    return j < a->n ? clipped(a->m, i, count) : 0;
}

/* `parts` is a constant: 1 gathers real members into the real parts of the tile. */
INLINE void gather_parts(const matrices *a, int row, int column, shape s, tile t, int parts)
{
    walk w;
    plan_walk(&w, a, row, column, s, t, parts);
    t = w.tile;
    const bool conjugated = a->conjugated;
    for (int j = 0; j < t.n; j++)
        for (int i = first_row(w.shape, j), end = end_row(w.shape, j, t.m); i < end; i += w.run) {
            const int count = smaller(w.run, end - i);
            vector square[LANES];
            UNROLLED
            for (int l = 0; l < LANES; l++)
                square[l] = load_leading(run_address(&w.lane[l], i, j),
                                         parts * run_length(&w.lane[l], i, j, count));
            transpose_square(square);
            UNROLLED
            for (int e = 0; e < LANES / parts; e++)
                if (e < count)
                    *at(t, i + e, j) = conjugate_if(
                        conjugated, element_of(square[parts * e], square[parts * e + parts - 1]));
        }
}

/* Fills the tile from the block of its size at (row, column). The shape speaks of that block. */
static void gather(const matrices *a, int row, int column, shape s, tile t)
{
    gather_parts(a, row, column, s, t, PARTS);
}

static void scatter(tile t, shape s, const matrices *a, int row, int column)
{
    walk w;
    plan_walk(&w, a, row, column, s, t, PARTS);
    t = w.tile;
    const bool conjugated = a->conjugated;
    for (int j = 0; j < t.n; j++)
        for (int i = first_row(w.shape, j), end = end_row(w.shape, j, t.m); i < end; i += w.run) {
            const int count = smaller(w.run, end - i);
            vector square[LANES];
            UNROLLED
            for (int e = 0; e < LANES / PARTS; e++) {
                const element x = conjugate_if(conjugated, *at(t, i + smaller(e, count - 1), j));
                square[PARTS * e + PARTS - 1] = im(x);
                square[PARTS * e] = re(x);
            }
            transpose_square(square);
            UNROLLED
            for (int l = 0; l < LANES; l++)
                store_leading(run_address(&w.lane[l], i, j),
                              PARTS * run_length(&w.lane[l], i, j, count), square[l]);
        }
}

#endif
