/* LU with partial pivoting, and the solve or the inverse that may follow while it is in its tile.
 */
#ifndef KERNELS_CPU_LANES_PIVOTED_H
#define KERNELS_CPU_LANES_PIVOTED_H

#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/inverse.h"

/* Partial pivoting, in members of so many `rows`. Step j exchanged row j with exchanges[j]. */
typedef struct {
    integers rows;
    integers *exchanges;
} pivoting;

INLINE pivoting take_pivoting(element **rest, const matrices *a, int pivots)
{
    const pivoting v = {a->m.each, (integers *)*rest};
    *rest += pivots;
    return v;
}

/* Element (i, j) of X, after it has also lost the columns before it within its own panel. */
INLINE element updated(tile x, int i, int j)
{
    const int first = j & -PANEL;
    element sum = *at(x, i, j);
    UNROLLED
    for (int k = first; k < first + PANEL - 1; k++)
        if (k < j)
            sum = less_product(sum, *at(x, i, k), *at(x, k, j));
    return sum;
}

/* Finishes the sums of column j, and returns the row of the first of the largest. As in LAPACK, a
 * NaN wins only if it is on the diagonal. */
INLINE integers pivot_row(tile a, int j, integers rows)
{
    integers row = (integers){0} + j;
    *at(a, j, j) = updated(a, j, j);
    vector best = one_norm(*at(a, j, j));
    for (int i = j + 1; i < a.m; i++) {
        const element x = updated(a, i, j);
        const vector size = choose(i < rows, one_norm(x), broadcast(0));
        const integers wins = size > best;
        best = maximum(best, size);
        row = (row & ~wins) | (i & wins);
        *at(a, i, j) = x;
    }
    return row;
}

/* Finishes column j of L, and its pivot. */
INLINE void eliminate_column(tile a, int j, const pivoting *v, progress *p)
{
    const tile rows = a;
    v->exchanges[j] = pivot_row(a, j, v->rows & (j < p->pivots));
    exchange_row(&rows, j, v->exchanges[j]);
    const pivot d = lu_pivot(*at(a, j, j), p, j);
    *at(a, j, j) = d.value;
    p->diagonal[j] = d.divisor;
    for (int i = j + 1; i < a.m; i++)
        *at(a, i, j) = divided(*at(a, i, j), d.divisor);
}

/* Crout's order, a panel at a time: its columns of L, and then, when no exchange can move them any
 * more, its rows of U. */
static void pivoted_lu(const tile *matrix, const pivoting *v, progress *p)
{
    const tile a = *matrix, transposed = tile_transpose(a);
    const int pivots = smaller(a.m, a.n);
    for (int first = 0; first < pivots; first += PANEL) {
        update_panel(a, a, first, a.m - first, p->ahead);
        for (int j = first; j < smaller(first + PANEL, pivots); j++) {
            eliminate_column(a, j, v, p);
            for (int k = j + 1; k < smaller(first + PANEL, a.n); k++)
                *at(a, j, k) = updated(transposed, k, j);
        }
        finish_panel(transposed, transposed, first, NULL, p);
    }
}

static void store_pivots(const view *ipiv, const group *g, const integers *exchanges,
                         const progress *p)
{
    const int origin = p->first_column + 1;
    for (int l = 0; l < g->size; l++) {
        const member list = member_at(ipiv, g->position[l]);
        const int count = (int)p->pivots[l];
        for (int j = 0; j < count; j++)
            *integer_at(&list, j) = origin + (int)exchanges[j][l];
    }
}

/* The inverse of P L U is (L U)^-1 P^T. */
static void store_inverse(tile a, const integers *exchanges, integers order, const matrices *to,
                          element *rest)
{
    clear_padding_rows(a, order);
    const tile x = over_lower(triangle_inverse(&rest, a, true, false, order), a, order);
    const tile columns = tile_transpose(x);
    for (int j = x.n - 1; j >= 0; j--)
        exchange_row(&columns, j, exchanges[j]);
    scatter(x, whole, to, 0, 0);
}

static void getrf_group(const void *task, const group *g, element *rest)
{
    const front *t = task;
    FORESEE(g, &t->a11, &t->b1);
    matrices a;
    locate(&a, &t->a11, g);
    progress p = {.pivots = lesser(a.m.each, a.n.each),
                  .first_column = t->first_column,
                  .pivot_floor = (real)t->pivot_floor,
                  .ahead = g->ahead};
    keep_only(&a, p.pivots > 0); /* an empty member may be of any length */

    const tile factored = take_tile(&rest, a.m.most, a.n.most);
    const pivoting v = take_pivoting(&rest, &a, smaller(factored.m, factored.n));
    p.diagonal = take_diagonal(&rest, smaller(factored.m, factored.n));
    gather(&a, 0, 0, whole, factored);
    pivoted_lu(&factored, &v, &p);
    if (!t->inverts) {
        scatter(factored, whole, &a, 0, 0);
        store_pivots(&t->ipiv, g, v.exchanges, &p);
    }

    if (t->b1.n > 0) {
        matrices b;
        locate(&b, &t->b1, g);
        keep_only(&b, p.info == 0);
        if (t->inverts) {
            store_inverse(factored, v.exchanges, p.pivots, &b, rest);
        } else {
            tile_triangle pair[2];
            factor_triangles(pair, false, factored, &p);
            solve_slabs(pair, LENGTH(pair), shoal_real(1), v.exchanges, &b, rest);
        }
    }
    report_group(g, p.info, p.replaced);
}

#endif
