/* Forces a kernel through the queue's tuning table, and tells which one the table picks. */
#ifndef BENCH_PLANS_H
#define BENCH_PLANS_H

#include "bench/cases.h"

enum { PLAN_SIZE = 64, MAX_PLANS = 256 };

/* Each is "KERNEL PARAMETER", or empty for the table's own choice. */
typedef struct {
    char names[MAX_PLANS][PLAN_SIZE];
    int count;
    bool all; /* and every plan that the back end has for a case */
} plan_list;

/* Adds a plan as the user wrote it. */
void request_plan(plan_list *list, const char *text, origin at);

/* The top level of a case, as the tuning table sees it. */
problem problem_of(const bench_case *c);

/* The plans to try on a case. */
void plans_for(plan_list *list, const plan_list *requested, const shoal_queue *queue,
               const bench_case *c);

/* Puts the plan before `rules`, and those before the built-in table. False if the case's operation
 * has no such plan, or the plan cannot run the case. */
bool force_plan(shoal_queue *queue, const char *rules, const bench_case *c, const char *name);

/* The plan at the top level of the case; for variable sizes, that of the largest members. */
void name_current_plan(const shoal_queue *queue, const bench_case *c, char name[PLAN_SIZE]);

#endif
