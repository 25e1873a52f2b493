#include "bench/tune/regions.h"

#include "bench/plans.h"

#include <limits.h>
#include <math.h>
#include <omp.h>

enum {
    FILLING_A_THREAD = 16, /* members, for the lanes of the widest vector */
    FILLING_A_GPU = 256,
    MOST_DEFAULT_BATCHES = 16
};

static int filling_count(const machine *m)
{
    const bool on_cpu = shoal_queue_backend(m->queue) == SHOAL_CPU;
    return on_cpu ? FILLING_A_THREAD * omp_get_max_threads() : FILLING_A_GPU;
}

int full_count(const machine *m, const bench_case *c)
{
    const int usual = default_count(m, c);
    if (c->footprint_kib > 0 || usual >= filling_count(m))
        return usual;
    return smaller(filling_count(m), MOST_DEFAULT_BATCHES * usual);
}

/* Counts are rounded to powers of two, so that the rules of neighbouring orders share their limits.
 * A full batch stands for all larger ones, and a tree of fronts for any. */
static void bound_count(region *r, const machine *m, const bench_case *c)
{
    const int count = r->measured.count;
    const int below = count > 1 ? smaller(1 << ilogb(count - 1), LARGEST_SMALL_BATCH) : 0;
    const bool is_tree = c->routine->of_fronts && c->sizes->has_levels;
    const bool is_full =
        count > LARGEST_SMALL_BATCH || count >= larger(full_count(m, c), filling_count(m));
    r->above[COUNT] = is_tree ? 0 : below;
    r->up_to[COUNT] = is_tree || is_full ? INT_MAX : larger(2 * below, 1);
}

/* The breadth of a square matrix only repeats its order, unless it counts right-hand sides. */
region region_of_case(const findings *f, const machine *m, const bench_case *c, int order)
{
    problem p = problem_of(c);
    const bool square = p.breadth == p.order && (p.variable || p.breadth != c->shape.nrhs);
    p.breadth = square ? order : p.breadth;
    p.order = order;
    region r = {.measured = p, .up_to = {order, square ? INT_MAX : p.breadth}};
    r.above[ORDER] = p.variable ? tuning_next_limit(&f->built_in, p) : order / 2;
    r.above[BREADTH] = square || p.variable || p.breadth == 0 ? -1 : p.breadth / 2;
    bound_count(&r, m, c);
    return within_built_in_limits(f, r);
}
