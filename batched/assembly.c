/* Assembly: each routine is one kernel. */
#include "batched/drivers.h"

void extension_driver(call *c, const void *task)
{
    const extension *t = task;
    launch(c, plan_for(c, OP_EXTEND, larger(t->parents.m, t->parents.n), t->parents.n), t);
}

void entries_driver(call *c, const void *task)
{
    const sparse_entries *t = task;
    launch(c, plan_for(c, OP_ADD_ENTRIES, larger(t->a.m, t->a.n), t->a.n), t);
}
