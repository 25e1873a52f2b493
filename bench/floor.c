#include "bench/floor.h"

#include "bench/timing.h"

#include <math.h>

/* Memory moves in pieces of a cache line, so each column of a triangle is rounded up to whole ones.
 */
static double triangle_bytes(int n, size_t size)
{
    const int per_piece = CACHE_LINE / (int)size;
    const int whole = n / per_piece;
    const double touched = (whole + 1.0) * (per_piece * whole / 2.0 + n % per_piece);
    return fmin(touched * CACHE_LINE, (double)n * n * (double)size);
}

static double trapezoid_bytes(int rows, int columns, size_t size)
{
    const int order = smaller(rows, columns);
    return triangle_bytes(order, size) + (double)size * (rows - order) * order;
}

static double part_bytes(const role *part, int rows, int columns, size_t size)
{
    return part->triangular ? trapezoid_bytes(rows, columns, size) : (double)size * rows * columns;
}

static effort member_effort(const workload *w, shape s)
{
    const routine *r = w->c.routine;
    effort e = {r->has_info ? sizeof(int) : 0,
                r->flops(s) * (has_imaginary_part(w->c.type) ? 4 : 1)};
    for (int x = 0; x < MAX_ROLES; x++) {
        const role *part = &r->roles[x];
        if (!is_shoals(w, x))
            continue;
        const size_t size = bytes_of(w->x[x].type);
        const int rows = extent(s, part->rows);
        const int columns = extent(s, part->columns);
        const double whole = (double)size * rows * columns;
        const int unused = part->without_schur ? s.n - s.k : 0;
        const double used =
            part_bytes(part, rows, columns, size) - part_bytes(part, unused, unused, size);
        e.bytes += part->flow != IN_PLACE ? used : used + (part->overwritten ? whole : used);
    }
    return e;
}

effort effort_of(const workload *w)
{
    const int shapes = w->members.orders ? w->c.count : 1;
    const int repeats = w->members.orders ? 1 : w->c.count;
    effort total = {0};
    for (int b = 0; b < shapes; b++) {
        const effort e = member_effort(w, shape_of_member(w, b));
        total.bytes += e.bytes * repeats;
        total.flops += e.flops * repeats;
    }
    return total;
}

static double rate_of_pass(const workload *w)
{
    double bytes = 0;
    for (int x = 0; x < MAX_ROLES; x++)
        if (is_shoals(w, x))
            bytes += (double)w->x[x].bytes * (w->c.routine->roles[x].flow == IN_PLACE ? 2 : 1);
    return bytes / time_pass(w, 0) * 1e6;
}

static double launches_us(const workload *w)
{
    return w->machine->platform->launch_us * w->members.level_count;
}

double memory_floor_us(const workload *w, effort needed, effort rates)
{
    return launches_us(w) + 1e6 * needed.bytes / (rates.bytes == 0 ? rate_of_pass(w) : rates.bytes);
}

double floor_us(const workload *w, effort needed, effort rates, double memory_us)
{
    const double speedup = is_single(w->c.type) ? w->machine->platform->single_speedup : 1;
    return worse(memory_us, launches_us(w) + 1e6 * needed.flops / (rates.flops * speedup));
}

static effort rates_of(machine *m, const char *name, int order, int count,
                       double (*time_us)(const workload *, int), int runs)
{
    const origin nowhere = {0};
    const bench_case c = {.routine = routine_named(name),
                          .type = SHOAL_D,
                          .shape.n = order,
                          .count = count,
                          .sizes = sizes_named("", NULL, nowhere)};
    const bench_case complete = completed_case(c, nowhere);
    workload w;
    const double seconds = set_up_workload(&w, m, &complete, false) ? time_us(&w, runs) / 1e6 : NAN;
    const effort e = effort_of(&w);
    free_workload(&w);
    return (effort){e.bytes / seconds, e.flops / seconds};
}

effort measure_rates(machine *m, int runs)
{
    enum { ORDER = 64, MEMBERS_PER_MIB = (1 << 20) / (sizeof(double) * ORDER * ORDER) };
    const platform *p = m->platform;
    const effort writing = p->pass_over ? (effort){0}
                                        : rates_of(m, "laset", ORDER, p->copy_mib * MEMBERS_PER_MIB,
                                                   time_restoring, runs);
    const effort product = rates_of(m, "gemm", p->gemm_order, p->gemm_count, time_peer, runs);
    return (effort){2 * writing.bytes, product.flops}; /* a copy reads as much as it writes */
}
