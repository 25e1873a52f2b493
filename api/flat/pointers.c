#include "api/flat/pointers.h"

#include <shoal/flat.h>

/* MAGMA's callers may give any offset: a negative one, or a row beyond `lda`. A displaced view
 * allows neither, so the whole offset is made one step between columns. */
static shoal_batch element_at(shoal_type type, const void *A, int lda, int row, int column,
                              int stride, int count)
{
    const int64_t offset = row + (int64_t)column * lda;
    return shoal_displace(shoal_tensor(type, A, 1, 2, 1, offset, stride, count), 0, 1);
}

shoal_status point_into_strided(shoal_queue *queue, shoal_type type, void *out, const void *A,
                                int lda, int row, int column, int stride, int count)
{
    return shoal_displace_pointers(queue, element_at(type, A, lda, row, column, stride, count),
                                   out);
}

shoal_status point_into_members(shoal_queue *queue, shoal_type type, void *out, const void *A,
                                int lda, int row, int column, int count)
{
    shoal_batch elements = element_at(type, A, lda, row, column, 0, count);
    elements.form = SHOAL_POINTERS;
    return shoal_displace_pointers(queue, elements, out);
}

shoal_status shoal_iset_pointer(int **out, int *A, int lda, int row, int column, int stride,
                                int count, shoal_queue *queue)
{
    return point_into_strided(queue, SHOAL_INT, out, A, lda, row, column, stride, count);
}

shoal_status shoal_idisplace_pointers(int **out, int *const *A, int lda, int row, int column,
                                      int count, shoal_queue *queue)
{
    return point_into_members(queue, SHOAL_INT, out, A, lda, row, column, count);
}
