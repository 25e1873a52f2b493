#include "api/flat/maxima.h"

#include "api/queue.h"

#include <stdlib.h>
#include <string.h>

/* Not shoal_queue_sync, which would take the report of earlier failures from the caller. */
static void copy_and_wait(device *d, int *to, const int *const *sizes, int arrays, size_t count,
                          outcome *o)
{
    const int previous = d->backend->enter(d, o);
    for (int a = 0; a < arrays && o->status == SHOAL_OK; a++)
        d->backend->copy(d, to + a * count, sizes[a], count * sizeof(int), o);
    d->backend->sync(d, o);
    d->backend->leave(d, previous);
}

static int largest(const int *sizes, int count)
{
    int size = 0;
    for (int b = 0; b < count; b++)
        size = larger(size, sizes[b]);
    return size;
}

maxima find_maxima(shoal_queue *queue, const char *function, int count, const int *const *sizes,
                   int arrays)
{
    outcome o = outcome_of(queue, function + strlen("shoal_"));
    maxima max = {.status = o.status};
    if (!queue || count <= 0) /* the routine refuses a negative count */
        return max;
    if (queue->query)
        fail(&o, SHOAL_INVALID_ARGUMENT, "query mode reads no sizes, so it needs %s_max", function);
    for (int a = 0; a < arrays; a++)
        if (!sizes[a])
            fail(&o, SHOAL_INVALID_ARGUMENT, "an array of sizes is NULL");
    if (o.status != SHOAL_OK)
        return (maxima){.status = o.status};

    int *copies = calloc((size_t)arrays * (size_t)count, sizeof(int));
    if (!copies)
        return (maxima){.status = fail(&o, SHOAL_OUT_OF_MEMORY, "cannot copy %d sizes", count)};
    copy_and_wait(queue->device, copies, sizes, arrays, (size_t)count, &o);
    for (int a = 0; a < arrays; a++)
        max.of[a] = largest(copies + a * (size_t)count, count);
    free(copies);
    max.status = o.status;
    return max;
}
