/* A queue's life and settings. */
#include "api/queue.h"

#include <stdlib.h>

outcome outcome_of(shoal_queue *queue, const char *routine)
{
    if (!queue)
        return (outcome){routine, SHOAL_INVALID_ARGUMENT, NULL};
    return (outcome){routine, SHOAL_OK, queue->message};
}

shoal_status queue_set_rules(shoal_queue *queue, const char *rules)
{
    const backend *b = queue->device->backend;
    const char *const texts[] = {queue->device->chip_table, rules};
    outcome o = outcome_of(queue, "tuning");
    queue->tuning = (tuning){0};
    tuning_prepend(&queue->tuning, b->table, b->kernels, &o);
    for (operation op = 0; op < OP_COUNT; op++)
        queue->offers[op] = queue->tuning.rule_count[op] > 0;
    for (int i = 0; i < LENGTH(texts); i++)
        if (texts[i])
            tuning_prepend(&queue->tuning, texts[i], b->kernels, &o);
    return o.status;
}

static shoal_status start_log(shoal_queue *queue)
{
    device *d = queue->device;
    outcome o = outcome_of(queue, "queue_create");
    queue->log = d->backend->allocate(d, sizeof(failure_log));
    if (!queue->log)
        return SHOAL_OUT_OF_MEMORY;
    d->backend->clear(d, queue->log, sizeof(failure_log), &o);
    d->backend->sync(d, &o); /* the first call may come on another stream */
    return o.status;
}

static shoal_status create(shoal_queue **queue, const backend *b)
{
    shoal_queue *q = calloc(1, sizeof *q);
    if (!q)
        return SHOAL_OUT_OF_MEMORY;
    shoal_status status = b->open(&q->device);
    if (status == SHOAL_OK)
        status = start_log(q);
    if (status == SHOAL_OK)
        status = queue_set_rules(q, NULL);
    if (status != SHOAL_OK) {
        shoal_queue_destroy(q);
        return status;
    }
    *queue = q;
    return shoal_queue_set_allocator(q, NULL);
}

shoal_status shoal_queue_create(shoal_queue **queue, shoal_backend kind)
{
    if (!queue)
        return SHOAL_INVALID_ARGUMENT;
    *queue = NULL;
    switch (kind) {
    case SHOAL_AUTO:
        return create(queue, &cuda_backend) == SHOAL_OK ? SHOAL_OK : create(queue, &cpu_backend);
    case SHOAL_CPU:
        return create(queue, &cpu_backend);
    case SHOAL_CUDA:
        return create(queue, &cuda_backend);
    }
    return SHOAL_INVALID_ARGUMENT;
}

void shoal_queue_destroy(shoal_queue *queue)
{
    if (queue && queue->device) {
        (void)shoal_queue_free(queue, queue->log);
        queue->device->backend->close(queue->device);
    }
    free(queue);
}

shoal_backend shoal_queue_backend(const shoal_queue *queue)
{
    return queue ? queue->device->backend->kind : SHOAL_AUTO;
}

const char *shoal_queue_device(const shoal_queue *queue)
{
    return queue ? queue->device->name : "";
}

const char *shoal_queue_error(const shoal_queue *queue)
{
    return queue ? queue->message : "the queue is NULL";
}

static void report_log(const failure_log *log, outcome *o)
{
    if (log->info < 0)
        fail(o, SHOAL_MEMBER_FAILED,
             "shoal_%s skipped member %d, whose sizes or pointer in argument %d are wrong "
             "(failures in all: %llu)",
             log->routine, log->index, -log->info, log->count);
    else
        fail(o, SHOAL_MEMBER_FAILED,
             "shoal_%s failed on member %d, at column %d (failures in all: %llu)", log->routine,
             log->index, log->info, log->count);
}

shoal_status shoal_queue_sync(shoal_queue *queue)
{
    outcome o = outcome_of(queue, "queue_sync");
    if (!queue)
        return o.status;
    device *d = queue->device;
    const backend *b = d->backend;
    const int previous = b->enter(d, &o);
    failure_log log = {0};
    if (queue->log_in_use)
        b->copy(d, &log, queue->log, sizeof log, &o);
    b->sync(d, &o);
    if (log.count > 0) {
        b->clear(d, queue->log, sizeof log, &o);
        b->sync(d, &o);
        report_log(&log, &o);
    }
    b->leave(d, previous);
    return o.status;
}

shoal_status shoal_queue_set_stream(shoal_queue *queue, void *stream)
{
    if (!queue)
        return SHOAL_INVALID_ARGUMENT;
    if (shoal_queue_backend(queue) == SHOAL_CUDA)
        queue->device->stream = stream;
    return SHOAL_OK;
}

void *shoal_queue_stream(const shoal_queue *queue)
{
    return queue ? queue->device->stream : NULL;
}

shoal_status shoal_queue_set_allocator(shoal_queue *queue, const shoal_allocator *allocator)
{
    outcome o = outcome_of(queue, "queue_set_allocator");
    if (!queue || (allocator && (!allocator->allocate || !allocator->release)))
        return fail(&o, SHOAL_INVALID_ARGUMENT, "one of the allocator's functions is NULL");
    queue->allocator = allocator ? *allocator : queue->device->backend->pool;
    if (!allocator)
        queue->allocator.context = queue->device;
    return SHOAL_OK;
}

shoal_status shoal_queue_query(shoal_queue *queue, size_t *bytes)
{
    if (!queue)
        return SHOAL_INVALID_ARGUMENT;
    queue->query = bytes;
    if (bytes)
        *bytes = 0;
    return SHOAL_OK;
}
