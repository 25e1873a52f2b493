#include "layout.h"

#include "../common/device.h"
#include "../common/fatal.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

/* A matrix that starts `offset` elements into an array. */
typedef struct {
    size_t offset;
    int m, n, ld;
} piece;

static piece column(int offset, int length)
{
    return (piece){offset, length, 1, length};
}

static size_t size_of(shoal_type type)
{
    return type == SHOAL_INT ? sizeof(int) : type == SHOAL_D ? sizeof(double) : 2 * sizeof(double);
}

static void *keep(layout *d, void *memory)
{
    assert(d->allocated < MAX_ALLOCATIONS);
    return d->allocations[d->allocated++] = memory;
}

static void *array(layout *d, shoal_type type, const void *from, size_t count)
{
    return keep(d, on_device(d->queue, from, count, size_of(type)));
}

/* A variable batch reads its pointers and sizes on the device, so they go there too. */
static shoal_batch batch_of(layout *d, shoal_type type, void *base, const piece *pieces, int count)
{
    const size_t bytes = sizeof(void *) + 3 * sizeof(int);
    void **pointers = zeros(count, bytes);
    int *m = (int *)&pointers[count], *n = &m[count], *ld = &n[count];
    int max_m = 0, max_n = 0;
    for (int b = 0; b < count; b++) {
        pointers[b] = (char *)base + pieces[b].offset * size_of(type);
        m[b] = pieces[b].m;
        n[b] = pieces[b].n;
        ld[b] = pieces[b].ld;
        max_m = m[b] > max_m ? m[b] : max_m;
        max_n = n[b] > max_n ? n[b] : max_n;
    }
    void **copy = keep(d, on_device(d->queue, pointers, count > 0 ? count : 1, bytes));
    free(pointers);
    m = (int *)&copy[count], n = &m[count], ld = &n[count];
    return shoal_variable(type, copy, m, n, ld, max_m, max_n, count);
}

static void *room_for_fronts(layout *d, const tree *t)
{
    double bytes = 0;
    for (int f = 0; f < t->fronts; f++)
        bytes += (double)t->order[f] * t->order[f] * size_of(d->type);
    /* Linux may grant memory that it does not have, and kill the program later. */
    const bool hopeless = shoal_queue_backend(d->queue) == SHOAL_CPU &&
                          bytes > 0.9 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    void *memory = NULL;
    if (hopeless || shoal_queue_alloc(d->queue, &memory, (size_t)bytes) != SHOAL_OK)
        fatal("the matrix is too large: its fronts take %.1f GB, which the %s cannot give",
              bytes / 1e9, shoal_queue_device(d->queue));
    return keep(d, memory);
}

static void lay_out_fronts(layout *d, const tree *t)
{
    const int children = t->children.first[t->fronts];
    piece *whole = zeros(t->fronts, sizeof *whole), *f22 = zeros(children, sizeof *f22);
    size_t offset = 0;
    for (int f = 0; f < t->fronts; f++) {
        whole[f] = (piece){offset, t->order[f], t->order[f], t->order[f]};
        offset += (size_t)t->order[f] * t->order[f];
    }
    for (int c = 0; c < children; c++) {
        const piece w = whole[t->children.items[c]];
        const int p = t->pivots[t->children.items[c]];
        f22[c] = (piece){w.offset + p + (size_t)p * w.ld, w.m - p, w.n - p, w.ld};
    }
    void *memory = room_for_fronts(d, t);
    d->fronts = batch_of(d, d->type, memory, whole, t->fronts);
    d->f22 = batch_of(d, d->type, memory, f22, children);
    for (int f = 0; f < t->fronts; f++)
        whole[f].m = whole[f].n = t->pivots[f];
    d->f11 = batch_of(d, d->type, memory, whole, t->fronts);
    free(f22);
    free(whole);
}

/* The vectors and the maps lie like the tree's rows, and the pivots like x. */
static void lay_out_columns(layout *d, const tree *t, int n)
{
    const int children = t->children.first[t->fronts];
    const size_t rows = t->symbolic->ssize;
    void *vectors = array(d, d->type, NULL, rows);
    piece *pieces = zeros(t->fronts, sizeof *pieces);

    for (int f = 0; f < t->fronts; f++)
        pieces[f] = column(t->first_row[f], t->order[f]);
    d->vectors = batch_of(d, d->type, vectors, pieces, t->fronts);

    for (int f = 0; f < t->fronts; f++)
        pieces[f] = column(t->first_row[f], t->pivots[f]);
    d->b1 = batch_of(d, d->type, vectors, pieces, t->fronts);

    for (int c = 0; c < children; c++) {
        const int f = t->children.items[c];
        pieces[c] = column(t->first_row[f] + t->pivots[f], t->order[f] - t->pivots[f]);
    }
    d->b2 = batch_of(d, d->type, vectors, pieces, children);
    d->maps = batch_of(d, SHOAL_INT, array(d, SHOAL_INT, t->maps, rows), pieces, children);

    for (int f = 0; f < t->fronts; f++)
        pieces[f] = column(t->rows[t->first_row[f]], t->pivots[f]);
    d->x = array(d, d->type, NULL, n);
    d->unknowns = batch_of(d, d->type, d->x, pieces, t->fronts);
    d->ipiv = batch_of(d, SHOAL_INT, array(d, SHOAL_INT, NULL, n), pieces, t->fronts);
    free(pieces);
}

static void lay_out_entries(layout *d, const entry_list *e, int fronts)
{
    const int count = e->first[fronts];
    piece *lists = zeros(fronts, sizeof *lists);
    for (int f = 0; f < fronts; f++)
        lists[f] = column(e->first[f], e->first[f + 1] - e->first[f]);
    void *rows = array(d, SHOAL_INT, e->rows, count);
    void *columns = array(d, SHOAL_INT, e->columns, count);
    void *values = array(d, d->type, e->values, count);
    d->entry_rows = batch_of(d, SHOAL_INT, rows, lists, fronts);
    d->entry_columns = batch_of(d, SHOAL_INT, columns, lists, fronts);
    d->entry_values = batch_of(d, d->type, values, lists, fronts);
    free(lists);
}

layout lay_out(shoal_queue *queue, const tree *t, const matrix *A, bool lower_only)
{
    layout d = {.queue = queue, .type = A->parts == 2 ? SHOAL_Z : SHOAL_D};
    lay_out_fronts(&d, t);
    lay_out_columns(&d, t, A->n);
    entry_list entries = distribute(t, A, lower_only);
    lay_out_entries(&d, &entries, t->fronts);
    free_entries(&entries);
    d.pivots = array(&d, SHOAL_INT, t->pivots, t->fronts);
    d.first_child = array(&d, SHOAL_INT, t->children.first, t->fronts + 1);
    d.info = array(&d, SHOAL_INT, NULL, t->fronts);
    d.replaced = array(&d, SHOAL_INT, NULL, t->fronts);
    return d;
}

void free_layout(layout *d)
{
    while (d->allocated > 0)
        check(d->queue, shoal_queue_free(d->queue, d->allocations[--d->allocated]));
}
