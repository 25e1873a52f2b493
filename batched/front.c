/* Partial factorizations of fronts, and the steps of a solve with them. What no kernel takes whole
 * is F11's factorization, two triangular solves and a product. */
#include "batched/drivers.h"

static plan plan_for_front(call *c, operation op, const front *t)
{
    const int order = smaller(c->order, saturated_sum(t->a11.m, t->a22.m));
    return plan_beside(c, op, order, order, t->b1.n);
}

static substitution by_triangle(view a, bool upper, view b)
{
    return (substitution){.first = {.a = a, .upper = upper}, .b = b, .alpha = shoal_real(1)};
}

/* The forward step on columns beside F11 and under it. */
static void eliminate_columns(call *c, const front *t, view top, view bottom)
{
    substitution step = lu_solve(t->a11, top);
    step.second = t->solved ? step.second : (triangle){};
    if (is_present(&top))
        solve_driver(c, &(bordered_solve){
                            .triangles = step, .ipiv = t->ipiv, .under = t->a21, .others = bottom});
}

void front_lu_driver(call *c, const void *task)
{
    const front *t = task;
    const plan p = plan_for_front(c, OP_FRONT_LU, t);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    if (is_present(&t->ipiv))
        getrf_driver(c, &(front){.a11 = t->a11, .ipiv = t->ipiv, .pivot_floor = t->pivot_floor});
    else
        getrf_nopiv_driver(c, &(factorization){.a = t->a11, .pivot_floor = t->pivot_floor});
    if (!t->solved)
        solve_with(c, (triangle){.a = transpose(t->a11)}, transpose(t->a21));
    eliminate_columns(c, t, t->a12, t->a22);
    eliminate_columns(c, t, t->b1, t->b2);
}

void lu_forward_driver(call *c, const void *task)
{
    const front *t = task;
    eliminate_columns(c, t, t->b1, t->b2);
}

void lu_backward_driver(call *c, const void *task)
{
    const front *t = task;
    const substitution step = by_triangle(t->solved ? (view){} : t->a11, true, t->b1);
    solve_driver(c, &(bordered_solve){.triangles = step, .beside = t->a12, .others = t->b2});
}

void front_cholesky_driver(call *c, const void *task)
{
    const front *t = task;
    const plan p = plan_for_front(c, OP_FRONT_CHOLESKY, t);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    potrf_driver(c, &(factorization){.a = t->a11});
    solve_with(c, (triangle){.a = t->a11}, adjoint(t->a21));
    add_hermitian_product(c, -1, t->a21, t->a21, t->a22);
    if (is_present(&t->b1))
        cholesky_forward_driver(c, t);
}

void cholesky_forward_driver(call *c, const void *task)
{
    const front *t = task;
    const substitution step = by_triangle(t->a11, false, t->b1);
    solve_driver(c, &(bordered_solve){.triangles = step, .under = t->a21, .others = t->b2});
}

void cholesky_backward_driver(call *c, const void *task)
{
    const front *t = task;
    const substitution step = by_triangle(adjoint(t->a11), true, t->b1);
    solve_driver(c,
                 &(bordered_solve){.triangles = step, .beside = adjoint(t->a21), .others = t->b2});
}

static ldl_factors factors_of(const indefinite_front *t)
{
    return (ldl_factors){.a = t->blocks.a11, .ipiv = t->blocks.ipiv, .upper = t->upper};
}

static void solve_step(call *c, const indefinite_front *t, unsigned step)
{
    c->chained = true;
    hetrs_driver(c, &(ldl_solve){factors_of(t), t->blocks.b1, step});
}

/* The other rows go through F11's factorization with it, since its L is no plain triangle that they
 * could be solved with afterwards. */
void front_ldl_driver(call *c, const void *task)
{
    const indefinite_front *t = task;
    hetrf_driver(c, &(indefinite_system){.factors = factors_of(t),
                                         .a21 = t->blocks.a21,
                                         .a22 = t->blocks.a22,
                                         .pivot_floor = t->blocks.pivot_floor});
    if (t->blocks.b1.n > 0)
        ldl_forward_driver(c, t);
}

void ldl_forward_driver(call *c, const void *task)
{
    const indefinite_front *t = task;
    solve_step(c, t, SOLVE_L);
    subtract_product(c, t->blocks.a21, t->blocks.b1, t->blocks.b2, SHOAL_FULL);
}

void ldl_backward_driver(call *c, const void *task)
{
    const indefinite_front *t = task;
    solve_step(c, t, SOLVE_D);
    subtract_product(c, adjoint(t->blocks.a21), t->blocks.b2, t->blocks.b1, SHOAL_FULL);
    solve_step(c, t, SOLVE_ADJOINT);
}
