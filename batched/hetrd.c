/* The reduction to tridiagonal form, its Q, and the eigenproblem. The upper case is the lower one
 * in reverse; and Q is that of a QR factorization of all but the first row. */
#include "batched/drivers.h"

#include <limits.h>

static view turned_if_upper(call *c, const tridiagonal_form *t, view a)
{
    return t->upper ? reversed(c, a) : a;
}

static view after_first_row(view a)
{
    return block(a, 1, 0, INT_MAX, INT_MAX);
}

/* A column that must have a row for each reflector. */
static view off_diagonal(call *c, const tridiagonal_form *t, view column, int argument)
{
    return turned_if_upper(c, t, rows_beside(c, column, after_first_row(t->a), argument));
}

void hetrd_driver(call *c, const void *task)
{
    const tridiagonal_form *t = task;
    reduction lower = {.e = off_diagonal(c, t, t->e, t->tau_argument - 1)};
    lower.tau = off_diagonal(c, t, t->tau, t->tau_argument);
    lower.a = turned_if_upper(c, t, t->a);
    lower.d = turned_if_upper(c, t, t->d);
    launch(c, plan_for(c, OP_HETRD, t->a.n, 0), &lower);
}

void unmtr_driver(call *c, const void *task)
{
    const tridiagonal_form *t = task;
    reflection q = {.tau = off_diagonal(c, t, t->tau, t->tau_argument), .adjoint = t->adjoint};
    q.v = after_first_row(turned_if_upper(c, t, t->a));
    q.c = after_first_row(t->upper ? upside_down(c, t->c) : t->c);
    unmqr_driver(c, &q);
}

/* Each reflector makes the column after its own, so none is overwritten before its turn. */
void ungtr_driver(call *c, const void *task)
{
    const tridiagonal_form *t = task;
    const view tau = off_diagonal(c, t, t->tau, t->tau_argument);
    const view a = turned_if_upper(c, t, t->a);
    const quadrants q = split_at(a, 1, 1);

    ungqr_driver(c, &(reflection){.v = after_first_row(a), .tau = tau, .c = q.bottom_right});
    copy_driver(c, &(copying){.to = q.top_right, .part = SHOAL_FULL});
    copy_driver(c, &(copying){.to = block(a, 0, 0, INT_MAX, 1),
                              .part = SHOAL_FULL,
                              .diagonal = shoal_real(1)});
}

void heev_driver(call *c, const void *task)
{
    const eigenproblem *t = task;
    launch(c, plan_for(c, OP_HEEV, t->a.n, t->vectors.n), t);
}
