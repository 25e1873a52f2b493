/* Which members a kernel works on, and where it says how they fared. */
#ifndef AUX_MEMBERS_H
#define AUX_MEMBERS_H

#include "aux/portable.h"

/* Failures in calls without `info`. It lives on the device until shoal_queue_sync reads it. */
typedef struct {
    unsigned long long count;
    const char *routine; /* these three describe the first failure to be counted */
    int index, info;
} failure_log;

/* Views are indexed by position. With equal sizes a member's position is its index in the caller's
 * batch; with variable sizes, its place in the sorted order. */
typedef struct {
    int first, count;       /* the positions */
    const int *begin, *end; /* only those of this size class, known to the device alone; or NULL */
    const int *index;       /* from position to index, or NULL */

    /* A fresh kernel is the only one to see its members: it overwrites `info` and `replaced`. Any
     * other skips the members whose `info` is not 0, and adds to `replaced`. */
    bool fresh;
    bool persists;        /* no member is skipped, and its first failure stands */
    int *info, *replaced; /* by index; either may be NULL */
    failure_log *log;     /* NULL when the caller gave an `info` */
    const char *routine;
} members;

PORTABLE int first_position(const members *ms)
{
    return ms->begin ? larger(*ms->begin, ms->first) : ms->first;
}

PORTABLE int population(const members *ms)
{
    return ms->begin ? larger(smaller(*ms->end, ms->first + ms->count) - first_position(ms), 0)
                     : ms->count;
}

PORTABLE int index_at(const members *ms, int position)
{
    return ms->index ? ms->index[position] : position;
}

PORTABLE bool is_skipped(const members *ms, int position)
{
    return !ms->fresh && !ms->persists && ms->info && ms->info[index_at(ms, position)] != 0;
}

PORTABLE void log_failure(const members *ms, int index, int info)
{
#ifdef __CUDA_ARCH__
    const unsigned long long earlier = atomicAdd(&ms->log->count, 1);
#else
    const unsigned long long earlier = __atomic_fetch_add(&ms->log->count, 1, __ATOMIC_RELAXED);
#endif
    if (earlier == 0) {
        ms->log->routine = ms->routine;
        ms->log->index = index;
        ms->log->info = info;
    }
}

/* Records the result of member `index`. One thread calls it, for each member that is not skipped,
 * the empty ones too, in every kernel whose routine has an `info`. */
PORTABLE void report(const members *ms, int index, int info, int replaced)
{
    if (ms->persists && info != 0 && ms->info[index] != 0)
        info = 0;
    if (ms->info && (ms->fresh || info != 0))
        ms->info[index] = info;
    if (ms->replaced && (ms->fresh || replaced != 0))
        ms->replaced[index] = replaced + (ms->fresh ? 0 : ms->replaced[index]);
    if (ms->log && info != 0)
        log_failure(ms, index, info);
}

#endif
