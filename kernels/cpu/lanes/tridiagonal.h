/* The reduction of a Hermitian matrix, given by its lower triangle, to tridiagonal form. */
#ifndef KERNELS_CPU_LANES_TRIDIAGONAL_H
#define KERNELS_CPU_LANES_TRIDIAGONAL_H

#include "kernels/cpu/lanes/reflector.h"

/* The three diagonals lie in the tile itself. */
INLINE tile diagonal_of(tile a, int first_row)
{
    const tile rows = tile_block(a, first_row, 0, a.m, a.n);
    return (tile){rows.data, rows.m, 1, a.row_stride + a.column_stride, 0, false};
}

static tile take_hermitian(element **rest, const matrices *a)
{
    const int n = a->n.most;
    const tile t = take_tile(rest, n, n);
    gather(a, 0, 0, lower_triangle, t);
    for (int j = 0; j < n; j++)
        *at(t, j, j) = from_real(re(*at(t, j, j)));
    return t;
}

/* y = -A v. */
INLINE void negated_hermitian_product(tile a, const element *v, element *y)
{
    for (int i = 0; i < a.m; i++)
        y[i] = from_real(broadcast(0));
    for (int j = 0; j < a.n; j++) {
        element sum = less_product(y[j], *at(a, j, j), v[j]);
        for (int i = j + 1; i < a.m; i++) {
            y[i] = less_product(y[i], *at(a, i, j), v[j]);
            sum = less_product(sum, conjugate_if(true, *at(a, i, j)), v[i]);
        }
        y[j] = sum;
    }
}

/* A becomes H^H A H, which is A - v w^H - w v^H for w = tau A v - |tau|^2 (v^H A v) v / 2. */
static void reflect_both_sides(tile a, const element *v, element tau, element *w)
{
    negated_hermitian_product(a, v, w);
    element form = from_real(broadcast(0));
    for (int i = 0; i < a.m; i++)
        form = less_product(form, conjugate_if(true, v[i]), w[i]);
    const element shift = from_real(re(form) * squared_modulus(tau) / 2);
    for (int i = 0; i < a.m; i++)
        w[i] = less_product(negative(times(w[i], tau)), shift, v[i]);

    for (int j = 0; j < a.n; j++) {
        const element v_j = conjugate_if(true, v[j]), w_j = conjugate_if(true, w[j]);
        for (int i = j; i < a.m; i++)
            *at(a, i, j) = less_product(less_product(*at(a, i, j), v[i], w_j), w[i], v_j);
        *at(a, j, j) = from_real(re(*at(a, j, j)));
    }
}

/* Returns tau. */
static tile tridiagonalize(element **rest, tile a)
{
    const tile tau = take_tile(rest, larger(a.n - 1, 0), 1);
    for (int j = 0; j < tau.m; j++) {
        const tile v = tile_block(a, j + 1, j, a.m, 1);
        *at(tau, j, 0) = make_reflector(v);
        const element beta = *v.data;
        *v.data = from_real(broadcast(1));
        reflect_both_sides(tile_block(a, j + 1, j + 1, a.m, a.n), v.data, *at(tau, j, 0), *rest);
        *v.data = beta;
    }
    return tau;
}

static void store_reals(tile column, const view *to, const group *g, integers lanes)
{
    matrices out;
    locate(&out, to, g);
    keep_only(&out, lanes);
    transfer(SCATTER, 1, &out, 0, 0, whole, column);
}

static void hetrd_group(const void *task, const group *g, element *rest)
{
    const reduction *t = task;
    FORESEE(g, &t->a);
    matrices a, tau;
    locate(&a, &t->a, g);
    locate(&tau, &t->tau, g);
    const tile reduced = take_hermitian(&rest, &a);
    scatter(tridiagonalize(&rest, reduced), whole, &tau, 0, 0);
    scatter(reduced, lower_triangle, &a, 0, 0);
    store_reals(diagonal_of(reduced, 0), &t->d, g, a.n.each > 0);
    store_reals(diagonal_of(reduced, 1), &t->e, g, a.n.each > 0);
}

#endif
