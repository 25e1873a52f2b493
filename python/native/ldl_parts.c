/* From hetrf's packed factors to the three arrays that SciPy's ldl returns. */
#include "python/native/moves.h"

#include <stdlib.h>
#include <string.h>

/* Position i stands for this row or column, which makes an upper triangle a lower one. */
static int at(const ldl_parts *s, int i)
{
    return s->lower ? i : s->d->n - 1 - i;
}

static int *integer(const ldl_parts *s, const operand *x, int member, int i)
{
    return (int *)address(x, member, at(s, i), 0);
}

static void copy_element(shoal_type type, void *to, const void *from)
{
    if (element_size(type) == 4)
        memcpy(to, from, 4);
    else if (element_size(type) == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, 16);
}

static void set_one(shoal_type type, void *x)
{
    if (real_type(type) == SHOAL_S)
        *(float *)x = 1;
    else
        *(double *)x = 1;
}

static void conjugate(shoal_type type, void *x)
{
    if (type == SHOAL_C)
        ((float *)x)[1] *= -1;
    else if (type == SHOAL_Z)
        ((double *)x)[1] *= -1;
}

/* Column j belongs to a block of D that ends before `end`. */
static void split_column(const ldl_parts *s, int member, int j, int end)
{
    const shoal_type type = s->d->type;
    const int column = at(s, j);
    set_one(type, address(s->outer, member, *integer(s, s->order, member, j), column));
    for (int i = j; i < s->d->n; i++) {
        char *to = i < end ? address(s->d, member, at(s, i), column)
                           : address(s->outer, member, *integer(s, s->order, member, i), column);
        copy_element(type, to, address(s->factors, member, at(s, i), column));
        if (i > j && i < end) {
            char *mirror = address(s->d, member, column, at(s, i));
            copy_element(type, mirror, to);
            if (s->hermitian)
                conjugate(type, mirror);
        }
    }
}

/* LAPACK applies an exchange only to the columns from its own on. So a column's rows are in the
 * order that the exchanges have reached by then. */
static void split_members(const void *task, int first, int end)
{
    const ldl_parts *s = task;
    const int n = s->d->n;
    for (int member = first; member < end && n > 0; member++) {
        memset(address(s->outer, member, 0, 0), 0, packed_bytes(s->outer, 1));
        memset(address(s->d, member, 0, 0), 0, packed_bytes(s->d, 1));
        for (int i = 0; i < n; i++)
            *integer(s, s->order, member, i) = at(s, i);
        for (int j = 0; j < n;) {
            const int pivot = *integer(s, s->ipiv, member, j), block_end = j + (pivot < 0 ? 2 : 1);
            int *own = integer(s, s->order, member, block_end - 1);
            int *other = (int *)address(s->order, member, abs(pivot) - 1, 0);
            const int row = *own;
            *own = *other;
            *other = row;
            for (; j < block_end; j++)
                split_column(s, member, j, block_end);
        }
    }
}

void split_ldl(call *c, const ldl_parts *s)
{
    if (c->status == SHOAL_OK)
        share_out(split_members, s, s->d);
}
