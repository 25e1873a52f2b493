/* An entry point builds a request: it checks its options, binds its batches to the views of a task,
 * and submits. The first bad argument sticks, so none of the steps needs a test after it. */
#ifndef API_REQUEST_H
#define API_REQUEST_H

#include "api/queue.h"
#include "batched/drivers.h"
#include "vbatched/classes.h"

typedef struct {
    shoal_queue *queue;
    outcome outcome;
    job job;
    const char *names[MAX_OPERANDS];
    shoal_type type; /* that of the first operand */
    int count;

    int *info, *replaced;
    bool factors;   /* members can fail, and must then be skipped */
    bool continues; /* `info` and `replaced` hold the results of earlier panels */
} request;

request request_for(shoal_queue *queue, const char *routine);

/* Refuses the request unless `holds`. */
#define REQUIRE(r, holds, ...)                                                                     \
    ((holds) ? SHOAL_OK : fail(&(r)->outcome, SHOAL_INVALID_ARGUMENT, __VA_ARGS__))

typedef enum {
    READ = 0,
    WRITTEN = 1,
    OPTIONAL = 2, /* may be shoal_none() */
    REAL = 4,     /* has the real type of the call's precision */
    ANY_TYPE = 8  /* SHOAL_INT too */
} usage;

/* Makes `batch`, which is argument number `argument` and already reduced to the task's variant, the
 * view `*v` of the task. */
void bind_operand(request *r, view *v, const char *name, int argument, shoal_batch batch,
                  dimension rows, dimension columns, unsigned use);

/* Checks an array with one entry a member, unless it is NULL. */
void check_array(request *r, const char *name, const void *array, size_t alignment);

void check_triangle(request *r, shoal_uplo uplo);
void check_part(request *r, shoal_uplo uplo);
void check_real(request *r, const char *name, shoal_scalar x);

/* Checks a scalar against the call's type, so after binding an operand, and rounds it to that. */
shoal_scalar checked_scalar(request *r, const char *name, shoal_scalar x);

/* Likewise for an amount that must be finite and at least 0. */
double checked_magnitude(request *r, const char *name, double x);

/* op(A), after checking `trans`. */
shoal_batch transformed(request *r, const char *name, shoal_trans trans, shoal_batch A);

shoal_batch adjoint_of(shoal_batch A);

/* Has the task, whose matrix is bound, report to `info` as a panel at `first_column`. */
void report_factorization(request *r, factorization *t, int first_column, int *info);

/* Runs the task with `run`. The tuning rules of `op` bound its size classes. */
shoal_status submit(request *r, operation op, driver *run, void *task);

#endif
