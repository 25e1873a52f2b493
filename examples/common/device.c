#include "device.h"

#include "fatal.h"

#include <err.h>
#include <stdlib.h>
#include <time.h>

shoal_queue *open_queue(shoal_backend backend)
{
    shoal_queue *queue = NULL;
    const shoal_status status = shoal_queue_create(&queue, backend);
    if (status != SHOAL_OK) {
        /* A bad tuning file leaves a queue, which holds the message. */
        warnx("%s", queue ? shoal_queue_error(queue) : shoal_status_string(status));
        shoal_queue_destroy(queue);
        exit(EXIT_FAILURE);
    }
    return queue;
}

void check(shoal_queue *queue, shoal_status status)
{
    if (status != SHOAL_OK)
        fatal("%s", shoal_queue_error(queue));
}

void *on_device(shoal_queue *queue, const void *from, size_t count, size_t size)
{
    void *memory = NULL;
    check(queue, shoal_queue_alloc(queue, &memory, count * size));
    if (from && count > 0) {
        check(queue, shoal_queue_copy(queue, memory, from, count * size));
        check(queue, shoal_queue_sync(queue));
    }
    return memory;
}

void *on_host(shoal_queue *queue, const void *from, size_t count, size_t size)
{
    void *to = zeros(count, size);
    check(queue, shoal_queue_copy(queue, to, from, count * size));
    check(queue, shoal_queue_sync(queue));
    return to;
}

double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}
