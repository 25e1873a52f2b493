#include "aux/view.h"

#include <limits.h>

view view_of(const shoal_batch *A)
{
    const int64_t size = element_size(A->type);
    view stored = {
        .form = A->form,
        .m = A->max_rows,
        .n = A->max_columns,
        .conjugated = A->conjugated,
        .base = A->data,
        .row_stride = A->row_stride * size,
        .column_stride = A->column_stride * size,
        .member_stride = A->member_stride * size,
    };
    /* Empty members need no array of pointers. */
    if (A->form == SHOAL_POINTERS && (A->m == 0 || A->n == 0))
        stored.form = SHOAL_STRIDED;
    stored = block(stored, A->first_row, A->first_column, INT_MAX, INT_MAX);
    return block(A->transposed ? transpose(stored) : stored, 0, 0, A->m, A->n);
}

view view_of_sorted(const shoal_batch *A, const member *sorted)
{
    const int64_t column_stride = A->form == SHOAL_VARIABLE ? INT_MAX : A->column_stride;
    return (view){.form = SHOAL_VARIABLE,
                  .m = A->m,
                  .n = A->n,
                  .conjugated = A->conjugated,
                  .base = sorted,
                  .row_stride = A->transposed ? column_stride : A->row_stride,
                  .column_stride = A->transposed ? A->row_stride : column_stride};
}

view view_of_packed(shoal_type type, void *data, int m, int n, int first)
{
    const int64_t size = element_size(type);
    return (view){.form = SHOAL_STRIDED,
                  .m = m,
                  .n = n,
                  .base = data,
                  .offset = -size * m * n * first,
                  .row_stride = size,
                  .column_stride = size * m,
                  .member_stride = size * m * n};
}

view block(view a, int i, int j, int m, int n)
{
    i = smaller(i, a.m);
    j = smaller(j, a.n);
    if (a.form != SHOAL_VARIABLE)
        a.offset += i * a.row_stride + j * a.column_stride;
    a.first_row += i;
    a.first_column += j;
    a.m = clipped(a.m, i, m);
    a.n = clipped(a.n, j, n);
    return a;
}

view transpose(view a)
{
    view t = a;
    t.m = a.n;
    t.n = a.m;
    t.row_stride = a.column_stride;
    t.column_stride = a.row_stride;
    t.first_row = a.first_column;
    t.first_column = a.first_row;
    t.transposed = !a.transposed;
    return t;
}

view adjoint(view a)
{
    a.conjugated = !a.conjugated;
    return transpose(a);
}

quadrants split_at(view a, int i, int j)
{
    return (quadrants){.top_left = block(a, 0, 0, i, j),
                       .top_right = block(a, 0, j, i, INT_MAX),
                       .bottom_left = block(a, i, 0, INT_MAX, j),
                       .bottom_right = block(a, i, j, INT_MAX, INT_MAX)};
}
