/* The queue, its memory and a clock, for programs that end at their first error. */
#ifndef EXAMPLES_DEVICE_H
#define EXAMPLES_DEVICE_H

#include <shoal.h>

shoal_queue *open_queue(shoal_backend backend);

void check(shoal_queue *queue, shoal_status status);

/* `count` items on the queue's device: a copy of `from`, unless that is NULL. It waits for the
 * copy, so `from` may be freed at once. */
void *on_device(shoal_queue *queue, const void *from, size_t count, size_t size);

/* A new copy on the host, once the queue's work is done. */
void *on_host(shoal_queue *queue, const void *from, size_t count, size_t size);

/* In seconds. To time a GPU, call shoal_queue_sync first. */
double now(void);

#endif
