/* The orders of the members of a variable batch. */
#ifndef BENCH_SIZES_H
#define BENCH_SIZES_H

#include "bench/messages.h"

typedef enum { SIZES_FIXED, SIZES_UNIFORM, SIZES_SKEWED, SIZES_LISTED } size_kind;

typedef struct {
    size_kind kind;
    const char *name; /* "", "uniform", "skewed", or a list's path as it was written */
    int *list;
    int length, largest; /* of the list */
} member_sizes;

/* Reads a `sizes` value. The path of a list starts from the folder of `beside`, if that is not
 * NULL. The result lasts until the program ends. */
const member_sizes *sizes_named(const char *name, const char *beside, origin at);

/* The orders of `count` members, none above `bound`. A list is repeated or cut to that count. The
 * caller frees the result, which is NULL for fixed sizes. */
int *member_orders(const member_sizes *sizes, int bound, int count);

#endif
