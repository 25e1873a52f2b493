/* Moving data between the fronts of a sparse solver, without leaving the device. Sums are taken in
 * the order of the children or the entries, so the same call gives the same bits.
 *
 * Indices are SHOAL_INT batches of one column, and count from 0. A member that has an index out of
 * range, or a child whose sizes are wrong, is left as it is with all its children, and the next
 * shoal_queue_sync reports it. */
#ifndef SHOAL_ASSEMBLY_H
#define SHOAL_ASSEMBLY_H

#include <shoal/queue.h>

/* Where a batch of children lies in a batch of parents. Element (i, j) of a child belongs to
 * element (rows[i], columns[j]) of its parent. */
typedef struct {
    /* Parent b has children first_child[b] to first_child[b + 1] - 1. The array lives where the
     * matrices do. NULL: there are as many children as parents, one each. */
    const int *first_child;

    /* A member for each child, with at least as many indices as it has rows or columns, and none of
     * them twice. shoal_none() stands for 0, 1, 2 and so on. */
    shoal_batch rows, columns;
} shoal_extension;

/* Adds the children to their parents. With SHOAL_LOWER or SHOAL_UPPER only that triangle of a child
 * is read; it lands in the same triangle of the parent if `rows` and `columns` are one increasing
 * list. */
SHOAL_API shoal_status shoal_extend_add(shoal_queue *queue, shoal_uplo uplo, shoal_batch children,
                                        shoal_extension where, shoal_batch parents);

/* The way back: the children, or their triangles, become the elements that they belong to. */
SHOAL_API shoal_status shoal_gather(shoal_queue *queue, shoal_uplo uplo, shoal_batch parents,
                                    shoal_extension where, shoal_batch children);

/* Adds values[e] to element (rows[e], columns[e]) of A, for each member's k entries. The first
 * three batches are k x 1, and an element may occur more than once. */
SHOAL_API shoal_status shoal_add_entries(shoal_queue *queue, shoal_batch rows, shoal_batch columns,
                                         shoal_batch values, shoal_batch A);

#endif
