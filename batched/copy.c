/* The routines that only move or scale data. */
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

void rescale(call *c, rescaling_step step, view a, view factor, shoal_uplo part)
{
    launch(c, plan_for(c, OP_RESCALE, a.m, a.n), &(rescaling){a, factor, step, part});
}
