#include "bench/plans.h"

#include "api/queue.h"
#include "bench/roster.h"
#include "bench/sheet.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NARROWEST_PANEL = 8, WIDEST_PANEL = 128 };

/* The call that has the case's largest member. */
static level top_call(const bench_case *c)
{
    if (!c->routine->of_fronts)
        return (level){0, c->count, c->shape};
    const roster r = roster_of(c);
    const level top = top_level(r);
    free_roster(r);
    return top;
}

problem problem_of(const bench_case *c)
{
    const level top = top_call(c);
    const shape s = top.bounds;
    problem p = {.order = larger(s.m, s.n), .breadth = s.nrhs};
    if (c->routine->table_sizes)
        p = c->routine->table_sizes(s);
    p.op = c->routine->op;
    p.type = c->type;
    p.count = top.count;
    p.variable = c->sizes->kind != SIZES_FIXED;
    if (p.op == OP_COPY || p.op == OP_GEMM) {
        p.breadth = smaller(s.m, s.n);
        p.beside = s.k;
    } else if (p.op == OP_GETRF || p.op == OP_LASWP || c->routine->of_fronts) {
        p.order = s.m;
        p.breadth = s.n;
        p.beside = c->routine == routine_named("inverse") ? s.n : s.nrhs;
    }
    if (p.op == OP_LASWP)
        p.beside = s.m;
    return p;
}

static void write_name(char name[PLAN_SIZE], const char *kernel_name, int parameter)
{
    snprintf(name, PLAN_SIZE, "%.40s %d", kernel_name, parameter);
}

static void add_plan(plan_list *list, const char *kernel_name, int parameter)
{
    if (list->count == MAX_PLANS)
        refuse((origin){"--plan", 0}, "there are more plans than the limit of %d", MAX_PLANS);
    write_name(list->names[list->count++], kernel_name, parameter);
}

void request_plan(plan_list *list, const char *text, origin at)
{
    if (is_one_of(text, "all")) {
        list->all = true;
        return;
    }
    sheet words = {.next = text, .at = at, .separators = " :,="};
    char kernel_name[CELL_SIZE];
    char parameter[CELL_SIZE];
    if (!next_cell(&words, kernel_name) || !next_cell(&words, parameter) || !words.row_ended)
        refuse(at, "\"%s\" is neither \"all\" nor a kernel and its parameter, such as \"split 32\"",
               text);
    lower_case(kernel_name);
    add_plan(list, kernel_name, whole_number(parameter, INT_MAX, at, "the parameter"));
}

/* Its parameter is then their width, and no panel is split again. */
static bool splits_into_panels(operation op)
{
    return op == OP_GEQRF || op == OP_UNMQR || op == OP_HETRF || op == OP_HETRD || op == OP_HEEV;
}

void plans_for(plan_list *list, const plan_list *requested, const shoal_queue *queue,
               const bench_case *c)
{
    *list = *requested;
    if (!requested->all) {
        list->count = larger(list->count, 1);
        return;
    }
    const problem p = problem_of(c);
    for (const kernel *const *k = queue->device->backend->kernels; *k; k++)
        for (int i = 0; (*k)->op == p.op && i < LENGTH((*k)->parameters) && (*k)->parameters[i];
             i++)
            add_plan(list, (*k)->name, (*k)->parameters[i]);
    const int columns = p.op == OP_HETRF ? p.order : p.breadth;
    if (splits_into_panels(p.op))
        for (int width = NARROWEST_PANEL; width <= WIDEST_PANEL && width < 2 * columns; width *= 2)
            add_plan(list, "split", width);
    else
        add_plan(list, "split", larger(1, pieces(p.op == OP_GETRF ? p.breadth : p.order, 2)));
}

/* A rule has only upper limits, so the first rule, to split, would take the pieces as well. This
 * moves it behind the others, and makes those stop just short of the problem. A factorization with
 * a solve splits into those two, so there the pieces are less broad, not smaller. So is
 * the left half of getrf. */
static void split_only_at_top(tuning *t, problem p)
{
    rule *rules = t->rules[p.op];
    const int last = t->rule_count[p.op] - 1;
    const rule split = rules[0];
    const bool sheds_solve =
        (p.op == OP_POTRF || p.op == OP_GETRF_NOPIV) && p.breadth > 0 && !p.variable;
    for (int i = 0; i < last; i++) {
        rules[i] = rules[i + 1];
        if (sheds_solve)
            rules[i].breadth = 0;
        else if (p.op == OP_GETRF && rules[i].order >= p.order)
            rules[i].breadth = smaller(rules[i].breadth, p.breadth - 1);
        else
            rules[i].order = smaller(rules[i].order, p.order - 1);
    }
    rules[last] = split;
}

bool force_plan(shoal_queue *queue, const char *rules, const bench_case *c, const char *name)
{
    if (*name == '\0')
        return queue_set_rules(queue, rules) == SHOAL_OK;
    const problem p = problem_of(c);
    const size_t size = strlen(rules) + 2 * (size_t)PLAN_SIZE;
    char *text = host_array(size, 1);
    snprintf(text, size, "%s * * * * %s\n%s", operation_name(p.op), name, rules);
    const bool exists = queue_set_rules(queue, text) == SHOAL_OK;
    free(text);

    char chosen[PLAN_SIZE];
    name_current_plan(queue, c, chosen);
    if (!exists || strcmp(chosen, name) != 0)
        return false;
    const rule forced = queue->tuning.rules[p.op][0];
    if (forced.kernel || splits_into_panels(p.op))
        return true;
    split_only_at_top(&queue->tuning, p);
    /* No rule tells gesv from its getrf, which thus has to be split as well. */
    return p.op != OP_GETRF || p.breadth > forced.parameter;
}

void name_current_plan(const shoal_queue *queue, const bench_case *c, char name[PLAN_SIZE])
{
    const plan p = tuning_plan(&queue->tuning, queue->device, problem_of(c));
    write_name(name, p.kernel ? p.kernel->name : "split", p.parameter);
    if (c->routine->unplanned)
        *name = '\0';
}
