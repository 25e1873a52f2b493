/* Scratch memory: a caller's allocator, and query mode. */
#include "tests/harness/arena.h"
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#include <string.h>

static trial draw_hungry_trial(const routine *r, path p)
{
    trial t = draw_on_path(r, p);
    t.without_info = random_below(2); /* the recursion then needs one of its own */
    return t;
}

/* Performs the trial, and returns the image of its operands. */
static const char *outputs_of(trial *t, const arena *a)
{
    const size_t bytes = (size_t)(a->memory - t->stage->slab);
    perform(t);
    return memcpy(transient(bytes, 1), t->stage->after, bytes);
}

Test(scratch, a_call_takes_what_the_query_said_and_ignores_its_contents)
{
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_hungry_trial(r, p);
            arena a;
            lay_out_with_arena(&t, &a);
            const size_t operands = (size_t)(a.memory - t.stage->slab);

            memset(a.image, 0, a.capacity);
            const char *on_zeros = outputs_of(&t, &a);
            judge(&t);
            memset(a.image, 0xff, a.capacity);
            const char *on_ones = outputs_of(&t, &a);
            memcpy(a.image, downloaded(t.stage, a.memory), a.capacity);
            const char *on_leftovers = outputs_of(&t, &a);

            expect_in(&t,
                      memcmp(on_zeros, on_ones, operands) == 0 &&
                          memcmp(on_zeros, on_leftovers, operands) == 0,
                      "the result depends on what the scratch held");
            expect_in(&t, a.largest_request == a.capacity, "it asked for %zu bytes, not %zu",
                      a.largest_request, a.capacity);
            expect_in(&t, a.allocations == (a.capacity > 0 ? 3 : 0) && a.releases == a.allocations,
                      "three calls allocated %d times, and released %d times", a.allocations,
                      a.releases);
        }
}

Test(scratch, the_inverse_of_g_is_the_same_on_any_contents)
{
    EVERY_SETTING(t, &inverse) {
        arena a;
        sample *s = give(&t, 1);
        s->in[0] = MATRIX_G;
        s->in[1] = filled(2, 2, NAN);
        lay_out_with_arena(&t, &a);
        for (int byte = 0; byte <= 0xff; byte += 0xff) {
            memset(a.image, byte, a.capacity);
            perform(&t);
            expect_info(&t, 0, 0);
            expect_output(&t, 0, 1, MATRIX(2, 2, 0.5, -0.5, -0.5, 1));
        }
    }
}

Test(scratch, too_little_is_an_error_that_changes_nothing)
{
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_hungry_trial(r, p);
            arena a;
            lay_out_with_arena(&t, &a);
            if (a.capacity == 0) {
                expect_in(&t, p != BY_CLASSES, "sorting takes no scratch");
                continue;
            }
            const size_t needed = a.capacity--;
            upload(t.stage);
            expect_in(&t, r->call(&t) == SHOAL_OUT_OF_MEMORY, "the call did not run out of memory");
            expect_message(&t, "shoal_%s: cannot allocate %zu bytes", r->name, needed);
            collect(&t, SHOAL_OK);
            expect_in(&t, is_unchanged(t.stage) && a.releases == 0, "the failed call left traces");

            cr_assert_eq(shoal_queue_set_allocator(t.queue, NULL), SHOAL_OK);
            perform(&t);
            judge(&t);
        }
}

Test(scratch, a_query_runs_nothing_and_needs_no_pointers)
{
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_hungry_trial(r, p);
            lay_out(&t);
            upload(t.stage);
            const size_t bytes = scratch_needed(&t);
            collect(&t, SHOAL_OK);
            expect_in(&t, is_unchanged(t.stage), "the query changed something");

            for (int o = 0; o < operand_count(r); o++)
                t.batches[o].data = NULL;
            t.pointers = NULL;
            expect_in(&t, scratch_needed(&t) == bytes, "the answer depends on the pointers");
        }
}

static size_t scratch_for_count(trial *t, int count)
{
    for (int o = 0; o < operand_count(t->routine); o++)
        t->batches[o].count = t->batches[o].form == SHOAL_ABSENT ? 0 : count;
    return scratch_needed(t);
}

Test(scratch, a_huge_batch_of_variable_sizes_takes_at_most_256_bytes_a_member)
{
    enum { MANY = 1 << 26 };
    EVERY_ROUTINE(r) {
        trial t = draw_hungry_trial(r, RECURSIVE_BY_CLASSES);
        lay_out(&t);
        const size_t more = scratch_for_count(&t, 2 * MANY) - scratch_for_count(&t, MANY);
        expect_in(&t, more / MANY <= 256, "a member takes %zu bytes", more / MANY);
    }
}

Test(scratch, a_size_class_may_go_in_rounds)
{
    EVERY_ROUTINE(r) {
        trial t = draw_hungry_trial(r, RECURSIVE_BY_CLASSES);
        main_stage()->queue->device->round_bytes = 1 << random_below(13);
        check_trial(&t);
    }
}

static shoal_status factor_variable(shoal_queue *q, int m, int n, int count)
{
    return shoal_potrf(q, SHOAL_LOWER, shoal_variable(SHOAL_D, NULL, NULL, NULL, NULL, m, n, count),
                       NULL);
}

Test(scratch, a_query_keeps_the_largest_answer_and_still_checks_sizes)
{
    shoal_queue *q = main_stage()->queue;
    size_t bytes = 1;
    cr_assert_eq(shoal_queue_query(q, &bytes), SHOAL_OK);
    cr_expect_eq(bytes, 0);
    cr_expect_eq(factor_variable(q, 8, 8, 10), SHOAL_OK);
    const size_t for_few = bytes;
    cr_expect_eq(factor_variable(q, 8, 8, INT32_MAX), SHOAL_OK);
    const size_t for_many = bytes;
    cr_expect_eq(factor_variable(q, 8, 8, 10), SHOAL_OK);
    cr_expect(0 < for_few && for_few < for_many && INT32_MAX < for_many);
    cr_expect_eq(bytes, for_many);
    cr_expect_eq(factor_variable(q, -8, 8, 10), SHOAL_INVALID_ARGUMENT);
}

Test(scratch, sizes_that_overflow_ask_for_the_impossible)
{
    scratch s = {0};
    cr_expect_null(scratch_take(&s, 3, 100));
    cr_expect_eq(s.peak, 2 * (size_t)SCRATCH_ALIGNMENT);
    scratch_take(&s, SIZE_MAX / 2, 4);
    cr_expect_eq(s.peak, SIZE_MAX);
    scratch_take(&s, 1, 1);
    cr_expect_eq(s.peak, SIZE_MAX);
}
