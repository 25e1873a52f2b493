#include "bench/tune/tune.h"

#include "api/queue.h"
#include "aux/tuning_file.h"
#include "bench/tune/contest.h"
#include "bench/tune/output.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_BUDGET = 600, PROGRESS_SECONDS = 10, LARGEST_QUICK_ORDER = 128 };

/* The budget may end at any time, so each round fills the gaps that those before it left. 0 stands
 * for the case's own count, or without one for a full batch. */
static const int count_of_round[] = {0, 1, 16, 256, 4, 64, LARGEST_SMALL_BATCH, 2, 8, 32, 128, 512};

void prepare_tuning(options *o)
{
    selection *s = &o->selection;
    if (!s->case_file && s->orders.count == 0 && !(s->sizes && s->sizes->kind == SIZES_LISTED))
        select_orders(s, "4:512:x2,6:384:x2", (origin){0});
    s->types = s->types ? s->types : ~0U;
    o->budget = o->budget > 0 ? o->budget : DEFAULT_BUDGET;
    o->output = o->output ? o->output : "shoal-tuning.txt";
    check_output(o->output);
    unsetenv("SHOAL_TUNING"); /* the new file has to stand by itself, and may replace a bad one */
}

static int order_of(const bench_case *c)
{
    return larger(c->shape.m, c->shape.n);
}

/* Small orders and the operations that do not split go first: they are the pieces of the others. */
static int compare_cases(const void *a, const void *b)
{
    const bench_case *x = a, *y = b;
    const int differences[] = {order_of(x) - order_of(y),
                               can_split(x->routine->op) - can_split(y->routine->op),
                               place_of_routine(x->routine) - place_of_routine(y->routine)};
    for (int i = 0; i < LENGTH(differences); i++)
        if (differences[i] != 0)
            return differences[i];
    return (int)x->type - (int)y->type;
}

/* 0 if the case sits the round out. */
static int count_in_round(const machine *m, const bench_case *c, int round)
{
    if (round == 0)
        return c->count > 0 ? c->count : full_count(m, c);
    const bool is_free = c->count == 0 && c->footprint_kib == 0 && c->sizes->kind == SIZES_FIXED;
    return is_free && count_of_round[round] < full_count(m, c) ? count_of_round[round] : 0;
}

static void add_rounds(case_list *all, const machine *m, case_list asked, bool large)
{
    for (int round = 0; round < LENGTH(count_of_round); round++)
        for (int i = 0; i < asked.count; i++) {
            bench_case c = asked.cases[i];
            c.count = count_in_round(m, &c, round);
            if (c.count > 0 && (order_of(&c) > LARGEST_QUICK_ORDER) == large)
                all->cases[all->count++] = c;
        }
}

/* Large orders wait for all rounds of the others, since they would use up the budget. */
static case_list in_rounds(const machine *m, case_list asked)
{
    const size_t most = LENGTH(count_of_round) * (size_t)asked.count;
    case_list all = {host_array(most + 1, sizeof(bench_case)), 0};
    qsort(asked.cases, (size_t)asked.count, sizeof(bench_case), compare_cases);
    add_rounds(&all, m, asked, false);
    add_rounds(&all, m, asked, true);
    return all;
}

/* Returns the number of cases that were finished. */
static int tune_cases(tuner *t, case_list list, int budget)
{
    const double start = omp_get_wtime();
    double last_note = start;
    t->deadline = start + budget;
    for (int i = 0; i < list.count; i++) {
        const bench_case *c = &list.cases[i];
        tune_case(t, c);
        if (shoal_queue_sync(t->machine->queue) == SHOAL_DEVICE_ERROR) {
            note("the device takes no more work: %s", shoal_queue_error(t->machine->queue));
            t->faults++;
            return i;
        }
        if (!has_time(t)) {
            note("the budget ran out; a larger --budget would reach the other cases");
            return i;
        }
        if (omp_get_wtime() - last_note >= PROGRESS_SECONDS) {
            last_note = omp_get_wtime();
            note("%d of %d cases after %.0f s, at order %d and count %d", i + 1, list.count,
                 last_note - start, c->shape.n, c->count);
        }
    }
    return list.count;
}

int tune(machine *m, case_list asked, const options *o)
{
    static tuner t;
    t.machine = m;
    t.findings.device = m->queue->device;
    t.findings.built_in = m->queue->tuning;
    const char *name = shoal_queue_device(m->queue);
    const case_list list = in_rounds(m, asked);

    note("tuning %d cases on the %s, for at most %d s", list.count, name, o->budget);
    const int done = tune_cases(&t, list, o->budget);
    for (operation op = 0; op < OP_COUNT; op++)
        if (t.full[op])
            note("%s has reached the limit of %d rules, so some candidates were left out",
                 operation_name(op), MAX_FILE_RULES);
    const int rules = write_output(o->output, &t.findings, &m->queue->tuning);
    printf("%s: %d rules for the %s, from %d of %d cases\n", o->output, rules, name, done,
           list.count);
    free(list.cases);
    free(t.findings.list);
    return t.faults;
}
