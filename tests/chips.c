/* Other machines than the one at hand, as the emulator plays them. */
#include "tests/harness/arena.h"
#include "tests/routines/routines.h"

#include <stdlib.h>
#include <string.h>

/* Only the sanitized program has the emulator. This has to come before the first queue. */
static void emulate(const char *chip)
{
#ifdef __SANITIZE_ADDRESS__
    if (backend_under_test() == SHOAL_CUDA) {
        cr_assert_eq(setenv("SHOAL_EMULATOR_CHIP", chip, true), 0);
        return;
    }
#endif
    cr_skip_test("only the emulator can play %s", chip);
}

static void check_fallback(const char *chip, shoal_status status, const char *reason)
{
    emulate(chip);
    shoal_queue *q = NULL;
    double a = 9;
    cr_expect_eq(shoal_queue_create(&q, SHOAL_CUDA), status);
    cr_expect_null(q);
    cr_expect_not_null(strstr(shoal_status_string(status), reason));
    cr_assert_eq(shoal_queue_create(&q, SHOAL_AUTO), SHOAL_OK);
    cr_expect_eq(shoal_queue_backend(q), SHOAL_CPU);
    cr_expect_eq(shoal_potrf(q, SHOAL_LOWER, shoal_row_major(SHOAL_D, &a, 1, 1, 1), NULL),
                 SHOAL_OK);
    cr_expect_eq(shoal_queue_sync(q), SHOAL_OK);
    cr_expect_float_eq(a, 3, 0x1p-49);
    shoal_queue_destroy(q);
}

Test(chips, without_a_driver_or_a_gpu_auto_takes_the_cpu_and_cuda_says_why)
{
    check_fallback("no_driver", SHOAL_NO_DRIVER, "driver");
    check_fallback("no_device", SHOAL_NO_DEVICE, "GPU");
}

/* The table would keep these orders on a larger chip. The emulator refuses a launch that asks for
 * more than this one has. */
Test(chips, with_99_kb_of_shared_memory_the_table_splits_what_does_not_fit)
{
    emulate("sm_89");
    EVERY_ROUTINE(r)
        for (int variable = 0; variable < 2; variable++) {
            trial t = draw_on_path(r, variable ? BY_CLASSES : DIRECT);
            t.type = variable ? SHOAL_Z : SHOAL_D;
            t.count = 1 + variable;
            t.size.k = smaller(t.size.k, 20);
            t.size.rhs = smaller(t.size.rhs, 9);
            set_order(&t, r->op == OP_INVERT ? 64 : variable ? 112 : 128);
            check_trial(&t);
        }
}

Test(chips, a_full_device_serves_every_routine_from_a_callers_arena)
{
    emulate("sm_89");
    shoal_queue *q = main_stage()->queue;
    void *taken[32] = {0};
    for (int i = LENGTH(taken) - 1; i >= 0; i--)
        (void)shoal_queue_alloc(q, &taken[i], (size_t)1 << i);
    EVERY_ROUTINE(r) {
        trial t = draw_on_path(r, RECURSIVE_BY_CLASSES);
        arena a;
        lay_out_with_arena(&t, &a);
        perform(&t);
        judge(&t);

        cr_assert_eq(shoal_queue_set_allocator(q, NULL), SHOAL_OK);
        upload(t.stage);
        expect_in(&t, r->call(&t) == SHOAL_OUT_OF_MEMORY, "the device is not full");
        collect(&t, SHOAL_OK);
        expect_in(&t, is_unchanged(t.stage), "the failed call left traces");
    }
    for (int i = 0; i < LENGTH(taken); i++)
        cr_expect_eq(shoal_queue_free(q, taken[i]), SHOAL_OK);
}
