#include "bench/check.h"

#include "bench/entries.h"
#include "bench/front_check.h"
#include "bench/residuals.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>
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

/* By the mean size of a member's largest operand. */
static int affordable_specimens(const workload *w)
{
    double entries = 1;
    for (int x = 0; x < MAX_ROLES; x++)
        if (w->x[x].present)
            entries = fmax(entries, (double)w->x[x].bytes / bytes_of(w->x[x].type) / w->c.count);
    return smaller(larger((int)(CHECKED_ENTRIES / entries), FEWEST_CHECKED), MOST_CHECKED);
}

typedef struct {
    specimen specimens[MOST_CHECKED + OCTAVES];
    int count;
    int omits; /* members up to this order */
    int among; /* the first so many members */
} choice;

static void choose(const workload *w, choice *c, int member)
{
    bool wanted = shape_of_member(w, member).n > c->omits;
    for (int i = 0; i < c->count; i++)
        wanted &= c->specimens[i].member != member;
    if (wanted)
        c->specimens[c->count++].member = member;
}

/* Members at even steps from the first to the last. Members of other orders run on other kernels,
 * so a variable batch adds the largest between each two powers of two. */
static void choose_specimens(const workload *w, choice *c)
{
    const int *orders = w->members.orders;
    const int steps = affordable_specimens(w) - 1;
    for (int i = 0; i <= steps; i++)
        choose(w, c, (int)((int64_t)(c->among - 1) * i / steps));
    if (!orders)
        return;

    int largest[OCTAVES] = {0};
    int member[OCTAVES] = {0};
    for (int b = 0; b < w->c.count; b++) {
        const int octave = octave_of(orders[b]);
        if (orders[b] > largest[octave]) {
            largest[octave] = orders[b];
            member[octave] = b;
        }
    }
    for (int octave = 0; octave < OCTAVES; octave++)
        if (largest[octave] > 0)
            choose(w, c, member[octave]);
}

static bool fetch(const workload *w, specimen *s)
{
    bool fetched = true;
    for (int x = 0; x < MAX_ROLES; x++) {
        if (!is_shoals(w, x) || w->c.routine->roles[x].flow == INPUT)
            continue;
        const placement p = place_of(w, x, s->member);
        s->output[x] = host_resize(NULL, p.bytes, 1);
        fetched &= shoal_queue_copy(w->machine->queue, s->output[x], p.data, p.bytes) == SHOAL_OK;
    }
    return fetched;
}

static double ratio_of(const workload *w, const specimen *s)
{
    const double epsilon = is_single(w->c.type) ? 0x1p-24 : 0x1p-53;
    if (!w->c.routine->error_ratio)
        return front_ratio(w, s->member, s->output, epsilon);
    const shape sizes = shape_of_member(w, s->member);
    sample data = {.variants = w->c.variants, .pivots = sizes.k, .epsilon = epsilon};
    for (int x = 0; x < MAX_ROLES; x++) {
        if (is_shoals(w, x) && w->c.routine->roles[x].flow != OUTPUT)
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

static void judge_members(const workload *w, int omits, int among, verdict *v)
{
    choice c = {.omits = omits, .among = among};
    choose_specimens(w, &c);
    specimen *chosen = c.specimens;
    const int count = c.count;
    bool fetched = true;
    for (int i = 0; i < count; i++)
        fetched &= fetch(w, &chosen[i]);
    fetched &= shoal_queue_sync(w->machine->queue) == SHOAL_OK;

    const bool side_by_side = w->c.routine->of_fronts || largest_operand(&w->c) < LARGE_MEMBER;
    const int blas_threads = openblas_get_num_threads();
    if (!side_by_side)
        openblas_set_num_threads(omp_get_max_threads());
#pragma omp parallel for schedule(dynamic) if (side_by_side)
    for (int i = 0; i < count; i++)
        chosen[i].ratio = fetched ? ratio_of(w, &chosen[i]) : NAN;
    if (!side_by_side)
        openblas_set_num_threads(blas_threads);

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
    if (shoal_queue_copy(queue, info, w->info, count * sizeof(int)) != SHOAL_OK ||
        shoal_queue_sync(queue) != SHOAL_OK)
        snprintf(v->fault, sizeof v->fault, "%s", shoal_queue_error(queue));
    for (int b = 0; b < w->c.count && !*v->fault; b++)
        if (info[b] != 0)
            snprintf(v->fault, sizeof v->fault, "member %d, of order %d, has info = %d%s", b,
                     shape_of_member(w, b).n, info[b],
                     info[b] == SPOILED_INFO ? ", as before the call" : "");
    free(info);
}

verdict check_shoal(const workload *w)
{
    verdict v = {0};
    if (w->c.routine->has_info)
        judge_info(w, &v);
    judge_members(w, 0, w->c.count, &v);
    return v;
}

verdict check_peer(const workload *w, int count)
{
    verdict v = {0};
    judge_members(w, w->peer_omits, count, &v);
    return v;
}
