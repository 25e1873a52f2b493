#include "bench/rule_file.h"

#include "api/queue.h"
#include "bench/sheet.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *without_comments(char *text)
{
    for (char *comment = strchr(text, '#'); comment; comment = strchr(comment, '#'))
        memset(comment, ' ', strcspn(comment, "\n"));
    return text;
}

static bool next_field(sheet *s, char cell[CELL_SIZE])
{
    while (next_cell(s, cell))
        if (*cell)
            return true;
    return false;
}

/* Tells a rule, even a faulty one, from a title or a header: it has most of the five signs of one,
 * which are an operation in front and four numbers or stars. */
static bool looks_like_rule(sheet row)
{
    char cell[CELL_SIZE] = "";
    int signs = 0;
    next_field(&row, cell);
    for (operation op = 0; op < OP_COUNT; op++)
        signs += is_one_of(cell, operation_name(op));
    while (next_field(&row, cell))
        signs += *cell == '*' || isdigit((unsigned char)*cell);
    return signs >= 3;
}

static void write_rule(FILE *out, sheet row)
{
    char cell[CELL_SIZE];
    for (const char *space = ""; next_field(&row, cell); space = " ") {
        lower_case(cell);
        if (isdigit((unsigned char)*cell))
            fprintf(out, "%s%d", space, whole_number(cell, INT_MAX, row.at, "a field"));
        else
            fprintf(out, "%s%s", space, cell);
    }
}

/* Each rule stays on its line, which the library's messages give. */
char *read_rule_file(const char *path, shoal_queue *queue)
{
    const origin file = {path, 0};
    char *text = without_comments(read_text(path));
    sheet s = sheet_of(text, path);
    bool more = first_row(&s);
    if (!more)
        note("%s has no rules, so the built-in table stands", path);
    while (more && !looks_like_rule(s)) {
        const int title = s.at.line;
        if (!next_row(&s) || title > MAX_TITLE_LINES)
            refuse(file, "no line is a rule, such as \"potrf d 32 * * split 16\", up to line %d",
                   title);
        note("%s, line %d: this is no rule, so it is taken for a title", path, title);
    }

    char *rules = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&rules, &length);
    for (int line = 1; out && more; more = next_row(&s)) {
        for (; line < s.at.line; line++)
            fputc('\n', out);
        write_rule(out, s);
    }
    if (!out || fclose(out) != 0)
        refuse(file, "the host is out of memory");
    free(text);
    if (queue_set_rules(queue, rules) != SHOAL_OK)
        refuse(file, "%s", shoal_queue_error(queue));
    return rules;
}
