/* Which cases to run: the options that make cases, or that filter those of a file. */
#ifndef BENCH_SELECTION_H
#define BENCH_SELECTION_H

#include "bench/cases.h"

enum { MAX_RANGES = 256 };

/* From `first` to at most `last`, adding `step` or multiplying by it. */
typedef struct {
    int first, last, step;
    bool geometric;
} range;

typedef struct {
    range ranges[MAX_RANGES];
    int count;
} range_list;

/* A field that is 0 was not given. */
typedef struct {
    const char *case_file;
    uint64_t routines; /* a bit for each place in the table */
    unsigned types;    /* a bit for each shoal_type */
    range_list orders, rows, right_hand_sides, counts, footprints_kib;
    int k;
    const member_sizes *sizes;
    bool only_fixed, only_variable;
    unsigned variants;
} selection;

/* Each adds a list, separated by commas or spaces. */
void select_routines(selection *s, const char *list, origin at);
void select_precisions(selection *s, const char *list, origin at);
void select_orders(selection *s, const char *list, origin at);
void select_numbers(range_list *numbers, const char *list, int limit, origin at);
void select_footprints(selection *s, const char *list, origin at);

/* Whether the options, taken as a filter, let the case through. */
bool passes(const selection *s, const bench_case *c);

/* At least one case. The caller frees the array. */
case_list selected_cases(selection s);

#endif
