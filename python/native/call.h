/* One call from Python. A routine names its inputs, settles them, asks for its results, calls the
 * library on each piece of the batch, and finishes. After an error every step does nothing, so a
 * routine need not look for one. */
#ifndef PYTHON_NATIVE_CALL_H
#define PYTHON_NATIVE_CALL_H

#include "python/native/operand.h"

enum { MAX_OPERANDS = 10 };

/* Whether members can fail, and if so what becomes of `info`. */
typedef enum { NO_INFO = -1, RAISE, RETURN_INFO } reporting;

/* The library takes one stride between members. A run is the longest stretch of batch axes in which
 * every operand has one; the other axes count the runs. A piece is some or all of a run. */
typedef struct {
    int first_axis, end_axis;
    int64_t before, length, after; /* the members along the axes before, in and after a run */
    int piece_size;
    int64_t done; /* members, a run after another */
} schedule;

typedef struct {
    const char *routine;
    bool overwrite;
    reporting reporting;
    bool failed;         /* an exception is set */
    shoal_status status; /* the library's first error, which becomes one at the end */

    PyObject *framework;
    int device;
    shoal_type type;
    int rank; /* of the batch's shape */
    int input_count, operand_count;

    schedule schedule;
    shoal_queue *queue;      /* NULL until the first piece */
    PyThreadState *released; /* not NULL while other threads have the interpreter */
    operand *infos;          /* of the whole batch, in the order of the schedule */
    int *info;               /* of the current piece */

    int64_t shape[MAX_RANK];
    operand operands[MAX_OPERANDS]; /* the inputs come first */
} call;

void begin(call *c, const char *routine, bool overwrite, reporting r);

operand *input(call *c, const char *name, PyObject *array, member_kind kind, operand_role role);

/* Finds the inputs' common type and converts them to it, and broadcasts their batch shapes. */
void settle(call *c);

/* Raises ValueError unless `fits`: x does not fit y, or, if they are the same, is not square. */
void require_shape(call *c, bool fits, const operand *x, const operand *y);

/* A new array of the batch's shape, whose members are m x n; for a VECTOR, n is 1. */
operand *result(call *c, shoal_type type, member_kind kind, int m, int n);

/* The same, where only the current piece is needed. */
operand *temporary(call *c, shoal_type type, int m, int n);

/* A result or a temporary that starts as a copy of x; or x itself, if that may be overwritten. */
operand *result_from(call *c, operand *x);
operand *temporary_from(call *c, operand *x);

/* Moves the operands' batches, and `info`, to the next piece. Until it returns false, the
 * interpreter must not be used. */
bool next_piece(call *c);

static inline void check(call *c, shoal_status status)
{
    if (c->status == SHOAL_OK)
        c->status = status;
}

/* Ends the call, and returns one result, or a tuple of up to three. */
PyObject *finish(call *c, const operand *first, const operand *second, const operand *third);

/* The rest is for the files that implement the above. */

operand *new_operand(call *c, const char *name);

/* Gives the operand a handle, which is NULL after an error. */
void attach(call *c, operand *x, PyObject *handle, member_kind kind);

/* Gives memory to the temporaries and to `info`, and finds the queue, once there is a schedule. */
void provide(call *c);

static inline int64_t member_count(const call *c)
{
    return c->schedule.before * c->schedule.length * c->schedule.after;
}

#endif
