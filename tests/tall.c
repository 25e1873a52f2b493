/* Columns of 8 GiB on the CPU, most of which is one stretch of zeros that is mapped many times. */
#define _GNU_SOURCE /* for memfd_create */
#include "tests/harness/stage.h"

#include <complex.h>
#include <criterion/criterion.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t stretch = 1 << 24;

/* Only the first stretch and the last may get values other than 0. It lasts as long as the test. */
static void *map_mostly_zeros(void *, size_t bytes, void *)
{
    const int access = PROT_READ | PROT_WRITE, zeros = memfd_create("zeros", 0);
    char *memory = mmap(NULL, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED || zeros < 0 || ftruncate(zeros, stretch) != 0)
        cr_skip_test("%zu bytes cannot be mapped", bytes);
    for (size_t start = stretch; start + 2 * stretch <= bytes; start += stretch)
        cr_assert_neq(
            mmap(memory + start, stretch, access, MAP_SHARED | MAP_FIXED | MAP_POPULATE, zeros, 0),
            MAP_FAILED);
    close(zeros);
    return memory;
}

static void keep_mapped(void *, void *, void *)
{
}

Test(tall, getrf_reaches_the_end_of_a_column_of_more_reals_than_an_int_counts)
{
    enum { ROWS = (1 << 30) + 99 };
    if (backend_under_test() != SHOAL_CPU || by_scale(false, true))
        cr_skip_test("this is for the CPU at the full scale");
    shoal_queue *queue = main_stage()->queue;
    cr_assert_eq(
        shoal_queue_set_allocator(queue, &(shoal_allocator){map_mostly_zeros, keep_mapped, NULL}),
        SHOAL_OK);
    float complex *a = map_mostly_zeros(NULL, ROWS * sizeof *a, NULL);
    int ipiv = 0, info = -1;
    a[0] = 1;
    a[ROWS - 2] = 2;
    a[ROWS - 1] = 4;
    cr_assert_eq(shoal_getrf(queue, shoal_strided(SHOAL_C, a, ROWS, 1, ROWS, 0, 1),
                             shoal_strided(SHOAL_INT, &ipiv, 1, 1, 1, 0, 1), &info),
                 SHOAL_OK);
    cr_expect_eq(info, 0);
    cr_expect_eq(ipiv, ROWS);
    cr_expect(a[0] == 4 && a[ROWS - 2] == 0.5F && a[ROWS - 1] == 0.25F);
}
