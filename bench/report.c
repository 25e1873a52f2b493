#include "bench/report.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A figure's name in the CSV and in the table; its width and decimals in the table. */
static const struct {
    const char *key, *title;
    int width, decimals;
} figures[] = {
    {"time_us", "time/us", 11, 1},     {"gflops", "Gflop/s", 9, 1},
    {"gb_per_s", "GB/s", 8, 1},        {"floor_us", NULL, 0, 0},
    {"over_floor", "x floor", 8, 2},   {"peer_us", NULL, 0, 0},
    {"speedup", "speed-up", 9, 2},     {"mkl_us", NULL, 0, 0},
    {"mkl_speedup", "over MKL", 9, 2},
};

static int figure_count(report_layout layout)
{
    enum { OF_MKL = 2 };
    return LENGTH(figures) - (layout.mkl_path ? 0 : OF_MKL);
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
    if (rates.bytes > 0)
        fprintf(to, "copy %.0f GB/s, ", rates.bytes / 1e9);
    fprintf(to, "dgemm %.0f Gflop/s; peer: %s\n", rates.flops / 1e9, layout.peer);
    if (layout.mkl_path)
        fprintf(to, "MKL takes its %s.\n", layout.mkl_path);
}

void print_heading(const machine *m, effort rates, report_layout layout)
{
    const bool csv = layout.csv;
    print_machine(csv ? stderr : stdout, m, rates, layout);
    if (csv)
        printf("op,precision,m,n,k,nrhs,batch,sizes,variant,plan");
    else
        printf("%-16s%5s%5s%5s%5s%8s", "routine", "m", "n", "k", "nrhs", "batch");
    for (int i = 0; i < figure_count(layout); i++) {
        if (csv)
            printf(",%s", figures[i].key);
        else if (figures[i].title)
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

static void print_csv_row(const result *r, const double *values, int count)
{
    const bench_case *c = r->c;
    char names[NAMES_SIZE];
    printf("%s,%c,%d,%d,%d,%d,%d,", c->routine->name, precision_letter(c->type), c->shape.m,
           c->shape.n, c->shape.k, c->shape.nrhs, c->count);
    print_sizes_cell(c->sizes->name);
    printf(",%s,%s", variant_names(c->variants, names), r->plan);
    for (int i = 0; i < count; i++) {
        putchar(',');
        if (isfinite(values[i]))
            printf("%.2f", values[i]);
    }
    printf(",%.3g,%s", r->error_ratio, r->wrong ? "wrong" : "ok");
}

static void print_table_row(const result *r, const double *values, int count)
{
    const bench_case *c = r->c;
    char names[NAMES_SIZE];
    printf("%c %-14s %4d %4d %4d %4d %7d", precision_letter(c->type), c->routine->name, c->shape.m,
           c->shape.n, c->shape.k, c->shape.nrhs, c->count);
    for (int i = 0; i < count; i++) {
        if (figures[i].title && isfinite(values[i]))
            printf(" %*.*f", figures[i].width - 1, figures[i].decimals, values[i]);
        else if (figures[i].title)
            printf("%*s", figures[i].width, "-");
    }
    printf(r->wrong ? " %8.2g  %s" : " %8.2f  %s", r->error_ratio, r->plan);
    const char *const remarks[] = {c->sizes->name, variant_names(c->variants, names),
                                   r->wrong ? "WRONG" : ""};
    for (int i = 0; i < LENGTH(remarks); i++)
        if (*remarks[i])
            printf("  %s", remarks[i]);
}

void print_result(const result *r, report_layout layout)
{
    const double values[LENGTH(figures)] = {r->time_us,
                                            r->effort.flops / r->time_us / 1e3,
                                            r->effort.bytes / r->time_us / 1e3,
                                            r->floor_us,
                                            r->time_us / r->floor_us,
                                            r->peer_us,
                                            r->peer_us / r->time_us,
                                            r->mkl_us,
                                            r->mkl_us / r->time_us};
    if (layout.csv)
        print_csv_row(r, values, figure_count(layout));
    else
        print_table_row(r, values, figure_count(layout));
    end_row();
}

void report_fault(const bench_case *c, const char *plan_name, const char *fault)
{
    char names[NAMES_SIZE];
    note("%s,%c,%d,%d,%d,%d,%d,%s,%s,%s: %s", c->routine->name, precision_letter(c->type),
         c->shape.m, c->shape.n, c->shape.k, c->shape.nrhs, c->count, c->sizes->name,
         variant_names(c->variants, names), plan_name, fault);
}
