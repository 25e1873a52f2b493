/* All the calls to Shoal that do work are here. They are the same on a GPU and on the CPU, and the
 * host waits only once a factorization or a solve is complete. */
#include "solver.h"

#include "../common/device.h"
#include "../common/fatal.h"
#include "layout.h"

#include <stdlib.h>

typedef struct {
    const tree *tree;
    const matrix *matrix;
    method method;
    double smallest_pivot;
    layout device;
} solver;

static shoal_batch of_level(shoal_batch all, level l)
{
    return shoal_members(all, l.first, l.count);
}

/* The block cuts nothing off. It lowers the bounds, so no kernel for larger members is launched. */
static shoal_batch bounded(shoal_batch all, level l)
{
    return shoal_block(of_level(all, l), 0, 0, l.max_order, l.max_order);
}

static shoal_front fronts_of(const layout *d, level l)
{
    return shoal_front_whole(bounded(d->fronts, l), &d->pivots[l.first], l.max_pivots);
}

/* A level's children stay among all the others: `first_child` picks them out. */
static shoal_extension children_of(const layout *d, level l, shoal_batch columns)
{
    return (shoal_extension){&d->first_child[l.first], d->maps, columns};
}

static void factor(const solver *s)
{
    const layout *d = &s->device;
    shoal_queue *q = d->queue;
    const shoal_uplo part = s->method == LU ? SHOAL_FULL : SHOAL_LOWER;
    for (int h = 0; h < s->tree->height; h++) {
        const level l = s->tree->levels[h];
        const shoal_batch F = bounded(d->fronts, l);
        check(q, shoal_laset(q, part, shoal_real(0), shoal_real(0), F));
        check(q, shoal_add_entries(q, of_level(d->entry_rows, l), of_level(d->entry_columns, l),
                                   of_level(d->entry_values, l), F));
        if (h > 0)
            check(q, shoal_extend_add(q, part, d->f22, children_of(d, l, d->maps), F));

        const shoal_pivot_floor pivot_floor = {s->smallest_pivot, &d->replaced[l.first]};
        int *info = &d->info[l.first];
        if (s->method == CHOLESKY)
            check(q, shoal_front_cholesky(q, part, fronts_of(d, l), shoal_none(), info));
        else if (s->method == LDL)
            check(q, shoal_front_ldl(q, part, fronts_of(d, l), bounded(d->ipiv, l), shoal_none(),
                                     &pivot_floor, info));
        else
            check(q, shoal_front_lu(q, SHOAL_FACTORED, fronts_of(d, l), bounded(d->ipiv, l),
                                    shoal_none(), &pivot_floor, info));
    }
    check(q, shoal_queue_sync(q));
}

/* From the leaves to the roots: each front adds its children's B2 to its own B. */
static void solve_forward(const solver *s)
{
    const layout *d = &s->device;
    shoal_queue *q = d->queue;
    for (int h = 0; h < s->tree->height; h++) {
        const level l = s->tree->levels[h];
        const shoal_batch B = bounded(d->vectors, l);
        if (h > 0)
            check(q, shoal_extend_add(q, SHOAL_FULL, d->b2, children_of(d, l, shoal_none()), B));
        if (s->method == CHOLESKY)
            check(q, shoal_front_cholesky_forward(q, SHOAL_LOWER, fronts_of(d, l), B, NULL));
        else if (s->method == LDL)
            check(q, shoal_front_ldl_forward(q, SHOAL_LOWER, fronts_of(d, l), bounded(d->ipiv, l),
                                             B, NULL));
        else
            check(q, shoal_front_lu_forward(q, SHOAL_FACTORED, fronts_of(d, l), bounded(d->ipiv, l),
                                            B, NULL));
    }
}

/* And back: each front completes its B, and hands its children their B2. */
static void solve_backward(const solver *s)
{
    const layout *d = &s->device;
    shoal_queue *q = d->queue;
    for (int h = s->tree->height - 1; h >= 0; h--) {
        const level l = s->tree->levels[h];
        const shoal_batch B = bounded(d->vectors, l);
        if (s->method == CHOLESKY)
            check(q, shoal_front_cholesky_backward(q, SHOAL_LOWER, fronts_of(d, l), B, NULL));
        else if (s->method == LDL)
            check(q, shoal_front_ldl_backward(q, SHOAL_LOWER, fronts_of(d, l), bounded(d->ipiv, l),
                                              B, NULL));
        else
            check(q, shoal_front_lu_backward(q, SHOAL_FACTORED, fronts_of(d, l), B, NULL));
        if (h > 0)
            check(q, shoal_gather(q, SHOAL_FULL, B, children_of(d, l, shoal_none()), d->b2));
    }
}

static void solve(void *factors, double *vector)
{
    const solver *s = factors;
    const layout *d = &s->device;
    shoal_queue *q = d->queue;
    const int n = s->matrix->n, parts = s->matrix->parts, *permutation = s->tree->permutation;
    const size_t size = parts * sizeof *vector;
    double *permuted = zeros(n, size);
    for (int k = 0; k < n; k++)
        set_value(permuted, parts, k, value_at(vector, parts, permutation[k]));

    check(q, shoal_queue_copy(q, d->x, permuted, n * size));
    check(q, shoal_laset(q, SHOAL_FULL, shoal_real(0), shoal_real(0), d->vectors));
    check(q, shoal_lacpy(q, SHOAL_FULL, d->unknowns, d->b1));
    solve_forward(s);
    solve_backward(s);
    check(q, shoal_lacpy(q, SHOAL_FULL, d->b1, d->unknowns));
    check(q, shoal_queue_copy(q, permuted, d->x, n * size));
    check(q, shoal_queue_sync(q));

    for (int k = 0; k < n; k++)
        set_value(vector, parts, permutation[k], value_at(permuted, parts, k));
    free(permuted);
}

/* The sum of the magnitudes of an int that each front has on the device. */
static long total(const solver *s, const int *on_each_front)
{
    int *values = on_host(s->device.queue, on_each_front, s->tree->fronts, sizeof *values);
    long sum = 0;
    for (int f = 0; f < s->tree->fronts; f++)
        sum += abs(values[f]);
    free(values);
    return sum;
}

/* The matrix has the inertia of all the F11 together. */
static void count_signs(const solver *s, outcome *o)
{
    const layout *d = &s->device;
    int (*counts)[3] = on_device(d->queue, NULL, s->tree->fronts, sizeof *counts);
    check(d->queue, shoal_inertia(d->queue, d->f11, d->ipiv, *counts));
    int (*signs)[3] = on_host(d->queue, counts, s->tree->fronts, sizeof *signs);
    for (int f = 0; f < s->tree->fronts; f++) {
        o->positive += signs[f][0];
        o->negative += signs[f][1];
    }
    free(signs);
    check(d->queue, shoal_queue_free(d->queue, counts));
}

outcome run_shoal(shoal_queue *queue, const tree *t, const matrix *A, method how,
                  double smallest_pivot)
{
    solver s = {t, A, how, smallest_pivot, lay_out(queue, t, A, how != LU)};
    outcome o = {.factored = false};
    factor(&s);
    if (total(&s, s.device.info) == 0) {
        /* Again for the clock, since a first run also loads kernels and fills the queue's pool. */
        const double start = now();
        factor(&s);
        const double seconds = now() - start;
        o = refine(A, solve, &s);
        o.factor_seconds = seconds;
        o.raised_pivots = how == CHOLESKY ? 0 : (int)total(&s, s.device.replaced);
        if (how == LDL)
            count_signs(&s, &o);
    }
    free_layout(&s.device);
    return o;
}
