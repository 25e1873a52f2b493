/* The pass that validates variable-size members and sorts them by order, largest first. It is a
 * counting sort; this file has the steps for one member, and each back end runs them for all. */
#ifndef KERNELS_SORTING_H
#define KERNELS_SORTING_H

#include "aux/members.h"
#include "aux/view.h"

/* Names for the sizes of a call, which operands that share one must agree on. A member's order is
 * the larger of its M and N. A front has N pivots and M other rows, and its order is their sum. */
typedef enum {
    DIM_M,
    DIM_N,
    DIM_K,
    DIM_RHS,
    DIM_ONE,
    DIM_PIVOTS, /* as many as the first operand has, though more may be given */
    DIM_COUNT
} dimension;

typedef struct {
    shoal_batch batch;
    dimension rows, columns;
    int argument; /* its place in the routine's arguments, for `info` */
    bool cut;     /* only a part of each member: a DIM_N is its first N, and a DIM_M the rest */
} operand;

PORTABLE bool has_variable_sizes(const operand *o)
{
    return o->batch.form == SHOAL_VARIABLE || o->cut;
}

/* Where operands are cut. Without `pivots`, the first operand is not, and gives N. */
typedef struct {
    bool of_fronts;
    const int *pivots;
    int max_pivots;
} front_cuts;

enum { MAX_OPERANDS = 7, BIN_COUNT = 128 };

typedef struct {
    operand operands[MAX_OPERANDS];
    int operand_count;
    front_cuts cuts;

    member *sorted[MAX_OPERANDS]; /* out: each operand's members, by position */
    int *index;                   /* out: from position to index */
    int *bin_end;                 /* out: [b] counts the members in bin b and above, to BIN_COUNT */

    int *bin_size; /* work space: BIN_COUNT counts */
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

/* Finds member `index` of a batch of any form. Returns false if its sizes are wrong. If its
 * pointer is NULL, so is its `data`. */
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
    out->data = has_data ? out->data : NULL;
    return true;
}

/* Sets a size that is not known yet (-1), and says whether it is `value`. */
PORTABLE bool agrees(int *size, int value)
{
    if (*size < 0)
        *size = value;
    return *size == value;
}

/* The sizes of a member that are known so far. */
typedef struct {
    int of[DIM_COUNT];
} extents;

PORTABLE extents first_extents(const sorting *s, int index)
{
    const extents e = {{-1, s->cuts.pivots ? s->cuts.pivots[index] : -1, -1, -1, 1, -1}};
    return e;
}

/* Finds an operand of the member, and adds its sizes to those known. Returns whether they agree. */
PORTABLE bool describe_operand(const operand *o, int index, extents *e, member *out)
{
    const int n = e->of[DIM_N];
    if (!describe(&o->batch, index, out))
        return false;
    const bool has_data = out->data != NULL;
    if (o->cut)
        *out = member_block(*out, o->rows == DIM_M ? n : 0, o->columns == DIM_M ? n : 0,
                            o->rows == DIM_N ? n : INT32_MAX, o->columns == DIM_N ? n : INT32_MAX);
    if (o->rows == DIM_PIVOTS) {
        out->m = smaller(out->m, e->of[DIM_PIVOTS]);
        out->n = out->m > 0 ? out->n : 1;
    }
    if (e->of[DIM_PIVOTS] < 0)
        e->of[DIM_PIVOTS] = smaller(out->m, out->n);
    return agrees(&e->of[o->rows], out->m) && agrees(&e->of[o->columns], out->n) &&
           (has_data || out->m == 0 || out->n == 0);
}

/* Returns the member's bin; or, negated, the argument that is wrong. */
PORTABLE int classify(const sorting *s, int index)
{
    extents e = first_extents(s, index);
    if (s->cuts.pivots && (e.of[DIM_N] < 0 || e.of[DIM_N] > s->cuts.max_pivots))
        return -s->operands[0].argument;
    for (int i = 0; i < s->operand_count; i++) {
        member a;
        if (!describe_operand(&s->operands[i], index, &e, &a))
            return -s->operands[i].argument;
    }
    const int m = e.of[DIM_M], n = e.of[DIM_N];
    return bin_of(s->cuts.of_fronts ? saturated_sum(m, n) : larger(m, n));
}

/* The same, and reports the member. For a chain of kernels, that starts its results. */
PORTABLE int classify_and_report(const members *ms, const sorting *s, int index)
{
    const int bin = classify(s, index);
    if (!is_skipped(ms, index))
        report(ms, index, smaller(bin, 0), 0);
    return bin;
}

/* Writes a valid member to its position. */
PORTABLE void place(const sorting *s, int index, int position)
{
    extents e = first_extents(s, index);
    s->index[position] = index;
    for (int i = 0; i < s->operand_count; i++) {
        member a;
        describe_operand(&s->operands[i], index, &e, &a);
        s->sorted[i][position] = a;
    }
}

#endif
