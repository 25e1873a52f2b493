/* Cholesky, and LU without pivoting. Both are left-looking, so an element is stored once a panel.
 * A lane whose member has failed, or has run out of pivots, carries on with pivots of 1: that
 * spoils only its own intermediate values or padding, and no lane has to wait for another. */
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
    const integers zero = (re(pivot) == 0) & (im(pivot) == 0);
    const element unit = choose_element(zero, from_real(broadcast(1)),
                                        element_of(re(pivot) / size, im(pivot) / size));
    const vector length = COMPLEX ? square_root(squared_modulus(unit)) : broadcast(1);
    const integers low = still_running(p, j) & (size * length < least);
    p->replaced -= low;
    return choose_element(low, times_real(unit, least / length), pivot);
}

/* Crout's order: step j finishes column j of L and row j of U, which is a column of U^T. */
static void lu(tile a, real pivot_floor, progress *p)
{
    const tile transposed = tile_transpose(a);
    for (int j = 0; j < smaller(a.m, a.n); j++) {
        if (j % PANEL == 0) {
            update_panel(a, a, j, j);
            update_panel(transposed, transposed, smaller(j + PANEL, a.n), j);
        }
        element pivot = updated(a, a, j, j);
        if (pivot_floor > 0)
            pivot = raised(pivot, pivot_floor, p, j);
        const integers running = accept_pivot(p, j, (re(pivot) != 0) | (im(pivot) != 0));
        const divisor d = divisor_of(choose_element(running, pivot, from_real(broadcast(1))));
        *at(a, j, j) = pivot;
        for (int i = j + 1; i < a.m; i++)
            *at(a, i, j) = divided(updated(a, a, i, j), d);
        for (int i = j + 1; i < a.n; i++)
            *at(a, j, i) = updated(transposed, transposed, i, j);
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
        lu(factors, (real)t->pivot_floor, &p);
    scatter(factors, s, &a, 0, 0);

    if (t->b.n > 0) {
        matrices b;
        tile_triangle pair[2];
        locate(&b, &t->b, g);
        keep_only(&b, p.info == 0);
        (hermitian ? cholesky_triangles : lu_triangles)(pair, &rest, factors, p.pivots);
        solve_slabs(pair, LENGTH(pair), shoal_real(1), &b, rest);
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
