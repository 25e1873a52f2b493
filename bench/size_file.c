#include "bench/size_file.h"

#include "bench/cases.h"
#include "bench/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER, PIVOTS, LEVEL, COLUMNS };

static const struct {
    const char *names, *plural, *singular;
} columns[COLUMNS] = {
    [ORDER] = {"n order orders size sizes nfront n_front", "orders", "an order"},
    [PIVOTS] = {"npiv n_piv pivots", "pivots", "a number of pivots"},
    [LEVEL] = {"level levels", "levels", "a level"},
};

static int number_in(const char *cell, int column, origin at)
{
    return whole_number(cell, MAX_EXTENT, at, columns[column].singular);
}

static void add_member(member_sizes *sizes, member_size m, origin at)
{
    if (m.pivots > m.order)
        refuse(at, "a front of order %d cannot have %d pivots", m.order, m.pivots);
    sizes->list[sizes->length++] = m;
    sizes->largest = larger(sizes->largest, m.order);
}

/* Places count from 1, and stay 0 for the columns that are missing. Returns the header's width. */
static int read_header(sheet *s, int place[COLUMNS], member_sizes *sizes)
{
    char cell[CELL_SIZE];
    int width = 0;
    while (next_cell(s, cell)) {
        int c = 0;
        while (c < COLUMNS && !is_one_of(cell, columns[c].names))
            c++;
        width++;
        if (c < COLUMNS && place[c] > 0)
            refuse(s->at, "columns %d and %d may both be the %s; rename one", place[c], width,
                   columns[c].plural);
        if (c < COLUMNS)
            place[c] = width;
        else if (*cell && !sizes->ignored)
            sizes->ignored = host_string(cell, strlen(cell));
    }
    sizes->has_pivots = place[PIVOTS] > 0;
    sizes->has_levels = place[LEVEL] > 0;
    return width;
}

static void read_row(sheet *s, const int place[COLUMNS], int width, member_sizes *sizes)
{
    char cell[CELL_SIZE];
    int values[COLUMNS] = {0};
    int cells = 0;
    while (next_cell(s, cell)) {
        if (++cells > width && *cell)
            refuse(s->at, "the row has more cells than the header");
        for (int c = 0; c < COLUMNS; c++)
            if (place[c] == cells)
                values[c] = number_in(cell, c, s->at);
    }
    for (int c = 0; c < COLUMNS; c++)
        if (place[c] > cells)
            refuse(s->at, "the row ends before the column of %s", columns[c].plural);
    add_member(sizes, (member_size){values[ORDER], values[PIVOTS], values[LEVEL]}, s->at);
}

static void read_table(sheet *s, member_sizes *sizes)
{
    int place[COLUMNS] = {0};
    const int width = read_header(s, place, sizes);
    while (next_row(s))
        if (!has_cell(*s, columns[ORDER].names)) /* joined files repeat the header */
            read_row(s, place, width, sizes);
}

static bool starts_with_number(sheet row)
{
    const char first = row.next[strspn(row.next, ",;\t| \"+-")];
    return isdigit((unsigned char)first);
}

/* Without a header, the orders are one row or one column, under any title. */
static void read_numbers(sheet *s, member_sizes *sizes)
{
    char cell[CELL_SIZE];
    bool more = first_row(s);
    while (more && !starts_with_number(*s))
        more = next_row(s);
    for (int rows = 1; more; more = next_row(s), rows++) {
        for (int cells = 0; next_cell(s, cell); cells++) {
            if (cells > 0)
                check_not_thousands(cell, s->at);
            if (*cell)
                add_member(sizes, (member_size){.order = number_in(cell, ORDER, s->at)}, s->at);
        }
        if (rows > 1 && sizes->length > rows)
            refuse(s->at, "there are several rows and several columns; write one order a line, or "
                          "name the columns in a header, such as level,nfront,npiv");
    }
}

/* A title such as "Front sizes" has a column's name too, but no columns under its words. */
static bool heads_columns(sheet header)
{
    sheet below = header;
    if (!next_row(&below))
        return true;
    const int width = row_width(below);
    if (*header.separators == ' ' || row_width(header) == 1)
        return width == row_width(header) && (width > 1 || next_row(&below));
    return true;
}

member_sizes read_size_file(const char *path)
{
    char *text = read_text(path);
    sheet s = sheet_of(text, path);
    member_sizes sizes = {.kind = SIZES_LISTED,
                          .list = host_array(strlen(text) / 2 + 1, sizeof(member_size))};
    sheet header = s;
    if (find_header(&header, columns[ORDER].names) && heads_columns(header))
        read_table(&header, &sizes);
    else
        read_numbers(&s, &sizes);
    if (sizes.largest == 0)
        refuse((origin){path, 0}, "the list has no order above 0");
    free(text);
    return sizes;
}
