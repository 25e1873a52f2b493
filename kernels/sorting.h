/* The pass that validates variable-size members and sorts them by order, largest first. It is a
 * counting sort; this file has the steps for one member, and each back end runs them for all. */
#ifndef KERNELS_SORTING_H
#define KERNELS_SORTING_H

#include "aux/view.h"

/* Names for the sizes of a call, which operands that share one must agree on. A member's order is
 * the larger of its M and N. */
typedef enum { DIM_M, DIM_N, DIM_K, DIM_RHS, DIM_ONE, DIM_COUNT } dimension;

typedef struct {
    shoal_batch batch;
    dimension rows, columns;
    int argument; /* its place in the routine's arguments, for `info` */
} operand;

enum { MAX_OPERANDS = 4, BIN_COUNT = 128 };

typedef struct {
    operand operands[MAX_OPERANDS];
    int operand_count;

    member *sorted[MAX_OPERANDS]; /* out: each operand's members, by position */
    int *index;                   /* out: from position to index */
    int *bin_end;                 /* out: [b] counts the members in bin b and above, to BIN_COUNT */

    int *bin_size; /* work space: BIN_COUNT zeros */
    int *bin;      /* work space, by index: the member's bin, or -1 if it is invalid */
    int *rank;     /* work space, by index: its place in the bin */
} sorting;

/* Each order to 8 has a bin, and from there each doubling has four. */
PORTABLE int bin_of(int order)
{
    int doublings = 0;
    for (; order > 8; order = pieces(order, 2))
        doublings++;
    return order + 4 * doublings;
}

/* The largest order in a bin. */
PORTABLE int64_t bin_limit(int bin)
{
    const int doublings = bin > 8 ? (bin - 5) / 4 : 0;
    return (int64_t)(bin - 4 * doublings) << doublings;
}

/* Finds member `index` of a batch of any form. Returns false if its sizes or pointer are wrong. */
PORTABLE bool describe(const shoal_batch *A, int index, member *out)
{
    const int64_t size = element_size(A->type);
    member a = {NULL, A->rows ? A->rows[index] : A->max_rows,
                A->columns ? A->columns[index] : A->max_columns, A->row_stride * size,
                A->column_stride * size};
    bool valid = a.m >= 0 && a.m <= A->max_rows && a.n >= 0 && a.n <= A->max_columns;
    if (A->form == SHOAL_STRIDED)
        a.data = advanced(A->data, index * A->member_stride * size);
    else if (A->data)
        a.data = ((char *const *)A->data)[index];
    if (A->form == SHOAL_VARIABLE) {
        const int ld = A->ld ? A->ld[index] : a.m;
        valid = valid && (ld >= a.m || a.m == 0 || a.n == 0);
        a.column_stride = ld * size;
    }
    if (!valid)
        return false;
    const bool has_data = a.data != NULL;
    a = member_block(a, A->first_row, A->first_column, INT32_MAX, INT32_MAX);
    *out = member_block(A->transposed ? member_transpose(a) : a, 0, 0, A->m, A->n);
    return has_data || out->m == 0 || out->n == 0;
}

/* Sets a size that is not known yet (-1), and says whether it is `value`. */
PORTABLE bool agrees(int *size, int value)
{
    if (*size < 0)
        *size = value;
    return *size == value;
}

/* Returns the member's bin; or, negated, the argument that is wrong. */
PORTABLE int classify(const sorting *s, int index)
{
    int size[DIM_COUNT] = {-1, -1, -1, -1, 1};
    for (int i = 0; i < s->operand_count; i++) {
        const operand *o = &s->operands[i];
        member a;
        if (!describe(&o->batch, index, &a) || !agrees(&size[o->rows], a.m) ||
            !agrees(&size[o->columns], a.n))
            return -o->argument;
    }
    return bin_of(larger(size[DIM_M], size[DIM_N]));
}

/* Writes a valid member to its position. */
PORTABLE void place(const sorting *s, int index, int position)
{
    s->index[position] = index;
    for (int i = 0; i < s->operand_count; i++)
        describe(&s->operands[i].batch, index, &s->sorted[i][position]);
}

#endif
