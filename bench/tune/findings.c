/* A rule has only upper limits, so the rule for a region also takes all that lies under it, and
 * further rules must give that back. The limits of the regions and of the built-in rules cut the
 * sizes into boxes. Going down from the largest box, each gets a rule only if the table so far
 * decides it wrongly; neighbours that agree thus share one. */
#include "bench/tune/findings.h"

#include "aux/tuning_file.h"
#include "bench/messages.h"

#include <stdlib.h>
#include <string.h>

static int *size_in(problem *p, measure l)
{
    return l == ORDER ? &p->order : l == BREADTH ? &p->breadth : &p->count;
}

static int size_of(problem p, measure l)
{
    return *size_in(&p, l);
}

static int limit_of(const rule *r, measure l)
{
    return l == ORDER ? r->order : l == BREADTH ? r->breadth : r->count;
}

/* With MEASURES for `missed`: whether the rule covers the problem. */
static bool misses_only_in(const rule *r, problem p, measure missed)
{
    bool so = speaks_of(r, p);
    for (measure l = 0; l < MEASURES; l++)
        so &= (size_of(p, l) > limit_of(r, l)) == (l == missed);
    return so;
}

region within_built_in_limits(const findings *f, region r)
{
    const problem p = r.measured;
    const choice chosen = choice_of(f, &f->built_in, p);
    for (const rule *x = f->built_in.rules[p.op];; x++) {
        const bool covers = misses_only_in(x, p, MEASURES);
        for (measure l = 0; l < MEASURES; l++)
            if (covers)
                r.up_to[l] = smaller(r.up_to[l], limit_of(x, l));
            else if (misses_only_in(x, p, l))
                r.above[l] = larger(r.above[l], limit_of(x, l));
        if (covers && same_choice(chosen, (choice){x->kernel, x->parameter}))
            return r;
    }
}

bool contains(const region *r, problem p)
{
    const problem q = r->measured;
    bool inside = p.op == q.op && p.type == q.type && p.variable == q.variable;
    for (measure l = 0; inside && l < MEASURES; l++)
        inside = size_of(p, l) > r->above[l] && size_of(p, l) <= r->up_to[l];
    return inside;
}

bool is_win(const finding *x)
{
    return x->choice.parameter > 0;
}

choice choice_of(const findings *f, const tuning *t, problem p)
{
    const plan chosen = tuning_plan(t, f->device, p);
    return (choice){chosen.kernel, chosen.parameter};
}

bool same_choice(choice a, choice b)
{
    return a.kernel == b.kernel && a.parameter == b.parameter;
}

const char *kernel_name(const kernel *k)
{
    return k ? k->name : "split";
}

static rule rule_for(problem top, choice c)
{
    const unsigned types = 1U << top.type | (top.variable ? 0 : ONLY_FIXED);
    return (rule){types, top.variable, top.order, top.breadth, top.count, c.kernel, c.parameter};
}

choice choice_that_runs(const findings *f, choice c, problem p)
{
    static tuning pair;
    const choice built_in = choice_of(f, &f->built_in, p);
    pair.rules[p.op][0] = rule_for(p, c);
    pair.rules[p.op][1] = rule_for(p, built_in);
    pair.rule_count[p.op] = 2;
    return c.parameter > 0 ? choice_of(f, &pair, p) : built_in;
}

/* One pass over the boxes of an operation, for fixed sizes or for variable ones. */
typedef struct {
    const findings *all;
    operation op;
    bool variable;
    tuning *table;
    bool overflows;

    finding *relevant; /* the smallest first */
    int count;
    int *edges[MEASURES]; /* in descending order, down to one below the least size */
    int edge_count[MEASURES];
} pass;

static bool overlap(const region *a, const region *b)
{
    problem corner = b->measured;
    for (measure l = 0; l < MEASURES; l++)
        *size_in(&corner, l) = smaller(a->up_to[l], b->up_to[l]);
    return contains(a, corner) && contains(b, corner);
}

/* Keeping the built-in choice needs saying only where a win would reach. */
static bool is_relevant(const pass *s, const finding *x)
{
    const problem p = x->region.measured;
    if (p.op != s->op || p.variable != s->variable)
        return false;
    for (int i = 0; !is_win(x) && i < s->all->count; i++)
        if (is_win(&s->all->list[i]) && overlap(&s->all->list[i].region, &x->region))
            return true;
    return is_win(x);
}

static int compare_findings(const void *a, const void *b)
{
    const int *x = ((const finding *)a)->region.up_to;
    const int *y = ((const finding *)b)->region.up_to;
    for (measure l = 0; l < MEASURES; l++)
        if (x[l] != y[l])
            return x[l] < y[l] ? -1 : 1;
    return 0;
}

static void add_edge(pass *s, measure l, int edge)
{
    int *edges = s->edges[l];
    int place = 0;
    while (place < s->edge_count[l] && edges[place] > edge)
        place++;
    if (place < s->edge_count[l] && edges[place] == edge)
        return;
    memmove(edges + place + 1, edges + place, (size_t)(s->edge_count[l]++ - place) * sizeof edge);
    edges[place] = edge;
}

static void add_inner_edge(pass *s, measure l, int edge)
{
    if (edge > 0 && edge < s->edges[l][0])
        add_edge(s, l, edge);
}

/* A split applies only above its parameter, which is thus a limit too. */
static void find_edges(pass *s, measure l)
{
    const rule *rules = s->all->built_in.rules[s->op];
    const int rule_count = s->all->built_in.rule_count[s->op];
    s->edges[l] = host_array(3 * (size_t)s->count + 2 * (size_t)rule_count + 2, sizeof(int));
    add_edge(s, l, 0);
    if (l == BREADTH)
        add_edge(s, l, -1);
    for (const finding *x = s->relevant; x < s->relevant + s->count; x++) {
        add_edge(s, l, x->region.above[l]);
        add_edge(s, l, x->region.up_to[l]);
    }
    for (const rule *r = rules; r < rules + rule_count; r++) {
        add_inner_edge(s, l, limit_of(r, l));
        add_inner_edge(s, l, r->kernel || l == COUNT ? 0 : r->parameter);
    }
    for (const finding *x = s->relevant; x < s->relevant + s->count; x++)
        add_inner_edge(s, l, x->choice.kernel || l == COUNT ? 0 : x->choice.parameter);
}

static choice wanted_for(const pass *s, problem p)
{
    for (int i = 0; i < s->count; i++)
        if (contains(&s->relevant[i].region, p))
            return choice_that_runs(s->all, s->relevant[i].choice, p);
    return choice_of(s->all, &s->all->built_in, p);
}

static int added_rules(const pass *s)
{
    return s->table->rule_count[s->op] - s->all->built_in.rule_count[s->op];
}

/* Puts the rule at the place, unless it can join an earlier one that differs only in its types. */
static void insert(pass *s, int place, rule r)
{
    rule *rules = s->table->rules[s->op];
    for (rule *other = rules; other < rules + place; other++)
        if (other->only_variable == r.only_variable && other->order == r.order &&
            other->breadth == r.breadth && other->count == r.count && other->kernel == r.kernel &&
            other->parameter == r.parameter) {
            other->types |= r.types;
            return;
        }
    s->overflows |= added_rules(s) == MAX_FILE_RULES;
    if (s->overflows)
        return;
    memmove(rules + place + 1, rules + place,
            (size_t)(s->table->rule_count[s->op]++ - place) * sizeof r);
    rules[place] = r;
}

/* As late as it can go, since the rules that stay before it often are right for smaller boxes. */
static void overrule(pass *s, problem top, choice wanted)
{
    int place = 0;
    while (place < added_rules(s) && !misses_only_in(&s->table->rules[s->op][place], top, MEASURES))
        place++;
    insert(s, place, rule_for(top, wanted));
}

static bool ends_class(const tuning *t, problem p)
{
    const int order = p.order;
    p.order = saturated_sum(order, 1);
    return tuning_next_limit(t, p) == order;
}

/* A kernel may decline a part of a box, or right-hand sides, so the other corners are tried too.
 * And a rule hides the limits behind it, without which small members of a variable batch would
 * share a class with large ones. */
static void settle_box(pass *s, problem top, problem bottom)
{
    problem solving = top;
    solving.beside = 1;
    const problem corners[] = {top, bottom, solving, top};
    for (int i = 0; i < LENGTH(corners); i++) {
        const choice wanted = wanted_for(s, corners[i]);
        if (!same_choice(wanted, choice_of(s->all, s->table, corners[i])))
            overrule(s, top, wanted);
    }
    if (s->variable && ends_class(&s->all->built_in, top) && !ends_class(s->table, top))
        overrule(s, top, wanted_for(s, top));
}

static void settle_boxes(pass *s)
{
    int boxes = 1;
    for (measure l = 0; l < MEASURES; l++)
        boxes *= s->edge_count[l] - 1;
    for (int box = 0; box < boxes && !s->overflows; box++) {
        problem top = {.op = s->op, .variable = s->variable};
        problem bottom = top;
        for (int l = MEASURES - 1, rest = box; l >= 0; rest /= s->edge_count[l--] - 1) {
            const int *edge = &s->edges[l][rest % (s->edge_count[l] - 1)];
            *size_in(&top, l) = edge[0];
            *size_in(&bottom, l) = edge[1] + 1;
        }
        for (shoal_type type = SHOAL_Z; type >= SHOAL_S; type--) {
            top.type = bottom.type = type;
            settle_box(s, top, bottom);
        }
    }
}

static bool run_pass(pass s)
{
    s.relevant = host_array((size_t)s.all->count, sizeof(finding));
    for (int i = 0; i < s.all->count; i++)
        if (is_relevant(&s, &s.all->list[i]))
            s.relevant[s.count++] = s.all->list[i];
    qsort(s.relevant, (size_t)s.count, sizeof(finding), compare_findings);
    for (measure l = 0; l < MEASURES; l++)
        find_edges(&s, l);
    settle_boxes(&s);
    for (measure l = 0; l < MEASURES; l++)
        free(s.edges[l]);
    free(s.relevant);
    return !s.overflows;
}

bool apply_findings(const findings *f, operation op, tuning *t)
{
    memcpy(t->rules[op], f->built_in.rules[op], sizeof t->rules[op]);
    t->rule_count[op] = f->built_in.rule_count[op];
    return run_pass((pass){.all = f, .op = op, .variable = false, .table = t}) &&
           run_pass((pass){.all = f, .op = op, .variable = true, .table = t});
}
