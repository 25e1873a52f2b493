/* Cholesky and LU. Both are left-looking, so an element is stored once a panel. A lane whose pivot
 * has failed, or whose member has run out of them, carries on with a pivot of 1: that spoils at
 * most its own intermediate values or padding, and no lane has to wait for another. */
#ifndef KERNELS_CPU_LANES_FACTORIZATION_H
#define KERNELS_CPU_LANES_FACTORIZATION_H

#include "kernels/cpu/lanes/substitution.h"

/* How each member of a group fares. */
typedef struct {
    integers pivots; /* min(m, n) */
    integers info, replaced;
    int first_column;
    divisor *diagonal; /* of the pivots so far */
    forecast *ahead;
} progress;

/* The lanes in which pivot j exists, and none before it has failed. */
INLINE integers still_running(const progress *p, int j)
{
    return (j < p->pivots) & (p->info == 0);
}

/* Fails the running lanes whose pivot j is not `acceptable`, and returns those that run on. */
INLINE integers accept_pivot(progress *p, int j, integers acceptable)
{
    const integers running = still_running(p, j);
    fetch_ahead(p->ahead, 8); /* while the divider is busy */
    p->info |= running & ~acceptable & (p->first_column + j + 1);
    return running & acceptable;
}

/* The step of a left-looking elimination: `rows` rows of the panel of X at (j, j) lose the columns
 * before it, each times its row of U. */
INLINE void update_panel(tile x, tile u, int j, int rows, forecast *ahead)
{
    const tile done = tile_block(x, j, 0, rows, j);
    const tile multipliers = tile_block(u, 0, j, j, PANEL);
    const tile panel = tile_block(x, j, j, rows, PANEL);
    if (j > 0)
        subtract_tiles(&done, &multipliers, &panel, ahead);
}

/* Element (i, j) of X, after it has also lost the columns before it within its own panel. */
INLINE element updated(tile x, tile u, int i, int j)
{
    const int first = j & -PANEL;
    element sum = *at(x, i, j);
    UNROLLED
    for (int k = first; k < first + PANEL - 1; k++)
        if (k < j)
            sum = less_product(sum, *at(x, i, k), conjugate_if(u.conjugated, *at(u, k, j)));
    return sum;
}

/* Finishes the panel of X at column j, under its diagonal block. */
INLINE void finish_panel(tile x, tile u, int j, const divisor *diagonal, const progress *p)
{
    if (j + PANEL < x.m) {
        const tile below = tile_transpose(tile_block(x, j + PANEL, 0, x.m, j + PANEL));
        substitute_from(
            j, &(tile_triangle){tile_transpose(u), false, p->pivots, diagonal, p->ahead}, &below);
    }
}

INLINE void cholesky_column(tile a, int j, progress *p)
{
    const tile u = tile_adjoint(a);
    const vector pivot = re(updated(a, u, j, j));
    const integers running = accept_pivot(p, j, pivot > 0);
    const vector root = square_root(choose(running, pivot, broadcast(1)));
    p->diagonal[j] = (divisor){broadcast(1), from_real(1 / root)}; /* never tiny or huge */
    *at(a, j, j) = from_real(choose(running, root, pivot));
    for (int i = j + 1; i < a.m; i++)
        *at(a, i, j) = unknown(updated(a, u, i, j), p->diagonal, p->pivots, j);
}

/* The tile has at least as many rows as columns. Above the diagonal it is scratch. */
static void cholesky(const tile *factor, progress *p)
{
    const tile a = *factor;
    for (int first = 0; first < a.n; first += PANEL) {
        update_panel(a, tile_adjoint(a), first, PANEL, p->ahead);
        for (int j = first; j < smaller(first + PANEL, a.n); j++)
            cholesky_column(tile_block(a, 0, 0, first + PANEL, a.n), j, p);
        finish_panel(a, tile_adjoint(a), first, p->diagonal, p);
    }
}

/* The pivot, raised to the modulus `least` if it is smaller. */
static element raised(element pivot, real least, progress *p, int j)
{
    const vector size = magnitude(pivot);
    const integers zero = ~is_nonzero(pivot);
    const element unit = choose_element(zero, from_real(broadcast(1)),
                                        element_of(re(pivot) / size, im(pivot) / size));
    const vector length = COMPLEX ? square_root(squared_modulus(unit)) : broadcast(1);
    const integers low = still_running(p, j) & (size * length < least);
    p->replaced -= low;
    return choose_element(low, times_real(unit, least / length), pivot);
}

/* Partial pivoting, in members of so many `rows`. Step j exchanged row j with exchanges[j]. */
typedef struct {
    integers rows;
    integers *exchanges;
} pivoting;

/* Finishes the sums of column j, and returns the row of the first of the largest. As in LAPACK, a
 * NaN wins only if it is on the diagonal. */
INLINE integers pivot_row(tile a, int j, integers rows)
{
    integers row = (integers){0} + j;
    *at(a, j, j) = updated(a, a, j, j);
    vector best = one_norm(*at(a, j, j));
    for (int i = j + 1; i < a.m; i++) {
        const element x = updated(a, a, i, j);
        const vector size = choose(i < rows, one_norm(x), broadcast(0));
        const integers wins = size > best;
        best = maximum(best, size);
        row = (row & ~wins) | (i & wins);
        *at(a, i, j) = x;
    }
    return row;
}

/* Finishes column j of L, and its pivot. */
INLINE void eliminate_column(tile a, int j, real pivot_floor, const pivoting *v, progress *p)
{
    if (v) {
        v->exchanges[j] = pivot_row(a, j, v->rows & (j < p->pivots));
        const tile rows = a;
        exchange_row(&rows, j, v->exchanges[j]);
    }
    element pivot = v ? *at(a, j, j) : updated(a, a, j, j);
    if (pivot_floor > 0)
        pivot = raised(pivot, pivot_floor, p, j);
    accept_pivot(p, j, is_nonzero(pivot));
    const divisor d = divisor_of(choose_element(is_nonzero(pivot), pivot, from_real(broadcast(1))));
    p->diagonal[j] = d;
    *at(a, j, j) = pivot;
    for (int i = j + 1; i < a.m; i++)
        *at(a, i, j) =
            v ? divided(*at(a, i, j), d) : unknown(updated(a, a, i, j), p->diagonal, p->pivots, j);
}

/* Crout's order, a panel at a time: its columns of L, and then, when no exchange can move them any
 * more, its rows of U. `v` is NULL for no pivoting; then the diagonal block can go first. */
INLINE void lu(tile a, real pivot_floor, const pivoting *v, progress *p)
{
    const tile transposed = tile_transpose(a);
    const int pivots = smaller(a.m, a.n);
    for (int first = 0; first < pivots; first += PANEL) {
        const tile rows = tile_block(a, 0, 0, v ? a.m : first + PANEL, a.n);
        update_panel(a, a, first, rows.m - first, p->ahead);
        const int end = smaller(first + PANEL, pivots);
        for (int j = first; j < end; j++) {
            eliminate_column(rows, j, pivot_floor, v, p);
            for (int k = j + 1; k < smaller(first + PANEL, a.n); k++)
                *at(a, j, k) = updated(transposed, transposed, k, j);
        }
        if (!v)
            finish_panel(a, a, first, p->diagonal, p);
        finish_panel(transposed, transposed, first, NULL, p);
    }
}

static void unpivoted_lu(const tile *a, real pivot_floor, progress *p)
{
    lu(*a, pivot_floor, NULL, p);
}

/* The two triangles of a square factorization, in the order that a solve takes them. */
INLINE void factor_triangles(tile_triangle pair[2], bool hermitian, tile a, const progress *p)
{
    pair[0] = (tile_triangle){a, false, p->pivots, hermitian ? p->diagonal : NULL, p->ahead};
    pair[1] =
        (tile_triangle){hermitian ? tile_adjoint(a) : a, true, p->pivots, p->diagonal, p->ahead};
}

INLINE void factor_group(operation op, const factorization *t, const group *g, element *rest)
{
    FORESEE(g, &t->a, &t->b);
    matrices a;
    locate(&a, &t->a, g);
    progress p = {.pivots = lesser(a.m, a.n), .first_column = t->first_column, .ahead = g->ahead};

    const bool hermitian = op == OP_POTRF;
    const shape s = hermitian ? lower_triangle : whole;
    const tile factors = take_tile(&rest, largest(a.m), largest(hermitian ? p.pivots : a.n));
    p.diagonal = take_diagonal(&rest, smaller(factors.m, factors.n));
    gather(&a, 0, 0, s, factors);
    if (hermitian)
        cholesky(&factors, &p);
    else
        unpivoted_lu(&factors, (real)t->pivot_floor, &p);
    scatter(factors, s, &a, 0, 0);

    if (t->b.n > 0) {
        matrices b;
        tile_triangle pair[2];
        locate(&b, &t->b, g);
        keep_only(&b, p.info == 0);
        factor_triangles(pair, hermitian, factors, &p);
        solve_slabs(pair, LENGTH(pair), shoal_real(1), NULL, &b, rest);
    }
    report_group(g, p.info, p.replaced);
}

static void potrf_group(const void *task, const group *g, element *rest)
{
    factor_group(OP_POTRF, task, g, rest);
}

static void getrf_nopiv_group(const void *task, const group *g, element *rest)
{
    factor_group(OP_GETRF_NOPIV, task, g, rest);
}

#endif
