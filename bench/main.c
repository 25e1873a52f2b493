/* shoal-bench: sets each case up once, then times and checks it under each plan. */
#include "api/queue.h"
#include "bench/check.h"
#include "bench/cpu/libraries.h"
#include "bench/options.h"
#include "bench/rule_file.h"
#include "bench/sheet.h"
#include "bench/summary.h"
#include "bench/tune/tune.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROGRESS_SECONDS = 10 };

typedef struct {
    options options;
    machine machine;
    report_layout layout;
    char *rules;
    int cases, rows, faults, misses;

    /* Of the trial that is running. */
    const measure *measure;
    result_list results;
} bench;

static void count_fault(bench *b, const bench_case *c, const char *plan_name, const char *fault)
{
    report_fault(c, plan_name, fault);
    b->faults++;
}

/* After a fault in a kernel, CUDA fails every later call of the process. */
static bool device_is_lost(const bench *b)
{
    return b->faults > 0 && shoal_queue_sync(b->machine.queue) == SHOAL_DEVICE_ERROR;
}

static void keep_result(result_list *list, const result *r)
{
    enum { GROWTH = 1024 };
    if (list->count % GROWTH == 0)
        list->rows = host_resize(list->rows, (size_t)list->count + GROWTH, sizeof *r);
    list->rows[list->count++] = *r;
}

/* `r` comes with what all plans of the case share. */
static void run_plan(bench *b, const workload *w, result r)
{
    name_current_plan(b->machine.queue, &w->c, r.plan);
    r.time = timing_of_shoal(w, b->options.runs);
    if (isnan(r.time.us)) {
        count_fault(b, &w->c, r.plan, shoal_queue_error(b->machine.queue));
        return;
    }
    const verdict v = check_shoal(w);
    r.error_ratio = v.ratio;
    r.wrong = *v.fault;
    r.measure = b->measure->of(w, &r, b->results);
    print_result(&r, b->layout);
    keep_result(&b->results, &r);
    b->rows++;
    if (r.wrong)
        count_fault(b, &w->c, r.plan, v.fault);
}

static void run_plans(bench *b, const workload *w, const plan_list *plans)
{
    const options *o = &b->options;
    result shared = {.c = w->c, .effort = effort_of(w)};
    shared.memory_us = memory_floor_us(w, shared.effort, o->rates);
    shared.floor_us = floor_us(w, shared.effort, o->rates, shared.memory_us);
    shared.peer_us = b->measure->needs_peer ? time_peer(w, o->runs) : NAN;
    shared.mkl_us = o->mkl_file ? time_mkl(w, o->runs) : NAN;
    for (int i = 0; i < plans->count && !device_is_lost(b); i++)
        if (force_plan(b->machine.queue, b->rules, &w->c, plans->names[i]))
            run_plan(b, w, shared);
}

static void run_case(bench *b, bench_case c)
{
    shoal_queue *queue = b->machine.queue;
    c.count = c.count > 0 ? c.count : default_count(&b->machine, &c);
    plan_list plans;
    plans_for(&plans, &b->options.plans, queue, &c);
    bool runnable = false;
    for (int i = 0; i < plans.count && !runnable; i++)
        runnable = force_plan(queue, b->rules, &c, plans.names[i]);
    if (!runnable)
        return;

    workload w;
    (void)queue_set_rules(queue, NULL); /* setting up calls lacpy, which is not yet on trial */
    if (set_up_workload(&w, &b->machine, &c, b->measure->needs_peer))
        run_plans(b, &w, &plans);
    else
        count_fault(b, &c, "", w.fault);
    free_workload(&w);
}

static void run_cases(bench *b, case_list list)
{
    const double start = omp_get_wtime();
    double last_note = start;
    for (int i = 0; i < list.count; i++) {
        run_case(b, list.cases[i]);
        if (device_is_lost(b)) {
            note("the device takes no more work, so %d cases were not run", list.count - i - 1);
            return;
        }
        const double now = omp_get_wtime();
        if (now - last_note >= PROGRESS_SECONDS) {
            note("%d of %d cases after %.0f s", i + 1, list.count, now - start);
            last_note = now;
        }
    }
}

static void run_trial(bench *b, trial *t)
{
    b->cases += t->cases.count;
    b->measure = t->measure;
    b->results.count = 0;
    run_cases(b, t->cases);
    if (b->options.sweep || b->options.summary)
        b->misses += print_summary(t, b->results, b->layout);
}

/* Without a sweep, all cases are one trial that has no bound. */
static int chosen_trials(trial trials[MAX_TRIALS], const options *o)
{
    if (o->sweep)
        return trials_of_sweep(trials, o->sweep, &o->selection);
    trials[0] = (trial){"Summary", o->no_peer ? &over_floor : &over_peer,
                        .cases = selected_cases(o->selection)};
    return 1;
}

static void open_bench(bench *b, const trial *first)
{
    options *o = &b->options;
    if (o->no_peer && first->measure->needs_peer)
        refuse((origin){"--no-peer", 0}, "this sweep compares with the peer");
    b->machine = open_machine(o->backend);
    b->rules = o->rules_file ? read_rule_file(o->rules_file, b->machine.queue) : host_string("", 0);
    if (o->mkl_file && b->machine.platform != &cpu_platform)
        refuse((origin){"--mkl", 0}, "it needs --backend cpu");
    b->layout = (report_layout){.csv = o->csv,
                                .peer = first->measure->needs_peer ? b->machine.platform->peer_name
                                                                   : "none",
                                .mkl_path = o->mkl_file ? open_mkl(o->mkl_file) : NULL,
                                .with_measure = o->sweep != NULL};
    if (o->rates.bytes == 0)
        o->rates = measure_rates(&b->machine, o->runs);
}

static int conclude(const bench *b)
{
    if (b->faults > 0) {
        note("rows that failed or were wrong: %d", b->faults);
        return EXIT_BAD_ROW;
    }
    if (b->rows == 0 && b->cases > 0)
        refuse((origin){"--plan", 0},
               "no plan could run any case; --plan all tries those that can");
    if (b->misses > 0)
        note("lines of the summary that miss a bound: %d", b->misses);
    return b->misses > 0 ? EXIT_MISSED : EXIT_SUCCESS;
}

static int run_tuner(options *o)
{
    prepare_tuning(o);
    case_list list = selected_cases(o->selection);
    machine m = open_machine(o->backend);
    const int faults = tune(&m, list, o);
    close_machine(&m);
    free(list.cases);
    return faults > 0 ? EXIT_BAD_ROW : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static bench b;
    trial trials[MAX_TRIALS];
    read_options(&b.options, argc, argv);
    if (b.options.tunes)
        return run_tuner(&b.options);
    const int count = chosen_trials(trials, &b.options);
    open_bench(&b, trials);
    for (int i = 0; i < count; i++) {
        if (i == 0 || !b.layout.csv)
            print_heading(&b.machine, b.options.rates, b.layout);
        if (!device_is_lost(&b))
            run_trial(&b, &trials[i]);
        free(trials[i].cases.cases);
    }
    close_machine(&b.machine);
    free(b.results.rows);
    free(b.rules);
    return conclude(&b);
}
