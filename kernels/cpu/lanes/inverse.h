/* Inverses from triangular factors. Like LAPACK's, they solve X A = I, so that is the residual
 * which is small; in terms of `substitute`, A^T X^T = I. */
#ifndef KERNELS_CPU_LANES_INVERSE_H
#define KERNELS_CPU_LANES_INVERSE_H

#include "kernels/cpu/lanes/substitution.h"

/* The inverse of a triangle, with zeros in the other one. It is found in strips, each with only the
 * block of the triangle that meets more than zeros. */
static tile triangle_inverse(element **rest, tile a, bool upper, bool unit, integers order)
{
    const int n = a.n;
    const divisor *diagonal = unit ? NULL : take_divisors(rest, a, order);
    const tile x = take_identity(rest, n, n);
    for (int i = 0; i < n; i += BLOCK_ROWS) {
        const int first = upper ? i : 0, size = upper ? n : i + BLOCK_ROWS;
        const tile_triangle block = {tile_transpose(tile_block(a, first, first, size, size)),
                                     !upper, order - first, unit ? NULL : diagonal + first, NULL};
        substitute(&block, tile_transpose(tile_block(x, i, first, BLOCK_ROWS, size)));
    }
    return x;
}

/* X becomes X L^-1, for the unit lower triangle of A. */
static tile over_lower(tile x, tile a, integers order)
{
    substitute(&(tile_triangle){tile_transpose(a), true, order, NULL, NULL}, tile_transpose(x));
    return x;
}

static tile upper_triangle(element *rest, tile a)
{
    const tile x = take_tile(&rest, a.n, a.n);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.n; i++)
            *at(x, i, j) = i <= j ? *at(a, i, j) : from_real(broadcast(0));
    return x;
}

/* The lower triangle of X becomes that of W^H W, for a lower triangular W. It is formed as its
 * transpose, since only the second factor of a product can be conjugated. */
static void multiply_by_adjoint(tile w, tile x)
{
    clear_tile(x);
    for (int i = 0; i < x.m; i += PANEL) {
        const tile left = tile_transpose(tile_block(w, i, 0, w.m, i + PANEL));
        const tile right = tile_transpose(tile_adjoint(tile_block(w, i, i, w.m, PANEL)));
        const tile rows = tile_transpose(tile_block(x, i, 0, PANEL, i + PANEL));
        subtract_tiles(&left, &right, &rows, NULL);
    }
    for (int j = 0; j < x.n; j++) {
        for (int i = j; i < x.m; i++)
            *at(x, i, j) = negative(*at(x, i, j));
        *at(x, j, j) = from_real(re(*at(x, j, j)));
    }
}

static void invert_group(const void *task, const group *g, element *rest)
{
    const inversion *job = task;
    const triangle *t = &job->t;
    FORESEE(g, &t->a);
    matrices a;
    locate(&a, &t->a, g);
    const int n = a.n.most;
    const shape s = job->step == DIVIDE_BY_LOWER ? whole : shape_of(t);
    const tile given = take_tile(&rest, n, n);
    clear_tile(given); /* the product reads the other triangle too */
    gather(&a, 0, 0, s, given);
    if (job->step == MULTIPLY_BY_ADJOINT) {
        const tile x = take_tile(&rest, n, n);
        multiply_by_adjoint(given, x);
        scatter(x, s, &a, 0, 0);
    } else if (job->step == DIVIDE_BY_LOWER) {
        scatter(over_lower(upper_triangle(rest, given), given, a.n.each), s, &a, 0, 0);
    } else {
        scatter(triangle_inverse(&rest, given, t->upper, t->unit, a.n.each), s, &a, 0, 0);
    }
}

#endif
