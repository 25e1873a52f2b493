/* The blocks of D: the division by one of order 2, and their signs. */
#ifndef KERNELS_CPU_LDL_PIVOT_H
#define KERNELS_CPU_LDL_PIVOT_H

#include "kernels/cpu/ldl/scalar.h"

/* An element of the diagonal, without the part that is to be ignored. */
static inline scalar on_diagonal(bool symmetric, scalar x)
{
    return scalar_of(re(x), symmetric ? im(x) : 0);
}

/* The block [first, above; below, second] with each column divided by its off-diagonal element. No
 * product of two elements is formed, since that may overflow or vanish. */
typedef struct {
    divisor below, above;
    scalar first, second;
    scalar inverse_determinant;
} pair;

static inline pair pair_of(bool symmetric, scalar first, scalar below, scalar second)
{
    const scalar one = scalar_of(1, 0);
    pair d = {.below = divisor_of(below), .above = divisor_of(conjugated_if(!symmetric, below))};
    d.first = over(on_diagonal(symmetric, first), d.below);
    d.second = over(on_diagonal(symmetric, second), d.above);
    d.inverse_determinant = over(one, divisor_of(difference(times(d.first, d.second), one)));
    return d;
}

/* The row [x y] becomes [x y] D^-1. */
static inline void divide_by_pair(const pair *d, scalar *x, scalar *y)
{
    const scalar u = over(*x, d->below), v = over(*y, d->above);
    *x = times(difference(times(d->second, u), v), d->inverse_determinant);
    *y = times(difference(times(d->first, v), u), d->inverse_determinant);
}

static void lascl_2x2_leaf(const members *ms, int position, const void *task, void *)
{
    const pair_division *t = task;
    const matrix w = matrix_at(&t->w, position), a = matrix_at(&t->a, position);
    if (a.at.m == 0)
        return;
    if (a.at.n != 2) {
        report(ms, index_at(ms, position), -t->argument, 0);
        return;
    }
    const pair d = pair_of(false, load(w, 0, 0), load(w, 1, 0), load(w, 1, 1));
    for (int i = 0; i < a.at.m; i++) {
        scalar x = load(w, i + 2, 0), y = load(w, i + 2, 1);
        divide_by_pair(&d, &x, &y);
        store(a, i, 0, x);
        store(a, i, 1, y);
    }
}

/* A block of order 2 is chosen only if its determinant is negative, so it has one of each sign. */
static void inertia_leaf(const members *ms, int position, const void *task, void *)
{
    const sign_count *t = task;
    const matrix a = matrix_at(&t->a, position);
    const member ipiv = member_at(&t->ipiv, position);
    int positive = 0, negative = 0, zero = 0, paired = 0;
    for (int k = 0; k < a.at.n; k++) {
        const real d = *integer_at(&ipiv, k) >= 0 ? re(load(a, k, k)) : paired++ % 2 ? -1 : 1;
        positive += d > 0;
        negative += d < 0;
        zero += d == 0;
    }
    int *counts = t->counts + 3 * (int64_t)index_at(ms, position);
    counts[0] = positive;
    counts[1] = negative;
    counts[2] = zero;
}

#endif
