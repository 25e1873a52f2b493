#include "bench/selection.h"

#include "bench/case_file.h"
#include "bench/sheet.h"

#include <ctype.h>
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

static range read_range(const char *text, origin at)
{
    sheet parts = {.next = text, .at = at, .separators = ":-"};
    char part[CELL_SIZE];
    range r = {.step = 1};
    next_cell(&parts, part);
    r.first = r.last = whole_number(part, MAX_EXTENT, at, "an order");
    if (next_cell(&parts, part))
        r.last = whole_number(part, MAX_EXTENT, at, "the end of a range");
    if (next_cell(&parts, part)) {
        r.geometric = tolower((unsigned char)*part) == 'x';
        r.step = whole_number(part + r.geometric, MAX_EXTENT, at, "a step");
    }
    if (!parts.row_ended || r.first < 1 || r.last < r.first || r.step < 1 + r.geometric)
        refuse(at,
               "\"%s\" is not an order or a rising range, such as 32, 31:34, 8:64:8 or 4:512:x2",
               text);
    return r;
}

void select_orders(selection *s, const char *list, origin at)
{
    sheet items = items_of(list, at);
    char item[CELL_SIZE];
    while (next_cell(&items, item)) {
        if (s->range_count == MAX_RANGES)
            refuse(at, "there are more orders and ranges than the limit of %d", MAX_RANGES);
        check_not_thousands(item, at);
        s->orders[s->range_count++] = read_range(item, at);
    }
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

static bool allows(int wanted, int value)
{
    return wanted == 0 || wanted == value;
}

static bool allows_sizes(const member_sizes *wanted, const member_sizes *sizes)
{
    return !wanted || (wanted->kind == sizes->kind && wanted->list == sizes->list);
}

static bool passes(const selection *s, const bench_case *c)
{
    bool has_order = s->range_count == 0;
    for (int i = 0; i < s->range_count; i++)
        has_order |= in_range(s->orders[i], c->shape.n);
    return has_order && (s->routines >> place_of_routine(c->routine) & 1) &&
           (s->types >> c->type & 1) && allows(s->m, c->shape.m) && allows(s->k, c->shape.k) &&
           allows(s->nrhs, c->shape.nrhs) && allows(s->count, c->count) &&
           allows_sizes(s->sizes, c->sizes) &&
           !(c->sizes->kind == SIZES_FIXED ? s->only_variable : s->only_fixed);
}

static case_list filtered_cases(selection *s)
{
    case_list list = read_case_file(s->case_file, s->variants);
    const int read = list.count;
    s->types = s->types ? s->types : ~0U;
    list.count = 0;
    for (int i = 0; i < read; i++)
        if (passes(s, &list.cases[i]))
            list.cases[list.count++] = list.cases[i];
    if (list.count == 0)
        refuse((origin){s->case_file, 0}, "%s",
               read > 0 ? "no case passes the filters" : "there is no case to run");
    return list;
}

static void add_orders(case_list *list, const selection *s, const routine *r, shoal_type type)
{
    const origin at = {0};
    bench_case c = {r, type, {s->m, 0, s->k, s->nrhs}, s->count, s->sizes, s->variants};
    for (int i = 0; i < s->range_count; i++)
        for (int64_t n = s->orders[i].first; n <= s->orders[i].last; n = next_in(s->orders[i], n)) {
            c.shape.n = (int)n;
            add_case(list, completed_case(c, at), at);
        }
}

static case_list generated_cases(selection *s)
{
    const origin at = {"--sizes", 0};
    if (!s->sizes)
        s->sizes = sizes_named(s->only_variable ? "uniform" : "", NULL, at);
    if (s->sizes->kind == SIZES_FIXED ? s->only_variable : s->only_fixed)
        refuse(at, "it contradicts %s", s->only_fixed ? "--fixed" : "--variable");
    if (s->range_count == 0 && s->sizes->kind == SIZES_LISTED)
        s->orders[s->range_count++] = (range){s->sizes->largest, s->sizes->largest, 1, false};
    if (s->range_count == 0)
        select_orders(s, "8,32,128", at);
    s->types = s->types ? s->types : 1U << SHOAL_D;

    case_list list = {0};
    for (int i = 0; routine_at(i); i++)
        for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++)
            if ((s->routines >> i & 1) && (s->types >> type & 1))
                add_orders(&list, s, routine_at(i), type);
    return list;
}

case_list selected_cases(selection s)
{
    s.routines = s.routines ? s.routines : UINT64_MAX;
    return s.case_file ? filtered_cases(&s) : generated_cases(&s);
}
