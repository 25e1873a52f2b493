/* The sizes of the members of a variable batch. */
#ifndef BENCH_SIZES_H
#define BENCH_SIZES_H

#include "bench/messages.h"

#include <stdint.h>

typedef enum { SIZES_FIXED, SIZES_UNIFORM, SIZES_SKEWED, SIZES_LISTED } size_kind;

/* Only fronts have pivots and a level. */
typedef struct {
    int order, pivots, level;
} member_size;

typedef struct {
    size_kind kind;
    const char *name; /* "", a word, or a list's path as it was written */

    member_size *list;
    int length, largest;
    bool has_pivots, has_levels;
    const char *ignored; /* NULL, or the name of a column that the list has besides */
} member_sizes;

/* Reads a `sizes` value. The path of a list starts from the folder of `beside`, if that is not
 * NULL. The result lasts until the program ends. */
const member_sizes *sizes_named(const char *name, const char *beside, origin at);

/* The next of a sequence that is uniform in [0, 1). */
double draw(uint64_t *state);

/* How many members of a list have an order of at most `bound`. */
int count_within(const member_sizes *sizes, int bound);

/* `count` members, none above `bound`. Those of a list are repeated or cut to that count. The
 * caller frees the result. */
member_size *drawn_members(const member_sizes *sizes, int bound, int count);

#endif
