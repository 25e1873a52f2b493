/* Threads. Each takes a share of the members at a time through the whole driver; one that finds no
 * share left helps with the pieces of the others' large kernels. Neither the choice of a kernel nor
 * the cut into pieces depends on the number of threads, so no result does. */
#include "kernels/cpu/cpu.h"

#include <omp.h>

enum { SHARES_A_THREAD = 16 }; /* enough to even out their times */

/* The members of a call, cut into shares. */
typedef struct {
    driver *run;
    const void *task;
    int first, count;
    int threads, share_size;
} division;

static division divide(const call *c, driver *run, const void *task, double footprint)
{
    division d = {run, task, first_position(&c->members), population(&c->members), 1, 0};

    /* What fits in one core's first cache is done before a team would be awake. */
    const double fitting = (double)((const cpu_device *)c->device)->cache_bytes / (footprint + 1);
    if (d.count > fitting && omp_get_level() == 0)
        d.threads = omp_get_max_threads();

    /* A share fills that cache, or at least the lanes of a vector, if every thread still gets one.
     * Once the rehearsal has shown that one kernel does all, nothing has to stay in a cache, and
     * long shares let it fetch ahead. */
    const int lanes = CACHE_LINE / element_size(real_type(c->type));
    const int vectors =
        c->chained || c->rehearsal ? 0 : d.count / (SHARES_A_THREAD * d.threads * lanes);
    d.share_size = smaller(larger(larger((int)fitting / lanes, vectors), 1) * lanes,
                           pieces(d.count, d.threads));
    return d;
}

/* The share that starts with that member, but ends before `end`. Returns the call as the driver
 * left it. */
static call run_share(const call *c, const division *d, int64_t start, int64_t end, scratch s)
{
    call part = *c;
    part.members.first = d->first + (int)start;
    part.members.count = smaller(d->share_size, (int)(end - start));
    part.members.begin = part.members.end = NULL;
    part.scratch = s;
    d->run(&part, d->task);
    return part;
}

/* The scratch of a team. The first threads take shares, and have a slice each. The others, which
 * there are if members are few, only help with products, and need less. */
typedef struct team {
    char *slices, *helpers;
    size_t slice_bytes, helper_bytes;
    int owners;
} team;

/* Rehearses the first share, which is as large as any. */
static team take_team(call *c, const division *d)
{
    call rehearsal = *c;
    rehearsal.rehearsal = true;
    rehearsal.product_scratch = 0;
    rehearsal = run_share(&rehearsal, d, 0, d->count, (scratch){0});
    c->chained |= rehearsal.chained;

    team t = {.slice_bytes = rehearsal.scratch.peak,
              .helper_bytes = rehearsal.product_scratch,
              .owners = smaller(d->threads, d->count)};
    t.slices = scratch_take(&c->scratch, (size_t)t.owners, t.slice_bytes);
    t.helpers = scratch_take(&c->scratch, (size_t)(d->threads - t.owners), t.helper_bytes);
    return t;
}

static char *own_scratch(const team *t)
{
    const int thread = omp_get_thread_num();
    return thread < t->owners
               ? advanced(t->slices, (int64_t)t->slice_bytes * thread)
               : advanced(t->helpers, (int64_t)t->helper_bytes * (thread - t->owners));
}

/* The members that an even division gives to one thread, less those that have been taken. */
typedef struct {
    alignas(CACHE_LINE) int64_t next;
    int64_t end;
} allotment;

/* Each thread starts on its own allotment, which the caller's loop or the previous call may have
 * left in its cache, and then helps with the others. */
static void run_in_team(const call *c, const division *d, const team *t)
{
    const int64_t count = d->count;
    allotment allotments[t->owners];
    for (int i = 0; i < t->owners; i++)
        allotments[i] = (allotment){count * i / t->owners, count * (i + 1) / t->owners};
#pragma omp parallel num_threads(d->threads)
    for (int turn = 0, thread = omp_get_thread_num(); thread < t->owners && turn < t->owners;) {
        allotment *a = &allotments[(thread + turn) % t->owners];
        const int64_t start = __atomic_fetch_add(&a->next, d->share_size, __ATOMIC_RELAXED);
        if (start < a->end)
            run_share(c, d, start, a->end, (scratch){.memory = own_scratch(t)});
        else
            turn++;
    }
}

void spread_over_threads(call *c, driver *run, const void *task, double footprint)
{
    const division d = divide(c, run, task, footprint);
    if (d.count == 0)
        return;
    cpu_device *cpu = (cpu_device *)c->device;
    cpu->streams = d.count * footprint > (double)d.threads * (double)cpu->second_cache_bytes;
    if (d.threads == 1 && !c->rehearsal) {
        for (int64_t start = 0; start < d.count; start += d.share_size)
            run_share(c, &d, start, d.count, c->scratch);
        return;
    }
    const size_t mark = c->scratch.used;
    const team t = take_team(c, &d);
    cpu->team = &t;
    if (!c->rehearsal)
        run_in_team(c, &d, &t);
    cpu->team = NULL;
    c->scratch.used = mark;
}

void run_pieces(const call *c, const plan *p, piece_of_work *run, const void *work, int64_t count)
{
    const team *t = ((const cpu_device *)c->device)->team;
    if (!t || count == 1) {
        for (int64_t piece = 0; piece < count; piece++)
            run(work, piece, p->scratch);
        return;
    }
    /* OpenMP lets a thread take another's tasks only at a barrier, here the team's last. Its own
     * slice is free by then, and serves. */
    const int owner = omp_get_thread_num();
#pragma omp taskloop grainsize(1)
    for (int64_t piece = 0; piece < count; piece++)
        run(work, piece, omp_get_thread_num() == owner ? p->scratch : own_scratch(t));
}

/* OpenBLAS follows this setting, which belongs to the current task alone. */
int confine_blas(void)
{
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return threads;
}
