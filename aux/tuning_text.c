/* Reads the rules of a tuning table from text. */
#include "aux/tuning.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIELDS = 7, FIELD_SIZE = 32, LINE_SIZE = 256 };

static bool read_operation(const char *field, operation *op)
{
    for (*op = 0; *op < OP_COUNT; ++*op)
        if (strcmp(field, operation_name(*op)) == 0)
            return true;
    return false;
}

static bool read_types(const char *field, rule *r)
{
    static const char letters[] = "sdcz";
    r->only_variable = *field == 'v';
    field += r->only_variable;
    if (strcmp(field, "*") == 0) {
        r->types = ~0U;
        return true;
    }
    for (r->types = 0; *field; field++) {
        const char *letter = strchr(letters, *field);
        if (!letter)
            return false;
        r->types |= 1U << (SHOAL_S + (letter - letters));
    }
    return r->types != 0;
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
    r->kernel = NULL;
    for (; *kernels; kernels++)
        if ((*kernels)->op == op && strcmp(field, (*kernels)->name) == 0)
            r->kernel = *kernels;
    return r->kernel || (can_split(op) && strcmp(field, "split") == 0);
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

/* Returns what is wrong with the line, or NULL. */
static const char *read_rule(const char *line, const kernel *const *kernels, operation *op, rule *r)
{
    char f[FIELDS + 1][FIELD_SIZE];
    if (sscanf(line, "%31s %31s %31s %31s %31s %31s %31s %31s", f[0], f[1], f[2], f[3], f[4], f[5],
               f[6], f[7]) != FIELDS)
        return "a rule has 7 fields: operation, types, order, breadth, count, kernel, parameter";
    if (!read_operation(f[0], op))
        return "there is no such operation";
    if (!read_types(f[1], r))
        return "the types are * or letters from sdcz, after a v if the rule is for variable sizes";
    if (!read_limit(f[2], &r->order) || !read_limit(f[3], &r->breadth) ||
        !read_limit(f[4], &r->count))
        return "a limit is * or a whole number";
    if (!read_kernel(f[5], *op, kernels, r))
        return "this back end has no such kernel for the operation";
    if (!read_parameter(f[6], r))
        return "the kernel does not take this parameter";
    return NULL;
}

/* `added` counts the new rules of each operation, which stay in their own order. */
static const char *add_line(tuning *t, int added[OP_COUNT], const char *line,
                            const kernel *const *kernels)
{
    if (line[strspn(line, " \t")] == '\0')
        return NULL;
    operation op = OP_COUNT;
    rule r;
    const char *fault = read_rule(line, kernels, &op, &r);
    if (fault)
        return fault;
    if (t->rule_count[op] == MAX_RULES)
        return "the operation has too many rules";
    rule *place = &t->rules[op][added[op]];
    memmove(place + 1, place, (size_t)(t->rule_count[op]++ - added[op]++) * sizeof(rule));
    *place = r;
    return NULL;
}

shoal_status tuning_prepend(tuning *t, const char *text, const kernel *const *kernels, outcome *o)
{
    tuning extended = *t;
    int added[OP_COUNT] = {0};
    for (int number = 1; *text; number++) {
        char line[LINE_SIZE];
        const int length = snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "#\r\n"), text);
        const char *fault =
            length < LINE_SIZE ? add_line(&extended, added, line, kernels) : "it is too long";
        if (fault)
            return fail(o, SHOAL_INVALID_ARGUMENT, "line %d (\"%s\"): %s", number, line, fault);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    *t = extended;
    return SHOAL_OK;
}
