#include "bench/options.h"

#include "bench/sheet.h"
#include "bench/timing.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: shoal-bench [OPTION]... [ROUTINE]...\n"
    "       shoal-bench tune [OPTION]... [ROUTINE]...\n"
    "Times Shoal's routines, checks the timed output, and compares the time with the hardware's\n"
    "floor and with a peer: cuBLAS and cuSOLVER on a GPU, a loop over LAPACKE on the CPU.\n"
    "\n"
    "Cases (with --cases or --sweep, the options down to --variable are filters):\n"
    "      --cases FILE      a CSV file with the columns op,precision,m,n,k,nrhs,batch,sizes\n"
    "      --sweep NAME      a set of cases with a verdict: orders, batches, solves, variants,\n"
    "                        shapes, host, scratch, or cpu\n"
    "  -o, --op LIST         routines (default: all)\n"
    "  -p, --precision LIST  any of s, d, c and z, as in -p dz (default: d)\n"
    "  -n, --n LIST          orders and ranges: 32, 31:34, 8:64:8, 4:512:x2 (default: 8,32,128)\n"
    "  -m, --m LIST          rows, where they may differ from n (default: n)\n"
    "  -k, --k K             the inner dimension or reflectors (default: m), snapshots (default:\n"
    "                        4 n), or a front's pivots (default: half its order)\n"
    "  -r, --nrhs LIST       right-hand sides (default: 1, but n for trsm and none for fronts)\n"
    "  -b, --batch LIST      members (default: enough to fill the device)\n"
    "  -f, --footprint LIST  instead, as many members as have operands of this size: 512K,1G\n"
    "  -s, --sizes SIZES     variable sizes up to n: uniform, skewed, mixed (a few large\n"
    "                        members among tiny ones), or a file of orders or of fronts\n"
    "      --fixed           only fixed sizes\n"
    "      --variable        only variable sizes\n"
    "  -v, --variant LIST    any of upper, trans, right, weights, backward, rowwise, row-major,\n"
    "                        pointers and padded\n"
    "\n"
    "Method:\n"
    "      --backend NAME    auto, cpu or cuda (default: auto)\n"
    "      --plan PLAN       force \"KERNEL PARAMETER\", or each of \"all\"; may be repeated\n"
    "      --rules FILE      tuning rules that go before the built-in table\n"
    "      --runs N          timed runs after the warm-up (default: 7; fewer of a slow call,\n"
    "                        and on the CPU more of a quick one)\n"
    "      --rates GB,GFLOP  the floor's copy and dgemm rates a second (default: measured)\n"
    "      --no-peer         do not time the peer\n"
    "      --mkl FILE        on the CPU, also time the compact routines of this libmkl_rt.so\n"
    "      --summary         end with geometric means and the worst row of each routine\n"
    "      --csv             print CSV instead of a table\n"
    "  -h, --help            print this text\n"
    "\n"
    "tune writes the kernels that beat the built-in choice to a file for SHOAL_TUNING. It takes\n"
    "the options for cases (default: -p sdcz, orders 4 to 512, small batches too), --backend and:\n"
    "      --output FILE     the tuning file (default: shoal-tuning.txt)\n"
    "      --budget SECONDS  when to stop and write it (default: 600)\n"
    "\n"
    "In the table, \"x floor\" is the time over the floor, \"speed-up\" the peer's time over "
    "Shoal's,\n"
    "and \"error\" LAPACK's test ratio. The exit status is 1 if a case failed or gave a wrong\n"
    "result, 2 for bad input, and 3 if a sweep misses a bound.\n"
    "\n"
    "Examples:\n"
    "  shoal-bench potrf posv -p sd -n 4:512:x2\n"
    "  shoal-bench getrf --sizes orders.txt\n"
    "  shoal-bench front_lu --sizes fronts.csv\n"
    "  shoal-bench --sweep variants potrf trsm -p d\n"
    "  shoal-bench --cases cases.csv -n 33:128 --plan all --no-peer --csv\n"
    "  shoal-bench tune posv -p d -n 24,60 -b 100000\n"
    "\n"
    "Routines:";

enum {
    CASES = 256,
    FIXED,
    VARIABLE,
    BACKEND,
    PLAN,
    RULES,
    RUNS,
    RATES,
    NO_PEER,
    MKL,
    SWEEP,
    SUMMARY,
    OUTPUT_FILE,
    BUDGET,
    CSV
};

static const struct option known_options[] = {
    {"cases", required_argument, NULL, CASES},
    {"op", required_argument, NULL, 'o'},
    {"ops", required_argument, NULL, 'o'},
    {"precision", required_argument, NULL, 'p'},
    {"n", required_argument, NULL, 'n'},
    {"m", required_argument, NULL, 'm'},
    {"k", required_argument, NULL, 'k'},
    {"nrhs", required_argument, NULL, 'r'},
    {"batch", required_argument, NULL, 'b'},
    {"sizes", required_argument, NULL, 's'},
    {"fixed", no_argument, NULL, FIXED},
    {"variable", no_argument, NULL, VARIABLE},
    {"variant", required_argument, NULL, 'v'},
    {"backend", required_argument, NULL, BACKEND},
    {"plan", required_argument, NULL, PLAN},
    {"rules", required_argument, NULL, RULES},
    {"runs", required_argument, NULL, RUNS},
    {"rates", required_argument, NULL, RATES},
    {"no-peer", no_argument, NULL, NO_PEER},
    {"csv", no_argument, NULL, CSV},
    {"footprint", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, OUTPUT_FILE},
    {"budget", required_argument, NULL, BUDGET},
    {"mkl", required_argument, NULL, MKL},
    {"sweep", required_argument, NULL, SWEEP},
    {"summary", no_argument, NULL, SUMMARY},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

[[noreturn]] static void print_help(void)
{
    fputs(help, stdout);
    for (int i = 0; routine_at(i); i++)
        printf("%s%s", i % 7 == 0 ? "\n  " : " ", routine_at(i)->name);
    putchar('\n');
    exit(EXIT_SUCCESS);
}

/* Takes digits only: beside the lists of other options, 16,128 does not mean one number. */
static int positive(const char *text, int limit, const char *option)
{
    const origin at = {option, 0};
    if (strchr(text, ','))
        refuse(at, "it takes one number, not \"%s\"", text);
    const int value = whole_number(text, limit, at, "the value");
    if (value == 0)
        refuse(at, "the value must be at least 1");
    return value;
}

static shoal_backend read_backend(const char *text)
{
    static const char *const names[] = {
        [SHOAL_AUTO] = "auto", [SHOAL_CPU] = "cpu", [SHOAL_CUDA] = "cuda gpu"};
    for (shoal_backend kind = SHOAL_AUTO; kind <= SHOAL_CUDA; kind++)
        if (is_one_of(text, names[kind]))
            return kind;
    refuse((origin){"--backend", 0}, "\"%s\" is not auto, cpu or cuda", text);
}

static effort read_rates(const char *text)
{
    char *end = NULL;
    effort rates = {.bytes = strtod(text, &end) * 1e9};
    if (*end == ',')
        rates.flops = strtod(end + 1, &end) * 1e9;
    if (*end != '\0' || !(rates.bytes > 0 && rates.flops > 0) || isinf(rates.bytes + rates.flops))
        refuse((origin){"--rates", 0}, "\"%s\" is not GB/s and Gflop/s, such as 4250,54000", text);
    return rates;
}

/* Returns whether the option is one that selects cases. */
static bool read_selecting_option(selection *s, int option, const char *value)
{
    switch (option) {
    case CASES:
        s->case_file = value;
        break;
    case 'o':
        select_routines(s, value, (origin){"--op", 0});
        break;
    case 'p':
        select_precisions(s, value, (origin){"--precision", 0});
        break;
    case 'n':
        select_orders(s, value, (origin){"--n", 0});
        break;
    case 'm':
        select_numbers(&s->rows, value, MAX_EXTENT, (origin){"--m", 0});
        break;
    case 'k':
        s->k = positive(value, MAX_EXTENT, "--k");
        break;
    case 'r':
        select_numbers(&s->right_hand_sides, value, MAX_EXTENT, (origin){"--nrhs", 0});
        break;
    case 'b':
        select_numbers(&s->counts, value, INT_MAX, (origin){"--batch", 0});
        break;
    case 'f':
        select_footprints(s, value, (origin){"--footprint", 0});
        break;
    case 's':
        s->sizes = sizes_named(value, NULL, (origin){"--sizes", 0});
        break;
    case FIXED:
        s->only_fixed = true;
        break;
    case VARIABLE:
        s->only_variable = true;
        break;
    case 'v':
        s->variants |= read_variants(value, (origin){"--variant", 0});
        break;
    default:
        return false;
    }
    return true;
}

static void read_method_option(options *o, int option, const char *value)
{
    switch (option) {
    case BACKEND:
        o->backend = read_backend(value);
        break;
    case PLAN:
        request_plan(&o->plans, value, (origin){"--plan", 0});
        break;
    case RULES:
        o->rules_file = value;
        break;
    case RUNS:
        o->runs = positive(value, MAX_RUNS, "--runs");
        break;
    case RATES:
        o->rates = read_rates(value);
        break;
    case NO_PEER:
        o->no_peer = true;
        break;
    case MKL:
        o->mkl_file = value;
        break;
    case SWEEP:
        o->sweep = value;
        break;
    case SUMMARY:
        o->summary = true;
        break;
    case CSV:
        o->csv = true;
        break;
    case OUTPUT_FILE:
        o->output = value;
        break;
    case BUDGET:
        o->budget = positive(value, INT_MAX, "--budget");
        break;
    case 'h':
        print_help();
    default: /* getopt has said what is wrong */
        refuse((origin){0}, "--help lists the options");
    }
}

static void check_command(const options *o)
{
    if (!o->tunes && (o->output || o->budget > 0))
        refuse((origin){0}, "--output and --budget are for \"shoal-bench tune\"");
    if (o->tunes && (o->plans.count > 0 || o->plans.all || o->rules_file || o->runs > 0 ||
                     o->rates.bytes > 0 || o->mkl_file || o->csv || o->sweep || o->summary))
        refuse((origin){0}, "of the options under \"Method\" in --help, tune takes only --backend");
}

void read_options(options *o, int argc, char **argv)
{
    int option = 0;
    o->tunes = argc > 1 && strcmp(argv[1], "tune") == 0;
    optind = 1 + o->tunes;
    while ((option = getopt_long(argc, argv, "o:p:n:m:k:r:b:f:s:v:h", known_options, NULL)) != -1)
        if (!read_selecting_option(&o->selection, option, optarg))
            read_method_option(o, option, optarg);
    for (int i = optind; i < argc; i++)
        select_routines(&o->selection, argv[i], (origin){0});
    if (o->sweep && (o->selection.case_file || o->plans.count > 0 || o->plans.all))
        refuse((origin){"--sweep", 0}, "it goes with neither --cases nor --plan");
    if (o->sweep && is_one_of(o->sweep, "cpu") && o->backend == SHOAL_AUTO)
        o->backend = SHOAL_CPU;
    check_command(o);
}
