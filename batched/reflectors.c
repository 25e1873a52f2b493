/* Products of reflectors: as one block, applied to a matrix, and formed. */
#include "batched/drivers.h"

#include <limits.h>

/* A copy of the vectors with the ones and zeros that they imply, so that gemm can take them. */
static view spelled_out(call *c, view v)
{
    const view copy = take_matrix(c, v, v);
    copy_driver(c, &(copying){.from = block(v, 1, 0, INT_MAX, INT_MAX),
                              .to = block(copy, 1, 0, INT_MAX, INT_MAX),
                              .part = SHOAL_LOWER});
    copy_driver(c, &(copying){.to = copy, .part = SHOAL_UPPER, .diagonal = shoal_real(1)});
    return copy;
}

/* A part of the result becomes V^H B. */
static void project(call *c, view v, view b, view result, shoal_uplo part)
{
    gemm_driver(
        c, &(product){.a = adjoint(v), .b = b, .c = result, .alpha = shoal_real(1), .part = part});
}

/* Turns V^H V into T. Of two halves, T12 = -T11 (V1^H V2) T22. */
static void finish_triangle(call *c, view tau, view t)
{
    const plan p = plan_for(c, OP_LARFT, t.n, 0);
    if (p.kernel) {
        launch(c, p, &(block_triangle){tau, t});
        return;
    }
    const int k = split_point(p, t.n, t.n);
    const quadrants q = split_at(t, k, k);

    finish_triangle(c, block(tau, 0, 0, k, 1), q.top_left);
    finish_triangle(c, block(tau, k, 0, INT_MAX, 1), q.bottom_right);
    multiply_by(c, -1, (triangle){.a = q.top_left, .upper = true}, q.top_right);
    multiply_by(c, 1, (triangle){.a = transpose(q.bottom_right)}, transpose(q.top_right));
}

/* B loses V op(T) V^H B, for vectors that are spelled out, and T or its `inverse`. */
static void apply_block(call *c, view v, view t, bool inverse, bool by_adjoint, view b)
{
    const triangle factor = {.a = by_adjoint ? adjoint(t) : t, .upper = !by_adjoint};
    const view w = take_matrix(c, t, b);
    project(c, v, b, w, SHOAL_FULL);
    if (inverse)
        solve_with(c, factor, w);
    else
        multiply_by(c, 1, factor, w);
    subtract_product(c, v, w, b, SHOAL_FULL);
}

void larft_driver(call *c, const void *task)
{
    block_reflector t = *(const block_reflector *)task;
    if (t.backward) {
        t.v = reversed(c, t.v);
        t.tau = reversed(c, t.tau);
        t.t = reversed(c, t.t);
    }
    const plan p = plan_for(c, OP_FORM_T, t.v.m, t.v.n);
    if (p.kernel) {
        launch(c, p, &t);
        return;
    }
    const view v = spelled_out(c, t.v);
    project(c, v, v, t.t, SHOAL_UPPER);
    finish_triangle(c, t.tau, t.t);
}

void larfb_driver(call *c, const void *task)
{
    block_reflector t = *(const block_reflector *)task;
    if (t.backward) {
        t.v = reversed(c, t.v);
        t.t = reversed(c, t.t);
        t.c = upside_down(c, t.c);
    }
    const plan p = plan_for(c, OP_LARFB, t.v.m, t.v.n);
    if (p.kernel)
        launch(c, p, &t);
    else
        apply_block(c, spelled_out(c, t.v), t.t, false, t.adjoint, t.c);
}

/* The reflectors from the j-th on, but at most `count`, and the rows of C that they change. */
static reflection panel_of(const reflection *t, int j, int count)
{
    return (reflection){.v = block(t->v, j, j, INT_MAX, count),
                        .tau = block(t->tau, j, 0, count, 1),
                        .c = block(t->c, j, 0, INT_MAX, INT_MAX),
                        .adjoint = t->adjoint};
}

/* T would take a long chain of small steps, but its inverse is all but V^H V. */
static void reflect_as_block(call *c, reflection t)
{
    const size_t mark = c->scratch.used;
    const view tau = rows_beside(c, t.tau, t.v, 0);
    const view v = spelled_out(c, transpose(rows_beside(c, transpose(t.v), tau, 0)));
    const view inverse = take_matrix(c, transpose(v), v);
    project(c, v, v, inverse, SHOAL_UPPER);
    launch(c, plan_for(c, OP_INVERT_TAU, inverse.n, 0), &(block_triangle){tau, inverse});
    apply_block(c, v, inverse, true, t.adjoint, t.c);
    c->scratch.used = mark;
}

static int reflector_count(view v, view tau)
{
    return smaller(smaller(v.m, v.n), tau.m);
}

void unmqr_driver(call *c, const void *task)
{
    const reflection *t = task;
    const int k = reflector_count(t->v, t->tau);
    if (k == 0 || t->c.n == 0)
        return;
    const plan p = plan_beside(c, OP_UNMQR, t->c.m, k, t->c.n);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    const int panels = pieces(k, p.parameter);
    for (int step = 0; step < panels; step++) {
        const int j = (t->adjoint ? step : panels - 1 - step) * p.parameter;
        reflect_as_block(c, panel_of(t, j, smaller(p.parameter, k - j)));
    }
}

void unmql_driver(call *c, const void *task)
{
    const reflection *t = task;
    const view v = reversed(c, t->v), tau = reversed(c, t->tau), b = upside_down(c, t->c);
    unmqr_driver(c, &(reflection){v, tau, b, t->adjoint});
}

/* The columns of Q from j on become those of the identity, but at most `count`. */
static void start_columns(call *c, view q, int j, int count)
{
    copy_driver(c, &(copying){.to = block(q, 0, j, j, count), .part = SHOAL_FULL});
    copy_driver(c, &(copying){.to = block(q, j, j, INT_MAX, count),
                              .part = SHOAL_FULL,
                              .diagonal = shoal_real(1)});
}

/* From the last panel to the first, each is applied to its own columns and to the later ones: it
 * leaves the earlier ones as the identity has them. */
static void form_by_panels(call *c, const reflection *t)
{
    const int k = reflector_count(t->v, t->tau);
    const plan p = plan_beside(c, OP_UNMQR, t->c.m, k, t->c.n);
    const int width = p.kernel ? larger(k, 1) : p.parameter;
    start_columns(c, t->c, k, INT_MAX);
    for (int j = (pieces(k, width) - 1) * width; j >= 0; j -= width) {
        const size_t mark = c->scratch.used;
        const int count = smaller(width, k - j);
        reflection panel = panel_of(t, j, count);
        panel.v = spelled_out(c, panel.v);
        panel.c = block(panel.c, 0, j, INT_MAX, INT_MAX);
        start_columns(c, t->c, j, count);
        unmqr_driver(c, &panel);
        c->scratch.used = mark;
    }
}

void ungqr_driver(call *c, const void *task)
{
    const reflection *t = task;
    const plan p = plan_for(c, OP_UNGQR, t->c.m, t->c.n);
    if (p.kernel)
        launch(c, p, t);
    else
        form_by_panels(c, t);
}
