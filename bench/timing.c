#include "bench/timing.h"

#include "bench/check.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_RUNS = 3, ENOUGH_US = 200000 };

typedef bool timed_call(const workload *w, level l);

/* What is timed, on the levels that have a member above the order that it omits. */
typedef struct {
    timed_call *run;
    int omits;
} contender;

/* Nothing waits between the restoring copies and the call, so the device stays busy. */
static double time_level(const workload *w, level l, timed_call *run)
{
    const machine *m = w->machine;
    restore_level(w, l);
    m->platform->start_clock(m->queue);
    const bool done = run(w, l);
    const double time = m->platform->stop_clock(m->queue);
    return shoal_queue_sync(m->queue) == SHOAL_OK && done ? time : NAN;
}

static double time_once(const workload *w, contender who)
{
    double total = 0;
    for (int i = 0; i < w->members.level_count && !isnan(total); i++)
        if (who.omits == 0 || w->members.levels[i].bounds.n > who.omits)
            total += time_level(w, w->members.levels[i], who.run);
    return total;
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_time(const workload *w, contender who, int runs)
{
    double times[MAX_RUNS];
    double total = 0;
    int count = 0;
    if (isnan(time_once(w, who)))
        return NAN;
    while (runs > 0 ? count < runs
                    : count < FEWEST_RUNS || (count < DEFAULT_RUNS && total < ENOUGH_US)) {
        times[count] = time_once(w, who);
        total += times[count++];
        if (isnan(total))
            return NAN;
    }
    qsort(times, (size_t)count, sizeof times[0], compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

static bool run_shoal(const workload *w, level l)
{
    const arguments a = arguments_for(w, l);
    return w->c.routine->call(&a) == SHOAL_OK;
}

static bool run_peer(const workload *w, level l)
{
    return w->machine->platform->run_peer(w, l, false);
}

static bool run_peer_second_way(const workload *w, level l)
{
    return w->machine->platform->run_peer(w, l, true);
}

static bool run_restoring(const workload *w, level l)
{
    restore_level(w, l);
    return true;
}

double time_shoal(const workload *w, int runs)
{
    if (w->c.routine->has_info)
        spoil_info(w);
    return median_time(w, (contender){run_shoal, 0}, runs);
}

static double time_if_right(const workload *w, timed_call *run, int runs)
{
    const double time = median_time(w, (contender){run, w->peer_omits}, runs);
    if (isnan(time))
        return NAN;
    const verdict v = check_peer(w);
    if (*v.fault)
        note("the peer's %s is wrong, so its time is left out: %s", w->c.routine->name, v.fault);
    return *v.fault ? NAN : time;
}

double time_peer(const workload *w, int runs)
{
    if (w->c.variants & (VARIANT_ROW_MAJOR | VARIANT_WEIGHTS))
        return NAN;
    const double time = time_if_right(w, run_peer, runs);
    if (w->peer_omits > 0 && w->members.orders && !isnan(time))
        note("the peer's %s takes only the fronts above order %d", w->c.routine->name,
             w->peer_omits);
    return w->c.routine->peer_has_two_ways ? fmin(time, time_if_right(w, run_peer_second_way, runs))
                                           : time;
}

double time_restoring(const workload *w, int runs)
{
    return median_time(w, (contender){run_restoring, 0}, runs);
}
