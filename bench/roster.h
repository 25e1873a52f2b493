/* The members of a case, and the calls that take them. */
#ifndef BENCH_ROSTER_H
#define BENCH_ROSTER_H

#include "bench/cases.h"

/* The members of one call. Only a list of fronts has more than one level. */
typedef struct {
    int first, count;
    shape bounds; /* for fronts, the level's own maxima */
} level;

typedef struct {
    int *orders; /* NULL for fixed sizes */
    int *pivots; /* NULL but for fronts of variable sizes */
    level *levels;
    int level_count;
} roster;

roster roster_of(const bench_case *c);
void free_roster(roster r);

/* The level of the largest member. */
level top_level(roster r);

#endif
