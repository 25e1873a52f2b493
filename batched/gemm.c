/* Products: gemm, herk and covariance are one task. */
#include "batched/drivers.h"

void gemm_driver(call *c, const void *task)
{
    const product *t = task;
    if (t->c.m > 0 && t->c.n > 0)
        launch(c, plan_for(c, OP_GEMM, larger(t->c.m, t->c.n), smaller(t->c.m, t->c.n)), t);
}

void subtract_product(call *c, view a, view b, view result, shoal_uplo part)
{
    gemm_driver(c, &(product){.a = a,
                              .b = b,
                              .c = result,
                              .alpha = shoal_real(-1),
                              .beta = shoal_real(1),
                              .part = part});
}
