#include "tree.h"

#include "../common/fatal.h"

#include <stdlib.h>

enum { NONE = -1 };

static int *integers(int count)
{
    return zeros(count, sizeof(int));
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Sorts 0 to count - 1 by their keys, which are under `limit`, and leaves out those with NONE. */
static groups group_by(const int *keys, int count, int limit)
{
    const groups g = {integers(limit + 1), integers(count)};
    for (int i = 0; i < count; i++)
        if (keys[i] != NONE)
            g.first[keys[i]]++;
    for (int key = 0; key < limit; key++)
        g.first[key + 1] += g.first[key];
    for (int i = count - 1; i >= 0; i--)
        if (keys[i] != NONE)
            g.items[--g.first[keys[i]]] = i;
    return g;
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int row_in_front(const tree *t, int front, int unknown)
{
    const int *rows = &t->rows[t->first_row[front]];
    return (int)((const int *)bsearch(&unknown, rows, t->order[front], sizeof *rows, compare) -
                 rows);
}

/* Of the pattern of A + A^T. Nested dissection gives a low tree, and so few, large batches. */
static cholmod_factor *find_supernodes(cholmod_common *cholmod, const matrix *A)
{
    double one[2] = {1, 0};
    cholmod_sparse *transposed = cholmod_transpose(A->storage, 0, cholmod);
    cholmod_sparse *pattern = cholmod_add(A->storage, transposed, one, one, false, true, cholmod);
    pattern->stype = 1;
    cholmod->supernodal = CHOLMOD_SUPERNODAL;
    cholmod->nmethods = 1;
    cholmod->method[0].ordering = CHOLMOD_METIS;
    cholmod_factor *symbolic = cholmod_analyze(pattern, cholmod);
    cholmod_free_sparse(&pattern, cholmod);
    cholmod_free_sparse(&transposed, cholmod);
    return symbolic;
}

/* Makes supernode sequence[f] front f. */
static void number_fronts(tree *t, const int *sequence)
{
    const int *first_column = t->symbolic->super, *first_row = t->symbolic->pi;
    for (int f = 0; f < t->fronts; f++) {
        const int s = sequence ? sequence[f] : f;
        t->first_row[f] = first_row[s];
        t->order[f] = first_row[s + 1] - first_row[s];
        t->pivots[f] = first_column[s + 1] - first_column[s];
        for (int j = first_column[s]; j < first_column[s + 1]; j++)
            t->front_of[j] = f;
    }
}

/* The parent eliminates the first unknown that a front leaves. */
static int parent_of(const tree *t, int f)
{
    return t->pivots[f] < t->order[f] ? t->front_of[t->rows[t->first_row[f] + t->pivots[f]]] : NONE;
}

static void sort_into_levels(tree *t)
{
    int *heights = integers(t->fronts);
    number_fronts(t, NULL); /* CHOLMOD's order already has children before their parent */
    for (int f = 0; f < t->fronts; f++) {
        const int parent = parent_of(t, f);
        if (parent != NONE)
            heights[parent] = larger(heights[parent], heights[f] + 1);
        t->height = larger(t->height, heights[f] + 1);
    }
    const groups g = group_by(heights, t->fronts, t->height);
    number_fronts(t, g.items);

    t->levels = zeros(t->height, sizeof *t->levels);
    for (int h = 0; h < t->height; h++) {
        level *l = &t->levels[h];
        *l = (level){.first = g.first[h], .count = g.first[h + 1] - g.first[h]};
        for (int f = g.first[h]; f < g.first[h + 1]; f++) {
            l->max_order = larger(l->max_order, t->order[f]);
            l->max_pivots = larger(l->max_pivots, t->pivots[f]);
        }
    }
    free(g.first);
    free(g.items);
    free(heights);
}

static void link_children(tree *t)
{
    int *parents = integers(t->fronts);
    for (int f = 0; f < t->fronts; f++) {
        parents[f] = parent_of(t, f);
        for (int i = t->first_row[f] + t->pivots[f]; i < t->first_row[f] + t->order[f]; i++)
            t->maps[i] = row_in_front(t, parents[f], t->rows[i]);
    }
    t->children = group_by(parents, t->fronts, t->fronts);
    free(parents);
}

tree analyze(cholmod_common *cholmod, const matrix *A)
{
    cholmod_factor *symbolic = find_supernodes(cholmod, A);
    const int fronts = (int)symbolic->nsuper;
    tree t = {.symbolic = symbolic,
              .permutation = symbolic->Perm,
              .front_of = integers(A->n),
              .fronts = fronts,
              .order = integers(fronts),
              .pivots = integers(fronts),
              .rows = symbolic->s,
              .first_row = integers(fronts),
              .maps = integers((int)symbolic->ssize)};
    sort_into_levels(&t);
    link_children(&t);
    return t;
}

void free_tree(cholmod_common *cholmod, tree *t)
{
    cholmod_free_factor(&t->symbolic, cholmod);
    free(t->front_of);
    free(t->levels);
    free(t->children.first);
    free(t->children.items);
    free(t->order);
    free(t->pivots);
    free(t->first_row);
    free(t->maps);
}

entry_list distribute(const tree *t, const matrix *A, bool lower_only)
{
    int *unknown = integers(A->n), *owners = integers(A->entries), *columns = integers(A->entries);
    for (int k = 0; k < A->n; k++)
        unknown[t->permutation[k]] = k;
    for (int column = 0; column < A->n; column++) {
        for (int e = A->first[column]; e < A->first[column + 1]; e++) {
            const int i = unknown[A->rows[e]], j = unknown[column];
            owners[e] = i >= j ? t->front_of[j] : lower_only ? NONE : t->front_of[i];
            columns[e] = j;
        }
    }

    const groups g = group_by(owners, A->entries, t->fronts);
    const int count = g.first[t->fronts];
    const entry_list list = {g.first, integers(count), integers(count),
                             zeros(count, A->parts * sizeof(double))};
    for (int k = 0; k < count; k++) {
        const int e = g.items[k];
        list.rows[k] = row_in_front(t, owners[e], unknown[A->rows[e]]);
        list.columns[k] = row_in_front(t, owners[e], columns[e]);
        set_value(list.values, A->parts, k, value_at(A->values, A->parts, e));
    }
    free(g.items);
    free(columns);
    free(owners);
    free(unknown);
    return list;
}

void free_entries(entry_list *list)
{
    free(list->first);
    free(list->rows);
    free(list->columns);
    free(list->values);
}
