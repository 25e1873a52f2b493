/* QR factorization, and least squares with it. */
#include "batched/drivers.h"

#include <limits.h>

/* Panels, not halves: the triangle of a block of reflectors costs in proportion to its width. */
void geqrf_driver(call *c, const void *task)
{
    const qr_system *t = task;
    if (t->a.m == 0 || t->a.n == 0)
        return;
    const plan p = plan_for(c, OP_GEQRF, t->a.m, t->a.n);
    if (p.kernel) {
        launch(c, p, t);
        return;
    }
    const int width = p.parameter;
    for (int panel = 0; panel < pieces(smaller(t->a.m, t->a.n), width); panel++) {
        const int j = panel * width;
        const view rest = block(t->a, j, j, INT_MAX, INT_MAX);
        const view v = block(rest, 0, 0, INT_MAX, width), tau = block(t->tau, j, 0, width, 1);
        geqrf_driver(c, &(qr_system){.a = v, .tau = tau});
        unmqr_driver(c, &(reflection){v, tau, block(rest, 0, width, INT_MAX, INT_MAX), true});
    }
}

void geqlf_driver(call *c, const void *task)
{
    const qr_system *t = task;
    const view a = reversed(c, t->a), tau = reversed(c, t->tau);
    geqrf_driver(c, &(qr_system){.a = a, .tau = tau});
}

/* A and B are scaled meanwhile, or R and Q^H B could overflow, or lose digits as subnormals. */
static void solve_in_steps(call *c, const qr_system *t)
{
    const view tau = rows_beside(c, take_packed(c, c->type, t->a.n, 1), transpose(t->a), 0);
    const view top = rows_beside(c, t->b, tau, 0);
    const view a_factor = take_packed(c, SHOAL_D, 1, 1), b_factor = take_packed(c, SHOAL_D, 1, 1);

    rescale(c, FIND_FACTOR, t->a, a_factor, SHOAL_FULL);
    geqrf_driver(c, &(qr_system){.a = t->a, .tau = tau});
    launch(c, plan_for(c, OP_CHECK_RANK, t->a.n, 0), t);
    rescale(c, FIND_FACTOR, t->least_norm ? top : t->b, b_factor, SHOAL_FULL);
    if (t->least_norm) {
        solve_with(c, (triangle){.a = adjoint(t->a)}, top);
        copy_driver(c, &(copying){.to = rows_below(c, t->b, top), .part = SHOAL_FULL});
        unmqr_driver(c, &(reflection){t->a, tau, t->b, false});
    } else {
        unmqr_driver(c, &(reflection){t->a, tau, t->b, true});
        solve_with(c, (triangle){.a = t->a, .upper = true}, top);
    }
    rescale(c, DIVIDE_BY_FACTOR, t->b, b_factor, SHOAL_FULL);
    rescale(c, MULTIPLY_BY_FACTOR, t->least_norm ? t->b : top, a_factor, SHOAL_FULL);
    rescale(c, DIVIDE_BY_FACTOR, t->a, a_factor, SHOAL_UPPER);
}

/* Takes the members that are tall in `a`. */
static void solve_tall(call *c, view a, view b, bool least_norm)
{
    enum { ARGUMENT_B = 3 };
    const size_t mark = c->scratch.used;
    qr_system t = {.a = tall_members(c, a, !least_norm), .least_norm = least_norm};
    t.b = rows_beside(c, b, t.a, ARGUMENT_B);
    const plan p = plan_beside(c, OP_GEQRF, t.a.m, t.a.n, larger(b.n, 1));
    if (p.kernel)
        launch(c, p, &t);
    else
        solve_in_steps(c, &t);
    c->scratch.used = mark;
}

/* A size class may have members of both kinds. */
void gels_driver(call *c, const void *task)
{
    const qr_system *t = task;
    if (c->variable || t->a.m >= t->a.n)
        solve_tall(c, t->a, t->b, false);
    if (c->variable || t->a.m < t->a.n)
        solve_tall(c, adjoint(t->a), t->b, true);
}
