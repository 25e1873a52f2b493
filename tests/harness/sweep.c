#include "tests/harness/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under racecheck, whole lists take too long. */
static bool is_sampled(const trial *t)
{
    const char *every = getenv("SHOAL_TEST_EVERY");
    return !every || t->number % larger((int)strtol(every, NULL, 10), 1) == 0;
}

static void check_sampled(trial *t)
{
    if (is_sampled(t))
        check_trial(t);
}

static shoal_type nth_type(int n)
{
    return SHOAL_S + n % 4;
}

static void check_orders(const routine *r)
{
    static const int orders[] = {1,  2,  3,  4,  5,  7,  8,   9,   15,  16,  17,  24,  31, 32,
                                 33, 48, 63, 64, 65, 97, 127, 128, 129, 161, 200, 257, 300};
    for (int i = 0; i < LENGTH(orders) && orders[i] <= by_scale(300, 129); i++) {
        const int trials = orders[i] <= 33   ? by_scale(8, 4)
                           : orders[i] <= 65 ? by_scale(4, 2)
                                             : by_scale(2, 1);
        for (int n = 0; n < trials; n++) {
            trial t = draw_trial(r);
            t.type = nth_type(i * trials + n);
            set_order(&t, orders[i]);
            check_sampled(&t);
        }
    }
}

static void check_variants(const routine *r)
{
    for (int n = 0;; n++) {
        trial t = draw_trial(r);
        if (!choose_variant(&t, n / 4))
            return;
        t.type = nth_type(n);
        t.count = smaller(t.count, 3);
        check_sampled(&t);
    }
}

static void check_layouts(const routine *r)
{
    static const unsigned views[] = {0, TRANSPOSED, CONJUGATED | SELECTED, DISPLACED,
                                     VIEW_COMBINATIONS - 1};
    for (storage s = 0; s < STORAGE_COUNT; s++)
        for (int v = 0; v < LENGTH(views); v++) {
            trial t = draw_trial(r);
            t.ragged = s >= VARIABLE && v % 2 ? RAGGED : 0;
            set_layouts(&t, (layout){s, views[v]});
            check_sampled(&t);
        }
}

static void check_counts(const routine *r)
{
    static const int counts[] = {1, 7, 31, 32, 33, 127, 129, 257, 1025};
    for (int i = 0; i < LENGTH(counts) - by_scale(0, 1); i++) {
        trial t = draw_trial(r);
        t.size.k = smaller(t.size.k, 5);
        t.size.rhs = smaller(t.size.rhs, 3);
        t.count = counts[i];
        check_sampled(&t);
    }
}

void check_every_shape(const routine *r)
{
    check_orders(r);
    check_variants(r);
    check_layouts(r);
    check_counts(r);
}

/* After the rules that the trial has. */
static void add_splits(trial *t, int block_size)
{
    size_t used = strlen(t->rules);
    for (operation op = 0; op < OP_COUNT; op++)
        if (can_split(op))
            used +=
                (size_t)snprintf(t->rules + used, sizeof t->rules - used, "%s%s * * * * split %d",
                                 used > 0 ? "\n" : "", operation_name(op), block_size);
}

void force_recursion(trial *t, int block_size)
{
    t->rules[0] = '\0';
    add_splits(t, block_size);
}

/* A kernel and one of its parameters; beyond the last, no kernel. */
static plan nth_kernel(operation op, int n)
{
    for (const kernel *const *k = main_stage()->queue->device->backend->kernels; *k; k++)
        for (int i = 0; (*k)->op == op && i < LENGTH((*k)->parameters) && (*k)->parameters[i]; i++)
            if (n-- == 0)
                return (plan){.kernel = *k, .parameter = (*k)->parameters[i]};
    return (plan){0};
}

static void force_kernel(trial *t, plan p)
{
    (void)snprintf(t->rules, sizeof t->rules, "%s * * * * %s %d", operation_name(p.kernel->op),
                   p.kernel->name, p.parameter);
}

bool force_step(trial *t, int block_size, operation step, int n)
{
    const plan p = nth_kernel(step, n);
    if (!p.kernel)
        return false;
    force_kernel(t, p);
    add_splits(t, block_size);
    return true;
}

enum { BUILT_IN_TABLE, RECURSION, FIRST_KERNEL };

static plan kernel_of_setting(const trial *t)
{
    return nth_kernel(t->routine->op, t->setting / 4 - FIRST_KERNEL);
}

trial setting_from(const routine *r, int setting)
{
    for (;; setting++) {
        trial t = draw_trial(r);
        choose_variant(&t, 0);
        t.setting = setting;
        t.type = nth_type(setting);
        const plan p = kernel_of_setting(&t);
        if (p.kernel)
            force_kernel(&t, p);
        else if (setting / 4 == RECURSION)
            force_recursion(&t, 1 + setting % 2);
        else if (setting / 4 != BUILT_IN_TABLE)
            return (trial){0};
        if (is_selected(&t) && is_sampled(&t))
            return t;
    }
}

/* An inverse solves for as many right-hand sides as it has columns. */
static bool solves(const routine *r)
{
    return r->traits & HAS_RHS || (r->op == OP_GETRF && !(r->traits & RECTANGULAR));
}

static problem problem_of(const trial *t, int m, int n)
{
    const routine *r = t->routine;
    const int rhs = t->without_rhs || !solves(r) ? 0 : r->traits & HAS_RHS ? t->size.rhs : n;
    problem p = {.op = r->op, .type = t->type, .order = m, .breadth = n, .count = t->count};
    p.variable = t->front == COUNTED;
    if (r->op == OP_GETRF || r->op == OP_UNMQR || r->traits & FRONTAL)
        p.beside = rhs;
    else if (r->op == OP_GEMM)
        p.beside = t->size.k;
    else if (r->op == OP_LASWP)
        p.beside = m;
    else if (r->traits & HAS_BLOCK)
        p.breadth = t->size.k;
    else if (r->op == OP_TRSM || r->spoil)
        p.breadth = rhs;
    return p;
}

static bool accepts(plan p, const trial *t, int m, int n)
{
    p.problem = problem_of(t, m, n);
    for (int o = 0; o < operand_count(t->routine); o++)
        p.problem.variable |= t->layouts[o].storage >= VARIABLE;
    return !p.kernel->accepts || p.kernel->accepts(t->stage->queue->device, &p);
}

/* The largest order worth giving to the kernel, or 0 if it takes none. */
static int largest_order(plan p, const trial *t)
{
    const int beyond_reach = by_scale(1025, 193);
    int order = beyond_reach;
    while (order > 0 && !accepts(p, t, order, order))
        order--;
    return order == beyond_reach ? by_scale(260, 90) + random_below(by_scale(40, 12)) : order;
}

/* Tightens the trial's maxima, drops right-hand sides and changes the terms, so that the kernel may
 * accept it. Returns its largest order. */
static int bring_within_reach(plan p, trial *t)
{
    for (int o = 0; o < SLOTS; o++)
        if (t->layouts[o].storage == LOOSE)
            t->layouts[o].storage = VARIABLE;
    while (t->size.rhs > 1 && largest_order(p, t) == 0)
        t->size.rhs /= 2;
    if (t->routine->op == OP_GEMM && largest_order(p, t) == 0)
        t->size.k = p.parameter + (p.parameter < t->size.k ? -random_below(3) : random_below(40));
    return largest_order(p, t);
}

void fit_order(trial *t, int limit)
{
    const plan p = kernel_of_setting(t);
    const int largest = p.kernel ? bring_within_reach(p, t) : 0;
    const int order = largest > 0 ? smaller(largest, limit) : limit;
    set_order(t, order - random_below(order / 2 + 1));
}

trial draw_on_path(const routine *r, path p)
{
    const bool variable = p == BY_CLASSES || p == RECURSIVE_BY_CLASSES;
    const bool recursive = p == RECURSIVE || p == RECURSIVE_BY_CLASSES;
    trial t = draw_trial(r);
    t.count = 7;
    t.ragged = variable ? RAGGED : 0;
    for (int o = 0; o < SLOTS; o++)
        t.layouts[o].storage = variable ? VARIABLE + random_below(3) : random_below(VARIABLE);
    if (recursive)
        force_recursion(&t, 3);
    set_order(&t, recursive ? 7 + random_below(4) : 2 + random_below(40));
    return t;
}

/* The first round takes the largest order, and the later ones ever smaller ones. */
static int order_in_round(int largest, int round)
{
    const int limit = largest > 64 ? larger(largest >> (round - 1) / 2, 40) : largest;
    return round == 0 ? largest : 1 + random_below(limit);
}

/* Returns whether the kernel took the trial. */
static bool check_kernel(const routine *r, plan p, shoal_type type, int round)
{
    trial t = draw_trial(r);
    t.type = type;
    force_kernel(&t, p);
    const int largest = bring_within_reach(p, &t);
    if (largest == 0)
        return false;
    set_order(&t, order_in_round(largest, round));
    if (round == 0 && !(r->traits & FRONTAL))
        t.size.m = t.size.n = largest;
    check_sampled(&t);
    return true;
}

/* A kernel that pivots may take far more rows than columns. */
static void check_tallest_panel(const routine *r, plan p, shoal_type type)
{
    trial t = draw_trial(r);
    t.type = type;
    t.count = 2;
    force_kernel(&t, p);
    t.size.n = smaller(bring_within_reach(p, &t), by_scale(40, 9));
    t.size.m = by_scale(2100, 1101);
    while (t.size.m > t.size.n && !accepts(p, &t, t.size.m, t.size.n))
        t.size.m--;
    if (t.size.m > t.size.n && t.size.n > 0)
        check_sampled(&t);
}

void check_recursion(const routine *r)
{
    static const int block_sizes[] = {1, 2, 3, 3, 5, 8};
    for (int n = 0; n < by_scale(72, 24); n++) {
        trial t = draw_trial(r);
        const int block_size = block_sizes[n / 4 % LENGTH(block_sizes)];
        t.type = nth_type(n);
        t.count = smaller(t.count, 5);
        force_recursion(&t, block_size);
        set_order(&t, block_size + 1 + random_below(4 * block_size));
        check_sampled(&t);
    }
}

static bool is_available(const kernel *k)
{
    return main_stage()->queue->device->has_clusters || strcmp(k->name, "cluster") != 0;
}

void check_every_kernel(const routine *r)
{
    plan p = nth_kernel(r->op, 0);
    /* A back end may split every front. The CPU also takes Q and block reflectors in steps. */
    const bool in_steps =
        backend_under_test() == SHOAL_CPU && (r->op == OP_UNGQR || r->traits & HAS_BLOCK);
    cr_assert(p.kernel || r->op == COMPOSITE || r->traits & FRONTAL || in_steps,
              "the back end has no kernel for %s", r->name);
    for (int n = 0; p.kernel; p = nth_kernel(r->op, ++n)) {
        bool reached = false;
        for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++)
            for (int round = 0; round < by_scale(6, 3); round++)
                reached |= check_kernel(r, p, type, round);
        for (int i = 0; r->op == OP_GETRF && !solves(r) && i < by_scale(4, 1); i++)
            check_tallest_panel(r, p, nth_type(n + i));
        /* A kernel may factor without being able to solve. */
        cr_expect(reached || !is_available(p.kernel) || (solves(r) && r->spoil),
                  "%s %d takes no trial of %s", p.kernel->name, p.parameter, r->name);
    }
    if (r->op == COMPOSITE || can_split(r->op))
        check_recursion(r);
}
