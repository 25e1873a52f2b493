/* Products: gemm, herk and covariance are one task. */
#include "batched/drivers.h"

void gemm_driver(call *c, const void *task)
{
    const product *t = task;
    if (t->c.m > 0 && t->c.n > 0)
        launch(c, plan_beside(c, OP_GEMM, larger(t->c.m, t->c.n), smaller(t->c.m, t->c.n), t->a.n),
               t);
}

static product update_of(double alpha, view a, view b, view result, shoal_uplo part)
{
    return (product){.a = a,
                     .b = b,
                     .c = result,
                     .alpha = shoal_real(alpha),
                     .beta = shoal_real(1),
                     .part = part};
}

void accumulate_product(call *c, double alpha, view a, view b, view result, shoal_uplo part)
{
    const product update = update_of(alpha, a, b, result, part);
    gemm_driver(c, &update);
}

void subtract_product(call *c, view a, view b, view result, shoal_uplo part)
{
    accumulate_product(c, -1, a, b, result, part);
}

void add_hermitian_product(call *c, double alpha, view a, view b, view result)
{
    product update =
        update_of(alpha, a, adjoint(block(b, 0, 0, result.n, a.n)), result, SHOAL_LOWER);
    update.real_diagonal = true;
    gemm_driver(c, &update);
}
