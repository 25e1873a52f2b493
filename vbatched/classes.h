/* Variable sizes: members are sorted into size classes, and each class runs through the drivers of
 * batched/ as if it were a batch of its largest order. */
#ifndef VBATCHED_CLASSES_H
#define VBATCHED_CLASSES_H

#include "kernels/backend.h"

/* A task whose views still have to be made from the caller's batches. */
typedef struct {
    operation op; /* whose rules in the tuning table bound the classes */
    driver *run;
    void *task;
    operand operands[MAX_OPERANDS];
    view *views[MAX_OPERANDS]; /* where in the task each operand's view goes */
    int operand_count;
    front_cuts cuts;
} job;

/* A bound on one of the job's sizes, or 0 if no operand has it. */
int job_size(const job *j, dimension d);

/* A bound on the pivots of the first operand. */
int job_pivots(const job *j);

/* A bound on the bytes that one member takes in all its views, once these are made. */
double job_footprint(const job *j);

void run_by_classes(call *c, const job *j);

#endif
