/* Tuning rules drawn at random, which send a call through kernels that the built-in tables would
 * not choose for it. */
#ifndef TESTS_RANDOM_RULES_H
#define TESTS_RANDOM_RULES_H

#include "api/queue.h"

/* Gives each operation, for as many as `size` has room, one of the queue's kernels with one of its
 * parameters, or a split into tiny blocks. `below` draws a number from 0 to its argument - 1. */
void draw_rules(const shoal_queue *queue, int (*below)(int), char *rules, size_t size);

#endif
