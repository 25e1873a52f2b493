#include "bench/sheet.h"

#include "aux/portable.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define NARROW_SPACE "\xE2\x80\xAF"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Moves *text past `prefix`, if it starts with it. */
static bool skip(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static char *from_utf16(char *bytes, size_t *length, origin at)
{
    size_t room = 2 * *length;
    char *text = host_array(room + 1, 1);
    char *in = bytes;
    char *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1 || iconv(converter, &in, length, &out, &room) == (size_t)-1)
        refuse(at, "cannot read it as UTF-16; save it as UTF-8");
    iconv_close(converter);
    free(bytes);
    *length = (size_t)(out - text);
    return text;
}

/* Leaves one kind of line end and of space, and no byte order mark. */
static void normalize(char *text)
{
    for (const char *in = text; *in;) {
        if (skip(&in, "\r\n") || skip(&in, "\r"))
            *text++ = '\n';
        else if (skip(&in, NO_BREAK_SPACE) || skip(&in, NARROW_SPACE))
            *text++ = ' ';
        else if (!skip(&in, BYTE_ORDER_MARK) && !skip(&in, "\x1A"))
            *text++ = *in++;
    }
    *text = '\0';
}

char *read_text(const char *path)
{
    const origin at = {path, 0};
    const size_t limit = (size_t)MAX_FILE_MIB << 20;
    FILE *file = fopen(path, "rb");
    if (!file)
        refuse(at, "%s", strerror(errno));
    char *text = host_array(limit + 2, 1);
    size_t length = fread(text, 1, limit + 1, file);
    if (ferror(file))
        refuse(at, "%s", strerror(errno));
    fclose(file);
    if (length > limit)
        refuse(at, "the file is larger than the limit of %d MiB", MAX_FILE_MIB);
    if (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)
        text = from_utf16(text, &length, at);
    if (strlen(text) < length)
        refuse(at, "this is not a text file; save it as CSV, in UTF-8");
    normalize(text);
    return host_resize(text, strlen(text) + 1, 1);
}

sheet sheet_of(const char *text, const char *path)
{
    return (sheet){.next = text, .at = {path, 1}, .separators = ",;\t| "};
}

static void next_line(sheet *s)
{
    s->next += strcspn(s->next, "\n");
    s->at.line += skip(&s->next, "\n");
    s->row_ended = false;
}

/* A spreadsheet's errors start like comments, but their rows must not vanish. */
static bool is_comment(const char *line)
{
    static const char *const errors[] = {"DIV/0!", "N/A",  "NAME?", "NULL!",
                                         "NUM!",   "REF!", "VALUE!"};
    line += strspn(line, "\t \"");
    if (skip(&line, "```"))
        return true;
    if (!skip(&line, "#"))
        return false;
    for (int i = 0; i < LENGTH(errors); i++)
        if (skip(&line, errors[i]))
            return false;
    return true;
}

bool first_row(sheet *s)
{
    for (; *s->next; next_line(s)) {
        const char first = s->next[strspn(s->next, ",;\t| \"")];
        if (first != '\0' && first != '\n' && !is_comment(s->next))
            return true;
    }
    return false;
}

bool next_row(sheet *s)
{
    char cell[CELL_SIZE];
    while (next_cell(s, cell))
        continue;
    next_line(s);
    return first_row(s);
}

static bool ends_cell(const sheet *s, char c)
{
    return c == '\0' || c == '\n' || strchr(s->separators, c);
}

static void skip_blanks(sheet *s)
{
    while (*s->next == ' ' || (*s->next == '\t' && !ends_cell(s, '\t')))
        s->next++;
}

/* What does not fit in a cell is dropped: no name, number or path is that long. */
static void append(char *cell, int *length, char c)
{
    if (*length < CELL_SIZE - 1 && (*length > 0 || !isspace((unsigned char)c)))
        cell[(*length)++] = c;
}

static void read_quoted(sheet *s, char *cell, int *length)
{
    const origin opening = s->at;
    while (!skip(&s->next, "\"") || *s->next == '"') {
        if (*s->next == '\0')
            refuse(opening, "a quotation mark is never closed");
        s->at.line += *s->next == '\n';
        append(cell, length, *s->next++);
    }
}

bool next_cell(sheet *s, char cell[CELL_SIZE])
{
    int length = 0;
    if (s->row_ended)
        return false;
    skip_blanks(s);
    if (skip(&s->next, "\""))
        read_quoted(s, cell, &length);
    while (!ends_cell(s, *s->next))
        append(cell, &length, *s->next++);
    while (length > 0 && isspace((unsigned char)cell[length - 1]))
        length--;
    cell[length] = '\0';

    skip_blanks(s);
    s->row_ended = *s->next == '\0' || *s->next == '\n';
    if (!s->row_ended && ends_cell(s, *s->next))
        s->next++;
    return true;
}

int row_width(sheet row)
{
    char cell[CELL_SIZE];
    int width = 0;
    while (next_cell(&row, cell))
        width++;
    return width;
}

bool has_cell(sheet row, const char *names)
{
    char cell[CELL_SIZE];
    while (next_cell(&row, cell))
        if (is_one_of(cell, names))
            return true;
    return false;
}

static bool is_same_line(const char *a, const char *b)
{
    const size_t length = strcspn(a, "\n");
    return length == strcspn(b, "\n") && strncmp(a, b, length) == 0;
}

/* A title may hold a column's name as a word, so spaces are tried last, and then the header is the
 * last row that has the name; but joined files repeat theirs. */
bool find_header(sheet *s, const char *names)
{
    static const char *const separators[] = {",", ";", "\t", "|", " "};
    sheet header = {0};
    for (int i = 0; i < LENGTH(separators) && !header.next; i++) {
        sheet row = *s;
        row.separators = separators[i];
        for (; first_row(&row) && row.at.line <= MAX_TITLE_LINES; next_line(&row))
            if (has_cell(row, names) &&
                (!header.next || (*row.separators == ' ' && !is_same_line(row.next, header.next))))
                header = row;
    }
    if (header.next)
        *s = header;
    return header.next;
}

static int folded(char c)
{
    return c == ' ' || c == '-' ? '_' : tolower((unsigned char)c);
}

bool is_one_of(const char *word, const char *names)
{
    while (*names) {
        const size_t length = strcspn(names, " ");
        size_t same = 0;
        while (same < length && folded(word[same]) == folded(names[same]))
            same++;
        if (same == length && word[same] == '\0')
            return true;
        names += length + (names[length] == ' ');
    }
    return false;
}

void lower_case(char *word)
{
    for (; *word; word++)
        *word = (char)tolower((unsigned char)*word);
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Reads 1024, 1,024 or 1 024, each with or without .0 or .00 after it. NaN for anything else. */
static double grouped_number(const char *digits, origin at, const char *what)
{
    const size_t leading = count_digits(digits);
    const char *end = digits + leading;
    const char mark = *end;
    if (leading <= 3 && *digits != '0' && mark != '\0' && strchr(",. '_", mark))
        while (*end == mark && count_digits(end + 1) == 3)
            end += 4;
    if (leading == 0 || (*end != '\0' && !is_one_of(end, ".0 ,0 .00 ,00")))
        return NAN;
    if (is_one_of(digits + leading, ".000 ,000") && end > digits + leading)
        refuse(at, "%s is \"%s\", which may mean %.*s or %.*s000; write it in digits only", what,
               digits, (int)leading, digits, (int)leading, digits);

    double value = 0;
    for (; digits < end; digits++)
        if (isdigit((unsigned char)*digits))
            value = 10 * value + (*digits - '0');
    return value;
}

/* Reads 1e6 or 3.200000e+01. NaN for anything but such a number. */
static double floating_number(const char *digits)
{
    char *end = NULL;
    const double value = strtod(digits, &end);
    return count_digits(digits) > 0 && *end == '\0' ? value : NAN;
}

int whole_number(const char *text, int limit, origin at, const char *what)
{
    const char *digits = text + (*text == '+');
    const double grouped = grouped_number(digits, at, what);
    const double value = isnan(grouped) ? floating_number(digits) : grouped;
    if (value != floor(value))
        refuse(at, "%s is \"%.40s\", but must be a whole number, in digits", what, text);
    if (value > limit)
        refuse(at, "%s is %.40s, above the limit of %d", what, text, limit);
    return (int)value;
}

void check_not_thousands(const char *item, origin at)
{
    if (*item == '0' && count_digits(item) == 3)
        refuse(at,
               "\"%.3s\" may be the end of a number like 1,%.3s; in a list, write digits only, "
               "with no 0 in front",
               item, item);
}
