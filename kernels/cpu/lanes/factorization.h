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
    real pivot_floor;
    divisor *diagonal; /* of the pivots so far */
    forecast *ahead;
} progress;

INLINE progress progress_of(const factorization *t, extent pivots, forecast *ahead)
{
    return (progress){.pivots = pivots.each,
                      .first_column = t->first_column,
                      .pivot_floor = (real)t->pivot_floor,
                      .ahead = ahead};
}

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

/* The pivot, raised to the modulus `least` if it is smaller. */
INLINE element raised(element pivot, real least, progress *p, int j)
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

/* A pivot as it is to be stored, and how to divide by it. */
typedef struct {
    element value;
    divisor divisor;
} pivot;

INLINE pivot lu_pivot(element x, progress *p, int j)
{
    fetch_ahead(p->ahead, 8); /* while the divider is busy */
    if (p->pivot_floor > 0)
        x = raised(x, p->pivot_floor, p, j);
    if (is_ordinary(x))
        return (pivot){x, {broadcast(1), reciprocal_of(x)}};
    accept_pivot(p, j, is_nonzero(x));
    return (pivot){x, divisor_of(choose_element(is_nonzero(x), x, from_real(broadcast(1))))};
}

/* A root is never tiny or huge. */
INLINE pivot cholesky_pivot(vector x, progress *p, int j)
{
    fetch_ahead(p->ahead, 8);
    vector root = square_root(x), value = root;
    if (__builtin_expect(any(~((x > 0) & still_running(p, j))), false)) {
        const integers running = accept_pivot(p, j, x > 0);
        root = choose(running, root, broadcast(1));
        value = choose(running, root, x);
    }
    return (pivot){from_real(value), {broadcast(1), from_real(1 / root)}};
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

/* Finishes the panel of X at column j, under its diagonal block. */
INLINE void finish_panel(tile x, tile u, int j, const divisor *diagonal, const progress *p)
{
    if (j + PANEL < x.m) {
        const tile below = tile_transpose(tile_block(x, j + PANEL, 0, x.m, j + PANEL));
        substitute_from(
            j, &(tile_triangle){tile_transpose(u), false, p->pivots, diagonal, p->ahead}, &below);
    }
}

/* Factors a diagonal block in registers. Its `order`, a constant, is the larger of its sizes. */
INLINE void factor_block(bool hermitian, tile a, int first, int order, progress *p)
{
    element x[TINY_ORDER][TINY_ORDER];
    UNROLLED
    for (int e = 0; e < order * order; e++)
        x[e % order][e / order] = *at(a, smaller(e % order, a.m - 1), smaller(e / order, a.n - 1));
    UNROLLED
    for (int j = 0; j < order; j++) {
        if (j == smaller(a.m, a.n))
            return;
        const pivot d =
            hermitian ? cholesky_pivot(re(x[j][j]), p, first + j) : lu_pivot(x[j][j], p, first + j);
        *at(a, j, j) = d.value;
        p->diagonal[first + j] = d.divisor;
        UNROLLED
        for (int i = j + 1; i < order; i++) {
            x[i][j] = unknown(x[i][j], p->diagonal, p->pivots, first + j);
            if (i < a.m)
                *at(a, i, j) = x[i][j];
            if (hermitian)
                x[j][i] = conjugate_if(true, x[i][j]);
            else if (i < a.n)
                *at(a, j, i) = x[j][i];
        }
        UNROLLED
        for (int e = 0; e < order * order; e++)
            if (e % order > j && e / order > j)
                x[e % order][e / order] =
                    less_product(x[e % order][e / order], x[e % order][j], x[j][e / order]);
    }
}

/* Crout's order, a panel at a time: its diagonal block, its columns of L, and its rows of U. */
INLINE void factor_by_panels(bool hermitian, tile a, progress *shared)
{
    const tile u = hermitian ? tile_adjoint(a) : a;
    progress p = *shared;
    for (int first = 0; first < smaller(a.m, a.n); first += PANEL) {
        const tile corner = tile_block(a, first, first, PANEL, PANEL);
        update_panel(a, u, first, PANEL, p.ahead);
        const int order = larger(corner.m, corner.n);
        if (order == PANEL)
            factor_block(hermitian, corner, first, PANEL, &p);
        else if (PANEL > 3 && order == 3)
            factor_block(hermitian, corner, first, 3, &p);
        else if (PANEL > 2 && order == 2)
            factor_block(hermitian, corner, first, 2, &p);
        else
            factor_block(hermitian, corner, first, 1, &p);
        finish_panel(a, u, first, p.diagonal, &p);
        if (!hermitian)
            finish_panel(tile_transpose(a), tile_transpose(a), first, NULL, &p);
    }
    shared->info = p.info;
    shared->replaced = p.replaced;
}

/* The tile has at least as many rows as columns. Above the diagonal it is scratch. */
static void cholesky(const tile *a, progress *p)
{
    factor_by_panels(true, *a, p);
}

static void unpivoted_lu(const tile *a, progress *p)
{
    factor_by_panels(false, *a, p);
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
    progress p = progress_of(t, lesser_extent(a.m, a.n), g->ahead);

    const bool hermitian = op == OP_POTRF;
    const shape s = hermitian ? lower_triangle : whole;
    const tile factors =
        take_tile(&rest, a.m.most, hermitian ? smaller(a.m.most, a.n.most) : a.n.most);
    p.diagonal = take_diagonal(&rest, smaller(factors.m, factors.n));
    gather(&a, 0, 0, s, factors);
    if (hermitian)
        cholesky(&factors, &p);
    else
        unpivoted_lu(&factors, &p);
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
