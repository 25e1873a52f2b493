/* The inside of a queue. */
#ifndef API_QUEUE_H
#define API_QUEUE_H

#include "kernels/backend.h"

struct shoal_queue {
    device *device;
    char *loaded_rules; /* those of its tuning file, or NULL */
    shoal_allocator allocator;
    size_t *query;    /* not NULL in query mode */
    failure_log *log; /* on the device */
    bool log_in_use;  /* stays set, since a captured call may be replayed at any time */
    char message[MESSAGE_SIZE];
    tuning tuning; /* last, so that a new queue need not clear its unused rules */
};

/* Starts the outcome of a public call; a NULL queue is an error without a message. */
outcome outcome_of(shoal_queue *queue, const char *routine);

/* Makes the queue's table anew: `rules`, which may be NULL, then the rules of its tuning file, then
 * the built-in ones. This is how the tests and the bench force a kernel. */
C_LINKAGE shoal_status queue_set_rules(shoal_queue *queue, const char *rules);

#endif
