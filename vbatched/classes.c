#include "vbatched/classes.h"

#include <limits.h>

int job_size(const job *j, dimension d)
{
    int size = -1;
    for (int i = 0; i < j->operand_count; i++) {
        const operand *o = &j->operands[i];
        if (o->rows == d && (size < 0 || o->batch.m < size))
            size = o->batch.m;
        if (o->columns == d && (size < 0 || o->batch.n < size))
            size = o->batch.n;
    }
    return larger(d == DIM_N && j->cuts.pivots ? smaller(size, j->cuts.max_pivots) : size, 0);
}

int job_pivots(const job *j)
{
    return smaller(job_size(j, j->operands[0].rows), job_size(j, j->operands[0].columns));
}

static int job_order(const job *j)
{
    const int m = job_size(j, DIM_M), n = job_size(j, DIM_N);
    if (j->cuts.pivots)
        return j->operands[0].batch.m;
    return j->cuts.of_fronts ? saturated_sum(m, n) : larger(m, n);
}

double job_footprint(const job *j)
{
    double bytes = 0;
    for (int i = 0; i < j->operand_count; i++)
        bytes += (double)j->views[i]->m * j->views[i]->n * element_size(j->operands[i].batch.type);
    return bytes;
}

static sorting sort_members(call *c, const job *j)
{
    const size_t count = (size_t)c->members.count;
    sorting s = {.operand_count = j->operand_count, .cuts = j->cuts};
    for (int i = 0; i < j->operand_count; i++) {
        s.operands[i] = j->operands[i];
        s.sorted[i] = scratch_take(&c->scratch, count, sizeof(member));
    }
    s.index = scratch_take(&c->scratch, count, sizeof(int));
    s.bin = scratch_take(&c->scratch, count, sizeof(int));
    s.rank = scratch_take(&c->scratch, count, sizeof(int));
    s.bin_size = scratch_take(&c->scratch, BIN_COUNT, sizeof(int));
    s.bin_end = scratch_take(&c->scratch, BIN_COUNT + 1, sizeof(int));
    if (!c->rehearsal && c->outcome->status == SHOAL_OK)
        c->device->backend->sort(c, &s);
    return s;
}

/* The bound of the class under that of `order`, or 0 if there is none. A class ends where a rule of
 * the tuning table does, or else at the edge of a bin just below. */
static int next_class(const call *c, const job *j, int order)
{
    const int breadth = counts_columns(j->op) || j->cuts.of_fronts ? order : job_size(j, DIM_RHS);
    const problem p = {j->op, c->type, order, breadth, c->members.count, true, 0};
    const int bin_above = bin_of(tuning_next_limit(c->tuning, p) + 1);
    return bin_above > 1 ? (int)bin_limit(bin_above - 1) : 0;
}

static int class_bound(const job *j, dimension d, int order)
{
    return smaller(job_size(j, d), d == DIM_M || d == DIM_N || d == DIM_PIVOTS ? order : INT_MAX);
}

/* Runs the members of order above `below`, up to `order`. The smallest class has the empty ones. */
static void run_class(call *c, const job *j, const sorting *s, int below, int order)
{
    c->order = order;
    for (int i = 0; i < j->operand_count; i++) {
        const operand *o = &j->operands[i];
        *j->views[i] = block(view_of_sorted(&o->batch, s->sorted[i]), 0, 0,
                             class_bound(j, o->rows, order), class_bound(j, o->columns, order));
    }
    if (!c->rehearsal) {
        c->members.begin = &s->bin_end[bin_of(order) + 1];
        c->members.end = &s->bin_end[below > 0 ? bin_of(below) + 1 : 0];
        c->members.index = s->index;
    }
    c->device->backend->spread(c, j->run, j->task, job_footprint(j));
}

void run_by_classes(call *c, const job *j)
{
    const sorting s = sort_members(c, j);
    c->members.fresh &= !c->chained;
    int classes = 0;
    int order = job_order(j);
    c->variable = true;
    do {
        const int below = next_class(c, j, order);
        if (!c->rehearsal && (below > 0 || classes > 0))
            c->device->backend->branch(c, classes++);
        run_class(c, j, &s, below, order);
        c->scratch.used = c->scratch.peak; /* classes run side by side, so they share no scratch */
        order = below;
    } while (order > 0);
    if (!c->rehearsal)
        c->device->backend->join(c, classes);
}
