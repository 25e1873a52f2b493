/* Cuts a batch of any shape and strides into pieces that the library can take. */
#include "python/native/call.h"

#include "python/native/moves.h"
#include "python/native/queues.h"

/* On the host a routine's steps go through one piece while it is in the cache, which also bounds
 * the temporaries. A piece still has members enough for many threads. */
enum { PIECE_BYTES = 8 << 20, LEAST_PIECE = 1024 };

/* Handing the interpreter to another thread can cost milliseconds, which a call on fewer bytes than
 * this is not worth. */
enum { BRIEF_BYTES = 64 << 10 };

static int64_t stride_along(const call *c, const operand *x, int axis)
{
    const int own = axis - (c->rank - x->batch_rank);
    return own >= 0 ? x->strides[own] : 0;
}

/* Whether `axis` continues the run of `length` members whose last axis is `inner`. */
static bool continues(const call *c, int axis, int inner, int64_t length)
{
    for (const operand *x = c->operands; x < c->operands + c->operand_count; x++)
        if (stride_along(c, x, axis) != stride_along(c, x, inner) * length)
            return false;
    return true;
}

/* The members are too few to overflow: every routine has made a result of the batch's shape. */
static int64_t members_along(const call *c, int first_axis, int end_axis)
{
    int64_t count = 1;
    for (int axis = first_axis; axis < end_axis; axis++)
        count *= c->shape[axis];
    return count;
}

static schedule longest_run(const call *c)
{
    schedule best = {.first_axis = c->rank, .end_axis = c->rank, .length = 1};
    schedule run = best;
    for (int axis = c->rank - 1; axis >= 0; axis--) {
        if (c->shape[axis] == 1)
            continue;
        if (run.length == 1 || !continues(c, axis, run.end_axis - 1, run.length))
            run = (schedule){.end_axis = axis + 1, .length = 1};
        run.first_axis = axis;
        run.length *= c->shape[axis];
        if (run.length > best.length)
            best = run;
    }
    best.before = members_along(c, 0, best.first_axis);
    best.after = members_along(c, best.end_axis, c->rank);
    return best;
}

static double member_bytes(const call *c)
{
    double bytes = sizeof(int);
    for (const operand *x = c->operands; x < c->operands + c->operand_count; x++)
        bytes += (double)x->m * x->n * element_size(x->type);
    return bytes;
}

/* Pieces are about equal, since a short last one would leave threads and lanes idle. */
static int piece_size(const call *c)
{
    const int64_t fitting = (int64_t)(PIECE_BYTES / member_bytes(c));
    const int64_t most = c->device != HOST       ? INT_MAX
                         : fitting > LEAST_PIECE ? fitting
                                                 : LEAST_PIECE;
    const int64_t pieces = (c->schedule.length - 1) / most + 1;
    return member_count(c) > 0 ? (int)((c->schedule.length - 1) / pieces + 1) : 0;
}

static void start(call *c)
{
    c->schedule = longest_run(c);
    c->schedule.piece_size = piece_size(c);
    for (operand *x = c->operands; x < c->operands + c->operand_count; x++)
        if (!x->temporary && c->schedule.length > 1)
            x->member_stride = stride_along(c, x, c->schedule.end_axis - 1);
    provide(c);
    if (c->failed)
        return;
    if (member_bytes(c) * (double)member_count(c) > BRIEF_BYTES)
        c->released = PyEval_SaveThread();
    avoid_lost_team();
}

static void stop(call *c)
{
    restore_team();
    if (c->released)
        PyEval_RestoreThread(c->released);
}

/* From an operand's first element to that of the current piece. */
static int64_t piece_offset(const call *c, const operand *x)
{
    const schedule *s = &c->schedule;
    int64_t offset = s->done % s->length * x->member_stride;
    int64_t run = s->done / s->length;
    for (int axis = c->rank - 1; run > 0; axis--)
        if (axis < s->first_axis || axis >= s->end_axis) {
            offset += run % c->shape[axis] * stride_along(c, x, axis);
            run /= c->shape[axis];
        }
    return offset;
}

static void locate(const call *c, operand *x, int count)
{
    const char *data = x->data;
    if (!x->temporary && x->m > 0 && x->n > 0)
        data += piece_offset(c, x) * element_size(x->type);
    x->batch = shoal_tensor(x->type, data, x->m, x->n, x->row_stride, x->column_stride,
                            x->member_stride, count);
    if (x->conjugated)
        x->batch = shoal_conjugate(x->batch);
}

bool next_piece(call *c)
{
    schedule *s = &c->schedule;
    if (!c->failed && !c->queue)
        start(c);
    if (c->failed)
        return false;
    if (s->done == member_count(c) || c->status != SHOAL_OK) {
        stop(c);
        return false;
    }
    const int64_t left = s->length - s->done % s->length;
    const int count = left < s->piece_size ? (int)left : s->piece_size;
    for (operand *x = c->operands; x < c->operands + c->operand_count; x++) {
        locate(c, x, count);
        if (x->source)
            copy(c, x->source, x);
    }
    c->info = c->infos ? (int *)c->infos->data + s->done : NULL;
    s->done += count;
    return true;
}
