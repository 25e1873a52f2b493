#include "bench/tune/contest.h"

#include "api/queue.h"
#include "bench/check.h"
#include "bench/report.h"
#include "bench/timing.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

/* A rival has to be faster by the margin in all bouts but one, which a hiccup may spoil. */
#define MARGIN 1.05
enum { BOUTS = 7, SPARE_BOUTS = 1 };

/* A kernel that is this many times slower than the built-in choice, and gets slower with its
 * parameter, is not tried further. On a batch of tiny members that would take most of the time. */
#define HOPELESS 2

enum { SAMPLE_US = 1000, MOST_RUNS = 15 }; /* a shorter call is timed several times over */
enum { NARROWEST_SPLIT = 4, WIDEST_SPLIT = 128 };

/* The choice for one region, on one case. */
typedef struct {
    tuner *tuner;
    const workload *workload;
    double first_time; /* of the workload, before the contest */
    int runs;
    finding *finding; /* among the tuner's */
} contest;

typedef struct {
    choice choice;
    double time;
} leader;

static const choice built_in = {NULL, 0};

bool has_time(const tuner *t)
{
    return omp_get_wtime() < t->deadline;
}

static void count_fault(tuner *t, const bench_case *c, choice tried, const char *fault)
{
    char name[PLAN_SIZE] = "";
    if (tried.parameter > 0)
        snprintf(name, sizeof name, "%s %d", kernel_name(tried.kernel), tried.parameter);
    report_fault(c, name, fault);
    t->faults++;
}

/* What is timed is thus the very table that the file would give. */
static bool adopt(const contest *c, choice chosen)
{
    tuner *t = c->tuner;
    const operation op = c->finding->region.measured.op;
    c->finding->choice = chosen;
    const bool fits = apply_findings(&t->findings, op, &t->machine->queue->tuning);
    t->full[op] |= !fits;
    return fits;
}

/* NaN for a choice that cannot be had, such as one with too much scratch, or after the deadline. */
static double time_of(const contest *c, choice chosen)
{
    return has_time(c->tuner) && adopt(c, chosen) ? time_shoal(c->workload, c->runs) : NAN;
}

/* The two take turns, so that a drift of the clock or of the load hits both. Returns the rival's
 * speed-up by their best times, which other programs disturb least, or 0 if it does not win. */
static double duel(const contest *c, choice rival, choice holder)
{
    double holders_best = INFINITY, rivals_best = INFINITY;
    for (int bout = 0, lost = 0; bout < BOUTS; bout++) {
        const double holders = time_of(c, holder);
        const double rivals = time_of(c, rival);
        lost += holders < MARGIN * rivals;
        if (lost > SPARE_BOUTS || isnan(holders + rivals))
            return 0;
        holders_best = fmin(holders_best, holders);
        rivals_best = fmin(rivals_best, rivals);
    }
    return holders_best > MARGIN * rivals_best ? holders_best / rivals_best : 0;
}

/* Runs it once more, on fresh input. */
static bool is_right(const contest *c, choice chosen)
{
    const workload *w = c->workload;
    if (!adopt(c, chosen))
        return false;
    if (isnan(time_shoal(w, 1))) {
        count_fault(c->tuner, &w->c, chosen, shoal_queue_error(w->machine->queue));
        return false;
    }
    const verdict v = check_shoal(w);
    if (*v.fault)
        count_fault(c->tuner, &w->c, chosen, v.fault);
    return !*v.fault;
}

/* A first look at a candidate. Returns its time, or NaN if it was not run. */
static double consider(const contest *c, choice x, leader *best)
{
    const findings *f = &c->tuner->findings;
    const problem p = c->finding->region.measured;
    if (!same_choice(choice_that_runs(f, x, p), x) || same_choice(choice_of(f, &f->built_in, p), x))
        return NAN;
    const double time = time_of(c, x);
    if (time < best->time)
        *best = (leader){x, time};
    return time;
}

static void consider_kernel(const contest *c, const kernel *k, leader *best)
{
    double previous = NAN;
    for (int i = 0; i < LENGTH(k->parameters) && k->parameters[i]; i++) {
        const double time = consider(c, (choice){k, k->parameters[i]}, best);
        if (time > previous && time > HOPELESS * c->first_time)
            return;
        previous = time;
    }
}

static choice fastest_rival(const contest *c)
{
    const operation op = c->finding->region.measured.op;
    leader best = {built_in, INFINITY};
    for (const kernel *const *k = c->tuner->findings.device->backend->kernels; *k; k++)
        if ((*k)->op == op)
            consider_kernel(c, *k, &best);
    for (int size = NARROWEST_SPLIT; can_split(op) && size <= WIDEST_SPLIT; size *= 2)
        consider(c, (choice){NULL, size}, &best);
    return best.choice;
}

static void announce(const contest *c, choice winner, double speed_up, choice loser)
{
    const problem p = c->finding->region.measured;
    printf("%s %c, order %s%d, breadth %d, count %d: %s %d is %.2f times as fast as %s %d\n",
           c->workload->c.routine->name, precision_letter(p.type), p.variable ? "up to " : "",
           p.order, p.breadth, p.count, kernel_name(winner.kernel), winner.parameter, speed_up,
           kernel_name(loser.kernel), loser.parameter);
    fflush(stdout);
}

/* Returns whether it came to a verdict, which the table then has. */
static bool search(const contest *c)
{
    const findings *f = &c->tuner->findings;
    const choice rival = fastest_rival(c);
    const double speed_up = rival.parameter > 0 ? duel(c, rival, built_in) : 0;
    if (speed_up == 0 || !is_right(c, rival))
        return has_time(c->tuner) && adopt(c, built_in);
    announce(c, rival, speed_up, choice_of(f, &f->built_in, c->finding->region.measured));
    return true;
}

/* No rule tells apart the routines that ask the same problem, such as getrf and gesv. What the
 * first of them won must not harm the others. */
static void review(const contest *c)
{
    const findings *f = &c->tuner->findings;
    const choice won = c->finding->choice;
    const double speed_up = duel(c, built_in, won);
    if ((speed_up == 0 && is_right(c, won)) || !adopt(c, built_in))
        c->finding->choice = won;
    else if (speed_up > 0)
        announce(c, choice_of(f, &f->built_in, c->finding->region.measured), speed_up, won);
}

static finding *finding_for(const findings *f, const region *r)
{
    for (finding *x = f->list; x < f->list + f->count; x++)
        if (contains(&x->region, r->measured) &&
            memcmp(x->region.up_to, r->up_to, sizeof r->up_to) == 0)
            return x;
    return NULL;
}

static void hold_contest(contest c, region r)
{
    findings *f = &c.tuner->findings;
    c.finding = finding_for(f, &r);
    if (!c.finding) {
        f->list = host_resize(f->list, (size_t)f->count + 1, sizeof(finding));
        c.finding = &f->list[f->count++];
        *c.finding = (finding){r, built_in};
        if (!search(&c))
            f->count--;
    } else if (is_win(c.finding)) {
        review(&c);
    }
    apply_findings(f, r.measured.op, &c.tuner->machine->queue->tuning);
}

/* A variable batch has a contest for each size class, and is timed whole. */
static void tune_workload(tuner *t, const workload *w, region r)
{
    const double time = time_shoal(w, 1);
    if (isnan(time)) {
        count_fault(t, &w->c, built_in, shoal_queue_error(t->machine->queue));
        return;
    }
    const contest c = {t, w, time, (int)fmin(ceil(SAMPLE_US / time), MOST_RUNS), NULL};
    hold_contest(c, r);
    while (r.measured.variable && r.above[ORDER] > 0) {
        r = region_of_case(&t->findings, t->machine, &w->c, r.above[ORDER]);
        hold_contest(c, r);
    }
}

void tune_case(tuner *t, const bench_case *c)
{
    const int order = problem_of(c).order;
    if (c->routine->unplanned || order == 0)
        return;
    const region r = region_of_case(&t->findings, t->machine, c, order);
    const finding *earlier = finding_for(&t->findings, &r);
    if (earlier && !is_win(earlier) && !r.measured.variable)
        return;
    workload w;
    if (set_up_workload(&w, t->machine, c, false))
        tune_workload(t, &w, r);
    else
        count_fault(t, c, built_in, w.fault);
    free_workload(&w);
}
