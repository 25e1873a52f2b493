/* Trials in which everything is drawn at random, the routine and its kernels too.
 *
 * SHOAL_TEST_SEED=number    another sequence of trials; the default is 1
 * SHOAL_TEST_LENGTH=number  how many */
#include "tests/harness/examples.h"
#include "tests/random_rules.h"
#include "tests/routines/routines.h"

#include <stdlib.h>

#ifdef SHOAL_WITH_CUDA
#include "kernels/cuda/device.h"
#endif

/* Without its own table, a real GPU plays the smallest chip, which has 99 KB of shared memory and
 * no clusters. */
static void set_chip(device *d, bool own)
{
    static const char *own_table;
    own_table = own_table ? own_table : d->chip_table;
    d->chip_table = own ? own_table : NULL;
#ifdef SHOAL_WITH_CUDA
    static size_t own_memory;
    if (backend_under_test() == SHOAL_CUDA) {
        cuda_device *gpu = (cuda_device *)d;
        own_memory = own_memory ? own_memory : gpu->shared_memory;
        d->has_clusters = own && gpu->capability >= 90;
        gpu->shared_memory = own ? own_memory : 99 << 10;
    }
#endif
}

static unsigned number_from(const char *variable, unsigned otherwise)
{
    const char *text = getenv(variable);
    if (!text)
        return otherwise;
    char *end = NULL;
    const unsigned long value = strtoul(text, &end, 10);
    cr_assert(*end == '\0' && value > 0 && value <= INT32_MAX, "%s must be from 1 to %d", variable,
              INT32_MAX);
    return (unsigned)value;
}

static const routine *draw_routine(void)
{
    const routine *drawn = NULL;
    int seen = 0;
    EVERY_ROUTINE(r)
        if (random_below(++seen) == 0)
            drawn = r;
    return drawn;
}

/* Each doubling up to the limit is about as likely as any other. */
static int draw_up_to(int limit)
{
    return (int)pow(limit + 1, random_below(1000) / 1000.0);
}

static void draw_sizes(trial *t)
{
    const unsigned traits = t->routine->traits;
    const int limit = by_scale(200, 80);
    t->size.k = traits & HAS_K ? draw_up_to(limit) : 0;
    t->size.rhs = traits & HAS_RHS ? draw_up_to(limit) : 0;
    t->count = draw_up_to(smaller(100, 2 + 4 * limit / (1 + larger(t->size.k, t->size.rhs))));
    set_order(t, draw_up_to(limit));
}

typedef enum { AS_POSED, GRADED, TINY, DECOUPLED, FAILING, KIND_COUNT } matrix_kind;

/* Scales a's rows and columns alike, and zeroes the elements between two sets of them. That keeps
 * it definite, dominant or triangular, and keeps its leading blocks regular. */
static matrix of_kind(matrix_kind kind, shoal_type type, matrix a)
{
    const int order = larger(a.m, a.n);
    double *scales = transient((size_t)order, sizeof(double));
    int *sets = transient((size_t)order, sizeof(int));
    for (int i = 0; i < order; i++) {
        scales[i] = kind == GRADED ? ldexp(1, -random_below(10))
                    : kind == TINY ? pow(huge_scale(type), -0.25)
                                   : 1;
        sets[i] = kind == DECOUPLED && random_below(2);
    }
    const matrix b = submatrix(a, 0, 0, a.m, a.n);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if (!is_off_limits(AT(a, i, j)))
                AT(b, i, j) = sets[i] == sets[j] ? scales[i] * scales[j] * AT(a, i, j) : 0;
    return b;
}

/* Whether the first operand is a whole matrix, with no other that has to agree with it. */
static bool takes_any_kind(const routine *r)
{
    return (r->spoil || r->op == OP_TRSM || r->op == OP_GEMM) && !(r->traits & FRONTAL) &&
           r != &cov_solve;
}

static void draw_members(trial *t)
{
    pose(t);
    if (random_below(3) == 0) /* so that some operands stay shared */
        return;
    t->floor = 0; /* or it would raise the pivots of tiny members */
    for (int i = 0; i < t->count; i++) {
        const matrix_kind kind = random_below(KIND_COUNT);
        if (kind == FAILING && t->routine->spoil)
            spoil_member(t, i);
        else if (takes_any_kind(t->routine))
            t->samples[i].in[0] = of_kind(kind, t->type, t->samples[i].in[0]);
    }
}

Test(random, every_call_is_accurate_and_keeps_to_its_operands)
{
    const unsigned seed = number_from("SHOAL_TEST_SEED", 1);
    const unsigned length = number_from("SHOAL_TEST_LENGTH", (unsigned)by_scale(600, 200));
    for (unsigned n = 1; n <= length; n++) {
        const unsigned own_seed = seed * 2654435761U + 2 * n;
        seed_random(own_seed);
        trial t = draw_trial(draw_routine());
        if (!is_selected(&t))
            continue;
        seed_random(own_seed + 1);
        t.type = SHOAL_S + random_below(4);
        t.without_info = random_below(4) == 0;
        draw_sizes(&t);
        set_chip(t.stage->queue->device, random_below(2) == 0);
        if (random_below(3) > 0)
            draw_rules(t.stage->queue, random_below, t.rules, sizeof t.rules);
        draw_members(&t);
        check_trial(&t);
    }
}
