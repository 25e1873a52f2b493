/* LDL^H, of a matrix or of a front, and the solves with it. The upper case is the lower one in
 * reverse. */
#include "batched/drivers.h"

#include <limits.h>

static view rows_in_order(call *c, const ldl_factors *f, view b)
{
    return f->upper && is_present(&b) ? upside_down(c, b) : b;
}

static view columns_in_order(call *c, const ldl_factors *f, view a)
{
    return transpose(rows_in_order(c, f, transpose(a)));
}

static ldl_factors as_lower_factors(call *c, ldl_factors f)
{
    f.a = f.upper ? reversed(c, f.a) : f.a;
    f.ipiv = rows_in_order(c, &f, f.ipiv);
    return f;
}

/* With L as a plain triangle, the work lands in trsm. */
static void solve_in_steps(call *c, const ldl_factors *f, unsigned steps, view b)
{
    const size_t mark = c->scratch.used;
    unravelling l = {.factors = *f};
    if (steps & (SOLVE_L | SOLVE_ADJOINT)) {
        l.triangle = take_matrix(c, f->a, f->a);
        l.exchanges = take_packed(c, SHOAL_INT, f->a.n, 1);
        launch(c, plan_for(c, OP_UNRAVEL, f->a.n, 0), &l);
    }
    bordered_solve step = {
        .triangles = {.first = {.a = l.triangle, .unit = true}, .b = b, .alpha = shoal_real(1)},
        .ipiv = l.exchanges};
    if (steps & SOLVE_L)
        solve_driver(c, &step);
    if (steps & SOLVE_D)
        launch(c, plan_for(c, OP_DIVIDE_BY_D, b.m, b.n), &(ldl_solve){*f, b, SOLVE_D});
    if (steps & SOLVE_ADJOINT) {
        step.triangles.first.a = f->symmetric ? transpose(l.triangle) : adjoint(l.triangle);
        step.triangles.first.upper = step.undoes = true;
        solve_driver(c, &step);
    }
    c->scratch.used = mark;
}

static void solve(call *c, const ldl_factors *f, unsigned steps, view b)
{
    const plan p = plan_for(c, OP_HETRS, b.m, b.n);
    if (p.kernel)
        launch(c, p, &(ldl_solve){*f, b, steps});
    else
        solve_in_steps(c, f, steps, b);
}

static int order_of(const call *c, const indefinite_system *t)
{
    return smaller(c->order, saturated_sum(t->factors.a.m, t->a22.m));
}

/* The lower triangle of the result, or all of it, loses l w^H. */
static void update(call *c, const ldl_factors *f, view l, view w, view result, shoal_uplo part)
{
    gemm_driver(c, &(product){.a = l,
                              .b = f->symmetric ? transpose(w) : adjoint(w),
                              .c = result,
                              .alpha = shoal_real(-1),
                              .beta = shoal_real(1),
                              .part = part,
                              .real_diagonal = part == SHOAL_LOWER && !f->symmetric});
}

static void eliminate_panel(call *c, const indefinite_system *t, int first, int width)
{
    const size_t mark = c->scratch.used;
    const ldl_factors *f = &t->factors;
    const int end = first + width, earliest = larger(first - 1, 0);
    const view columns = block(f->a, 0, earliest, INT_MAX, end - earliest);
    const view rest = split_at(f->a, end, end).bottom_right;
    ldl_panel panel = {.system = *t, .first = first, .width = width};
    panel.l1 = take_matrix(c, rest, columns);
    panel.w1 = take_matrix(c, rest, columns);
    if (t->a22.m > 0) {
        panel.l2 = take_matrix(c, t->a22, columns);
        panel.w2 = take_matrix(c, t->a22, columns);
    }

    launch(c, plan_for(c, OP_LAHEF, order_of(c, t), columns.n), &panel);
    update(c, f, panel.l1, panel.w1, rest, SHOAL_LOWER);
    update(c, f, panel.l2, panel.w1, block(t->a21, 0, end, INT_MAX, INT_MAX), SHOAL_FULL);
    update(c, f, panel.l2, panel.w2, t->a22, SHOAL_LOWER);
    c->scratch.used = mark;
}

/* A pivot may come from any later column, so the recursion of the other factorizations, which
 * leaves half of them out of date, does not serve. As in LAPACK, it goes on after a zero pivot. */
static void factor_by_panels(call *c, const indefinite_system *t, int width)
{
    const int n = t->factors.a.n;
    const bool persisted = c->members.persists;
    c->members.persists = true;
    for (int first = 0; first < n; first += smaller(width, n - first))
        eliminate_panel(c, t, first, smaller(width, n - first));
    c->members.persists = persisted;
}

static void factor(call *c, const indefinite_system *t)
{
    const plan p = plan_for(c, OP_HETRF, order_of(c, t), t->b.n);
    if (p.kernel) {
        launch(c, p, t);
    } else if (t->b.n == 0) {
        factor_by_panels(c, t, p.parameter);
    } else {
        factor(c, &(indefinite_system){.factors = t->factors, .pivot_floor = t->pivot_floor});
        solve(c, &t->factors, SOLVE_LDL, t->b);
    }
}

void hetrf_driver(call *c, const void *task)
{
    indefinite_system t = *(const indefinite_system *)task;
    t.factors = as_lower_factors(c, t.factors);
    t.a21 = columns_in_order(c, &t.factors, t.a21);
    t.b = rows_in_order(c, &t.factors, t.b);
    factor(c, &t);
}

void hetrs_driver(call *c, const void *task)
{
    const ldl_solve *t = task;
    const ldl_factors f = as_lower_factors(c, t->factors);
    solve(c, &f, t->steps, rows_in_order(c, &f, t->b));
}

void inertia_driver(call *c, const void *task)
{
    const sign_count *t = task;
    launch(c, plan_for(c, OP_INERTIA, t->a.n, 0), t);
}

void lascl_2x2_driver(call *c, const void *task)
{
    pair_division t = *(const pair_division *)task;
    if (t.upper) {
        t.w = reversed(c, t.w);
        t.a = reversed(c, t.a);
    }
    launch(c, plan_for(c, OP_LASCL_2X2, t.a.m, 0), &t);
}
