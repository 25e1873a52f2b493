/* Takes a Fortran call to Shoal, or on to Netlib. */
#define _GNU_SOURCE
#include "tests/lapack/shim.h"

#include "tests/random_rules.h"

#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static shoal_queue *queue;
static entry *routed_entries;
static unsigned seed;

/* Shoal itself calls BLAS and LAPACK, from any of its threads. The testers have only one. */
static bool inside_shoal;

static void must(shoal_status status)
{
    if (status == SHOAL_OK)
        return;
    fprintf(stderr, "shim failed: %s\n",
            queue ? shoal_queue_error(queue) : shoal_status_string(status));
    exit(1);
}

void require(fortran_call *c, bool allowed)
{
    if (!allowed)
        c->queue = NULL;
}

int option(fortran_call *c, const char *letter, const char *letters, int first)
{
    const char *found = *letter ? strchr(letters, toupper((unsigned char)*letter)) : NULL;
    require(c, found);
    return found ? first + (int)(found - letters) : first;
}

shoal_uplo uplo_of(fortran_call *c, const char *letter)
{
    return option(c, letter, "UL", SHOAL_UPPER);
}

shoal_side side_of(fortran_call *c, const char *letter)
{
    return option(c, letter, "LR", SHOAL_LEFT);
}

shoal_trans trans_of(fortran_call *c, const char *letter)
{
    return option(c, letter, "NTC", SHOAL_NO_TRANS);
}

shoal_diag diag_of(fortran_call *c, const char *letter)
{
    return option(c, letter, "NU", SHOAL_NON_UNIT);
}

shoal_trans adjoint_option(fortran_call *c, const char *letter)
{
    const shoal_trans trans = trans_of(c, letter);
    require(c, trans != (is_complex(c->type) ? SHOAL_TRANS : SHOAL_CONJ_TRANS));
    return trans;
}

static double part_at(shoal_type type, const void *x, int i)
{
    return real_type(type) == SHOAL_S ? ((const float *)x)[i] : ((const double *)x)[i];
}

shoal_scalar scalar_at(shoal_type type, const void *x)
{
    return shoal_complex(part_at(type, x, 0), is_complex(type) ? part_at(type, x, 1) : 0);
}

/* The copy spans the padding between the columns, which the testers of BLAS check. */
static shoal_batch on_device(fortran_call *c, shoal_type type, void *a, int m, int n, int ld,
                             bool written)
{
    require(c, m >= 0 && n >= 0 && ld >= larger(m, 1));
    if (!c->queue)
        return shoal_none();
    const size_t elements = m > 0 && n > 0 ? (size_t)ld * (size_t)(n - 1) + (size_t)m : 0;
    array_copy *copy = &c->copies[c->copy_count++];
    *copy = (array_copy){a, NULL, elements * (size_t)element_size(type), written};
    must(shoal_queue_alloc(queue, &copy->device, copy->bytes));
    must(shoal_queue_copy(queue, copy->device, a, copy->bytes));
    return shoal_strided(type, copy->device, m, n, ld, (int64_t)ld * n, 1);
}

shoal_batch input(fortran_call *c, void *a, int m, int n, int ld)
{
    return on_device(c, c->type, a, m, n, ld, false);
}

shoal_batch output(fortran_call *c, void *a, int m, int n, int ld)
{
    return on_device(c, c->type, a, m, n, ld, true);
}

shoal_batch input_column(fortran_call *c, shoal_type type, void *x, int n)
{
    return on_device(c, type, x, n, 1, larger(n, 1), false);
}

shoal_batch output_column(fortran_call *c, shoal_type type, void *x, int n)
{
    return on_device(c, type, x, n, 1, larger(n, 1), true);
}

int *output_info(fortran_call *c, int *info)
{
    return (int *)output_column(c, SHOAL_INT, info, 1).data;
}

void workspace(fortran_call *c, void *work, int lwork, int least)
{
    require(c, lwork >= larger(least, 1));
    if (!c->queue)
        return;
    if (real_type(c->type) == SHOAL_S)
        *(float *)work = (float)lwork;
    else
        *(double *)work = lwork;
}

/* Operands may interleave in one array, so the written ones have to come back last. */
static void copy_back(const fortran_call *c)
{
    for (int written = 0; written < 2; written++)
        for (const array_copy *a = c->copies; a < c->copies + c->copy_count; a++)
            if (a->written == written)
                must(shoal_queue_copy(queue, a->host, a->device, a->bytes));
    must(shoal_queue_sync(queue));
}

static int below(int limit)
{
    return rand_r(&seed) % limit;
}

static void prepare_queue(void)
{
    const char *name = getenv("SHOAL_TEST_BACKEND");
    const char *first_seed = getenv("SHOAL_SHIM_SEED");
    if (!queue) {
        must(shoal_queue_create(&queue, name && !strcmp(name, "cuda") ? SHOAL_CUDA : SHOAL_CPU));
        seed = first_seed ? (unsigned)strtoul(first_seed, NULL, 10) : 0;
    }
    if (first_seed && below(16) == 0) { /* reading rules takes longer than most calls */
        char rules[2048];
        draw_rules(queue, below, rules, sizeof rules);
        must(queue_set_rules(queue, rules));
    }
}

static bool answer(entry *e, const void *arguments)
{
    prepare_queue();
    fortran_call c = {.queue = queue, .type = e->type};
    inside_shoal = true;
    const shoal_status status = e->translate(&c, arguments);
    inside_shoal = false;
    if (c.queue) {
        must(status);
        copy_back(&c);
        e->answered++;
    }
    for (int i = 0; i < c.copy_count; i++)
        must(shoal_queue_free(queue, c.copies[i].device));
    return c.queue != NULL;
}

static bool is_listed(const char *name)
{
    const char *list = getenv("SHOAL_SHIM_ROUTINES");
    const char *found = list ? strstr(list, name) : NULL;
    return found && !isalnum((unsigned char)found[strlen(name)]);
}

static void resolve(entry *e)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!e->netlib) {
        char symbol[16];
        (void)snprintf(symbol, sizeof symbol, "%s_", e->name);
        *(void **)&e->netlib = dlsym(RTLD_NEXT, symbol);
        e->routed = is_listed(e->name);
        if (e->routed) {
            e->next = routed_entries;
            routed_entries = e;
        }
    }
    pthread_mutex_unlock(&lock);
}

/* The lengths of the letters follow the arguments, and a routine ignores any words beyond. */
void enter(entry *e, void *first, va_list others)
{
    void *w[19] = {first};
    for (int i = 1; i < LENGTH(w); i++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        w[i] = i < e->argument_count ? va_arg(others, void *) : (void *)1;
    resolve(e);
    if (inside_shoal || !e->routed || !answer(e, w))
        e->netlib(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                  w[13], w[14], w[15], w[16], w[17], w[18]);
}

[[gnu::destructor]] static void print_counts(void)
{
    for (const entry *e = routed_entries; e; e = e->next)
        fprintf(stderr, "shim: %s %ld\n", e->name, e->answered);
}
