/* The routines that only move data. */
#include "batched/drivers.h"

void copy_driver(call *c, const void *task)
{
    const copying *t = task;
    launch(c, plan_for(c, OP_COPY, larger(t->to.m, t->to.n), smaller(t->to.m, t->to.n)), t);
}

void pointers_driver(call *c, const void *task)
{
    launch(c, plan_for(c, OP_POINTERS, 0, 0), task);
}
