#include "bench/timing.h"

#include "bench/check.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_RUNS = 3, ENOUGH_US = 200000 };

typedef bool timed_call(const workload *w);

/* Nothing waits between the restoring copies and the call, so the device stays busy. */
static double time_once(const workload *w, timed_call *run)
{
    const machine *m = w->machine;
    restore_workload(w);
    m->platform->start_clock(m->queue);
    const bool done = run(w);
    const double time = m->platform->stop_clock(m->queue);
    return shoal_queue_sync(m->queue) == SHOAL_OK && done ? time : NAN;
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_time(const workload *w, timed_call *run, int runs)
{
    double times[MAX_RUNS];
    double total = 0;
    int count = 0;
    if (isnan(time_once(w, run)))
        return NAN;
    while (runs > 0 ? count < runs
                    : count < FEWEST_RUNS || (count < DEFAULT_RUNS && total < ENOUGH_US)) {
        times[count] = time_once(w, run);
        total += times[count++];
        if (isnan(total))
            return NAN;
    }
    qsort(times, (size_t)count, sizeof times[0], compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

static bool run_shoal(const workload *w)
{
    return w->c.routine->call(&w->arguments) == SHOAL_OK;
}

static bool run_peer(const workload *w)
{
    return w->machine->platform->run_peer(w, false);
}

static bool run_peer_by_trsm(const workload *w)
{
    return w->machine->platform->run_peer(w, true);
}

static bool run_restoring(const workload *w)
{
    restore_workload(w);
    return true;
}

double time_shoal(const workload *w, int runs)
{
    if (w->c.routine->has_info)
        spoil_info(w);
    return median_time(w, run_shoal, runs);
}

static double time_if_right(const workload *w, timed_call *run, int runs)
{
    const double time = median_time(w, run, runs);
    if (isnan(time))
        return NAN;
    const verdict v = check_output(w, false);
    if (*v.fault)
        note("the peer's %s is wrong, so its time is left out: %s", w->c.routine->name, v.fault);
    return *v.fault ? NAN : time;
}

double time_peer(const workload *w, int runs)
{
    if (w->c.variants & (VARIANT_ROW_MAJOR | VARIANT_WEIGHTS))
        return NAN;
    const double time = time_if_right(w, run_peer, runs);
    return w->c.routine->peer_may_use_trsm ? fmin(time, time_if_right(w, run_peer_by_trsm, runs))
                                           : time;
}

double time_restoring(const workload *w, int runs)
{
    return median_time(w, run_restoring, runs);
}
