/* A queue's life, its memory, and its errors. */
#include "tests/harness/trial.h"

#include <string.h>

static shoal_queue *cpu_queue(void)
{
    shoal_queue *q = NULL;
    cr_assert_eq(shoal_queue_create(&q, SHOAL_CPU), SHOAL_OK);
    return q;
}

Test(queue, auto_takes_the_gpu_if_there_is_one_and_else_the_cpu)
{
    shoal_queue *gpu = NULL;
    shoal_queue *chosen = NULL;
    const shoal_status status = shoal_queue_create(&gpu, SHOAL_CUDA);
    cr_expect(status == SHOAL_OK || status == SHOAL_NOT_BUILT || status == SHOAL_NO_DRIVER ||
                  status == SHOAL_NO_DEVICE,
              "%s", shoal_status_string(status));
    cr_expect_eq(gpu != NULL, status == SHOAL_OK);
    cr_assert_eq(shoal_queue_create(&chosen, SHOAL_AUTO), SHOAL_OK);
    cr_expect_eq(shoal_queue_backend(chosen), gpu ? SHOAL_CUDA : SHOAL_CPU);
    cr_expect_str_eq(shoal_queue_device(chosen), gpu ? shoal_queue_device(gpu) : "CPU");
    shoal_queue_destroy(chosen);
    shoal_queue_destroy(gpu);
}

Test(queue, an_unknown_back_end_gives_no_queue)
{
    shoal_queue *const other = cpu_queue();
    shoal_queue *q = other;
    cr_expect_eq(shoal_queue_create(&q, 7), SHOAL_INVALID_ARGUMENT);
    cr_expect_null(q);
    shoal_queue_destroy(other);
}

Test(queue, null_is_refused_without_a_crash)
{
    size_t bytes = 0;
    void *memory = NULL;
    cr_expect_eq(shoal_queue_create(NULL, SHOAL_CPU), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_sync(NULL), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_set_stream(NULL, NULL), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_set_allocator(NULL, NULL), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_query(NULL, &bytes), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_alloc(NULL, &memory, 1), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_free(NULL, &bytes), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_copy(NULL, &bytes, &bytes, 1), SHOAL_INVALID_ARGUMENT);
    cr_expect_null(shoal_queue_stream(NULL));
    cr_expect_str_empty(shoal_queue_device(NULL));
    cr_expect_str_not_empty(shoal_queue_error(NULL));
    shoal_queue_destroy(NULL);
}

Test(queue, keeps_its_latest_error_through_calls_that_succeed)
{
    shoal_queue *q = cpu_queue();
    shoal_queue *other = cpu_queue();
    char byte = 0;
    cr_expect_str_empty(shoal_queue_error(q));
    cr_expect_eq(shoal_queue_copy(q, NULL, &byte, 1), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_sync(q), SHOAL_OK);
    cr_expect_str_eq(shoal_queue_error(q), "shoal_queue_copy: to is NULL");
    cr_expect_eq(shoal_queue_copy(q, &byte, NULL, 1), SHOAL_INVALID_ARGUMENT);
    cr_expect_str_eq(shoal_queue_error(q), "shoal_queue_copy: from is NULL");
    cr_expect_str_empty(shoal_queue_error(other));
    shoal_queue_destroy(other);
    shoal_queue_destroy(q);
}

Test(queue, refuses_what_it_cannot_allocate_and_half_an_allocator)
{
    shoal_queue *q = cpu_queue();
    void *memory = &memory;
    cr_expect_eq(shoal_queue_alloc(q, &memory, SIZE_MAX), SHOAL_OUT_OF_MEMORY);
    cr_expect_null(memory);
    cr_expect_not_null(strstr(shoal_queue_error(q), "18446744073709551615 bytes"));
    cr_expect_eq(shoal_queue_alloc(q, NULL, 1), SHOAL_INVALID_ARGUMENT);
    cr_expect_eq(shoal_queue_set_allocator(q, &(shoal_allocator){0}), SHOAL_INVALID_ARGUMENT);
    shoal_queue_destroy(q);
}

Test(queue, on_the_cpu_ignores_streams)
{
    shoal_queue *q = cpu_queue();
    cr_expect_eq(shoal_queue_set_stream(q, q), SHOAL_OK);
    cr_expect_null(shoal_queue_stream(q));
    shoal_queue_destroy(q);
}

Test(queue, copies_to_within_and_from_its_device)
{
    static const char text[] = "a shoal of small matrices";
    char back[sizeof text] = "";
    shoal_queue *q = NULL;
    void *first = &first;
    void *second = NULL;
    cr_assert_eq(shoal_queue_create(&q, backend_under_test()), SHOAL_OK);
    cr_expect_eq(shoal_queue_backend(q), backend_under_test());
    cr_expect_eq(shoal_queue_alloc(q, &first, 0), SHOAL_OK);
    cr_expect_null(first);
    cr_expect_eq(shoal_queue_copy(q, NULL, NULL, 0), SHOAL_OK);
    cr_expect_eq(shoal_queue_free(q, NULL), SHOAL_OK);

    cr_assert_eq(shoal_queue_alloc(q, &first, sizeof text), SHOAL_OK);
    cr_assert_eq(shoal_queue_alloc(q, &second, sizeof text), SHOAL_OK);
    cr_expect_eq(shoal_queue_copy(q, first, text, sizeof text), SHOAL_OK);
    cr_expect_eq(shoal_queue_copy(q, second, first, sizeof text), SHOAL_OK);
    cr_expect_eq(shoal_queue_copy(q, back, second, sizeof text), SHOAL_OK);
    cr_expect_eq(shoal_queue_sync(q), SHOAL_OK);
    cr_expect_str_eq(back, text);
    cr_expect_eq(shoal_queue_free(q, first), SHOAL_OK);
    cr_expect_eq(shoal_queue_free(q, second), SHOAL_OK);
    shoal_queue_destroy(q);
}

Test(status, each_has_a_sentence_of_its_own)
{
    for (int a = SHOAL_OK; a <= SHOAL_UNSUPPORTED + 1; a++)
        for (int b = SHOAL_OK; b < a; b++)
            cr_expect_str_neq(shoal_status_string(a), shoal_status_string(b));
}
