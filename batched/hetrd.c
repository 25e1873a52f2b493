/* The reduction to tridiagonal form, its Q, and the eigenproblem. The upper case is the lower one
 * in reverse; and Q is that of a QR factorization of all but the first row. */
#include "batched/drivers.h"

#include <limits.h>

static view turned_if_upper(call *c, const tridiagonal_form *t, view a)
{
    return t->upper ? reversed(c, a) : a;
}

static view from_row(view a, int i)
{
    return block(a, i, 0, INT_MAX, INT_MAX);
}

/* A column that must have a row for each reflector. */
static view off_diagonal(call *c, const tridiagonal_form *t, view column, int argument)
{
    return turned_if_upper(c, t, rows_beside(c, column, from_row(t->a, 1), argument));
}

/* The panels pass over the matrix once for each column, so they get a column-major copy. */
static view packed_copy(call *c, view a)
{
    const view copy = take_matrix(c, a, a);
    copy_driver(c, &(copying){.from = a, .to = copy, .part = SHOAL_LOWER});
    return copy;
}

static reduction after_columns(const reduction *t, int j)
{
    return (reduction){split_at(t->a, j, j).bottom_right, from_row(t->d, j), from_row(t->e, j),
                       from_row(t->tau, j)};
}

/* Returns what is left to reduce. */
static reduction reduce_panel(call *c, const reduction *t, int width)
{
    const size_t mark = c->scratch.used;
    const view l = rows_beside(c, take_packed(c, c->type, t->a.m, 2 * width), t->a, 0);
    const view r = rows_beside(c, take_packed(c, c->type, t->a.m, 2 * width), t->a, 0);
    const reduction rest = after_columns(t, width);
    launch(c, plan_for(c, OP_LATRD, t->a.n, width), &(reduction_panel){*t, l, r});
    add_hermitian_product(c, -1, from_row(l, width), from_row(r, width), rest.a);
    c->scratch.used = mark;
    return rest;
}

/* Takes panels until the table has a kernel for the rest. */
static void reduce(call *c, reduction t, int width)
{
    const int order = t.a.n;
    while (t.a.n > 0) {
        const plan p = plan_for(c, OP_HETRD, t.a.n, order - t.a.n);
        if (p.kernel) {
            launch(c, p, &t);
            return;
        }
        t = reduce_panel(c, &t, width);
    }
}

void hetrd_driver(call *c, const void *task)
{
    const tridiagonal_form *t = task;
    reduction lower = {.e = off_diagonal(c, t, t->e, t->tau_argument - 1)};
    lower.tau = off_diagonal(c, t, t->tau, t->tau_argument);
    lower.a = turned_if_upper(c, t, t->a);
    lower.d = turned_if_upper(c, t, t->d);
    const plan p = plan_for(c, OP_HETRD, t->a.n, 0);
    if (p.kernel) {
        launch(c, p, &lower);
        return;
    }
    const view copy = packed_copy(c, lower.a);
    reduce(c, (reduction){copy, lower.d, lower.e, lower.tau}, p.parameter);
    copy_driver(c, &(copying){.from = copy, .to = lower.a, .part = SHOAL_LOWER});
}

void unmtr_driver(call *c, const void *task)
{
    const tridiagonal_form *t = task;
    reflection q = {.tau = off_diagonal(c, t, t->tau, t->tau_argument), .adjoint = t->adjoint};
    q.v = from_row(turned_if_upper(c, t, t->a), 1);
    q.c = from_row(t->upper ? upside_down(c, t->c) : t->c, 1);
    unmqr_driver(c, &q);
}

/* Each reflector makes the column after its own, so none is overwritten before its turn. */
void ungtr_driver(call *c, const void *task)
{
    const tridiagonal_form *t = task;
    const view tau = off_diagonal(c, t, t->tau, t->tau_argument);
    const view a = turned_if_upper(c, t, t->a);
    const quadrants q = split_at(a, 1, 1);

    c->chained = true;
    ungqr_driver(c, &(reflection){.v = from_row(a, 1), .tau = tau, .c = q.bottom_right});
    copy_driver(c, &(copying){.to = q.top_right, .part = SHOAL_FULL});
    copy_driver(c, &(copying){.to = block(a, 0, 0, INT_MAX, 1),
                              .part = SHOAL_FULL,
                              .diagonal = shoal_real(1)});
}

static view take_column(call *c, shoal_type type, view beside)
{
    return rows_beside(c, take_packed(c, type, beside.m, 1), beside, 0);
}

static void solve_in_steps(call *c, const eigenproblem *t, int width)
{
    const view a = packed_copy(c, t->a), v = from_row(a, 1), factor = take_packed(c, SHOAL_D, 1, 1);
    const view d = take_column(c, real_type(c->type), a), e = take_column(c, real_type(c->type), v);
    const view tau = take_column(c, c->type, v);

    const view nothing = block(a, 0, 0, a.m, 0);
    if (is_complex(c->type)) /* the diagonal becomes real */
        add_hermitian_product(c, 0, nothing, nothing, a);
    rescale(c, FIND_FACTOR, a, factor, SHOAL_LOWER);
    reduce(c, (reduction){a, d, e, tau}, width);
    launch(c, plan_for(c, OP_STEDC, a.n, t->vectors.n),
           &(tridiagonal_eigenproblem){d, e, factor, t->values, t->vectors});
    unmqr_driver(c, &(reflection){v, tau, from_row(t->vectors, 1), false});
}

void heev_driver(call *c, const void *task)
{
    const eigenproblem *t = task;
    const plan p = plan_for(c, OP_HEEV, t->a.n, t->vectors.n);
    if (p.kernel)
        launch(c, p, t);
    else
        solve_in_steps(c, t, p.parameter);
}
