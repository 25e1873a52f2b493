/* shoal-bench: sets each case up once, then times and checks it under each plan. */
#include "api/queue.h"
#include "bench/check.h"
#include "bench/cpu/libraries.h"
#include "bench/options.h"
#include "bench/report.h"
#include "bench/rule_file.h"
#include "bench/sheet.h"
#include "bench/timing.h"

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
    int rows, faults;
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

/* `r` comes with what all plans of the case share. */
static void run_plan(bench *b, const workload *w, result r)
{
    name_current_plan(b->machine.queue, &w->c, r.plan);
    r.time_us = time_shoal(w, b->options.runs);
    if (isnan(r.time_us)) {
        count_fault(b, &w->c, r.plan, shoal_queue_error(b->machine.queue));
        return;
    }
    const verdict v = check_shoal(w);
    r.error_ratio = v.ratio;
    r.wrong = *v.fault;
    print_result(&r, b->layout);
    b->rows++;
    if (r.wrong)
        count_fault(b, &w->c, r.plan, v.fault);
}

static void run_plans(bench *b, const workload *w, const plan_list *plans)
{
    const options *o = &b->options;
    result shared = {.c = &w->c, .effort = effort_of(w)};
    shared.floor_us = floor_us(w, shared.effort, o->rates);
    shared.peer_us = o->no_peer ? NAN : time_peer(w, o->runs);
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
    if (set_up_workload(&w, &b->machine, &c, !b->options.no_peer))
        run_plans(b, &w, &plans);
    else
        count_fault(b, &c, "", w.fault);
    free_workload(&w);
}

/* Drops the cases of the routines that the back end lacks. */
static void keep_offered(const machine *m, case_list *list)
{
    char names[MESSAGE_SIZE] = "";
    const int asked = list->count;
    list->count = 0;
    for (int i = 0; i < asked; i++) {
        const routine *r = list->cases[i].routine;
        const size_t length = strlen(names);
        if (offers_routine(m, r))
            list->cases[list->count++] = list->cases[i];
        else if (!is_one_of(r->name, names))
            snprintf(names + length, sizeof names - length, " %s", r->name);
    }
    if (list->count < asked)
        note("skipped %d of %d cases, since these routines need --backend cpu:%s",
             asked - list->count, asked, names);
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

int main(int argc, char **argv)
{
    static bench b;
    options *o = &b.options;
    read_options(o, argc, argv);
    case_list list = selected_cases(o->selection);
    b.machine = open_machine(o->backend);
    keep_offered(&b.machine, &list);
    b.rules = o->rules_file ? read_rule_file(o->rules_file, b.machine.queue) : host_string("", 0);
    if (o->rates.bytes == 0)
        o->rates = measure_rates(&b.machine, o->runs);
    if (o->mkl_file && b.machine.platform != &cpu_platform)
        refuse((origin){"--mkl", 0}, "it needs --backend cpu");
    b.layout = (report_layout){.csv = o->csv,
                               .peer = o->no_peer ? "none" : b.machine.platform->peer_name,
                               .mkl_path = o->mkl_file ? open_mkl(o->mkl_file) : NULL};

    print_heading(&b.machine, o->rates, b.layout);
    run_cases(&b, list);
    close_machine(&b.machine);
    free(list.cases);
    free(b.rules);

    if (b.faults > 0)
        note("rows that failed or were wrong: %d", b.faults);
    else if (b.rows == 0 && list.count > 0)
        refuse((origin){"--plan", 0},
               "no plan could run any case; --plan all tries those that can");
    return b.faults > 0 ? EXIT_BAD_ROW : EXIT_SUCCESS;
}
