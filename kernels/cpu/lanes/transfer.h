/* A group's members are gathered from any view into a tile, padded with zeros to the largest of
 * them, and scattered back; only their own elements are touched. */
#ifndef KERNELS_CPU_LANES_TRANSFER_H
#define KERNELS_CPU_LANES_TRANSFER_H

#include "kernels/cpu/lanes/group.h"
#include "kernels/cpu/lanes/tile.h"

/* Which elements of a member move: a triangle without its diagonal is `strict`. */
typedef struct {
    shoal_uplo part;
    bool strict;
} shape;

constexpr shape whole = {SHOAL_FULL, false};
constexpr shape lower_triangle = {SHOAL_LOWER, false};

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

typedef enum { GATHER, SCATTER } direction;

/* Neighbouring elements of one line of each member. Together they are a square of reals, or its
 * first columns, and the transpose of that is a piece of a tile. */
typedef struct {
    const int64_t *lines; /* the address of one in each member */
    int64_t offset;
    const integers *lengths; /* in each lane; NULL if all have `length` */
    int length;
    int parts; /* with 1, real members go to the real parts of the tile */
    bool conjugate;
    element *first; /* in the tile */
    ptrdiff_t stride;
} run;

INLINE mask lanes_of(const run *r, int l)
{
    return lanes_between(0, (r->lengths ? (int)(*r->lengths)[l] : r->length) * r->parts);
}

/* The constant `width` is a power of 2 that bounds the run's reals; or 0 if it fills a vector. */
INLINE void gather_run(const run *r, int width)
{
    vector square[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++) {
        const real *from = reals_at(r->lines[l] + r->offset);
        square[l] = width ? masked_load(from, lanes_of(r, l)) : load(from);
    }
    transpose_square(square, 1);
    const int most = (width ? width : LANES) / r->parts;
    UNROLLED
    for (int e = 0; e < most; e++)
        if (!width || e < r->length)
            r->first[e * r->stride] = conjugate_if(
                r->conjugate, element_of(square[r->parts * e], square[r->parts * (e + 1) - 1]));
}

INLINE void scatter_run(const run *r, int width)
{
    vector square[LANES] = {0};
    const int most = (width ? width : LANES) / r->parts;
    UNROLLED
    for (int e = 0; e < most; e++)
        if (!width || e < r->length) {
            const element x = conjugate_if(r->conjugate, r->first[e * r->stride]);
            square[r->parts * (e + 1) - 1] = im(x);
            square[r->parts * e] = re(x);
        }
    transpose_rows(square, width ? width : LANES);
    UNROLLED
    for (int l = 0; l < LANES; l++) {
        real *to = reals_at(r->lines[l] + r->offset);
        if (r->lengths)
            masked_store(to, lanes_of(r, l), square[l]);
        else if (width)
            store_leading(to, square[l], r->length * r->parts, width);
        else
            store(to, square[l]);
    }
}

INLINE void move_run(direction d, const run *r, int width)
{
    if (d == GATHER)
        gather_run(r, width);
    else
        scatter_run(r, width);
}

/* A short run takes fewer shuffles. */
INLINE void move_even_run(direction d, const run *r)
{
    const int reals = r->length * r->parts;
    if (reals == LANES)
        move_run(d, r, 0);
    else if (reals > LANES / 2)
        move_run(d, r, LANES);
    else if (reals > LANES / 4)
        move_run(d, r, LANES / 2);
    else
        move_run(d, r, larger(LANES / 4, 1));
}

/* Moves the lines from `line` on, each from its element `start` on, of which the tile has one in
 * each column. They are `even` if every member has all of these, at the same stride. */
INLINE void move_lines(direction d, int parts, bool even, const matrices *a, int start, int line,
                       shape s, tile t)
{
    const int64_t step = a->step, stride = even ? a->line_stride[0] : 0;
    const int longest = step == parts * (int64_t)sizeof(real) ? LANES / parts : 1;
    const integers length = (a->by_rows ? a->n : a->m).each - start;
    const integers count = (a->by_rows ? a->m : a->n).each - line;
    int64_t lines[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lines[l] = a->address[l] + (even ? 0 : a->line_stride[l] * line);
    run r = {lines, .parts = parts, .conjugate = a->conjugated, .stride = t.row_stride};

    for (int j = 0; j < t.n; j++) {
        const int end = end_row(s, j, t.m);
        for (int i = first_row(s, j); i < end; i += r.length) {
            /* Runs end where they would in a whole line, which may well be on a cache line. */
            r.length = smaller(longest - (i & (longest - 1)), end - i);
            r.offset = ((int64_t)start + i) * step + ((int64_t)line + j) * stride;
            r.first = at(t, i, j);
            if (even) {
                move_even_run(d, &r);
            } else {
                const integers left = (length - i) & (length > i) & (count > j);
                const integers lengths = lesser(left, (integers){0} + r.length);
                r.lengths = &lengths;
                move_run(d, &r, LANES);
            }
        }
        fetch_ahead(a->ahead, 1 + (int64_t)(end - first_row(s, j)) * PARTS * 3 / 4);
        for (int l = 0; !even && l < LANES; l++)
            lines[l] += a->line_stride[l];
    }
}

/* Moves between a tile and the block of its size at (row, column), of which the shape speaks. */
INLINE void transfer(direction d, int parts, const matrices *a, int row, int column, shape s,
                     tile t)
{
    const bool even =
        parts == PARTS && a->same_stride && a->m.least - row >= t.m && a->n.least - column >= t.n;
    const int start = a->by_rows ? column : row, line = a->by_rows ? row : column;
    if (a->by_rows) {
        t = tile_transpose(t);
        s.part = transposed_part(s.part);
    }
    /* Short lines that follow each other, in the members and in the tile, make one long one. */
    if (even && s.part == SHOAL_FULL && t.m < 2 * LANES && a->line_stride[0] == t.m * a->step &&
        t.column_stride == t.m * t.row_stride && t.n <= 2 * SLAB) {
        t.m *= t.n;
        t.n = 1;
    }
    if (even)
        move_lines(d, parts, true, a, start, line, s, t);
    else
        move_lines(d, parts, false, a, start, line, s, t);
}

/* These two take a pointer: a tile that is passed to a real call is copied in pieces that the
 * processor cannot forward from its stores. */
static void gather_tile(const matrices *a, int row, int column, shape s, const tile *t)
{
    transfer(GATHER, PARTS, a, row, column, s, *t);
}

static void scatter_tile(const tile *t, shape s, const matrices *a, int row, int column)
{
    transfer(SCATTER, PARTS, a, row, column, s, *t);
}

INLINE void gather(const matrices *a, int row, int column, shape s, tile t)
{
    gather_tile(a, row, column, s, &t);
}

INLINE void scatter(tile t, shape s, const matrices *a, int row, int column)
{
    scatter_tile(&t, s, a, row, column);
}

#endif
