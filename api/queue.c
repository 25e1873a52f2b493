/* A queue's life and settings. */
#define _GNU_SOURCE /* for secure_getenv */
#include "api/queue.h"

#include "aux/tuning_file.h"

#include <stdlib.h>
#include <string.h>

outcome outcome_of(shoal_queue *queue, const char *routine)
{
    if (!queue)
        return (outcome){routine, SHOAL_INVALID_ARGUMENT, NULL};
    return (outcome){routine, SHOAL_OK, queue->message};
}

shoal_status queue_set_rules(shoal_queue *queue, const char *rules)
{
    const backend *b = queue->device->backend;
    const char *const texts[] = {queue->device->chip_table, queue->loaded_rules, rules};
    outcome o = outcome_of(queue, "tuning");
    memset(queue->tuning.rule_count, 0, sizeof queue->tuning.rule_count);
    tuning_prepend(&queue->tuning, b->table, b->kernels, &o);
    for (int i = 0; i < LENGTH(texts); i++)
        if (texts[i])
            tuning_prepend(&queue->tuning, texts[i], b->kernels, &o);
    return o.status;
}

static shoal_status load_tuning(shoal_queue *queue, const char *path, outcome *o)
{
    const device *d = queue->device;
    char *rules = path ? read_tuning_file(path, d->name, d->backend->kernels, o) : NULL;
    if (o->status != SHOAL_OK)
        return o->status;
    free(queue->loaded_rules);
    queue->loaded_rules = rules;
    return queue_set_rules(queue, NULL);
}

shoal_status shoal_queue_load_tuning(shoal_queue *queue, const char *path)
{
    outcome o = outcome_of(queue, "queue_load_tuning");
    return queue ? load_tuning(queue, path, &o) : o.status;
}

/* The variable speaks to all of a program's queues, so a file for another device is no error. */
static shoal_status follow_environment(shoal_queue *queue)
{
    const char *path = secure_getenv("SHOAL_TUNING");
    outcome o = outcome_of(queue, "queue_create: SHOAL_TUNING");
    if (path && *path)
        load_tuning(queue, path, &o);
    return o.status == SHOAL_UNSUPPORTED ? SHOAL_OK : o.status;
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
    shoal_queue *q = malloc(sizeof *q);
    if (!q)
        return SHOAL_OUT_OF_MEMORY;
    memset(q, 0, offsetof(shoal_queue, tuning));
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

static shoal_status create_of_kind(shoal_queue **queue, shoal_backend kind)
{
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

/* The back end is chosen before the tuning file is read, which thus has no say in it. */
shoal_status shoal_queue_create(shoal_queue **queue, shoal_backend kind)
{
    if (!queue)
        return SHOAL_INVALID_ARGUMENT;
    *queue = NULL;
    const shoal_status status = create_of_kind(queue, kind);
    return status == SHOAL_OK ? follow_environment(*queue) : status;
}

void shoal_queue_destroy(shoal_queue *queue)
{
    if (queue && queue->device) {
        (void)shoal_queue_free(queue, queue->log);
        queue->device->backend->close(queue->device);
        free(queue->loaded_rules);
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
