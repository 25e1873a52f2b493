/* An entry point builds a request: it checks its options, binds its batches to the views of a task,
 * and submits. The first bad argument sticks, so none of the steps needs a test after it. */
#ifndef API_REQUEST_H
#define API_REQUEST_H

#include "api/queue.h"
#include "batched/drivers.h"
#include "vbatched/classes.h"

#include <shoal/lu.h>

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
    OPTIONAL = 2,  /* may be shoal_none() */
    REAL = 4,      /* has the real type of the call's precision */
    INTEGER = 8,   /* has SHOAL_INT */
    ANY_TYPE = 16, /* the first operand may have that too */
    CUT = 32       /* is the part of the batch that its dimensions name, in a front */
} usage;

/* Checks a batch by itself, once the first operand has given the call its type. */
void check_batch(request *r, const char *name, const shoal_batch *batch, unsigned use);

/* Makes `batch`, which is argument number `argument` and already reduced to the task's variant, the
 * view `*v` of the task. */
void bind_operand(request *r, view *v, const char *name, int argument, shoal_batch batch,
                  dimension rows, dimension columns, unsigned use);

/* Checks that the operand bound last has enough rows. With variable sizes, a driver has to. */
void check_rows(request *r, int needed);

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

/* Checks `uplo`. The upper case is the lower one on the adjoint view. */
shoal_batch as_lower(request *r, shoal_uplo uplo, shoal_batch A);

bool is_right(request *r, shoal_side side);

/* For a routine that has no plain transpose. */
bool is_adjoint(request *r, shoal_trans trans, shoal_type type);

bool is_unit(request *r, shoal_diag diag);
bool is_same_batch(const shoal_batch *A, const shoal_batch *B);

/* Returns the floor's magnitude, or 0 for none, and has the request count in its `replaced`. */
double checked_floor(request *r, const shoal_pivot_floor *pivot_floor);

/* For a routine whose members can fail. */
void report_failures(request *r, int *info);

/* Has the task, whose matrix is bound, report to `info` as a panel at `first_column`. */
void report_factorization(request *r, factorization *t, int first_column, int *info);

/* Runs the task with `run`. The tuning rules of `op` bound its size classes. */
shoal_status submit(request *r, operation op, driver *run, void *task);

#endif
