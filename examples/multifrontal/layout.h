/* The tree on the device: a few large arrays, and batches whose members are pieces of them. All is
 * allocated and described once, so that factoring and solving are nothing but calls. */
#ifndef MULTIFRONTAL_LAYOUT_H
#define MULTIFRONTAL_LAYOUT_H

#include "tree.h"

#include <shoal.h>

enum { MAX_ALLOCATIONS = 32 };

typedef struct {
    shoal_queue *queue;
    shoal_type type;

    /* A member or an int for each front. Each has a vector, its B, which is B1 on top of B2. */
    shoal_batch fronts, f11, ipiv, vectors, b1;
    shoal_batch entry_rows, entry_columns, entry_values;
    shoal_batch unknowns; /* the part of x that B1 comes from and goes back to */
    int *pivots, *first_child, *info, *replaced;

    /* A member for each child, in the order of the parents. */
    shoal_batch f22, b2, maps;

    double *x;

    void *allocations[MAX_ALLOCATIONS];
    int allocated;
} layout;

layout lay_out(shoal_queue *queue, const tree *t, const matrix *A, bool lower_only);
void free_layout(layout *d);

#endif
