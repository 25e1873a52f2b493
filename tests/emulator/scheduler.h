/* What the parts of the emulator share. A grid runs on the host thread that launched it, a cluster
 * of blocks at a time, and each of their threads is a fiber. */
#ifndef EMULATOR_SCHEDULER_H
#define EMULATOR_SCHEDULER_H

#include "cuda_runtime.h"

#include <vector>

namespace emulator
{
constexpr int WARP = 32;
constexpr int MAX_THREADS = 1024;
constexpr int MAX_CLUSTER = 8;
constexpr int POISON = 0xFF; /* such bytes make a NaN of either precision, and an int of -1 */

struct pending_copy {
    void *to;
    int bytes, group;
    word data;
};

struct fiber {
    void *stack_pointer; /* while it is not running */
    fiber *next;         /* runs when this one stops */
    unsigned thread;
    bool finished;

    /* The collective in which it waits. */
    collective kind;
    site at;
    int source;
    word given, result;
    double *c;
    const double *a, *b;

    std::vector<pending_copy> copies; /* oldest first */
    int committed_groups;
    char *stack;
};

extern __thread fiber *running;
extern __thread char *shared_memory;
extern __thread size_t shared_size;

void run_grid(unsigned blocks, unsigned cluster, unsigned threads, size_t shared_bytes,
              void (*thread)(const void *), const void *arguments);

/* Stops the running fiber until the others have reached its collective. Returns its result. */
word wait_for_others(collective kind, site at);

/* Gives the results to a warp whose unfinished lanes all wait in a collective of this kind. */
void resolve(collective kind, fiber lanes[WARP]);

/* Says what the kernel did wrong, and aborts. */
[[noreturn]] void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
} // namespace emulator

#endif
