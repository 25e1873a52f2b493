/* LU factorization with partial pivoting, its row exchanges, and the solves with it. */
#include "batched/drivers.h"

#include <limits.h>

void laswp_driver(call *c, const void *task)
{
    const exchange *t = task;
    const int end = smaller(t->ipiv.m, t->a.m);
    if (t->a.n > 0 && t->first < end)
        launch(c, plan_beside(c, OP_LASWP, end - t->first, t->a.n, t->a.m), t);
}

void exchange_rows(call *c, view a, view ipiv, int origin)
{
    laswp_driver(c, &(exchange){.a = a, .ipiv = ipiv, .origin = origin});
}

/* A^T = U^T L^T P^T, so there the exchanges come last, and are undone. */
void getrs_driver(call *c, const void *task)
{
    const pivoted_solve *t = task;
    substitution solve = lu_solve(t->a, t->b);
    solve.first.unit = !t->transposed;
    solve.second.unit = t->transposed;
    solve_driver(c,
                 &(bordered_solve){.triangles = solve, .ipiv = t->ipiv, .undoes = t->transposed});
}

/* Factors the block `a` that starts k rows and columns into the task's matrix. */
static void factor(call *c, const front *t, view a, view ipiv, int k)
{
    if (a.m > 0 && a.n > 0)
        getrf_driver(c, &(front){.a11 = a,
                                 .ipiv = ipiv,
                                 .first_column = t->first_column + k,
                                 .pivot_floor = t->pivot_floor});
}

/* As in LAPACK, the factorization goes on after a zero pivot. */
static void factor_by_halves(call *c, const front *t, int k)
{
    const quadrants a = split_at(t->a11, k, k);
    const view early = block(t->ipiv, 0, 0, k, 1);
    const view late = block(t->ipiv, k, 0, INT_MAX, 1);
    const bool persisted = c->members.persists;
    c->members.persists = true;

    factor(c, t, block(t->a11, 0, 0, INT_MAX, k), early, 0);
    exchange_rows(c, block(t->a11, 0, k, INT_MAX, INT_MAX), early, t->first_column);
    solve_with(c, (triangle){.a = a.top_left, .unit = true}, a.top_right);
    subtract_product(c, a.bottom_left, a.top_right, a.bottom_right, SHOAL_FULL);
    factor(c, t, a.bottom_right, late, k);
    exchange_rows(c, a.bottom_left, late, t->first_column + k);
    c->members.persists = persisted;
}

/* Factors X in place, with its pivots in scratch. */
static void invert_in_steps(call *c, const front *t)
{
    const size_t mark = c->scratch.used;
    const view ipiv = take_packed(c, SHOAL_INT, t->b1.m, 1);
    if (!t->in_place)
        copy_driver(c, &(copying){.from = t->a11, .to = t->b1, .part = SHOAL_FULL});
    factor(c, t, t->b1, ipiv, 0);
    invert_lu(c, t->b1, ipiv);
    c->scratch.used = mark;
}

void getrf_driver(call *c, const void *task)
{
    const front *t = task;
    const plan p = plan_beside(c, OP_GETRF, t->a11.m, t->a11.n, t->b1.n);
    if (p.kernel) {
        launch(c, p, t);
    } else if (t->b1.n == 0) {
        factor_by_halves(c, t, smaller(t->a11.m, split_point(p, t->a11.n, t->a11.n)));
    } else if (t->inverts) {
        invert_in_steps(c, t);
    } else {
        factor(c, t, t->a11, t->ipiv, 0);
        getrs_driver(c, &(pivoted_solve){.a = t->a11, .ipiv = t->ipiv, .b = t->b1});
    }
}
