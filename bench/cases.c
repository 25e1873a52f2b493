#include "bench/cases.h"

#include "bench/sheet.h"

#include <stdio.h>
#include <string.h>

/* In the order of their bits. */
static const char *const variant_words[] = {
    "upper", "trans", "right", "weights", "row-major", "pointers", "padded", "backward", "rowwise"};

static int completed_extent(const bench_case *c, axis a, int given, origin at)
{
    static const char *const names[] = {[AXIS_M] = "m", [AXIS_K] = "k", [AXIS_NRHS] = "nrhs"};
    const routine *r = c->routine;
    const int n = c->shape.n;
    if (a != AXIS_M && !has_axis(r, a))
        return 0;
    if (given == 0 && follows_order(r, a))
        return a == AXIS_M ? n : c->shape.m;
    if (given == 0)
        return a == AXIS_K ? 4 * n : 1;
    if (given != n && !has_axis(r, a))
        refuse(at, "m is %d and n is %d, but %s takes a square matrix", given, n, r->name);
    if (given != n && follows_order(r, a) && c->sizes->kind != SIZES_FIXED)
        refuse(at, "%s is %d and n is %d, but in a variable batch of %s they are equal", names[a],
               given, n, r->name);
    return given;
}

/* The defaults would hide a misspelt or forgotten column. */
static void note_missing_columns(const member_sizes *sizes)
{
    if (!sizes->has_pivots && (sizes->ignored || sizes->has_levels))
        note("%s: there is no column \"npiv\", so a front has k pivots, or half its order",
             sizes->name);
    if (sizes->ignored && !(sizes->has_pivots && sizes->has_levels))
        note("%s: \"%.40s\" is ignored; the columns are level, nfront and npiv", sizes->name,
             sizes->ignored);
}

/* Of a list of fronts, n selects some. Any other routine takes the whole list. */
static void complete_from_list(bench_case *c, origin at)
{
    const member_sizes *sizes = c->sizes;
    c->shape.n = c->shape.n > 0 ? c->shape.n : sizes->largest;
    const int taken = count_within(sizes, c->shape.n);
    c->count = c->count > 0 || c->footprint_kib > 0 ? c->count : taken;
    if (!c->routine->of_fronts && taken < sizes->length)
        refuse(at, "n is %d, but %s has a member of order %d", c->shape.n, sizes->name,
               sizes->largest);
    if (taken == 0)
        refuse(at, "n is %d, but every front of %s is larger", c->shape.n, sizes->name);
    if (c->routine->of_fronts)
        note_missing_columns(sizes);
}

int pivots_of_order(const bench_case *c, int order)
{
    return c->shape.k > 0 ? smaller(c->shape.k, order) : pieces(order, 2);
}

/* A front that is factored needs no right-hand sides, and one in a variable batch no k. */
static void complete_front(bench_case *c, origin at)
{
    if (c->routine->roles[0].flow == INPUT)
        c->shape.nrhs = larger(c->shape.nrhs, 1);
    if (c->sizes->kind == SIZES_FIXED)
        c->shape.k = pivots_of_order(c, c->shape.n);
    else if (c->shape.k > 0 && c->sizes->has_pivots)
        refuse(at, "k is %d, but %s gives each front's pivots", c->shape.k, c->sizes->name);
}

bench_case completed_case(bench_case c, origin at)
{
    if (c.sizes->kind == SIZES_LISTED)
        complete_from_list(&c, at);
    if (c.shape.n == 0)
        refuse(at, "n must be at least 1");
    c.shape.m = completed_extent(&c, AXIS_M, c.shape.m, at);
    if (c.routine->of_fronts) {
        complete_front(&c, at);
    } else {
        c.shape.k = completed_extent(&c, AXIS_K, c.shape.k, at);
        c.shape.nrhs = completed_extent(&c, AXIS_NRHS, c.shape.nrhs, at);
    }
    if (c.routine->of_reflectors)
        c.shape.k = smaller(c.shape.k, c.shape.m);
    c.variants &= c.routine->variants | LAYOUT_VARIANTS;
    if (largest_operand(&c) > MAX_MEMBER_ENTRIES)
        refuse(at, "a member of %s would have %lld entries, above the limit of %d (8192 x 8192)",
               c.routine->name, (long long)largest_operand(&c), MAX_MEMBER_ENTRIES);
    if (c.sizes->kind != SIZES_FIXED && c.count > MAX_VARIABLE_COUNT)
        refuse(at, "batch is %d, above the limit of %d for variable sizes", c.count,
               MAX_VARIABLE_COUNT);
    return c;
}

void add_case(case_list *list, bench_case c, origin at)
{
    if (list->count == MAX_CASES)
        refuse(at, "there are more cases than the limit of %d", MAX_CASES);
    if (!list->cases)
        list->cases = host_array(MAX_CASES, sizeof c);
    list->cases[list->count++] = c;
}

bool are_akin(const bench_case *a, const bench_case *b)
{
    return a->routine == b->routine && a->type == b->type && a->footprint_kib == b->footprint_kib &&
           (a->sizes->kind == SIZES_FIXED) == (b->sizes->kind == SIZES_FIXED);
}

unsigned all_variants(const bench_case *c)
{
    return c->variants | c->routine->implied;
}

shape shape_of_order(const bench_case *c, int order)
{
    return (shape){.m = order,
                   .n = order,
                   .k = follows_order(c->routine, AXIS_K) ? order : c->shape.k,
                   .nrhs = follows_order(c->routine, AXIS_NRHS) ? order : c->shape.nrhs};
}

int64_t largest_operand(const bench_case *c)
{
    int64_t largest = 1;
    for (int i = 0; i < MAX_ROLES; i++) {
        const role *r = &c->routine->roles[i];
        const int64_t entries = (int64_t)extent(c->shape, r->rows) * extent(c->shape, r->columns);
        largest = entries > largest ? entries : largest;
    }
    return largest;
}

shoal_type read_precision(const char *word, origin at)
{
    static const char *const names[] = {[SHOAL_S] = "s single float float32",
                                        [SHOAL_D] = "d double float64",
                                        [SHOAL_C] = "c complex64",
                                        [SHOAL_Z] = "z complex128"};
    for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++)
        if (is_one_of(word, names[type]))
            return type;
    refuse(at, "the precision is \"%.40s\", but must be s, d, c or z", word);
}

char precision_letter(shoal_type type)
{
    return "sdcz"[type - SHOAL_S];
}

static unsigned read_variant(const char *word, origin at)
{
    char names[NAMES_SIZE];
    for (int i = 0; i < LENGTH(variant_words); i++)
        if (is_one_of(word, variant_words[i]))
            return 1U << i;
    if (*word && !is_one_of(word, "plain " NO_VALUE))
        refuse(at, "there is no variant \"%.40s\"; take any of %s", word,
               variant_names(~0U, names));
    return 0;
}

unsigned read_variants(const char *words, origin at)
{
    sheet s = {.next = words, .at = at, .separators = "+, "};
    char word[CELL_SIZE];
    unsigned variants = 0;
    while (next_cell(&s, word))
        variants |= read_variant(word, at);
    return variants;
}

const char *variant_names(unsigned variants, char names[NAMES_SIZE])
{
    int length = 0;
    *names = '\0';
    for (int i = 0; i < LENGTH(variant_words); i++)
        if (variants >> i & 1)
            length += snprintf(names + length, (size_t)(NAMES_SIZE - length), "%s%s",
                               length > 0 ? "+" : "", variant_words[i]);
    return names;
}
