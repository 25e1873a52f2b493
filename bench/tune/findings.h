/* What the tuner has measured, and the rules that say just that. */
#ifndef BENCH_TUNE_FINDINGS_H
#define BENCH_TUNE_FINDINGS_H

#include "aux/tuning.h"

typedef enum { ORDER, BREADTH, COUNT, MEASURES } measure;

/* The problems that one measurement stands for. */
typedef struct {
    problem measured;
    int above[MEASURES], up_to[MEASURES];
} region;

/* A kernel and its parameter, or a split. With parameter 0, whatever the built-in table says. */
typedef struct {
    const kernel *kernel;
    int parameter;
} choice;

typedef struct {
    region region;
    choice choice;
} finding;

typedef struct {
    const struct device *device;
    tuning built_in;
    finding *list;
    int count;
} findings;

/* Cuts a region back to the limits of the built-in rules around its measured problem, beyond which
 * a choice would have another rival. */
region within_built_in_limits(const findings *f, region r);

bool contains(const region *r, problem p);
bool is_win(const finding *x);
choice choice_of(const findings *f, const tuning *t, problem p);
bool same_choice(choice a, choice b);
const char *kernel_name(const kernel *k);

/* The choice if it can run the problem, and else the built-in one. */
choice choice_that_runs(const findings *f, choice c, problem p);

/* Gives the table the built-in rules of the operation, and before them what it takes to make each
 * finding's choice in its region, and nowhere else. Where regions overlap, the one that ends first
 * decides. False if a file has no room for those rules. */
bool apply_findings(const findings *f, operation op, tuning *t);

#endif
