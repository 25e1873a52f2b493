#include "bench/report.h"

#include <cblas.h>
#include <errno.h>
#include <math.h>
#include <omp.h>
#include <string.h>

typedef enum { ALWAYS, WITH_MKL, WITH_MEASURE } occasion;

/* A figure's name in the CSV and in the table; its width and decimals in the table. */
static const struct {
    const char *key, *title;
    int width, decimals;
    occasion shown;
} figures[] = {
    {"time_us", "time/us", 11, 1, ALWAYS},      {"gflops", "Gflop/s", 9, 1, ALWAYS},
    {"gb_per_s", "GB/s", 8, 1, ALWAYS},         {"floor_us", NULL, 0, 0, ALWAYS},
    {"over_floor", "x floor", 8, 2, ALWAYS},    {"peer_us", NULL, 0, 0, ALWAYS},
    {"speedup", "speed-up", 9, 2, ALWAYS},      {"memory_us", NULL, 0, 0, ALWAYS},
    {"mkl_us", NULL, 0, 0, WITH_MKL},           {"mkl_speedup", "over MKL", 9, 2, WITH_MKL},
    {"measure", "measure", 9, 2, WITH_MEASURE},
};

static bool is_shown(int figure, report_layout layout)
{
    const bool occurs[] = {true, layout.mkl_path != NULL, layout.with_measure};
    return occurs[figures[figure].shown] && (layout.csv || figures[figure].title);
}

FILE *stream_for_text(report_layout layout)
{
    return layout.csv ? stderr : stdout;
}

void print_figure(FILE *to, double value, int width, int decimals)
{
    if (isnan(value))
        fprintf(to, "%*s", width, "-");
    else
        fprintf(to, " %*.*f", width - 1, decimals, value);
}

static void end_row(void)
{
    putchar('\n');
    if (fflush(stdout) != 0)
        refuse((origin){"cannot write the results", 0}, "%s", strerror(errno));
}

static void print_machine(FILE *to, const machine *m, effort rates, report_layout layout)
{
    fprintf(to, "%s: ", shoal_queue_device(m->queue));
    if (m->platform == &cpu_platform)
        fprintf(to, "%d threads, OpenBLAS for %s, ", omp_get_max_threads(),
                openblas_get_corename());
    if (rates.bytes > 0)
        fprintf(to, "copy %.0f GB/s, ", rates.bytes / 1e9);
    fprintf(to, "dgemm %.0f Gflop/s; peer: %s\n", rates.flops / 1e9, layout.peer);
    if (layout.mkl_path)
        fprintf(to, "MKL takes its %s.\n", layout.mkl_path);
}

void print_heading(const machine *m, effort rates, report_layout layout)
{
    const bool csv = layout.csv;
    print_machine(stream_for_text(layout), m, rates, layout);
    if (csv)
        printf("op,precision,m,n,k,nrhs,batch,sizes,variant,plan");
    else
        printf("%-*s%5s%5s%5s%5s%8s", NAME_WIDTH + 2, "routine", "m", "n", "k", "nrhs", "batch");
    for (int i = 0; i < LENGTH(figures); i++) {
        if (csv && is_shown(i, layout))
            printf(",%s", figures[i].key);
        else if (is_shown(i, layout))
            printf("%*s", figures[i].width, figures[i].title);
    }
    fputs(csv ? ",error_ratio,check" : "    error  plan", stdout);
    end_row();
}

/* A spreadsheet would take some paths for a formula or a number, but not with ./ before them. */
static void print_sizes_cell(const char *name)
{
    const bool disguised = *name && strchr("=+-@ \t\r\n0123456789", *name);
    const char *quote = strpbrk(name, ",;\"\t\r\n") ? "\"" : "";
    printf("%s%s", quote, disguised ? "./" : "");
    for (; *name; name++) {
        if (*name == '"')
            putchar('"');
        putchar(*name);
    }
    fputs(quote, stdout);
}

static void print_csv_row(const result *r, const double *values, report_layout layout)
{
    const bench_case *c = &r->c;
    char names[NAMES_SIZE];
    printf("%s,%c,%d,%d,%d,%d,%d,", c->routine->name, precision_letter(c->type), c->shape.m,
           c->shape.n, c->shape.k, c->shape.nrhs, c->count);
    print_sizes_cell(c->sizes->name);
    printf(",%s,%s", variant_names(c->variants, names), r->plan);
    for (int i = 0; i < LENGTH(figures); i++) {
        if (!is_shown(i, layout))
            continue;
        putchar(',');
        if (isfinite(values[i]))
            printf("%.2f", values[i]);
    }
    printf(",%.3g,%s", r->error_ratio, r->wrong ? "wrong" : "ok");
}

static void print_table_row(const result *r, const double *values, report_layout layout)
{
    const bench_case *c = &r->c;
    char names[NAMES_SIZE];
    printf("%c %-*s %4d %4d %4d %4d %7d", precision_letter(c->type), NAME_WIDTH, c->routine->name,
           c->shape.m, c->shape.n, c->shape.k, c->shape.nrhs, c->count);
    for (int i = 0; i < LENGTH(figures); i++)
        if (is_shown(i, layout))
            print_figure(stdout, values[i], figures[i].width, figures[i].decimals);
    printf(r->wrong ? " %8.2g  %s" : " %8.2f  %s", r->error_ratio, r->plan);
    const char *const remarks[] = {c->sizes->name, variant_names(c->variants, names),
                                   r->wrong ? "WRONG" : ""};
    for (int i = 0; i < LENGTH(remarks); i++)
        if (*remarks[i])
            printf("  %s", remarks[i]);
}

void print_result(const result *r, report_layout layout)
{
    const double us = r->time.us;
    const double values[LENGTH(figures)] = {us,
                                            r->effort.flops / us / 1e3,
                                            r->effort.bytes / us / 1e3,
                                            r->floor_us,
                                            us / r->floor_us,
                                            r->peer_us,
                                            r->peer_us / us,
                                            r->memory_us,
                                            r->mkl_us,
                                            r->mkl_us / us,
                                            r->measure};
    if (layout.csv)
        print_csv_row(r, values, layout);
    else
        print_table_row(r, values, layout);
    end_row();
}

void report_fault(const bench_case *c, const char *plan_name, const char *fault)
{
    char names[NAMES_SIZE];
    note("%s,%c,%d,%d,%d,%d,%d,%s,%s,%s: %s", c->routine->name, precision_letter(c->type),
         c->shape.m, c->shape.n, c->shape.k, c->shape.nrhs, c->count, c->sizes->name,
         variant_names(c->variants, names), plan_name, fault);
}
