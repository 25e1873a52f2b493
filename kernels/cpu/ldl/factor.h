/* Bunch and Kaufman's factorization, left-looking: a column is brought up to date only when it is
 * tried as a pivot. The columns so far are packed twice, as L and as W = L D, with every exchange
 * applied to their rows. In the operand they stay as they were made, which is LAPACK's storage. */
#ifndef KERNELS_CPU_LDL_FACTOR_H
#define KERNELS_CPU_LDL_FACTOR_H

#include "kernels/cpu/ldl/solve.h"

#include <string.h>

typedef struct {
    const ldl_factors *factors;
    matrix a, a21;
    member ipiv;
    double pivot_floor;
    int n, rows;   /* of A; and of A and a21 together, which is the length of a packed column */
    scalar *l, *w; /* W has room for a column more */
    int done;      /* packed columns */
    int info, replaced;
} elimination;

static inline scalar *column_of(const elimination *e, scalar *packed, int j)
{
    return packed + (size_t)j * (size_t)e->rows;
}

static inline scalar mirrored(const elimination *e, scalar x)
{
    return conjugated_if(!e->factors->symmetric, x);
}

/* Takes the packed columns out of rows `first` to `end` - 1 of column j, four at a time. */
WIDE static void bring_up_to_date(const elimination *e, int first, int end, int j,
                                  scalar *restrict y)
{
    const size_t ld = (size_t)e->rows;
    const scalar *l = e->l, *w = e->w;
    int c = 0;
    for (; c + 4 <= e->done; c += 4, l += 4 * ld, w += 4 * ld) {
        const scalar w0 = mirrored(e, w[j]), w1 = mirrored(e, w[ld + j]);
        const scalar w2 = mirrored(e, w[2 * ld + j]), w3 = mirrored(e, w[3 * ld + j]);
        const scalar *l1 = l + ld, *l2 = l1 + ld, *l3 = l2 + ld;
#pragma omp simd
        for (int i = first; i < end; i++)
            y[i] = difference(
                difference(difference(difference(y[i], times(l[i], w0)), times(l1[i], w1)),
                           times(l2[i], w2)),
                times(l3[i], w3));
    }
    for (; c < e->done; c++, l += ld, w += ld)
        subtract_multiple(end - first, mirrored(e, w[j]), l + first, y + first);
}

/* Column j of what is left of A, from row k on. */
static void take_column(const elimination *e, int k, int j, scalar *y)
{
    for (int i = k; i < j; i++)
        y[i] = mirrored(e, load(e->a, j, i));
    load_column(e->a, j, j, y);
    bring_up_to_date(e, k, e->n, j, y);
    y[j] = on_diagonal(e->factors->symmetric, y[j]);
}

/* Its rows in a21, which have no say in the choice of a pivot. */
static void complete_column(const elimination *e, int j, scalar *y)
{
    if (e->rows == e->n)
        return;
    load_column(e->a21, 0, j, y + e->n);
    bring_up_to_date(e, e->n, e->rows, j, y);
}

static void put_column(const elimination *e, int j, const scalar *y)
{
    store_column(e->a, j, j, y);
    store_column(e->a21, 0, j, y + e->n);
}

typedef struct {
    int row;
    double size;
} rival;

/* The first of the largest elements of column j off the diagonal. A NaN is passed over: it will
 * reach the diagonal, and be reported there. */
static rival largest_beside(const elimination *e, int k, int j, const scalar *y)
{
    rival best = {j, 0};
    for (int i = k; i < e->n; i++)
        if (magnitude(y[i]) > best.size && i != j)
            best = (rival){i, magnitude(y[i])};
    return best;
}

/* A block, and the row that is exchanged with its last. */
typedef struct {
    int order, row;
} choice;

/* Leaves the block's columns in W. The diagonal competes as if it had been raised to the floor, so
 * that no block of order 2 is chosen whose inverse is much larger than the floor's. */
static choice choose_pivot(const elimination *e, int k)
{
    const double alpha = 0.6403882032022076; /* (1 + sqrt(17)) / 8, for the least bound on growth */
    scalar *own = column_of(e, e->w, e->done), *other = column_of(e, e->w, e->done + 1);
    take_column(e, k, k, own);
    const double diagonal = magnitude(own[k]) < e->pivot_floor ? e->pivot_floor : magnitude(own[k]);
    const rival r = largest_beside(e, k, k, own);
    if (!(diagonal < alpha * r.size))
        return (choice){1, k};

    take_column(e, k, r.row, other);
    const double in_row = fmax(largest_beside(e, k, r.row, other).size, r.size);
    if (diagonal > 0 && diagonal >= alpha * r.size * (r.size / in_row))
        return (choice){1, k};
    if (magnitude(other[r.row]) < alpha * in_row)
        return (choice){2, r.row};
    memcpy(own + k, other + k, (size_t)(e->n - k) * sizeof *own);
    return (choice){1, r.row};
}

/* Exchanges k with a later p. Column k of A is about to be overwritten, so it only moves out. */
static void exchange_with(const elimination *e, int k, int p, int order)
{
    store(e->a, p, p, load(e->a, k, k));
    for (int i = k + 1; i < p; i++)
        store(e->a, p, i, mirrored(e, load(e->a, i, k)));
    for (int i = p + 1; i < e->n; i++)
        store(e->a, i, p, load(e->a, i, k));
    for (int i = 0; i < e->a21.at.m; i++)
        swap_scalars((scalar *)address(e->a21.at, i, k), (scalar *)address(e->a21.at, i, p));
    for (int c = 0; c < e->done; c++)
        swap_scalars(&column_of(e, e->l, c)[k], &column_of(e, e->l, c)[p]);
    for (int c = 0; c < e->done + order; c++)
        swap_scalars(&column_of(e, e->w, c)[k], &column_of(e, e->w, c)[p]);
}

/* A pivot of 0 has only zeros under it in A, and divides nothing. */
WIDE static void divide_by_single(elimination *e, int k)
{
    scalar *w = column_of(e, e->w, e->done), *l = column_of(e, e->l, e->done);
    if (magnitude(w[k]) < e->pivot_floor) {
        w[k] = scalar_of((real)(re(w[k]) < 0 ? -e->pivot_floor : e->pivot_floor), 0);
        e->replaced++;
    }
    if (!(magnitude(w[k]) > 0) && e->info == 0)
        e->info = row_number(e->factors, e->n, k);
    const divisor d = divisor_of(magnitude(w[k]) == 0 ? scalar_of(1, 0) : w[k]);
    l[k] = w[k];
#pragma omp simd
    for (int i = k + 1; i < e->rows; i++)
        l[i] = over(w[i], d);
}

WIDE static void divide_by_block(const elimination *e, int k)
{
    const scalar *w1 = column_of(e, e->w, e->done), *w2 = w1 + e->rows;
    scalar *l1 = column_of(e, e->l, e->done), *l2 = l1 + e->rows;
    const pair d = pair_of(e->factors->symmetric, w1[k], w1[k + 1], w2[k + 1]);
    memcpy(l1 + k, w1 + k, (size_t)(e->rows - k) * sizeof *l1);
    memcpy(l2 + k, w2 + k, (size_t)(e->rows - k) * sizeof *l2);
#pragma omp simd
    for (int i = k + 2; i < e->rows; i++)
        divide_by_pair(&d, &l1[i], &l2[i]);
}

static void eliminate_block(elimination *e, int k, choice p)
{
    if (p.row != k + p.order - 1)
        exchange_with(e, k + p.order - 1, p.row, p.order);
    for (int c = 0; c < p.order; c++)
        complete_column(e, k + c, column_of(e, e->w, e->done + c));
    if (p.order == 1)
        divide_by_single(e, k);
    else
        divide_by_block(e, k);
    const int number = row_number(e->factors, e->n, p.row);
    for (int c = 0; c < p.order; c++) {
        put_column(e, k + c, column_of(e, e->l, e->done++));
        *integer_at(&e->ipiv, k + c) = p.order == 1 ? number : -number;
    }
}

static void put_off(const elimination *e, int k)
{
    scalar *y = column_of(e, e->w, e->done);
    complete_column(e, k, y);
    put_column(e, k, y);
    *integer_at(&e->ipiv, k) = 0;
}

/* Eliminates up to `width` columns from `first` on, and one that was put off before them. */
static elimination eliminate(const indefinite_system *t, int position, int first, int width,
                             scalar *memory)
{
    elimination e = {.factors = &t->factors,
                     .a = matrix_at(&t->factors.a, position),
                     .a21 = matrix_at(&t->a21, position),
                     .ipiv = member_at(&t->factors.ipiv, position),
                     .pivot_floor = t->pivot_floor,
                     .l = memory};
    e.n = e.a.at.m;
    e.rows = e.n + e.a21.at.m;
    const int end = first + clipped(e.n, first, width);
    const int start = first - (first > 0 && first < e.n && *integer_at(&e.ipiv, first - 1) == 0);
    e.w = column_of(&e, e.l, end - start);
    for (int k = start; k < end; k = start + e.done) {
        const choice p = choose_pivot(&e, k);
        if (p.order > end - k) {
            put_off(&e, k);
            break;
        }
        eliminate_block(&e, k, p);
    }
    return e;
}

static void form_schur_complement(const elimination *e, matrix a22)
{
    scalar *y = column_of(e, e->w, e->done), *lower = y + e->n;
    for (int j = 0; j < a22.at.n; j++) {
        load_column(a22, j, j, lower);
        bring_up_to_date(e, e->n + j, e->rows, e->n + j, y);
        lower[j] = on_diagonal(e->factors->symmetric, lower[j]);
        store_column(a22, j, j, lower);
    }
}

static void hetrf_leaf(const members *ms, int position, const void *task, void *memory)
{
    const indefinite_system *t = task;
    const elimination e = eliminate(t, position, 0, t->factors.a.n, memory);
    form_schur_complement(&e, matrix_at(&t->a22, position));
    if (e.info == 0 && t->b.n > 0)
        solve_member(&(ldl_solve){t->factors, t->b, SOLVE_LDL}, position, memory);
    report(ms, index_at(ms, position), e.info, e.replaced);
}

/* `to` becomes the packed columns from row `first` on, and then zeros. */
static void hand_over(const elimination *e, scalar *packed, int first, matrix to)
{
    for (int c = 0; c < to.at.n; c++)
        for (int i = 0; i < to.at.m; i++)
            store(to, i, c, c < e->done ? column_of(e, packed, c)[first + i] : scalar_of(0, 0));
}

static void lahef_leaf(const members *ms, int position, const void *task, void *memory)
{
    const ldl_panel *t = task;
    const elimination e = eliminate(&t->system, position, t->first, t->width, memory);
    hand_over(&e, e.l, t->first + t->width, matrix_at(&t->l1, position));
    hand_over(&e, e.w, t->first + t->width, matrix_at(&t->w1, position));
    hand_over(&e, e.l, e.n, matrix_at(&t->l2, position));
    hand_over(&e, e.w, e.n, matrix_at(&t->w2, position));
    report(ms, index_at(ms, position), e.info, e.replaced);
}

#endif
