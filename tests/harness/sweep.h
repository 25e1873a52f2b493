/* The lists of trials that every routine goes through. */
#ifndef TESTS_HARNESS_SWEEP_H
#define TESTS_HARNESS_SWEEP_H

#include "tests/harness/trial.h"

/* With the built-in tuning table: orders on both sides of each power of two, every variant, every
 * storage and view, and counts that leave warps and blocks partly filled. */
void check_every_shape(const routine *r);

/* Each kernel of the routine's operation with each of its parameters, up to the largest order that
 * it accepts; and the recursion, with tiny blocks. */
void check_every_kernel(const routine *r);

/* The last of those alone. */
void check_recursion(const routine *r);

/* Has every operation that can be split recurse down to `block_size`. */
void force_recursion(trial *t, int block_size);

/* Has the trial recurse, and one of the operations that it splits into take the n-th of its kernels
 * and their parameters. Returns false beyond the last. */
bool force_step(trial *t, int block_size, operation step, int n);

/* Loops over trials of the first variant, in random layouts: one for each type and each way to run
 * the routine, which are the built-in table, the recursion, and each kernel with each parameter. */
#define EVERY_SETTING(t, r)                                                                        \
    for (trial t = setting_from(r, 0); (t).routine; (t) = setting_from(r, (t).setting + 1))
trial setting_from(const routine *r, int setting);

/* Gives such a trial a random order, of at most `limit`, that its kernel accepts. */
void fit_order(trial *t, int limit);

/* The ways in which a call goes through the drivers. */
typedef enum { DIRECT, RECURSIVE, BY_CLASSES, RECURSIVE_BY_CLASSES, PATH_COUNT } path;

/* A random trial of several members, which takes the path if its routine can. */
trial draw_on_path(const routine *r, path p);

#endif
