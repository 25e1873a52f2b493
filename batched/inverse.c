/* Inverses from triangular factors, in place and in LAPACK's steps.
 *
 * A block is multiplied from the left by a computed inverse, and solved with from the right. Two
 * solves would be shorter, but leave I - X A large on both sides if A is ill-conditioned. */
#include "batched/drivers.h"

/* B = alpha B T^-1, which is a solve from the left with the transposes. */
static void solve_from_right(call *c, double alpha, triangle t, view b)
{
    t.a = transpose(t.a);
    t.upper = !t.upper;
    if (b.m > 0 && b.n > 0)
        trsm_driver(c, &(substitution){.first = t, .b = transpose(b), .alpha = shoal_real(alpha)});
}

static void take_step(call *c, inversion_step step, triangle t);

static void invert_by_halves(call *c, quadrants a, bool upper, bool unit)
{
    const triangle early = {upper ? a.top_left : a.bottom_right, upper, unit};
    const triangle late = {upper ? a.bottom_right : a.top_left, upper, unit};
    const view between = upper ? a.top_right : a.bottom_left;

    take_step(c, INVERT_TRIANGLE, early);
    multiply_by(c, -1, early, between);
    solve_from_right(c, 1, late, between);
    take_step(c, INVERT_TRIANGLE, late);
}

static void multiply_by_halves(call *c, quadrants a)
{
    take_step(c, MULTIPLY_BY_ADJOINT, (triangle){.a = a.top_left});
    add_hermitian_product(c, 1, adjoint(a.bottom_left), adjoint(a.bottom_left), a.top_left);
    multiply_by(c, 1, (triangle){.a = adjoint(a.bottom_right), .upper = true}, a.bottom_left);
    take_step(c, MULTIPLY_BY_ADJOINT, (triangle){.a = a.bottom_right});
}

/* With Q = -L22^-1 L21 L11^-1,  V L^-1 = [V11 L11^-1 + V12 Q    V12 L22^-1]
 *                                        [V22 Q                 V22 L22^-1] */
static void divide_by_halves(call *c, quadrants a)
{
    const triangle l11 = {.a = a.top_left, .unit = true};
    const triangle l22 = {.a = a.bottom_right, .unit = true};

    solve_with(c, l22, a.bottom_left);
    solve_from_right(c, -1, l11, a.bottom_left);
    take_step(c, DIVIDE_BY_LOWER, l11);
    accumulate_product(c, 1, a.top_right, a.bottom_left, a.top_left, SHOAL_FULL);
    multiply_by(c, 1, (triangle){.a = a.bottom_right, .upper = true}, a.bottom_left);
    solve_from_right(c, 1, l22, a.top_right);
    take_step(c, DIVIDE_BY_LOWER, l22);
}

static void take_step(call *c, inversion_step step, triangle t)
{
    const plan p = plan_for(c, OP_INVERT, t.a.n, step == DIVIDE_BY_LOWER ? t.a.n : 0);
    if (p.kernel) {
        launch(c, p, &(inversion){t, step});
        return;
    }
    const int k = split_point(p, t.a.n, t.a.n);
    const quadrants a = split_at(t.a, k, k);
    if (step == INVERT_TRIANGLE)
        invert_by_halves(c, a, t.upper, t.unit);
    else if (step == MULTIPLY_BY_ADJOINT)
        multiply_by_halves(c, a);
    else
        divide_by_halves(c, a);
}

void invert_lu(call *c, view a, view ipiv)
{
    take_step(c, INVERT_TRIANGLE, (triangle){.a = a, .upper = true});
    take_step(c, DIVIDE_BY_LOWER, (triangle){.a = a, .unit = true});
    laswp_driver(c, &(exchange){.a = transpose(a), .ipiv = ipiv, .backward = true});
}

static void check_diagonal(call *c, const triangle *t)
{
    c->chained = true;
    if (!t->unit)
        launch(c, plan_for(c, OP_CHECK_DIAGONAL, t->a.n, 0), t);
}

/* Inverting the transpose keeps I - A X small, which is what LAPACK's tests measure. */
void trtri_driver(call *c, const void *task)
{
    const triangle *t = task;
    check_diagonal(c, t);
    take_step(c, INVERT_TRIANGLE, (triangle){transpose(t->a), !t->upper, t->unit});
}

void potri_driver(call *c, const void *task)
{
    const triangle *t = task;
    check_diagonal(c, t);
    take_step(c, INVERT_TRIANGLE, *t);
    take_step(c, MULTIPLY_BY_ADJOINT, *t);
}

void getri_driver(call *c, const void *task)
{
    const pivoted_solve *t = task;
    check_diagonal(c, &(triangle){.a = t->a});
    invert_lu(c, t->a, t->ipiv);
}
