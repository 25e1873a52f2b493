/* Reads the rules of a tuning table from text. */
#include "aux/tuning_text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIELDS = 7 };

/* The bytes of the separator at the start of `text`, or 0. Editors and spreadsheets add those
 * outside ASCII: a byte order mark, three kinds of space, and curly quotes. */
static size_t separator_length(const char *text)
{
    static const char *const others[] = {"\uFEFF", "\u00A0", "\u202F",
                                         "\u200B", "\u201C", "\u201D"};
    for (int i = 0; (unsigned char)*text > '~' && i < LENGTH(others); i++)
        if (strncmp(text, others[i], strlen(others[i])) == 0)
            return strlen(others[i]);
    return strchr(" \t\f,;|:=\"'`\x1A", *text) != NULL;
}

static void append(text_line *line, int *length, char c)
{
    line->too_long = *length == LINE_SIZE - 1;
    if (!line->too_long)
        line->fields[(*length)++] = c >= ' ' && c <= '~' ? c : '?';
}

static void read_fields(text_line *line)
{
    const char *end = line->next + strcspn(line->next, "#\r\n");
    int length = 0;
    bool separated = false;
    for (const char *at = line->next; at < end;) {
        const size_t gap = separator_length(at);
        if (gap == 0 && separated && length > 0)
            append(line, &length, ' ');
        if (gap == 0)
            append(line, &length, *at++);
        separated = gap > 0;
        at += gap;
    }
    line->fields[length] = '\0';
}

bool next_text_line(text_line *line)
{
    while (*line->next) {
        read_fields(line);
        line->number++;
        line->next += strcspn(line->next, "\r\n");
        line->next += *line->next == '\r';
        line->next += *line->next == '\n';
        if (*line->fields)
            return true;
    }
    return false;
}

static bool read_operation(const char *field, operation *op)
{
    for (*op = 0; *op < OP_COUNT; ++*op)
        if (strcasecmp(field, operation_name(*op)) == 0)
            return true;
    return false;
}

static bool read_types(const char *field, rule *r)
{
    static const char letters[] = "sdczSDCZ";
    r->only_variable = *field == 'v' || *field == 'V';
    r->types = *field == 'f' || *field == 'F' ? ONLY_FIXED : 0;
    field += r->only_variable || r->types;
    if (strcmp(field, "*") == 0) {
        r->types |= ONLY_FIXED - 1;
        return true;
    }
    for (const char *at = field; *at; at++) {
        const char *letter = strchr(letters, *at);
        if (!letter)
            return false;
        r->types |= 1U << (SHOAL_S + (letter - letters) % 4);
    }
    return *field != '\0';
}

static bool read_limit(const char *field, int *limit)
{
    if (strcmp(field, "*") == 0) {
        *limit = INT_MAX;
        return true;
    }
    char *end = NULL;
    const long long value = strtoll(field, &end, 10);
    *limit = (int)value;
    return *end == '\0' && value >= 0 && value <= INT_MAX;
}

static bool read_kernel(const char *field, operation op, const kernel *const *kernels, rule *r)
{
    for (; *kernels; kernels++)
        if ((*kernels)->op == op && strcasecmp(field, (*kernels)->name) == 0)
            r->kernel = *kernels;
    return r->kernel || (can_split(op) && strcasecmp(field, "split") == 0);
}

static bool read_parameter(const char *field, rule *r)
{
    if (!read_limit(field, &r->parameter) || r->parameter == 0)
        return false;
    for (int i = 0; r->kernel && i < LENGTH(r->kernel->parameters); i++)
        if (r->kernel->parameters[i] == r->parameter)
            return true;
    return !r->kernel;
}

const char *read_rule(const text_line *line, const kernel *const *kernels, operation *op, rule *r)
{
    char f[FIELDS + 1][LINE_SIZE];
    if (line->too_long)
        return "it is too long";
    if (sscanf(line->fields, "%255s %255s %255s %255s %255s %255s %255s %255s", f[0], f[1], f[2],
               f[3], f[4], f[5], f[6], f[7]) != FIELDS)
        return "a rule has 7 fields: operation, types, order, breadth, count, kernel, parameter";
    if (!read_operation(f[0], op))
        return "there is no such operation";
    if (!read_types(f[1], r))
        return "the types are * or letters from sdcz, after f or v for fixed or variable sizes";
    if (!read_limit(f[2], &r->order) || !read_limit(f[3], &r->breadth) ||
        !read_limit(f[4], &r->count))
        return "a limit is * or a whole number in plain digits, up to 2147483647";
    r->kernel = NULL;
    if (kernels && !read_kernel(f[5], *op, kernels, r))
        return "this back end has no such kernel for the operation";
    if (!read_parameter(f[6], r))
        return "the kernel does not take this parameter";
    return NULL;
}

/* The first reading checks and counts, so that the second cannot fail. */
shoal_status tuning_prepend(tuning *t, const char *text, const kernel *const *kernels, outcome *o)
{
    int added[OP_COUNT] = {0};
    operation op = OP_COUNT;
    rule r;
    for (text_line line = {.next = text}; next_text_line(&line);) {
        const char *fault = read_rule(&line, kernels, &op, &r);
        if (!fault && t->rule_count[op] + ++added[op] > MAX_RULES)
            fault = "the operation has too many rules";
        if (fault)
            return fail(o, SHOAL_INVALID_ARGUMENT, "line %d (\"%.60s\"): %s", line.number,
                        line.fields, fault);
    }
    for (op = 0; op < OP_COUNT; op++) {
        memmove(t->rules[op] + added[op], t->rules[op], (size_t)t->rule_count[op] * sizeof r);
        t->rule_count[op] += added[op];
    }
    int placed[OP_COUNT] = {0};
    for (text_line line = {.next = text}; next_text_line(&line);)
        if (!read_rule(&line, kernels, &op, &r))
            t->rules[op][placed[op]++] = r;
    return SHOAL_OK;
}
