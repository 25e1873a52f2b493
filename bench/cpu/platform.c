/* The CPU: the wall clock, and as the peer an OpenMP loop over LAPACKE and CBLAS. */
#include "bench/cpu/libraries.h"

#include <omp.h>
#include <string.h>

enum { WORTH_THREADS = 1 << 15 }; /* bytes */

level share_of(level l)
{
    const int64_t thread = omp_get_thread_num();
    const int first = (int)(l.count * thread / omp_get_num_threads());
    const int end = (int)(l.count * (thread + 1) / omp_get_num_threads());
    return (level){l.first + first, end - first, l.bounds};
}

/* Finding each member anew would cost as much as LAPACK's work on a tiny one. */
static bool loop_over_equal_members(const workload *w, level l, peer_way way)
{
    peer_call p = peer_call_for(w, &lapack, way);
    aim_peer_call(&p, w, l.first);
    size_t steps[MAX_ROLES] = {0};
    for (int x = 0; x < MAX_ROLES; x++)
        steps[x] = w->x[x].present ? place_of(w, x, l.first).bytes : 0;
    for (int b = 0; b < l.count; b++) {
        if (!w->c.routine->peer(&p))
            return false;
        for (int x = 0; x < MAX_ROLES; x++)
            if (steps[x] > 0)
                p.x[x].data = (char *)p.x[x].data + steps[x];
    }
    return true;
}

static bool loop_over(const workload *w, level l, peer_way way)
{
    if (!w->members.orders)
        return loop_over_equal_members(w, l, way);
    peer_call p = peer_call_for(w, &lapack, way);
    for (int b = l.first; b < l.first + l.count; b++) {
        aim_peer_call(&p, w, b);
        if (w->members.orders[b] > w->peer_omits && !w->c.routine->peer(&p))
            return false;
    }
    return true;
}

/* OpenBLAS spreads a call over the threads, unless it is made inside a parallel region. */
static bool run_peer(const workload *w, level l, peer_way way)
{
    enum { PIECES_A_THREAD = 64 };
    if (way.in_turn || l.count == 1)
        return (way.in_turn || w->members.orders) && loop_over(w, l, way);
    bool done = true;
    if (!w->members.orders) {
#pragma omp parallel reduction(&& : done)
        done = loop_over(w, share_of(l), way);
        return done;
    }
    const int step = larger(1, l.count / (PIECES_A_THREAD * omp_get_max_threads()));
#pragma omp parallel for schedule(dynamic) reduction(&& : done)
    for (int b = 0; b < l.count; b += step)
        done =
            done && loop_over(w, (level){l.first + b, smaller(step, l.count - b), l.bounds}, way);
    return done;
}

/* The calling thread's part of some bytes. */
typedef struct {
    size_t first, length;
} part;

static part part_of(size_t bytes)
{
    const size_t thread = (size_t)omp_get_thread_num();
    const size_t threads = (size_t)omp_get_num_threads();
    const size_t first = bytes * thread / threads;
    return (part){first, bytes * (thread + 1) / threads - first};
}

/* Each thread restores the members that an even division gives it, and has them in its cache. */
static void copy(shoal_queue *, void *to, const void *from, size_t bytes)
{
#pragma omp parallel if (bytes > WORTH_THREADS)
    {
        const part mine = part_of(bytes);
        memcpy((char *)to + mine.first, (const char *)from + mine.first, mine.length);
    }
}

/* One byte moves its whole line, so the instructions cost next to nothing. */
static void touch_lines(volatile char *data, size_t bytes, data_flow flow)
{
    if (flow == INPUT)
        for (size_t at = 0; at < bytes; at += CACHE_LINE)
            (void)data[at];
    else
        for (size_t at = 0; at < bytes; at += CACHE_LINE)
            data[at] = data[at];
}

static void pass_over(const workload *w, level l)
{
#pragma omp parallel if (w->x[0].bytes > WORTH_THREADS)
    for (int x = 0; x < MAX_ROLES; x++) {
        if (!is_shoals(w, x))
            continue;
        const placement all = place_of_level(w, x, l);
        const part mine = part_of(all.bytes);
        const data_flow flow = w->c.routine->roles[x].flow;
        if (flow == OUTPUT)
            memset(all.data + mine.first, 0, mine.length);
        else
            touch_lines(all.data + mine.first, mine.length, flow);
    }
}

static double start_seconds;

static void start_clock(shoal_queue *)
{
    start_seconds = omp_get_wtime();
}

static double stop_clock(shoal_queue *)
{
    return (omp_get_wtime() - start_seconds) * 1e6;
}

const platform cpu_platform = {
    .peer_name = "a loop over LAPACKE and CBLAS",
    .least_us = 5000,
    .enough_us = 40000,
    .fastest_run_counts = true,
    .single_speedup = 2,
    .batch_entries = 1 << 21,
    .batch_members = 1 << 16,
    .gemm_order = 256,
    .gemm_count = 64,
    .copy = copy,
    .start_clock = start_clock,
    .stop_clock = stop_clock,
    .run_peer = run_peer,
    .pass_over = pass_over,
};
