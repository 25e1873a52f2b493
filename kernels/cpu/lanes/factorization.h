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
    p->info |= running & ~acceptable & (p->first_column + j + 1);
    return running & acceptable;
}

/* The tile has at least as many rows as columns. Above the diagonal it is scratch. */
static void cholesky(tile a, progress *p)
{
    const tile u = tile_adjoint(a);
    for (int j = 0; j < a.n; j++) {
        if (j % PANEL == 0)
            update_panel(a, u, j, j);
        const vector pivot = re(updated(a, u, j, j));
        const integers running = accept_pivot(p, j, pivot > 0);
        const vector root = square_root(choose(running, pivot, broadcast(1)));
        const vector reciprocal = 1 / root; /* a square root is never tiny or huge */
        *at(a, j, j) = from_real(choose(running, root, pivot));
        for (int i = j + 1; i < a.m; i++)
            *at(a, i, j) = times_real(updated(a, u, i, j), reciprocal);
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
        const integers wins = (one_norm(x) > best) & (i < rows);
        best = choose(wins, one_norm(x), best);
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
        exchange_row(a, j, v->exchanges[j]);
    }
    element pivot = v ? *at(a, j, j) : updated(a, a, j, j);
    if (pivot_floor > 0)
        pivot = raised(pivot, pivot_floor, p, j);
    accept_pivot(p, j, is_nonzero(pivot));
    const divisor d = divisor_of(choose_element(is_nonzero(pivot), pivot, from_real(broadcast(1))));
    *at(a, j, j) = pivot;
    for (int i = j + 1; i < a.m; i++)
        *at(a, i, j) = divided(v ? *at(a, i, j) : updated(a, a, i, j), d);
}

/* Finishes row j of U, which is a column of U^T, from column `first` to before `end`. */
INLINE void finish_row(tile transposed, int j, int first, int end)
{
    for (int i = first; i < end; i++)
        *at(transposed, i, j) = updated(transposed, transposed, i, j);
}

/* Crout's order, a panel at a time: its columns of L, and then, when no exchange can move them any
 * more, its rows of U. `v` is NULL for no pivoting. */
INLINE void lu(tile a, real pivot_floor, const pivoting *v, progress *p)
{
    const tile transposed = tile_transpose(a);
    const int pivots = smaller(a.m, a.n);
    for (int first = 0; first < pivots; first += PANEL) {
        const int end = smaller(first + PANEL, pivots), edge = smaller(first + PANEL, a.n);
        update_panel(a, a, first, first);
        for (int j = first; j < end; j++) {
            eliminate_column(a, j, pivot_floor, v, p);
            finish_row(transposed, j, j + 1, edge);
        }
        update_panel(transposed, transposed, edge, first);
        for (int j = first; j < end; j++)
            finish_row(transposed, j, edge, a.n);
    }
}

/* The two triangles of a square factorization, in the order that a solve takes them. */
static void cholesky_triangles(tile_triangle pair[2], element **rest, tile a, integers order)
{
    const divisor *diagonal = take_divisors(rest, a, order);
    pair[0] = (tile_triangle){a, false, order, diagonal};
    pair[1] = (tile_triangle){tile_adjoint(a), true, order, diagonal};
}

static void lu_triangles(tile_triangle pair[2], element **rest, tile a, integers order)
{
    pair[0] = (tile_triangle){a, false, order, NULL};
    pair[1] = (tile_triangle){a, true, order, take_divisors(rest, a, order)};
}

static void factor_group(operation op, const members *ms, const factorization *t, const group *g,
                         element *rest)
{
    matrices a;
    locate(&a, &t->a, g);
    progress p = {.pivots = lesser(a.m, a.n), .first_column = t->first_column};

    const bool hermitian = op == OP_POTRF;
    const shape s = hermitian ? lower_triangle : whole;
    const tile factors = take_tile(&rest, largest(a.m), largest(hermitian ? p.pivots : a.n));
    gather(&a, 0, 0, s, factors);
    if (hermitian)
        cholesky(factors, &p);
    else
        lu(factors, (real)t->pivot_floor, NULL, &p);
    scatter(factors, s, &a, 0, 0);

    if (t->b.n > 0) {
        matrices b;
        tile_triangle pair[2];
        locate(&b, &t->b, g);
        keep_only(&b, p.info == 0);
        (hermitian ? cholesky_triangles : lu_triangles)(pair, &rest, factors, p.pivots);
        solve_slabs(pair, LENGTH(pair), shoal_real(1), NULL, &b, rest);
    }
    report_group(ms, g, p.info, p.replaced);
}

static void potrf_leaf(const members *ms, const void *task, void *memory)
{
    for (group g = before_first_group(); next_group(ms, &g);)
        factor_group(OP_POTRF, ms, task, &g, memory);
}

static void getrf_nopiv_leaf(const members *ms, const void *task, void *memory)
{
    for (group g = before_first_group(); next_group(ms, &g);)
        factor_group(OP_GETRF_NOPIV, ms, task, &g, memory);
}

#endif
