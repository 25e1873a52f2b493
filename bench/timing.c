#include "bench/timing.h"

#include "bench/check.h"
#include "bench/cpu/libraries.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { FEWEST_RUNS = 3, PATIENCE = 5, LONGEST_LOOP = 1000 };

/* A part of a batch stands for the whole if it has this many members a thread, and takes this long.
 */
enum { PARTS = 16, FEWEST_IN_PART = 8, SHORTEST_PART_US = 2000 };

typedef bool timed_call(const workload *w, level l, peer_way way);

/* What is timed, on the levels that have a member above the order that it omits. */
typedef struct {
    timed_call *run; /* NULL for Shoal */
    peer_way way;
    int omits;
    int part; /* if not 0, it takes only so many of a fixed-size batch, and its time is scaled */
} contender;

static double now_us(void)
{
    return omp_get_wtime() * 1e6;
}

/* Nothing waits between the restoring copies and the call, so the device stays busy. */
static timing time_level(const workload *w, level l, contender who)
{
    const machine *m = w->machine;
    const arguments a = arguments_for(w, l);
    const level taken = {l.first, who.part > 0 ? who.part : l.count, l.bounds};
    restore_level(w, l);
    m->platform->start_clock(m->queue);
    const double start = now_us();
    const bool done = who.run ? who.run(w, taken, who.way) : w->c.routine->call(&a) == SHOAL_OK;
    const double host = now_us() - start;
    const double time = m->platform->stop_clock(m->queue) * l.count / taken.count;
    return (timing){.us = shoal_queue_sync(m->queue) == SHOAL_OK && done ? time : NAN,
                    .host_us = host};
}

static timing time_once(const workload *w, contender who)
{
    timing total = {0};
    for (int i = 0; i < w->members.level_count && !isnan(total.us); i++) {
        if (who.omits > 0 && w->members.levels[i].bounds.n <= who.omits)
            continue;
        const timing t = time_level(w, w->members.levels[i], who);
        total.us += t.us;
        total.host_us += t.host_us;
    }
    return total;
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_of(double *times, int count)
{
    qsort(times, (size_t)count, sizeof times[0], compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

static bool needs_another_run(const platform *p, int count, double fastest_us, double spent_us)
{
    if (count < FEWEST_RUNS)
        return spent_us < PATIENCE * p->enough_us;
    return count < MAX_RUNS && spent_us < p->enough_us &&
           (count < DEFAULT_RUNS || count * fastest_us < p->least_us);
}

static timing repeated_timing(const workload *w, contender who, int runs)
{
    double times[MAX_RUNS], host_times[MAX_RUNS];
    const platform *p = w->machine->platform;
    double total = 0, fastest = INFINITY;
    int count = 0;
    const timing warm_up = time_once(w, who);
    if (isnan(warm_up.us))
        return warm_up;
    do {
        const timing t = time_once(w, who);
        if (isnan(t.us))
            return t;
        total += t.us;
        fastest = fmin(fastest, t.us);
        times[count] = t.us;
        host_times[count++] = t.host_us;
    } while (runs > 0 ? count < runs : needs_another_run(p, count, fastest, total));
    return (timing){p->fastest_run_counts ? fastest : median_of(times, count),
                    median_of(host_times, count), warm_up.host_us};
}

timing timing_of_shoal(const workload *w, int runs)
{
    if (w->c.routine->has_info)
        spoil_info(w);
    return repeated_timing(w, (contender){0}, runs);
}

double time_shoal(const workload *w, int runs)
{
    return timing_of_shoal(w, runs).us;
}

static double time_if_right(const workload *w, contender who, int runs)
{
    const double time = repeated_timing(w, who, runs).us;
    if (isnan(time))
        return NAN;
    const verdict v = check_peer(w, who.part > 0 ? who.part : w->c.count);
    if (*v.fault)
        note("the peer's %s is wrong, so its time is left out: %s", w->c.routine->name, v.fault);
    return *v.fault ? NAN : time;
}

/* A loop that has no chance would take long to time, so its first member is tried alone. In a loop
 * that member's launches would overlap with the others', hence the margin. */
static bool loop_may_win(const workload *w, contender loop, double best)
{
    const level first = {0, 1, w->c.shape};
    if (w->members.orders || w->c.count > LONGEST_LOOP)
        return false;
    return isnan(best) || (!isnan(time_level(w, first, loop).us) &&
                           time_level(w, first, loop).us * w->c.count < 2 * best);
}

/* The CPU's peers are loops. Where one is so slow that memory cannot matter, its time is in
 * proportion to the members, and a part of them tells it. */
static int telling_part(const workload *w, contender loop)
{
    loop.part = w->c.count / PARTS;
    if (w->machine->platform != &cpu_platform || w->members.orders ||
        loop.part < FEWEST_IN_PART * omp_get_max_threads())
        return 0;
    return time_once(w, loop).us > PARTS * SHORTEST_PART_US ? loop.part : 0;
}

/* Each of the routine's sequences, on all members at once or on each in turn. */
static double improved_time(const workload *w, timed_call *run, bool in_turn, double best, int runs)
{
    if (!w->c.routine->peer || (w->c.variants & (VARIANT_ROW_MAJOR | VARIANT_WEIGHTS)))
        return NAN;
    for (int second = 0; second <= w->c.routine->peer_has_two_ways; second++) {
        contender who = {run, {second, in_turn}, w->peer_omits, 0};
        who.part = in_turn ? 0 : telling_part(w, who);
        if (!in_turn || who.omits > 0 || loop_may_win(w, who, best))
            best = fmin(best, time_if_right(w, who, runs));
    }
    return best;
}

double time_peer(const workload *w, int runs)
{
    timed_call *run = w->machine->platform->run_peer;
    const double at_once = w->peer_omits > 0 ? NAN : improved_time(w, run, false, NAN, runs);
    const double time = improved_time(w, run, true, at_once, runs);
    if (w->peer_omits > 0 && w->members.orders && !isnan(time))
        note("the peer's %s takes only the fronts above order %d", w->c.routine->name,
             w->peer_omits);
    return time;
}

double time_mkl(const workload *w, int runs)
{
    return improved_time(w, run_mkl, false, NAN, runs);
}

static bool run_pass(const workload *w, level l, peer_way)
{
    w->machine->platform->pass_over(w, l);
    return true;
}

double time_pass(const workload *w, int runs)
{
    return repeated_timing(w, (contender){.run = run_pass}, runs).us;
}

static bool run_restoring(const workload *w, level l, peer_way)
{
    restore_level(w, l);
    return true;
}

double time_restoring(const workload *w, int runs)
{
    return repeated_timing(w, (contender){.run = run_restoring}, runs).us;
}

double time_empty_launch(const machine *m)
{
    double times[101] = {0};
    for (int i = 0; i < LENGTH(times) && m->platform->launch_nothing; i++) {
        const double start = now_us();
        m->platform->launch_nothing(m->queue);
        times[i] = now_us() - start;
        (void)shoal_queue_sync(m->queue);
    }
    return median_of(times, LENGTH(times));
}
