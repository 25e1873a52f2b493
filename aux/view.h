/* How drivers and kernels see an operand. Batch forms, layouts and variants end here: one accessor
 * turns a view and a position into a pointer, two sizes and two signed strides. */
#ifndef AUX_VIEW_H
#define AUX_VIEW_H

#include "aux/portable.h"

#include <shoal/batch.h>

/* Where one member lies. Strides are in bytes, so that no code here needs the element type. */
typedef struct {
    char *data;
    int m, n;
    int64_t row_stride, column_stride;
} member;

typedef struct {
    shoal_form form;
    int m, n; /* with SHOAL_VARIABLE, bounds to which each member is clipped */
    bool conjugated;

    /* SHOAL_STRIDED: the first member. SHOAL_POINTERS: an array of pointers.
     * SHOAL_VARIABLE: an array of `member`, which the sort into size classes has written. */
    const void *base;

    /* Equal sizes: the displacement and the strides, in bytes. With variable sizes, the strides
     * only tell which of the two is the smaller. */
    int64_t offset, row_stride, column_stride, member_stride;

    /* Variable sizes: what is applied to each `member`, in this order. */
    bool transposed;
    int first_row, first_column;
} view;

PORTABLE int element_size(shoal_type type)
{
    return type == SHOAL_Z ? 16 : type == SHOAL_D || type == SHOAL_C ? 8 : 4;
}

PORTABLE bool is_complex(shoal_type type)
{
    return type == SHOAL_C || type == SHOAL_Z;
}

PORTABLE shoal_type real_type(shoal_type type)
{
    return type == SHOAL_C ? SHOAL_S : type == SHOAL_Z ? SHOAL_D : type;
}

PORTABLE bool is_present(const view *a)
{
    return a->form != SHOAL_ABSENT;
}

/* What is left of `size` from `first` on, but at most `limit`. */
PORTABLE int clipped(int size, int first, int limit)
{
    return smaller(larger(size - first, 0), limit);
}

/* An empty member may have a NULL pointer, on which C allows no arithmetic; nor is it ever read. */
PORTABLE char *advanced(const void *data, int64_t bytes)
{
    return (char *)((uintptr_t)data + (uintptr_t)bytes); // NOLINT(performance-no-int-to-ptr)
}

PORTABLE member member_block(member a, int i, int j, int m, int n)
{
    a.data = advanced(a.data, i * a.row_stride + j * a.column_stride);
    a.m = clipped(a.m, i, m);
    a.n = clipped(a.n, j, n);
    return a;
}

/* Element i of a column of integers. */
PORTABLE int *integer_at(const member *a, int i)
{
    return (int *)advanced(a->data, i * a->row_stride);
}

PORTABLE member member_transpose(member a)
{
    const member t = {a.data, a.n, a.m, a.column_stride, a.row_stride};
    return t;
}

PORTABLE member member_reverse_rows(member a)
{
    a.data = advanced(a.data, (a.m - 1) * a.row_stride);
    a.row_stride = -a.row_stride;
    return a;
}

/* Reverses rows and columns, which turns an upper triangle into a lower one. */
PORTABLE member member_reverse(member a)
{
    return member_transpose(member_reverse_rows(member_transpose(member_reverse_rows(a))));
}

/* The member at `position`. An absent view has 0 x 0 members. */
PORTABLE member member_at(const view *a, int position)
{
    if (a->form == SHOAL_VARIABLE) {
        const member whole = ((const member *)a->base)[position];
        return member_block(a->transposed ? member_transpose(whole) : whole, a->first_row,
                            a->first_column, a->m, a->n);
    }
    const void *start = a->form == SHOAL_POINTERS ? ((void *const *)a->base)[position]
                                                  : advanced(a->base, position * a->member_stride);
    const member one = {advanced(start, a->offset), a->m, a->n, a->row_stride, a->column_stride};
    return one;
}

/* The view of a valid batch of equal sizes. */
C_LINKAGE view view_of(const shoal_batch *A);

/* The view of `sorted`, the members of A in their sorted order. */
C_LINKAGE view view_of_sorted(const shoal_batch *A, const member *sorted);

/* Column-major m x n members that lie end to end, from position `first` on. */
C_LINKAGE view view_of_packed(shoal_type type, void *data, int m, int n, int first);

/* The m x n block at (i, j), clipped to each member. */
C_LINKAGE view block(view a, int i, int j, int m, int n);
C_LINKAGE view transpose(view a);
C_LINKAGE view adjoint(view a);

typedef struct {
    view top_left, top_right, bottom_left, bottom_right;
} quadrants;

/* Cuts before row i and column j. */
C_LINKAGE quadrants split_at(view a, int i, int j);

#endif
