#include "bench/sweeps.h"

#include "bench/sheet.h"

#include <limits.h>
#include <omp.h>
#include <stdlib.h>

/* KiB for each thread: half of a small second-level cache, and more than any core's share of the
 * last level. */
enum { IN_CACHE = 256, IN_MEMORY = 32 << 10 };

/* The lists are those of the options; NULL leaves the default. */
typedef struct {
    const char *sweep;
    trial trial;
    const char *routines, *orders, *rows, *counts, *sizes;
    int footprint;
    void (*add_relatives)(case_list *, bench_case plain);
} recipe;

static void add_variants(case_list *list, bench_case plain)
{
    const unsigned others =
        (plain.routine->variants | LAYOUT_VARIANTS) & ~plain.variants & ~(unsigned)VARIANT_WEIGHTS;
    for (unsigned variant = 1; variant <= others; variant *= 2) {
        bench_case c = plain;
        c.variants |= variant;
        if (others & variant)
            add_case(list, c, (origin){0});
    }
}

static void add_shape(case_list *list, bench_case c, int m, int nrhs)
{
    if (m == c.shape.m && nrhs == c.shape.nrhs)
        return;
    c.shape.m = m;
    c.shape.nrhs = nrhs;
    add_case(list, completed_case(c, (origin){0}), (origin){0});
}

static void add_shapes(case_list *list, bench_case plain)
{
    const shape s = plain.shape;
    for (int nrhs = 1; nrhs <= 1000 && has_axis(plain.routine, AXIS_NRHS); nrhs *= 10)
        add_shape(list, plain, s.m, nrhs);
    if (has_axis(plain.routine, AXIS_M)) {
        add_shape(list, plain, 4 * s.n, s.nrhs);
        add_shape(list, plain, s.n / 4, s.nrhs);
    }
}

static const char vectorized[] = "gemm herk trsm potrf potrs posv getrf_nopiv getrf getrs gesv "
                                 "inverse front_lu front_cholesky cov_solve geqrf gels heev";

static const recipe recipes[] = {
    {"orders",
     {"From one order to the next", &over_last_order, .limit = 1.6},
     .orders = "1:160,161:1009:16,1023"},
    {"batches",
     {"Small batches", &over_peer, .limit = 1},
     .orders = "8:512:x2",
     .counts = "1:1000:x10"},
    {"batches",
     {"Small batches of large members", &over_peer, .limit = 1.5},
     .routines = "potrf getrf geqrf",
     .orders = "1024:4096:x2",
     .counts = "1 10"},
    {"solves",
     {"Solves with given factors", &over_floor, .limit = 1.3},
     .routines = "potrs getrs hetrs front_lu_solve front_cholesky_solve",
     .orders = "4:512:x2"},
    {"solves",
     {"Products with one column", &over_floor, .limit = 1.3},
     .routines = "gemm",
     .orders = "1",
     .rows = "4:512:x2"},
    {"variants",
     {"Variants", &over_plain_case, .limit = 1.25},
     .orders = "8:512:x4",
     .add_relatives = add_variants},
    {"shapes",
     {"Right-hand sides, and tall and wide members", &over_plain_case, .limit = 1.25},
     .orders = "8:512:x4",
     .add_relatives = add_shapes},
    {"host", {"The first call", &first_call, .limit = 100}, .orders = "8", .counts = "1"},
    {"host", {"Later calls", &host_cost, .limit = 2}, .orders = "1", .counts = "1"},
    {"scratch", {"Scratch at fixed sizes", &scratch_share, .limit = 2}, .orders = "8:512:x4"},
    {"scratch",
     {"Scratch at variable sizes", &scratch_growth, .limit = 256},
     .orders = "32:512:x4",
     .counts = "8",
     .sizes = "uniform"},
    {"cpu",
     {"Orders 2 to 32, in cache", &over_peer, .limit = 1.2, .at_vector_speed = true},
     .routines = vectorized,
     .orders = "2,3,4,6,8,12,16,24,32",
     .footprint = IN_CACHE},
    {"cpu",
     {"Orders 2 to 32, in memory", &over_peer, .limit = 1.2, .at_vector_speed = true},
     .routines = vectorized,
     .orders = "2:32:x2",
     .footprint = IN_MEMORY},
    {"cpu",
     {"Orders 48 to 128, in cache", &over_peer, .limit = 1.2},
     .routines = vectorized,
     .orders = "48,64,128",
     .footprint = IN_CACHE},
    {"cpu",
     {"Order 64, in memory", &over_peer, .limit = 1.2},
     .routines = vectorized,
     .orders = "64",
     .footprint = IN_MEMORY},
    {"cpu",
     {"Orders 256 and 1024", &over_peer, .limit = 1.2},
     .routines = vectorized,
     .orders = "256 1024"},
};

static case_list plain_cases(const recipe *r, unsigned variants, origin at)
{
    selection s = {.types = ~0U, .variants = variants};
    select_routines(&s, r->routines ? r->routines : "all", at);
    select_orders(&s, r->orders, at);
    if (r->rows)
        select_numbers(&s.rows, r->rows, MAX_EXTENT, at);
    if (r->counts)
        select_numbers(&s.counts, r->counts, INT_MAX, at);
    if (r->sizes)
        s.sizes = sizes_named(r->sizes, NULL, at);
    return selected_cases(s);
}

static case_list cases_of(const recipe *r, const selection *filter, origin at)
{
    const case_list plain = plain_cases(r, filter->variants, at);
    case_list list = {0};
    for (int i = 0; i < plain.count; i++) {
        bench_case c = plain.cases[i];
        c.footprint_kib = r->footprint * larger(2, omp_get_max_threads());
        if (!passes(filter, &c))
            continue;
        add_case(&list, c, at);
        if (r->add_relatives)
            r->add_relatives(&list, c);
    }
    free(plain.cases);
    return list;
}

int trials_of_sweep(trial trials[MAX_TRIALS], const char *name, const selection *filter)
{
    const origin at = {"--sweep", 0};
    bool known = false;
    int count = 0;
    for (const recipe *r = recipes; r < recipes + LENGTH(recipes); r++) {
        if (!is_one_of(name, r->sweep))
            continue;
        known = true;
        trials[count] = r->trial;
        trials[count].cases = cases_of(r, filter, at);
        count += trials[count].cases.count > 0;
    }
    if (!known)
        refuse(at, "there is no sweep \"%.40s\"; --help lists them", name);
    if (count == 0)
        refuse(at, "no case passes the filters");
    return count;
}
