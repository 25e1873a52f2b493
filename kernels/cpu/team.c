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

/* Returns the call as the driver left it. */
static call run_share(const call *c, const division *d, int share, scratch s)
{
    const int start = share * d->share_size;
    call part = *c;
    part.members.first = d->first + start;
    part.members.count = smaller(d->share_size, d->count - start);
    part.members.begin = part.members.end = NULL;
    part.scratch = s;
    d->run(&part, d->task);
    return part;
}

/* Rehearses the first share, which is as large as any. Returns the scratch that a thread needs. */
static size_t measure_slice(call *c, const division *d)
{
    call rehearsal = *c;
    rehearsal.rehearsal = true;
    rehearsal = run_share(&rehearsal, d, 0, (scratch){0});
    c->chained |= rehearsal.chained;
    return rehearsal.scratch.peak;
}

static void run_in_team(const call *c, const division *d, char *memory, size_t slice)
{
    cpu_device *cpu = (cpu_device *)c->device;
    const int shares = pieces(d->count, d->share_size);
    cpu->slice = slice;
#pragma omp parallel num_threads(d->threads)
    {
        const scratch own = {.memory = advanced(memory, (int64_t)slice * omp_get_thread_num())};
#pragma omp for schedule(dynamic) nowait
        for (int share = 0; share < shares; share++)
            run_share(c, d, share, own);
    }
    cpu->slice = 0;
}

void spread_over_threads(call *c, driver *run, const void *task, double footprint)
{
    const division d = divide(c, run, task, footprint);
    if (d.count == 0)
        return;
    cpu_device *cpu = (cpu_device *)c->device;
    cpu->streams = d.count * footprint > (double)d.threads * (double)cpu->second_cache_bytes;
    if (d.threads == 1 && !c->rehearsal) {
        for (int share = 0; share < pieces(d.count, d.share_size); share++)
            run_share(c, &d, share, c->scratch);
        return;
    }
    const size_t mark = c->scratch.used;
    const size_t slice = measure_slice(c, &d);
    char *memory = scratch_take(&c->scratch, (size_t)d.threads, slice);
    if (!c->rehearsal)
        run_in_team(c, &d, memory, slice);
    c->scratch.used = mark;
}

void run_pieces(const call *c, const plan *p, piece_of_work *run, const void *work, int64_t count)
{
    const int64_t slice = (int64_t)((const cpu_device *)c->device)->slice;
    if (slice == 0 || count == 1) {
        for (int64_t piece = 0; piece < count; piece++)
            run(work, piece, p->scratch);
        return;
    }
    /* OpenMP lets a thread take another's tasks only at a barrier, here the team's last. Its own
     * slice is free by then, so it uses the same place in that. */
    const int owner = omp_get_thread_num();
#pragma omp taskloop grainsize(1)
    for (int64_t piece = 0; piece < count; piece++)
        run(work, piece, advanced(p->scratch, slice * (omp_get_thread_num() - owner)));
}

/* OpenBLAS follows this setting, which belongs to the current task alone. */
int confine_blas(void)
{
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return threads;
}
