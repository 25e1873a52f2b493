/* A queue for each thread and device, made at its first use and destroyed with the thread. */
#ifndef PYTHON_NATIVE_QUEUES_H
#define PYTHON_NATIVE_QUEUES_H

#include "python/native/operand.h"

bool prepare_queues(void);

/* Returns NULL, with an exception set, if none can be made. */
shoal_queue *queue_for(int device);

/* These surround the library's calls. OpenMP's team does not survive a fork, and the thread that
 * forked would wait for it forever; between the two, that thread works alone. */
void avoid_lost_team(void);
void restore_team(void);

#endif
