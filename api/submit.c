/* Runs a checked request: a rehearsal, one allocation, and then the real thing. */
#include "api/request.h"

#include <limits.h>
#include <stdalign.h>

static bool is_sorted(const job *j)
{
    for (int i = 0; i < j->operand_count; i++)
        if (has_variable_sizes(&j->operands[i]))
            return true;
    return false;
}

static void run_job(call *c, const job *j)
{
    if (is_sorted(j)) {
        run_by_classes(c, j);
        return;
    }
    for (int i = 0; i < j->operand_count; i++)
        *j->views[i] = view_of(&j->operands[i].batch);
    c->device->backend->spread(c, j->run, j->task, job_footprint(j));
}

static void clear_members(const call *c, int *array)
{
    if (array && !c->rehearsal)
        c->device->backend->clear(c->device, array, (size_t)c->members.count * sizeof(int),
                                  c->outcome);
}

/* Chained kernels tell each other of failures through `info`, so it has to exist and start at 0.
 * Where there is a sort, that sees to it, as a fresh kernel. */
static void prepare_results(call *c, const request *r)
{
    const bool borrows = c->chained && !r->info && r->factors;
    if (borrows)
        c->members.info = scratch_take(&c->scratch, (size_t)r->count, sizeof(int));
    c->members.fresh = !r->continues && (!c->chained || is_sorted(&r->job));
    if (c->members.fresh)
        return;
    if (borrows || !r->continues)
        clear_members(c, c->members.info);
    if (!r->continues)
        clear_members(c, c->members.replaced);
}

/* Returns the bytes to allocate for the call, and finds out whether it is chained. */
static size_t rehearse(call *c, const request *r)
{
    call rehearsal = *c;
    rehearsal.rehearsal = true;
    run_job(&rehearsal, &r->job);
    rehearsal.scratch.used = rehearsal.scratch.peak;
    prepare_results(&rehearsal, r);
    c->chained = rehearsal.chained;
    if (rehearsal.scratch.peak > 0)
        scratch_take(&rehearsal.scratch, 1, SCRATCH_ALIGNMENT); /* room to align it */
    return rehearsal.scratch.peak;
}

static void perform(call *c, const request *r, size_t bytes)
{
    const shoal_allocator *a = &r->queue->allocator;
    char *memory = bytes > 0 ? a->allocate(a->context, bytes, c->stream) : NULL;
    if (bytes > 0 && !memory) {
        fail(c->outcome, SHOAL_OUT_OF_MEMORY, "cannot allocate %zu bytes of scratch", bytes);
        return;
    }
    if (memory)
        c->scratch.memory = memory + -(uintptr_t)memory % SCRATCH_ALIGNMENT;
    prepare_results(c, r);
    run_job(c, &r->job);
    r->queue->log_in_use |= c->members.log && (r->factors || c->variable);
    if (memory)
        a->release(a->context, memory, c->stream);
}

shoal_status submit(request *r, operation op, driver *run, void *task)
{
    check_array(r, "info", r->info, alignof(int));
    check_array(r, "replaced", r->replaced, alignof(int));
    if (r->outcome.status != SHOAL_OK || r->count == 0)
        return r->outcome.status;
    r->job.op = op;
    r->job.run = run;
    r->job.task = task;

    shoal_queue *q = r->queue;
    call c = {.device = q->device,
              .tuning = &q->tuning,
              .outcome = &r->outcome,
              .type = r->type,
              .count = r->count,
              .order = INT_MAX,
              .members = {.count = r->count,
                          .info = r->info,
                          .replaced = r->replaced,
                          .log = r->info ? NULL : q->log,
                          .routine = r->outcome.routine},
              .stream = q->device->stream};
    const size_t bytes = rehearse(&c, r);
    if (q->query) {
        *q->query = bytes > *q->query ? bytes : *q->query;
        return SHOAL_OK;
    }
    const int previous = q->device->backend->enter(q->device, &r->outcome);
    if (r->outcome.status == SHOAL_OK)
        perform(&c, r, bytes);
    q->device->backend->leave(q->device, previous);
    return r->outcome.status;
}
