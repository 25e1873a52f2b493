/* The public constructors and views of a batch. */
#include "aux/view.h"

#include <limits.h>

/* Remembers the first bad argument for the routine that will be given the batch. */
static bool require(shoal_batch *A, bool holds, const char *fault, int64_t value)
{
    if (!holds && !A->fault) {
        A->fault = fault;
        A->fault_value = value;
    }
    return holds;
}

static shoal_batch batch(shoal_type type, shoal_form form, const void *data, int m, int n,
                         int count)
{
    shoal_batch A = {.type = type, .form = form, .data = data, .row_stride = 1};
    require(&A, type >= SHOAL_S && type <= SHOAL_INT, "an unknown type", type);
    if (require(&A, m >= 0, "a negative number of rows", m))
        A.m = A.max_rows = m;
    if (require(&A, n >= 0, "a negative number of columns", n))
        A.n = A.max_columns = n;
    if (require(&A, count >= 0, "a negative count", count))
        A.count = count;
    return A;
}

static shoal_batch with_ld(shoal_batch A, int ld)
{
    require(&A, ld >= A.m, "a leading dimension below its number of rows", ld);
    A.column_stride = ld;
    return A;
}

/* Bounds a stride so that no sum of offsets in bytes can overflow. */
static int64_t checked_stride(shoal_batch *A, int64_t stride, int steps)
{
    const int64_t limit = (INT64_C(1) << 56) / larger(steps, 1);
    const bool fits = stride >= -limit && stride <= limit;
    return require(A, fits, "a stride that reaches beyond any memory", stride) ? stride : 0;
}

shoal_batch shoal_tensor(shoal_type type, const void *data, int m, int n, int64_t row_stride,
                         int64_t column_stride, int64_t member_stride, int count)
{
    shoal_batch A = batch(type, SHOAL_STRIDED, data, m, n, count);
    A.row_stride = checked_stride(&A, row_stride, m);
    A.column_stride = checked_stride(&A, column_stride, n);
    A.member_stride = checked_stride(&A, member_stride, count);
    return A;
}

shoal_batch shoal_strided(shoal_type type, const void *data, int m, int n, int ld, int64_t stride,
                          int count)
{
    return with_ld(shoal_tensor(type, data, m, n, 1, ld, stride, count), ld);
}

shoal_batch shoal_row_major(shoal_type type, const void *data, int m, int n, int count)
{
    return shoal_tensor(type, data, m, n, n, 1, (int64_t)m * n, count);
}

shoal_batch shoal_pointers(shoal_type type, const void *pointers, int m, int n, int ld, int count)
{
    shoal_batch A = with_ld(batch(type, SHOAL_POINTERS, pointers, m, n, count), ld);
    A.column_stride = checked_stride(&A, ld, n);
    return A;
}

shoal_batch shoal_variable(shoal_type type, const void *pointers, const int *m, const int *n,
                           const int *ld, int max_m, int max_n, int count)
{
    shoal_batch A = batch(type, SHOAL_VARIABLE, pointers, max_m, max_n, count);
    A.rows = m;
    A.columns = n;
    A.ld = ld;
    return A;
}

shoal_batch shoal_none(void)
{
    return (shoal_batch){.form = SHOAL_ABSENT};
}

shoal_batch shoal_block(shoal_batch A, int i, int j, int m, int n)
{
    if (!require(&A, i >= 0 && j >= 0, "a view with a negative displacement", smaller(i, j)) ||
        !require(&A, m >= 0 && n >= 0, "a block of negative size", smaller(m, n)))
        return A;
    i = smaller(i, A.m);
    j = smaller(j, A.n);
    A.first_row += A.transposed ? j : i;
    A.first_column += A.transposed ? i : j;
    A.m = clipped(A.m, i, m);
    A.n = clipped(A.n, j, n);
    return A;
}

shoal_batch shoal_displace(shoal_batch A, int i, int j)
{
    return shoal_block(A, i, j, INT_MAX, INT_MAX);
}

static const void *skipping(const void *array, int64_t elements, int64_t size)
{
    return array ? advanced(array, elements * size) : NULL;
}

shoal_batch shoal_members(shoal_batch A, int first, int count)
{
    if (A.form == SHOAL_ABSENT ||
        !require(&A, first >= 0 && first <= A.count, "a first member out of range", first) ||
        !require(&A, count >= 0 && count <= A.count - first, "a member count out of range", count))
        return A;
    A.data = A.form == SHOAL_STRIDED
                 ? skipping(A.data, first * A.member_stride, element_size(A.type))
                 : skipping(A.data, first, sizeof(void *));
    A.rows = skipping(A.rows, first, sizeof(int));
    A.columns = skipping(A.columns, first, sizeof(int));
    A.ld = skipping(A.ld, first, sizeof(int));
    A.count = count;
    return A;
}

shoal_batch shoal_transpose(shoal_batch A)
{
    const int m = A.m;
    A.m = A.n;
    A.n = m;
    A.transposed = !A.transposed;
    return A;
}

shoal_batch shoal_conjugate(shoal_batch A)
{
    A.conjugated = !A.conjugated;
    return A;
}

shoal_scalar shoal_real(double x)
{
    return (shoal_scalar){x, 0};
}

shoal_scalar shoal_complex(double re, double im)
{
    return (shoal_scalar){re, im};
}
