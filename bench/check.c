#include "bench/check.h"

#include "bench/entries.h"
#include "bench/residuals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FEWEST_CHECKED = 3,
    MOST_CHECKED = 32,
    CHECKED_ENTRIES = 1 << 17,
    OCTAVES = 32,
    LARGE_MEMBER = 1 << 22 /* too large to check several at once */
};

typedef struct {
    int member;
    void *output[MAX_ROLES];
    double ratio;
} specimen;

static int octave_of(int order)
{
    return order > 1 ? ilogb(order - 1) + 1 : 0;
}

/* Members at even steps from the first to the last. Members of other orders run on other kernels,
 * so a variable batch adds the largest between each two powers of two. Returns their number. */
static int choose_specimens(const workload *w, specimen *chosen)
{
    const int affordable = (int)(CHECKED_ENTRIES / largest_operand(&w->c));
    int count = smaller(w->c.count, smaller(larger(affordable, FEWEST_CHECKED), MOST_CHECKED));
    for (int i = 1; i < count; i++)
        chosen[i].member = (int)((int64_t)(w->c.count - 1) * i / (count - 1));
    if (!w->orders)
        return count;

    int largest[OCTAVES] = {0};
    int member[OCTAVES] = {0};
    for (int b = 0; b < w->c.count; b++) {
        const int octave = octave_of(w->orders[b]);
        if (w->orders[b] > largest[octave]) {
            largest[octave] = w->orders[b];
            member[octave] = b;
        }
    }
    for (int octave = 0; octave < OCTAVES; octave++)
        if (largest[octave] > 0)
            chosen[count++].member = member[octave];
    return count;
}

static bool is_checked(const workload *w, int x)
{
    return w->x[x].present && w->c.routine->roles[x].only_in != WITH_PEER;
}

static bool fetch(const workload *w, specimen *s)
{
    bool fetched = true;
    for (int x = 0; x < MAX_ROLES; x++) {
        if (!is_checked(w, x) || w->c.routine->roles[x].flow == INPUT)
            continue;
        const placement p = place_of(w, x, s->member);
        s->output[x] = host_resize(NULL, p.bytes, 1);
        fetched &= shoal_queue_copy(w->machine->queue, s->output[x], p.data, p.bytes) == SHOAL_OK;
    }
    return fetched;
}

static double ratio_of(const workload *w, const specimen *s)
{
    const shape sizes = shape_of_member(w, s->member);
    if (sizes.n == 0)
        return 0;
    sample data = {.variants = w->c.variants, .epsilon = is_single(w->c.type) ? 0x1p-24 : 0x1p-53};
    for (int x = 0; x < MAX_ROLES; x++) {
        if (is_checked(w, x) && w->c.routine->roles[x].flow != OUTPUT)
            data.before[x] = input_matrix(&w->c, x, s->member, sizes);
        if (s->output[x])
            data.after[x] = unpacked(w, x, s->member, s->output[x]);
    }
    const double ratio = w->c.routine->error_ratio(&data);
    for (int x = 0; x < MAX_ROLES; x++) {
        free_matrix(data.before[x]);
        free_matrix(data.after[x]);
    }
    return ratio;
}

static void judge_members(const workload *w, verdict *v)
{
    specimen chosen[MOST_CHECKED + OCTAVES] = {0};
    const int count = choose_specimens(w, chosen);
    bool fetched = true;
    for (int i = 0; i < count; i++)
        fetched &= fetch(w, &chosen[i]);
    fetched &= shoal_queue_sync(w->machine->queue) == SHOAL_OK;

#pragma omp parallel for schedule(dynamic) if (largest_operand(&w->c) < LARGE_MEMBER)
    for (int i = 0; i < count; i++)
        chosen[i].ratio = fetched ? ratio_of(w, &chosen[i]) : NAN;

    const double limit = ratio_limit(w->c.routine);
    for (int i = 0; i < count; i++) {
        const specimen *s = &chosen[i];
        v->ratio = worse(v->ratio, s->ratio);
        if (!(s->ratio < limit) && !*v->fault)
            snprintf(v->fault, sizeof v->fault,
                     "member %d, of order %d, has an error ratio of %.3g; the limit is %g",
                     s->member, shape_of_member(w, s->member).n, s->ratio, limit);
        for (int x = 0; x < MAX_ROLES; x++)
            free(s->output[x]);
    }
}

static void judge_info(const workload *w, verdict *v)
{
    shoal_queue *queue = w->machine->queue;
    const size_t count = (size_t)w->c.count;
    int *info = host_array(count, sizeof(int));
    if (shoal_queue_copy(queue, info, w->arguments.info, count * sizeof(int)) != SHOAL_OK ||
        shoal_queue_sync(queue) != SHOAL_OK)
        snprintf(v->fault, sizeof v->fault, "%s", shoal_queue_error(queue));
    for (int b = 0; b < w->c.count && !*v->fault; b++)
        if (info[b] != 0)
            snprintf(v->fault, sizeof v->fault, "member %d, of order %d, has info = %d%s", b,
                     shape_of_member(w, b).n, info[b],
                     info[b] == SPOILED_INFO ? ", as before the call" : "");
    free(info);
}

verdict check_output(const workload *w, bool with_info)
{
    verdict v = {0};
    if (with_info)
        judge_info(w, &v);
    judge_members(w, &v);
    return v;
}
