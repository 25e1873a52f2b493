/* A caller's allocator over one piece of a stage, which keeps count of its use. */
#ifndef TESTS_HARNESS_ARENA_H
#define TESTS_HARNESS_ARENA_H

#include "tests/harness/trial.h"

typedef struct {
    char *memory; /* on the device, after the operands, and aligned to nothing */
    char *image;
    size_t capacity, largest_request;
    int allocations, releases;
} arena;

/* What query mode says of a trial that is laid out. */
size_t scratch_needed(const trial *t);

/* Lays the trial out, and has its queue take scratch from an arena of just the size it needs. */
void lay_out_with_arena(trial *t, arena *a);

#endif
