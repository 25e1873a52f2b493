/* Memory on a queue's device. */
#include "api/queue.h"

shoal_status shoal_queue_alloc(shoal_queue *queue, void **memory, size_t bytes)
{
    outcome o = outcome_of(queue, "queue_alloc");
    if (!queue || !memory)
        return fail(&o, SHOAL_INVALID_ARGUMENT, "memory is NULL");
    device *d = queue->device;
    const int previous = d->backend->enter(d, &o);
    *memory = bytes > 0 ? d->backend->allocate(d, bytes) : NULL;
    if (bytes > 0 && !*memory)
        fail(&o, SHOAL_OUT_OF_MEMORY, "cannot allocate %zu bytes", bytes);
    d->backend->leave(d, previous);
    return o.status;
}

shoal_status shoal_queue_free(shoal_queue *queue, void *memory)
{
    outcome o = outcome_of(queue, "queue_free");
    if (!queue || !memory)
        return o.status;
    device *d = queue->device;
    const int previous = d->backend->enter(d, &o);
    d->backend->release(d, memory, &o);
    d->backend->leave(d, previous);
    return o.status;
}

shoal_status shoal_queue_copy(shoal_queue *queue, void *to, const void *from, size_t bytes)
{
    outcome o = outcome_of(queue, "queue_copy");
    if (!queue || bytes == 0 || queue->query)
        return o.status;
    if (!to || !from)
        return fail(&o, SHOAL_INVALID_ARGUMENT, "%s is NULL", to ? "from" : "to");
    device *d = queue->device;
    const int previous = d->backend->enter(d, &o);
    d->backend->copy(d, to, from, bytes, &o);
    d->backend->leave(d, previous);
    return o.status;
}
