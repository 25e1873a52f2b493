/* Products of one column-major matrix with a column. Such a column lies in scratch, and has zeros
 * for a vector beyond its end. One number is an `element` whose lanes all agree. */
#ifndef KERNELS_CPU_COLUMNS_VECTORS_H
#define KERNELS_CPU_COLUMNS_VECTORS_H

#include "kernels/cpu/columns/block.h"
#include "kernels/cpu/lanes/element.h"

INLINE element number_at(member a, int i, int j)
{
    const real *parts = (const real *)address(a, i, j);
    return element_of(broadcast(parts[0]), broadcast(parts[PARTS - 1]));
}

INLINE void store_number(member a, int i, int j, element x)
{
    real *parts = (real *)address(a, i, j);
    parts[PARTS - 1] = im(x)[0];
    parts[0] = re(x)[0];
}

INLINE vector load_rows(member column, int64_t i)
{
    return load((const real *)advanced(column.data, i * column.row_stride));
}

INLINE void store_rows(member column, int64_t i, vector x)
{
    store((real *)advanced(column.data, i * column.row_stride), x);
}

INLINE void clear_column(member column)
{
    memset(column.data, 0, (size_t)column.m * ELEMENT_BYTES + sizeof(vector));
}

/* From the first column of A. */
INLINE void load_column(member column, member a)
{
    memcpy(column.data, a.data, (size_t)column.m * ELEMENT_BYTES);
    store_rows(column, column.m, broadcast(0));
}

INLINE void store_column(member column, member a)
{
    memcpy(a.data, column.data, (size_t)column.m * ELEMENT_BYTES);
}

/* sum + a x, for a vector of rows and a number. */
INLINE vector plus_multiple(vector sum, vector a, element x)
{
    sum = multiply_add(a, re(x), sum);
    return COMPLEX ? multiply_add(swap_parts(a), im(x) * alternating(-1, 1), sum) : sum;
}

INLINE vector times_number(vector a, element x)
{
    return plus_multiple(broadcast(0), a, x);
}

/* The columns that go down the rows together. The first vector covers their triangle. */
enum { ABREAST = VECTOR_ROWS < 4 ? VECTOR_ROWS : 4 };

/* One pass over A. The flags are constants. */
typedef struct {
    member a, x, y, u, z;
    bool combines; /* y loses A x */
    bool projects; /* z loses A^H u */
    bool strict;   /* only what lies under A's diagonal counts */
} matrix_vector;

/* What the `count` columns from j on have come to. */
typedef struct {
    int j, count;
    element x[ABREAST];
    vector straight[ABREAST], crossed[ABREAST];
} column_pass;

/* In `rows` rows from i on, of which column k leaves out the first k if they are `staggered`. */
INLINE void pass_rows(const matrix_vector *p, column_pass *s, int i, int rows, bool staggered)
{
    vector y = p->combines ? load_rows(p->y, i) : broadcast(0);
    const vector u = p->projects ? load_rows(p->u, i) : broadcast(0);
    UNROLLED
    for (int k = 0; k < s->count; k++) {
        const vector a =
            masked_load((const real *)address(p->a, i, s->j + k),
                        lanes_between(staggered ? smaller(k, rows) * PARTS : 0, rows * PARTS));
        y = plus_multiple(y, a, s->x[k]);
        s->straight[k] = multiply_add(a, u, s->straight[k]);
        s->crossed[k] = multiply_add(a, swap_parts(u), s->crossed[k]);
    }
    if (p->combines)
        store_rows(p->y, i, y);
}

INLINE void pass_columns(const matrix_vector *p, int j, int count)
{
    column_pass s = {j, count, .straight = {{0}}};
    UNROLLED
    for (int k = 0; k < count; k++)
        s.x[k] = p->combines ? times_real(number_at(p->x, j + k, 0), broadcast(-1))
                             : from_real(broadcast(0));
    int i = p->strict ? j + 1 : 0;
    if (p->strict && i < p->a.m) {
        pass_rows(p, &s, i, smaller(p->a.m - i, VECTOR_ROWS), true);
        i += VECTOR_ROWS;
    }
    for (; i + VECTOR_ROWS <= p->a.m; i += VECTOR_ROWS)
        pass_rows(p, &s, i, VECTOR_ROWS, false);
    if (i < p->a.m)
        pass_rows(p, &s, i, p->a.m - i, false);
    if (!p->projects)
        return;
    UNROLLED
    for (int k = 0; k < count; k++) {
        const element sum = element_of(sum_of_lanes(s.straight[k]),
                                       sum_of_lanes(s.crossed[k] * alternating(1, -1)));
        store_number(p->z, j + k, 0, minus(number_at(p->z, j + k, 0), sum));
    }
}

INLINE void pass_matrix(matrix_vector p)
{
    p.a.row_stride = p.x.row_stride = p.y.row_stride = p.u.row_stride = ELEMENT_BYTES;
    int j = 0;
    for (; j + ABREAST <= p.a.n; j += ABREAST)
        pass_columns(&p, j, ABREAST);
    for (; j < p.a.n; j++)
        pass_columns(&p, j, 1);
}

/* y loses A x. */
static void subtract_combination(member a, member x, member y)
{
    pass_matrix((matrix_vector){.a = a, .x = x, .y = y, .combines = true});
}

/* z loses A^H u. */
static void subtract_projection(member a, member u, member z)
{
    pass_matrix((matrix_vector){.a = a, .u = u, .z = z, .projects = true});
}

/* y loses (L + L^H) x, where L is A under its diagonal, and has zeros for any further columns. */
static void subtract_both_ways(member a, member x, member y)
{
    pass_matrix((matrix_vector){a, x, y, x, y, .combines = true, .projects = true, .strict = true});
}

#endif
