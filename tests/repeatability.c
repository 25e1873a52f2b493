/* The same call gives the same bits: in every member, in every run, and in every thread. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A copy's matrix is followed by its pivots, if it has any. */
static size_t pivot_bytes(const trial *t)
{
    return t->routine->traits & HAS_IPIV ? t->batches[1].m * sizeof(int) : 0;
}

/* Fills a large batch with copies of the trial's one member, and factors them. Every copy must come
 * out as `want`, which the first run takes from its first copy. */
static void factor_copies(const trial *t, shoal_batch copies, char *want, bool first_run)
{
    const size_t matrix_bytes = (size_t)copies.m * copies.n * element_size(t->type);
    const size_t bytes = matrix_bytes + pivot_bytes(t);
    const size_t stride = (size_t)copies.member_stride * element_size(t->type);
    const int slice = 64;
    char *host = malloc(slice * stride);
    cr_assert_not_null(host);
    trial many = *t;
    many.batches[0] = copies;
    many.batches[1] = shoal_strided(SHOAL_INT, (const char *)copies.data + matrix_bytes, copies.m,
                                    1, copies.m, (int64_t)(stride / sizeof(int)), copies.count);
    many.info = NULL;
    const shoal_batch original =
        shoal_strided(t->type, t->batches[0].data, copies.m, copies.n, copies.m, 0, copies.count);
    cr_assert_eq(shoal_lacpy(t->queue, SHOAL_FULL, original, copies), SHOAL_OK);
    cr_assert_eq(t->routine->call(&many), SHOAL_OK);
    for (int first = 0; first < copies.count; first += slice) {
        const int count = smaller(slice, copies.count - first);
        cr_assert_eq(shoal_queue_copy(t->queue, host, (const char *)copies.data + first * stride,
                                      count * stride),
                     SHOAL_OK);
        cr_assert_eq(shoal_queue_sync(t->queue), SHOAL_OK, "%s", shoal_queue_error(t->queue));
        if (first_run && first == 0)
            memcpy(want, host, bytes);
        for (int i = 0; i < count; i++)
            expect_in(t, memcmp(host + i * stride, want, bytes) == 0, "copy %d differs", first + i);
    }
    free(host);
}

/* Leaves the common result as the trial's output. */
static void check_copies(trial *t, matrix a)
{
    const int count = on_real_gpu() ? by_scale(10240, 40) : by_scale(37, a.n > 64 ? 3 : 9);
    const int runs = on_real_gpu() ? by_scale(20, 2) : 2;
    const size_t bytes = (size_t)a.m * a.n * element_size(t->type);
    give(t, 1)->in[0] = a;
    if (t->routine->traits & HAS_IPIV)
        t->samples->in[1] = filled(a.m, 1, UNSET);
    t->without_info = true;
    lay_out(t);
    upload(t->stage);
    const int64_t stride = (int64_t)a.m * (a.n + (pivot_bytes(t) > 0));
    char *result = transient(bytes + pivot_bytes(t), 1);
    void *memory = NULL;
    cr_assert_eq(
        shoal_queue_alloc(t->queue, &memory, (size_t)(count * stride * element_size(t->type))),
        SHOAL_OK);
    for (int run = 0; run < runs; run++)
        factor_copies(t, shoal_strided(t->type, memory, a.m, a.n, a.m, stride, count), result,
                      run == 0);
    cr_assert_eq(shoal_queue_copy(t->queue, t->staged[0].locations->corner, memory, bytes),
                 SHOAL_OK);
    if (pivot_bytes(t) > 0)
        cr_assert_eq(shoal_queue_copy(t->queue, t->staged[1].locations->corner,
                                      (char *)memory + bytes, pivot_bytes(t)),
                     SHOAL_OK);
    collect(t, SHOAL_OK);
    cr_expect_eq(shoal_queue_free(t->queue, memory), SHOAL_OK);
}

Test(repeatability, copies_of_a_matrix_get_equal_cholesky_factors_in_every_run)
{
    static const struct {
        shoal_type type;
        int order;
    } cases[] = {{SHOAL_Z, 33}, {SHOAL_S, 64}, {SHOAL_D, 128}};
    for (int i = 0; i < LENGTH(cases); i++) {
        const int n = cases[i].order;
        trial t = plain_trial(&potrf);
        t.type = cases[i].type;
        check_copies(&t, matrix_k(n));
        expect_output(&t, 0, 0, part_of(SHOAL_LOWER, filled(n, n, 2), OFF_LIMITS));
    }
}

Test(repeatability, copies_of_a_matrix_get_equal_lu_factors_in_every_run)
{
    static const int orders[] = {70, 45, 27, 6};
    for (int i = 0; i < 2 * LENGTH(orders); i++) {
        trial t = plain_trial(i % 2 ? &getrf : &getrf_nopiv);
        matrix in[SLOTS];
        t.type = SHOAL_S + i / 2;
        t.routine->pose(&t, (sizes){.m = orders[i / 2], .n = orders[i / 2]}, in);
        check_copies(&t, in[0]);
        judge(&t);
    }
}

/* Whichever lane, warp or thread takes a copy, and however it is aligned. */
Test(repeatability, copies_of_a_member_get_equal_results_from_every_routine)
{
    EVERY_ROUTINE(r)
        EVERY_SETTING(t, r) {
            if (r == &displace_pointers || by_scale(false, t.setting % 5 != 0))
                continue;
            choose_variant(&t, random_below(1 << 20));
            set_layouts(&t, (layout){PACKED, 0});
            t.ragged = 0;
            t.size.k = smaller(t.size.k, 20);
            t.size.rhs = smaller(t.size.rhs, 9);
            fit_order(&t, by_scale(40, 12));
            t.count = 1;
            pose(&t);
            const sample original = *t.samples;
            for (sample *s = give(&t, by_scale(19, 5)); s < t.samples + t.count; s++)
                *s = original;
            run_trial(&t);
            for (int i = 1; i < t.count; i++)
                for (int o = 0; o < operand_count(r); o++)
                    expect_in(&t, same_bits(t.samples[i].out[o], t.samples->out[o]),
                              "copy %d has another %s", i, r->operands[o].name);
        }
}

typedef struct {
    pthread_t thread;
    pthread_barrier_t *start;
    stage stage;
    trial trial;
    char *alone; /* the stage after a run with no other thread about */
    int runs, deviations;
} worker;

static void prepare(worker *w, trial t)
{
    open_stage(&w->stage, 4 << 20);
    w->trial = t;
    w->trial.stage = &w->stage;
    w->runs = by_scale(on_real_gpu() ? 100 : 20, 3);
    run_trial(&w->trial);
    judge(&w->trial);
    w->alone = malloc(w->stage.used);
    cr_assert_not_null(w->alone);
    memcpy(w->alone, w->stage.after, w->stage.used);
}

static void *work(void *argument)
{
    worker *w = argument;
    pthread_barrier_wait(w->start);
    for (int run = 0; run < w->runs; run++) {
        upload(&w->stage);
        const shoal_status status = w->trial.routine->call(&w->trial);
        w->deviations += download(&w->stage) != SHOAL_OK || status != SHOAL_OK ||
                         memcmp(w->stage.after, w->alone, w->stage.used) != 0;
    }
    return NULL;
}

static void check_side_by_side(worker *workers, int threads)
{
    pthread_barrier_t start;
    cr_assert_eq(pthread_barrier_init(&start, NULL, (unsigned)threads), 0);
    for (worker *w = workers; w < workers + threads; w++) {
        w->start = &start;
        w->deviations = 0;
        cr_assert_eq(pthread_create(&w->thread, NULL, work, w), 0);
    }
    for (worker *w = workers; w < workers + threads; w++)
        cr_assert_eq(pthread_join(w->thread, NULL), 0);
    for (worker *w = workers; w < workers + threads; w++) {
        expect_in(&w->trial, w->deviations == 0, "%d of %d runs differ", w->deviations, w->runs);
        close_stage(&w->stage);
        free(w->alone);
    }
    pthread_barrier_destroy(&start);
}

Test(repeatability, threads_with_a_queue_each_get_the_bits_of_a_lone_thread)
{
    static worker workers[LENGTH(all_routines)];
    int threads = 0;
    EVERY_ROUTINE(r) {
        prepare(&workers[threads], draw_on_path(r, threads % PATH_COUNT));
        threads++;
    }
    check_side_by_side(workers, threads);
}

enum { CROWD = 8 };

/* State that one routine keeps for itself shows only when it runs beside itself. */
Test(repeatability, eight_threads_may_run_the_same_routine)
{
    static worker workers[CROWD];
    if (by_scale(false, true))
        cr_skip_test("the small scale has one thread for each routine");
    EVERY_ROUTINE(r) {
        for (int i = 0; i < CROWD; i++) {
            prepare(&workers[i], draw_on_path(r, i % PATH_COUNT));
            workers[i].runs /= 4;
        }
        check_side_by_side(workers, CROWD);
    }
}

Test(repeatability, eight_threads_find_the_known_r_a_hundred_times)
{
    static worker workers[CROWD];
    for (worker *w = workers; w < workers + CROWD; w++) {
        trial t = plain_trial(&geqrf);
        matrix *in = give(&t, 1)->in;
        in[0] = MATRIX(2, 2, 3, 1, 4, 2);
        in[1] = filled(2, 1, NAN);
        prepare(w, t);
        expect_output(&w->trial, 0, 0, MATRIX(2, 2, -5, -2.2, 0.5, 0.4));
        w->runs = 100;
    }
    check_side_by_side(workers, CROWD);
}
