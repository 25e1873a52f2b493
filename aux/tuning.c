/* Looks problems up in a tuning table. */
#include "aux/tuning.h"

bool speaks_of(const rule *r, problem p)
{
    return (r->types >> p.type & 1) && (p.variable ? !(r->types & ONLY_FIXED) : !r->only_variable);
}

static bool covers_other_sizes(const rule *r, problem p)
{
    return speaks_of(r, p) && p.breadth <= r->breadth && p.count <= r->count;
}

static bool can_run(const tuning *t, const struct device *d, const plan *p)
{
    if (p->kernel)
        return !p->kernel->accepts || p->kernel->accepts(d, p);
    const problem *asked = &p->problem;
    switch (asked->op) {
    case OP_COV_SOLVE: /* it stores every covariance: for variable sizes, count times the maxima */
        return !asked->variable && asked->order > p->parameter;
    case OP_GETRF:
    case OP_GEQRF:
        return asked->beside > 0 || (asked->breadth > p->parameter && asked->order > 0);
    case OP_HEEV: { /* a tridiagonal solver may have a largest order */
        problem tridiagonal = *asked;
        tridiagonal.op = OP_STEDC;
        const plan solver = tuning_plan(t, d, tridiagonal);
        return asked->order > p->parameter && solver.kernel && can_run(t, d, &solver);
    }
    case OP_SOLVE:
    case OP_UNMQR:
    case OP_UNGQR:
    case OP_LARFB:
    case OP_FORM_T:
    case OP_FRONT_LU:
    case OP_FRONT_CHOLESKY:
        return true;
    default:
        return asked->order > p->parameter;
    }
}

plan tuning_plan(const tuning *t, const struct device *d, problem p)
{
    plan chosen = {.problem = p};
    for (int i = 0; i < t->rule_count[p.op]; i++) {
        const rule *r = &t->rules[p.op][i];
        if (p.order > r->order || !covers_other_sizes(r, p))
            continue;
        chosen.kernel = r->kernel;
        chosen.parameter = r->parameter;
        if (can_run(t, d, &chosen))
            break;
    }
    return chosen;
}

int tuning_next_limit(const tuning *t, problem p)
{
    int limit = 0;
    for (int i = 0; i < t->rule_count[p.op]; i++) {
        const rule *r = &t->rules[p.op][i];
        problem at_limit = p;
        if (counts_columns(p.op))
            at_limit.breadth = smaller(p.breadth, r->order);
        if (!covers_other_sizes(r, at_limit))
            continue;
        if (r->order >= p.order)
            break;
        limit = larger(limit, r->order);
    }
    return limit;
}
