/* What a sweep bounds: one figure of a row, which is the better the smaller it is. */
#ifndef BENCH_MEASURES_H
#define BENCH_MEASURES_H

#include "bench/report.h"

/* Up to here, a sweep takes every order; and beyond, orders that are this far apart. */
enum { LAST_DENSE_ORDER = 160, SPARSE_ORDER_STEP = 16 };

typedef struct {
    const char *title; /* of its column */
    bool needs_peer;

    /* `r` has just been timed on `w`, after the rows `earlier`. NaN if the row has no figure. */
    double (*of)(const workload *w, const result *r, result_list earlier);
} measure;

extern const measure over_peer, over_floor;

/* The time over the floor, divided by that of the order before, or of the plain case. */
extern const measure over_last_order, over_plain_case;

/* The host's time: in ms with the queue's creation, or in us beyond an empty launch. */
extern const measure first_call, host_cost;

/* Scratch: over the operands' bytes, or in bytes for each further member of a huge batch. */
extern const measure scratch_share, scratch_growth;

#endif
