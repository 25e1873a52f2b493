#include "bench/summary.h"

#include "bench/sheet.h"

#include <math.h>
#include <stdlib.h>

/* The CPU's goals for small members. Neither speed-up is asked of a routine that memory limits. */
#define LEAST_SPEEDUP 4.0
#define LEAST_OVER_MKL 2.0
#define NEAR_MEMORY 1.3
static const char compact_routines[] = "potrf getrf_nopiv geqrf trsm";

enum { OVER_FLOOR, OVER_MEMORY, SPEEDUP, OVER_MKL, RATIOS };

typedef struct {
    int rows;
    double means[RATIOS]; /* over the rows that have the ratio, or NaN */
    const result *worst;  /* NULL if no row has the measure */
} group;

/* Takes the first row and those akin to it, and marks them. */
static group group_from(result_list results, int first, bool *taken)
{
    group g = {0};
    int counts[RATIOS] = {0};
    for (int i = first; i < results.count; i++) {
        const result *r = &results.rows[i];
        if (!are_akin(&r->c, &results.rows[first].c))
            continue;
        taken[i] = true;
        g.rows++;
        const double us = r->time.us;
        const double ratios[RATIOS] = {us / r->floor_us, us / r->memory_us, r->peer_us / us,
                                       r->mkl_us / us};
        for (int j = 0; j < RATIOS; j++) {
            g.means[j] += isfinite(ratios[j]) ? log(ratios[j]) : 0;
            counts[j] += isfinite(ratios[j]);
        }
        if (!isnan(r->measure) && (!g.worst || r->measure > g.worst->measure))
            g.worst = r;
    }
    for (int j = 0; j < RATIOS; j++)
        g.means[j] = counts[j] > 0 ? exp(g.means[j] / counts[j]) : NAN;
    return g;
}

/* Writes the columns that miss their bounds, and returns whether any does. */
static bool name_misses(const trial *t, const group *g, char names[NAMES_SIZE])
{
    const bool needs_speedup = t->at_vector_speed && !(g->means[OVER_MEMORY] <= NEAR_MEMORY);
    const bool is_compact = is_one_of(g->worst->c.routine->name, compact_routines);
    return snprintf(names, NAMES_SIZE, "%s%s%s", g->worst->measure > t->limit ? " worst" : "",
                    needs_speedup && g->means[SPEEDUP] < LEAST_SPEEDUP ? " speed-up" : "",
                    needs_speedup && is_compact && g->means[OVER_MKL] < LEAST_OVER_MKL ? " MKL"
                                                                                       : "") > 0;
}

static void print_case(FILE *to, const bench_case *c)
{
    char names[NAMES_SIZE];
    fprintf(to, "  %d x %d", c->shape.m, c->shape.n);
    if (c->shape.nrhs > 0)
        fprintf(to, ", nrhs %d", c->shape.nrhs);
    fprintf(to, ", batch %d", c->count);
    if (*c->sizes->name)
        fprintf(to, ", %s", c->sizes->name);
    if (c->variants)
        fprintf(to, ", %s", variant_names(c->variants, names));
}

/* Returns whether the group misses a bound. */
static bool print_group(FILE *to, const trial *t, const bench_case *first, group g, int ratios)
{
    char misses[NAMES_SIZE];
    const bool judged = t->limit > 0 && g.worst;
    const bool missed = judged && name_misses(t, &g, misses);
    fprintf(to, "%c %-*s %5d", precision_letter(first->type), NAME_WIDTH, first->routine->name,
            g.rows);
    for (int j = 0; j < ratios; j++)
        print_figure(to, g.means[j], 9, 2);
    print_figure(to, g.worst ? g.worst->measure : NAN, 9, 2);
    if (g.worst)
        print_case(to, &g.worst->c);
    if (first->footprint_kib > 0)
        fprintf(to, ", %d KiB", first->footprint_kib);
    if (judged)
        fprintf(to, "  %s%s", missed ? "MISSES:" : "holds", misses);
    fputc('\n', to);
    return missed;
}

static void print_titles(FILE *to, const trial *t, int ratios, report_layout layout)
{
    static const char *const titles[RATIOS] = {"x floor", "x memory", "speed-up", "over MKL"};
    fprintf(to, "\n%s: geometric means, and the worst \"%s\"", t->title, t->measure->title);
    if (t->limit > 0)
        fprintf(to, ", which may be %g", t->limit);
    if (t->at_vector_speed)
        fprintf(to,
                ".\nThe speed-up is to be %g, and over MKL %g, unless \"x memory\" is within %g",
                LEAST_SPEEDUP, LEAST_OVER_MKL, NEAR_MEMORY);
    if (layout.mkl_path)
        fprintf(to, ".\nMKL takes its %s", layout.mkl_path);
    fprintf(to, ".\n%-*s %5s", NAME_WIDTH + 2, "routine", "cases");
    for (int j = 0; j < ratios; j++)
        fprintf(to, "%9s", titles[j]);
    fprintf(to, "%9s  in the case\n", "worst");
}

int print_summary(const trial *t, result_list results, report_layout layout)
{
    FILE *to = stream_for_text(layout);
    const int ratios = layout.mkl_path ? RATIOS : OVER_MKL;
    bool *taken = host_array((size_t)results.count, sizeof(bool));
    int missed = 0;
    print_titles(to, t, ratios, layout);
    for (int i = 0; i < results.count; i++)
        if (!taken[i])
            missed += print_group(to, t, &results.rows[i].c, group_from(results, i, taken), ratios);
    free(taken);
    return missed;
}
