/* From the tuning table to a kernel. */
#include "batched/drivers.h"

plan plan_beside(call *c, operation op, int order, int breadth, int beside)
{
    const problem asked = {op, c->type, order, breadth, c->count, c->variable, beside};
    const plan p = tuning_plan(c->tuning, c->device, asked);
    c->chained |= !p.kernel;
    return p;
}

plan plan_for(call *c, operation op, int order, int breadth)
{
    return plan_beside(c, op, order, breadth, 0);
}

void launch(call *c, plan p, const void *task)
{
    const size_t mark = c->scratch.used;
    p.at_once = c->members.count;
    if (p.kernel->scratch_bytes)
        p.scratch = scratch_take(&c->scratch, 1, p.kernel->scratch_bytes(c->device, &p));
    if (p.problem.op == OP_GEMM && c->scratch.used - mark > c->product_scratch)
        c->product_scratch = c->scratch.used - mark;
    if (!c->rehearsal && c->outcome->status == SHOAL_OK)
        p.kernel->run(c, &p, task);
    c->scratch.used = mark;
}

int split_point(plan p, int m, int n)
{
    const int half = pieces(larger(m, n) / 2, p.parameter) * p.parameter;
    return smaller(half, smaller(m, n));
}
