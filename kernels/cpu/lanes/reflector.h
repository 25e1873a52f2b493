/* Reflectors I - tau v v^H: making one, and applying them. Reflector j stands in column j of its
 * tile, under the diagonal. A lane that has run out of them carries on with a tau of 0. */
#ifndef KERNELS_CPU_LANES_REFLECTOR_H
#define KERNELS_CPU_LANES_REFLECTOR_H

#include "kernels/cpu/lanes/transfer.h"

constexpr shape under_diagonal = {SHOAL_LOWER, true};

INLINE vector largest_magnitude(tile x)
{
    vector size = broadcast(0);
    for (int i = 0; i < x.m; i++)
        size = maximum(size, magnitude(*at(x, i, 0)));
    return size;
}

INLINE vector scaled_squares(tile x, vector scale)
{
    vector sum = broadcast(0);
    for (int i = 0; i < x.m; i++)
        sum += squared_modulus(times_real(*at(x, i, 0), scale));
    return sum;
}

/* A column is scaled to the size of 1 first, which is exact. `size` is the largest under `first`.
 */
INLINE vector scale_for_reflector(element first, vector size)
{
    return inverse_power(power_of_2(maximum(size, magnitude(first))));
}

/* The rest of v is the rest of the scaled column, times `factor`. */
typedef struct {
    vector beta;
    element tau, factor;
} reflector;

/* `squares` is their sum, in the scaled column under `first`. */
INLINE reflector reflector_of(element first, vector size, vector scale, vector squares)
{
    const element alpha = times_real(first, scale), zero = from_real(broadcast(0));
    const integers needed = (size + squares != 0) | (im(first) != 0);
    const vector norm = square_root(squares + squared_modulus(alpha));
    const vector beta = choose(re(alpha) < 0, norm, -norm);
    const element gap = element_of(re(alpha) - beta, im(alpha));
    const element reciprocal = COMPLEX
                                   ? times_real(conjugate_if(true, gap), 1 / squared_modulus(gap))
                                   : from_real(1 / re(gap));
    return (reflector){choose(needed, beta * inverse_power(scale), re(first)),
                       choose_element(needed, element_of(-re(gap) / beta, -im(gap) / beta), zero),
                       choose_element(needed, reciprocal, zero)};
}

/* LAPACK's larfg: overwrites a column with beta and the rest of v, and returns tau. */
static element make_reflector(tile column)
{
    const tile x = tile_block(column, 1, 0, column.m, 1);
    const element first = *at(column, 0, 0);
    const vector size = largest_magnitude(x), scale = scale_for_reflector(first, size);
    const reflector r = reflector_of(first, size, scale, scaled_squares(x, scale));
    for (int i = 0; i < x.m; i++)
        *at(x, i, 0) = times(times_real(*at(x, i, 0), scale), r.factor);
    *at(column, 0, 0) = from_real(r.beta);
    return r.tau;
}

/* Applies reflector j to `width` columns of C, a constant. */
INLINE void reflect_columns(tile v, int j, element tau, tile c, int width)
{
    element w[PANEL];
    UNROLLED
    for (int e = 0; e < width; e++)
        w[e] = *at(c, j, e);
    for (int i = j + 1; i < c.m; i++) {
        const element x = element_of(-re(*at(v, i, j)), im(*at(v, i, j)));
        UNROLLED
        for (int e = 0; e < width; e++)
            w[e] = less_product(w[e], x, *at(c, i, e));
    }
    UNROLLED
    for (int e = 0; e < width; e++) {
        w[e] = without_negative_zero(times(w[e], tau));
        *at(c, j, e) = minus(*at(c, j, e), w[e]);
    }
    for (int i = j + 1; i < c.m; i++) {
        const element x = *at(v, i, j);
        UNROLLED
        for (int e = 0; e < width; e++)
            *at(c, i, e) = less_product(*at(c, i, e), x, w[e]);
    }
}

/* All the reflectors pass over a few columns while these are in the cache. */
INLINE void reflect_panel(tile v, tile tau, bool adjoint, tile c, int width)
{
    for (int step = 0; step < tau.m; step++) {
        const int j = adjoint ? step : tau.m - 1 - step;
        reflect_columns(v, j, conjugate_if(adjoint, *at(tau, j, 0)), c, width);
    }
}

/* C becomes Q C or Q^H C, where Q has a reflector for each row of `tau`. */
static void reflect(const tile *v, const tile *tau, bool adjoint, const tile *c)
{
    int j = 0;
    for (; j + PANEL <= c->n; j += PANEL)
        reflect_panel(*v, *tau, adjoint, tile_block(*c, 0, j, c->m, PANEL), PANEL);
    for (; j < c->n; j++)
        reflect_panel(*v, *tau, adjoint, tile_block(*c, 0, j, c->m, 1), 1);
}

static void unmqr_group(const void *task, const group *g, element *rest)
{
    const reflection *t = task;
    FORESEE(g, &t->v, &t->c);
    matrices v, tau, c;
    locate(&v, &t->v, g);
    locate(&tau, &t->tau, g);
    locate(&c, &t->c, g);
    v.n = tau.m = lesser_extent(lesser_extent(v.m, v.n), tau.m);
    keep_only(&c, tau.m.each > 0);

    const tile vectors = take_tile(&rest, c.m.most, smaller(c.m.most, v.n.most));
    const tile scalars = take_tile(&rest, vectors.n, 1);
    gather(&v, 0, 0, under_diagonal, vectors);
    gather(&tau, 0, 0, whole, scalars);
    const int columns = c.n.most;
    for (int slab = 0; slab < pieces(columns, SLAB); slab++) {
        element *free_space = rest;
        const tile x = take_tile(&free_space, vectors.m, smaller(SLAB, columns - slab * SLAB));
        gather(&c, 0, slab * SLAB, whole, x);
        reflect(&vectors, &scalars, t->adjoint, &x);
        clear_negative_zeros(x);
        scatter(x, whole, &c, 0, slab * SLAB);
    }
}

/* Above the diagonal, column j of T becomes -tau(j) T times what it held. */
static void finish_triangle(tile t, tile tau)
{
    for (int j = 0; j < t.n; j++) {
        for (int i = 0; i < j; i++) {
            element sum = from_real(broadcast(0));
            for (int k = i; k < j; k++)
                sum = less_product(sum, *at(t, i, k), *at(t, k, j));
            *at(t, i, j) = times(sum, *at(tau, j, 0));
        }
        *at(t, j, j) = *at(tau, j, 0);
    }
}

static void larft_group(const void *task, const group *g, element *rest)
{
    const block_triangle *t = task;
    const shape upper = {SHOAL_UPPER, false};
    matrices a, tau;
    locate(&a, &t->t, g);
    locate(&tau, &t->tau, g);
    tau.m = lesser_extent(tau.m, a.n);
    const int k = a.n.most;
    const tile products = take_tile(&rest, k, k), scalars = take_tile(&rest, k, 1);
    gather(&a, 0, 0, upper, products);
    gather(&tau, 0, 0, whole, scalars);
    finish_triangle(products, scalars);
    scatter(products, upper, &a, 0, 0);
}

#endif
