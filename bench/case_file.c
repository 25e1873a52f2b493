#include "bench/case_file.h"

#include "bench/sheet.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { OP, PRECISION, N, M, K, NRHS, BATCH, SIZES, VARIANT, COLUMNS } column;

/* The first name of each is the one that the bench writes. */
static const char *const column_names[COLUMNS] = {
    [OP] = "op routine operation",
    [PRECISION] = "precision prec type",
    [N] = "n order",
    [M] = "m",
    [K] = "k",
    [NRHS] = "nrhs n_rhs rhs",
    [BATCH] = "batch count batch_count batchcount batch_size",
    [SIZES] = "sizes",
    [VARIANT] = "variant variants",
};

typedef struct {
    int place[COLUMNS]; /* counts from 1; 0 where the file lacks the column */
    int width;
} header;

typedef struct {
    char cells[COLUMNS][CELL_SIZE];
    origin at;
    int width;
    bool overflows; /* something stands beyond the header's last column */
} row;

typedef struct {
    int rows;
    char names[256];
} skipped_rows;

static int first_name_length(column c)
{
    return (int)strcspn(column_names[c], " ");
}

static column column_named(const char *name)
{
    column c = OP;
    while (c < COLUMNS && !is_one_of(name, column_names[c]))
        c++;
    return c;
}

/* Other columns are ignored, which would hide a misspelt name. */
static void check_columns(const header *h, const char *other, origin at)
{
    for (column c = OP; c <= SIZES; c++) {
        if (h->place[c] == 0 && c <= N)
            refuse(at, "the header has no column \"%.*s\"", first_name_length(c), column_names[c]);
        if (h->place[c] == 0 && *other)
            note("%s: there is no column \"%.*s\", so it takes its default; \"%.40s\" is ignored",
                 at.source, first_name_length(c), column_names[c], other);
    }
}

static header read_header(sheet *s)
{
    if (!find_header(s, column_names[OP]))
        refuse((origin){s->at.source, 0},
               "there is no header, such as op,precision,m,n,k,nrhs,batch,sizes, in the first %d "
               "lines",
               MAX_TITLE_LINES);
    header h = {0};
    char cell[CELL_SIZE];
    char other[CELL_SIZE] = "";
    while (next_cell(s, cell)) {
        const column c = column_named(cell);
        h.width++;
        if (c < COLUMNS && h.place[c] > 0)
            refuse(s->at, "columns %d and %d are both \"%.*s\"", h.place[c], h.width,
                   first_name_length(c), column_names[c]);
        if (c < COLUMNS)
            h.place[c] = h.width;
        else if (*other == '\0')
            snprintf(other, sizeof other, "%s", cell);
    }
    check_columns(&h, other, s->at);
    return h;
}

static void read_row(sheet *s, const header *h, row *r)
{
    char cell[CELL_SIZE];
    *r = (row){.at = s->at};
    while (next_cell(s, cell)) {
        r->width++;
        r->overflows |= r->width > h->width && *cell;
        for (column c = OP; c < COLUMNS; c++)
            if (h->place[c] == r->width)
                snprintf(r->cells[c], CELL_SIZE, "%s", cell);
    }
}

/* With a cell too many or too few, the numbers may have slipped into each other's columns. */
static void check_width(const row *r, const header *h)
{
    bool lacking = false;
    for (column c = OP; c <= BATCH; c++)
        lacking |= h->place[c] > r->width;
    if (r->overflows || lacking)
        refuse(r->at, "the row has %d cells, but the header has %d", r->width, h->width);
}

/* An empty cell is 0, which asks for the default. */
static int number_in(const row *r, column c, const char *name)
{
    const char *cell = r->cells[c];
    if (*cell == '\0' || is_one_of(cell, NO_VALUE))
        return 0;
    return whole_number(cell, c == BATCH ? INT_MAX : MAX_EXTENT, r->at, name);
}

static bench_case case_in(const row *r, unsigned variants)
{
    bench_case c = {.routine = routine_named(r->cells[OP])};
    c.type = read_precision(r->cells[PRECISION], r->at);
    c.shape.m = number_in(r, M, "m");
    c.shape.n = number_in(r, N, "n");
    c.shape.k = number_in(r, K, "k");
    c.shape.nrhs = number_in(r, NRHS, "nrhs");
    c.count = number_in(r, BATCH, "batch");
    c.sizes = sizes_named(r->cells[SIZES], r->at.source, r->at);
    c.variants = variants | read_variants(r->cells[VARIANT], r->at);
    return completed_case(c, r->at);
}

static void skip_row(skipped_rows *skipped, const char *name)
{
    const size_t length = strlen(skipped->names);
    skipped->rows++;
    if (!is_one_of(name, skipped->names))
        snprintf(skipped->names + length, sizeof skipped->names - length, " %.40s", name);
}

case_list read_case_file(const char *path, unsigned variants)
{
    char *text = read_text(path);
    sheet s = sheet_of(text, path);
    const header h = read_header(&s);
    case_list list = {0};
    skipped_rows skipped = {0};
    while (next_row(&s)) {
        row r;
        read_row(&s, &h, &r);
        const char *name = r.cells[OP];
        if (routine_named(name)) {
            check_width(&r, &h);
            add_case(&list, case_in(&r, variants), r.at);
        } else if (*name == '\0') {
            refuse(r.at, "the row names no routine in column %d", h.place[OP]);
        } else if (!is_one_of(name, column_names[OP])) { /* joined files repeat the header */
            skip_row(&skipped, name);
        }
    }
    if (skipped.rows > 0)
        note("%s: skipped %d %s, for lack of these routines:%s", path, skipped.rows,
             skipped.rows == 1 ? "row" : "rows", skipped.names);
    free(text);
    return list;
}
