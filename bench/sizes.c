#include "bench/sizes.h"

#include "bench/cases.h"
#include "bench/sheet.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ORDER_NAMES "n order orders size sizes nfront"

enum { PATH_SIZE = 4096 };

static void add_order(member_sizes *sizes, const char *cell, origin at)
{
    const int order = whole_number(cell, MAX_EXTENT, at, "an order");
    sizes->list[sizes->length++] = order;
    sizes->largest = larger(sizes->largest, order);
}

/* Under a header, one column has the orders. */
static void read_column(sheet *s, member_sizes *sizes)
{
    char cell[CELL_SIZE];
    int column = -1;
    int width = 0;
    for (; next_cell(s, cell); width++) {
        if (!is_one_of(cell, ORDER_NAMES))
            continue;
        if (column >= 0)
            refuse(s->at, "columns %d and %d may both be the orders; rename one", column + 1,
                   width + 1);
        column = width;
    }
    while (next_row(s)) {
        int cells = 0;
        for (; next_cell(s, cell); cells++) {
            if (cells >= width && *cell)
                refuse(s->at, "the row has more cells than the header");
            if (cells == column && !is_one_of(cell, ORDER_NAMES))
                add_order(sizes, cell, s->at);
        }
        if (cells <= column)
            refuse(s->at, "the row ends before the column of orders");
    }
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
                add_order(sizes, cell, s->at);
        }
        if (rows > 1 && sizes->length > rows)
            refuse(s->at, "there are several rows and several columns; write one order a line, or "
                          "name the column of orders \"n\" in a header");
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

static void read_list(const char *path, member_sizes *sizes)
{
    char *text = read_text(path);
    sheet s = sheet_of(text, path);
    sizes->list = host_array(strlen(text) / 2 + 1, sizeof(int));
    sheet header = s;
    if (find_header(&header, ORDER_NAMES) && heads_columns(header))
        read_column(&header, sizes);
    else
        read_numbers(&s, sizes);
    if (sizes->largest == 0)
        refuse((origin){path, 0}, "the list has no order above 0");
    free(text);
}

/* Many cases may name one file, which is read once. */
static const member_sizes *listed(const char *name, const char *beside, origin at)
{
    static struct known {
        member_sizes sizes;
        struct stat file;
        struct known *next;
    } * known;
    const char *slash = beside && *name != '/' ? strrchr(beside, '/') : NULL;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0,
             slash ? beside : "", name);
    struct stat file;
    if (stat(path, &file) != 0)
        refuse(at, "the sizes are uniform, skewed, or a file of orders, but \"%s\": %s", path,
               strerror(errno));
    for (const struct known *k = known; k; k = k->next)
        if (k->file.st_dev == file.st_dev && k->file.st_ino == file.st_ino)
            return &k->sizes;

    struct known *k = host_array(1, sizeof *k);
    *k = (struct known){
        {.kind = SIZES_LISTED, .name = host_string(name, strlen(name))}, file, known};
    known = k;
    read_list(path, &k->sizes);
    return &k->sizes;
}

const member_sizes *sizes_named(const char *name, const char *beside, origin at)
{
    static const member_sizes fixed = {.kind = SIZES_FIXED, .name = ""};
    static const member_sizes uniform = {.kind = SIZES_UNIFORM, .name = "uniform"};
    static const member_sizes skewed = {.kind = SIZES_SKEWED, .name = "skewed"};
    if (*name == '\0' || is_one_of(name, "fixed " NO_VALUE))
        return &fixed;
    if (is_one_of(name, uniform.name))
        return &uniform;
    return is_one_of(name, skewed.name) ? &skewed : listed(name, beside, at);
}

int *member_orders(const member_sizes *sizes, int bound, int count)
{
    if (sizes->kind == SIZES_FIXED)
        return NULL;
    int *orders = host_array((size_t)count, sizeof(int));
    uint64_t state = 1;
    for (int b = 0; b < count; b++) {
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        const double u = (double)(state >> 11) * 0x1p-53;
        if (sizes->kind == SIZES_LISTED)
            orders[b] = sizes->list[b % sizes->length];
        else if (sizes->kind == SIZES_UNIFORM)
            orders[b] = 1 + (int)(u * bound);
        else
            orders[b] = smaller((int)(4 * pow(bound / 4.0, u * u * u)), bound);
    }
    return orders;
}
