#include "bench/selection.h"

#include "bench/case_file.h"
#include "bench/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static sheet items_of(const char *list, origin at)
{
    return (sheet){.next = list, .at = at, .separators = ",; "};
}

void select_routines(selection *s, const char *list, origin at)
{
    sheet items = items_of(list, at);
    char name[CELL_SIZE];
    while (next_cell(&items, name)) {
        const routine *r = routine_named(name);
        if (!r && !is_one_of(name, "all"))
            refuse(at, "there is no routine \"%s\"; --help lists them", name);
        s->routines |= r ? UINT64_C(1) << place_of_routine(r) : UINT64_MAX;
    }
}

void select_precisions(selection *s, const char *list, origin at)
{
    sheet items = items_of(list, at);
    char word[CELL_SIZE];
    while (next_cell(&items, word)) {
        if (is_one_of(word, "all"))
            s->types = ~0U;
        else if (*word == '\0' || word[strspn(word, "sdczSDCZ")] != '\0')
            s->types |= 1U << read_precision(word, at);
        else
            for (const char *letter = word; *letter; letter++)
                s->types |= 1U << read_precision((char[]){*letter, '\0'}, at);
    }
}

static range read_range(const char *text, int limit, origin at)
{
    sheet parts = {.next = text, .at = at, .separators = ":-"};
    char part[CELL_SIZE];
    range r = {.step = 1};
    next_cell(&parts, part);
    r.first = r.last = whole_number(part, limit, at, "a value");
    if (next_cell(&parts, part))
        r.last = whole_number(part, limit, at, "the end of a range");
    if (next_cell(&parts, part)) {
        r.geometric = tolower((unsigned char)*part) == 'x';
        r.step = whole_number(part + r.geometric, limit, at, "a step");
    }
    if (!parts.row_ended || r.first < 1 || r.last < r.first || r.step < 1 + r.geometric)
        refuse(at,
               "\"%s\" is not a positive number or a rising range, such as 32, 31:34, 8:64:8 or "
               "4:512:x2",
               text);
    return r;
}

static void add_range(range_list *numbers, range r, origin at)
{
    if (numbers->count == MAX_RANGES)
        refuse(at, "there are more numbers and ranges than the limit of %d", MAX_RANGES);
    numbers->ranges[numbers->count++] = r;
}

static void add_number(range_list *numbers, int value, origin at)
{
    add_range(numbers, (range){value, value, 1, false}, at);
}

static void add_ranges(range_list *numbers, const char *list, int limit, origin at)
{
    sheet items = items_of(list, at);
    char item[CELL_SIZE];
    while (next_cell(&items, item)) {
        check_not_thousands(item, at);
        add_range(numbers, read_range(item, limit, at), at);
    }
}

void select_orders(selection *s, const char *list, origin at)
{
    add_ranges(&s->orders, list, MAX_EXTENT, at);
}

static bool has_thousands_commas(const char *text)
{
    static const char digits[] = "0123456789";
    const char *end = text + strspn(text, digits);
    if (end - text > 3 || *end != ',')
        return false;
    while (*end == ',' && strspn(end + 1, digits) == 3)
        end += 4;
    return *end == '\0';
}

void select_numbers(range_list *numbers, const char *list, int limit, origin at)
{
    if (has_thousands_commas(list))
        refuse(at,
               "\"%s\" may be one number or a list; leave the commas out, or put spaces for them",
               list);
    add_ranges(numbers, list, limit, at);
}

static int read_kib(const char *text, origin at)
{
    static const char *const units[] = {"k kb kib", "m mb mib", "g gb gib"};
    char *unit = NULL;
    const double number = strtod(text, &unit);
    for (int i = 0; i < LENGTH(units); i++) {
        const double kib = number * (1 << 10 * i);
        if (is_one_of(unit + strspn(unit, " "), units[i]) && kib >= 1 && kib <= 1 << 30)
            return (int)kib;
    }
    refuse(at, "\"%.40s\" is not a size from 1K to 1024G, such as 512K or 1.5G", text);
}

void select_footprints(selection *s, const char *list, origin at)
{
    sheet items = {.next = list, .at = at, .separators = ",;"};
    char item[CELL_SIZE];
    while (next_cell(&items, item))
        add_number(&s->footprints_kib, read_kib(item, at), at);
}

static int64_t next_in(range r, int64_t n)
{
    return r.geometric ? n * r.step : n + r.step;
}

static bool in_range(range r, int order)
{
    int64_t n = r.first;
    while (r.geometric && n < order)
        n = next_in(r, n);
    return order >= n && order <= r.last && (r.geometric ? n == order : (order - n) % r.step == 0);
}

static bool allows(const range_list *wanted, int value)
{
    bool found = wanted->count == 0;
    for (int i = 0; i < wanted->count; i++)
        found |= in_range(wanted->ranges[i], value);
    return found;
}

static bool allows_sizes(const member_sizes *wanted, const member_sizes *sizes)
{
    return !wanted || (wanted->kind == sizes->kind && wanted->list == sizes->list);
}

bool passes(const selection *s, const bench_case *c)
{
    return (s->routines == 0 || (s->routines >> place_of_routine(c->routine) & 1)) &&
           (s->types == 0 || (s->types >> c->type & 1)) &&
           allows(&s->footprints_kib, c->footprint_kib) && allows(&s->orders, c->shape.n) &&
           allows(&s->rows, c->shape.m) && (s->k == 0 || s->k == c->shape.k) &&
           allows(&s->right_hand_sides, c->shape.nrhs) && allows(&s->counts, c->count) &&
           allows_sizes(s->sizes, c->sizes) &&
           !(c->sizes->kind == SIZES_FIXED ? s->only_variable : s->only_fixed);
}

static case_list filtered_cases(const selection *s)
{
    if (s->footprints_kib.count > 0)
        refuse((origin){"--footprint", 0}, "it does not go with --cases, which gives the batches");
    case_list list = read_case_file(s->case_file, s->variants);
    const int read = list.count;
    list.count = 0;
    for (int i = 0; i < read; i++)
        if (passes(s, &list.cases[i]))
            list.cases[list.count++] = list.cases[i];
    if (list.count == 0)
        refuse((origin){s->case_file, 0}, "%s",
               read > 0 ? "no case passes the filters" : "there is no case to run");
    return list;
}

/* Replaces each case by one for each of the numbers, which goes into the field at `offset`. */
static void multiply(case_list *list, const range_list *numbers, size_t offset)
{
    if (numbers->count == 0)
        return;
    case_list product = {0};
    for (bench_case *c = list->cases; c < list->cases + list->count; c++)
        for (const range *r = numbers->ranges; r < numbers->ranges + numbers->count; r++)
            for (int64_t n = r->first; n <= r->last; n = next_in(*r, n)) {
                *(int *)((char *)c + offset) = (int)n;
                add_case(&product, *c, (origin){0});
            }
    free(list->cases);
    *list = product;
}

/* The order varies fastest. A routine takes a list only of the sizes that it has. */
static void add_cases_of(case_list *list, const selection *s, const routine *r, shoal_type type)
{
    const origin at = {0};
    case_list own = {0};
    add_case(&own, (bench_case){r, type, {.k = s->k}, .sizes = s->sizes, s->variants}, at);
    multiply(&own, &s->footprints_kib, offsetof(bench_case, footprint_kib));
    multiply(&own, &s->counts, offsetof(bench_case, count));
    if (has_axis(r, AXIS_NRHS))
        multiply(&own, &s->right_hand_sides, offsetof(bench_case, shape.nrhs));
    multiply(&own, &s->rows, offsetof(bench_case, shape.m));
    multiply(&own, &s->orders, offsetof(bench_case, shape.n));
    for (int i = 0; i < own.count; i++)
        add_case(list, completed_case(own.cases[i], at), at);
    free(own.cases);
}

static case_list generated_cases(selection *s)
{
    const origin at = {"--sizes", 0};
    if (!s->sizes)
        s->sizes = sizes_named(s->only_variable ? "uniform" : "", NULL, at);
    if (s->sizes->kind == SIZES_FIXED ? s->only_variable : s->only_fixed)
        refuse(at, "it contradicts %s", s->only_fixed ? "--fixed" : "--variable");
    if (s->counts.count > 0 && s->footprints_kib.count > 0)
        refuse((origin){"--footprint", 0}, "it contradicts --batch");
    if (s->orders.count == 0 && s->sizes->kind == SIZES_LISTED)
        add_number(&s->orders, s->sizes->largest, at);
    if (s->orders.count == 0)
        select_orders(s, "8,32,128", at);
    s->routines = s->routines ? s->routines : UINT64_MAX;
    s->types = s->types ? s->types : 1U << SHOAL_D;

    case_list list = {0};
    for (int i = 0; routine_at(i); i++)
        for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++)
            if ((s->routines >> i & 1) && (s->types >> type & 1))
                add_cases_of(&list, s, routine_at(i), type);
    return list;
}

case_list selected_cases(selection s)
{
    return s.case_file ? filtered_cases(&s) : generated_cases(&s);
}
