/* The largest entries of arrays of sizes that live on a queue's device. */
#ifndef API_FLAT_MAXIMA_H
#define API_FLAT_MAXIMA_H

#include "aux/portable.h"

#include <shoal/queue.h>

typedef struct {
    shoal_status status;
    int of[3]; /* at least 0 */
} maxima;

/* Waits for the queue. Errors are in the name of `function`. */
maxima find_maxima(shoal_queue *queue, const char *function, int count, const int *const *sizes,
                   int arrays);

/* Of one to three arrays. */
#define FIND_MAXIMA(queue, count, ...)                                                             \
    find_maxima(queue, __func__, count, (const int *[]){__VA_ARGS__},                              \
                LENGTH(((const int *[]){__VA_ARGS__})))

#endif
