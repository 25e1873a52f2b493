/* The analysis, on the host: CHOLMOD's supernodes as a tree of fronts, numbered level by level. */
#ifndef MULTIFRONTAL_TREE_H
#define MULTIFRONTAL_TREE_H

#include "matrix.h"

/* Group g is items[first[g]] to items[first[g + 1] - 1], in increasing order. */
typedef struct {
    int *first, *items;
} groups;

/* The fronts at one height above the leaves. Their children are in any of the earlier levels. */
typedef struct {
    int first, count;
    int max_order, max_pivots;
} level;

typedef struct {
    cholmod_factor *symbolic;
    const int *permutation; /* unknown k of the tree is unknown permutation[k] of the matrix */
    int *front_of;          /* the front that eliminates each unknown */

    int fronts, height;
    level *levels;
    groups children;
    int *order, *pivots;

    /* The unknowns of front f start at rows[first_row[f]]. They increase, and its pivots are the
     * first, without a gap. Beside each of the others, `maps` has its row in the parent. */
    const int *rows;
    int *first_row, *maps;
} tree;

/* The entries of a matrix, sorted by the front that they start in, and indexed within it. */
typedef struct {
    int *first, *rows, *columns;
    double *values;
} entry_list;

tree analyze(cholmod_common *cholmod, const matrix *A);
void free_tree(cholmod_common *cholmod, tree *t);

entry_list distribute(const tree *t, const matrix *A, bool lower_only);
void free_entries(entry_list *list);

#endif
