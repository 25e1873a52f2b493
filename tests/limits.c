/* No hidden limits: many members, many right-hand sides, far offsets, and the edges of memory. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void copy_and_wait(void *to, const void *from, size_t bytes)
{
    shoal_queue *q = main_stage()->queue;
    cr_assert_eq(shoal_queue_copy(q, to, from, bytes), SHOAL_OK, "%s", shoal_queue_error(q));
    cr_assert_eq(shoal_queue_sync(q), SHOAL_OK, "%s", shoal_queue_error(q));
}

static void *allocate(size_t bytes)
{
    void *memory = NULL;
    if (shoal_queue_alloc(main_stage()->queue, &memory, bytes) != SHOAL_OK)
        cr_skip_test("the device cannot spare %zu bytes", bytes);
    return memory;
}

static void release(void *memory)
{
    cr_expect_eq(shoal_queue_free(main_stage()->queue, memory), SHOAL_OK);
}

/* Member j solves [4 2; 2 2 + r] x = b for x = [j; 1], where r = j mod 7. */
static void check_many_members(int count, bool pivoting)
{
    stage *s = main_stage();
    const size_t total = (size_t)count;
    clear_stage(s);
    char *a = reserve(s, total * sizeof(double[4]));
    char *b = reserve(s, total * sizeof(double[2]));
    int *info = (int *)reserve(s, total * sizeof(int));
    char *ipiv = reserve(s, total * sizeof(int[2]));
    permit(s, ipiv, total * sizeof(int[2]), WRITABLE);
    double(*a_image)[4] = permit(s, a, total * sizeof(double[4]), WRITABLE);
    double(*b_image)[2] = permit(s, b, total * sizeof(double[2]), WRITABLE);
    permit(s, info, total * sizeof(int), WRITABLE);
    for (int j = 0; j < count; j++) {
        memcpy(a_image[j], (double[]){4, 2, 2, 2 + j % 7}, sizeof a_image[j]);
        memcpy(b_image[j], (double[]){4 * j + 2, 2 * j + 2 + j % 7}, sizeof b_image[j]);
    }
    upload(s);
    const shoal_batch A = shoal_strided(SHOAL_D, a, 2, 2, 2, 4, count);
    const shoal_batch B = shoal_strided(SHOAL_D, b, 2, 1, 2, 2, count);
    const shoal_batch pivots = shoal_strided(SHOAL_INT, ipiv, 2, 1, 2, 2, count);
    cr_assert_eq(pivoting ? shoal_gesv(s->queue, A, pivots, B, info)
                          : shoal_gesv_nopiv(s->queue, A, B, NULL, info),
                 SHOAL_OK);
    cr_assert_eq(download(s), SHOAL_OK);
    cr_expect_null(first_trespass(s));
    const double *x = downloaded(s, b);
    const int *infos = downloaded(s, info);
    for (int j = 0; j < count; j++, x += 2)
        if (infos[j] != 0 || !(fabs(x[0] - j) <= 0x1p-50 * (j + 1) && fabs(x[1] - 1) <= 0x1p-50))
            cr_assert_fail("member %d of %d: info = %d, x = [%g; %g]", j, count, infos[j], x[0],
                           x[1]);
}

Test(limits, a_batch_may_outnumber_a_grids_rows)
{
    static const int counts[] = {65537, 65536, 65535, 600000};
    for (int i = 0; i < by_scale(LENGTH(counts), 1); i++) {
        check_many_members(counts[i], false);
        check_many_members(counts[i], true);
    }
}

Test(limits, every_routine_takes_thousands_of_members)
{
    EVERY_ROUTINE(r) {
        trial t = draw_trial(r);
        t.size = (sizes){2, 2, 2, 1};
        t.count = on_real_gpu() ? by_scale(66000, 700) : by_scale(3000, 700);
        if (r->traits & FRONTAL && t.front == IN_BLOCKS)
            t.front = COUNTED; /* the stage has no room for so many guards */
        check_trial(&t);
    }
}

Test(limits, a_large_member_may_stand_among_many_tiny_ones)
{
    static const routine *const routines[] = {&gemm,      &trsm,           &posv,      &gesv_nopiv,
                                              &cov_solve, &gesv,           &inverse,   &getri,
                                              &front_lu,  &front_cholesky, &extend_add};
    for (int r = 0; r < LENGTH(routines); r++) {
        trial t = draw_trial(routines[r]);
        const int order = by_scale(200, 70);
        t.count = by_scale(2000, 200);
        t.size = (sizes){5, 5, 3, 2};
        t.ragged = RAGGED;
        pose(&t);
        routines[r]->pose(&t, (sizes){order, order, 20, 3}, t.samples[t.count / 2].in);
        check_trial(&t);
    }
}

static void check_wide_solution(trial *t, int rhs)
{
    const int b = operand_count(t->routine) - 1;
    const matrix x = filled(2, rhs, 1);
    for (int j = 0; j < rhs; j++)
        AT(x, 0, j) = j;
    sample *s = give(t, 2);
    s[0].in[0] = s[1].in[0] = MATRIX(2, 2, 1, 2, 4, 2);
    if (t->routine->traits & HAS_IPIV)
        s[0].in[1] = s[1].in[1] = filled(2, 1, UNSET);
    s[0].in[b] = s[1].in[b] = times(s->in[0], x);
    check_trial(t);
    for (int i = 0; i < t->count; i++)
        expect_in(t,
                  elementwise_ratio(t->type, s[i].out[b], x, plus(x, filled(2, rhs, 2))) <
                      BLAS_THRESHOLD,
                  "member %d has a wrong solution", i);
}

Test(limits, any_number_of_right_hand_sides_is_solved)
{
    static const int counts[] = {1025, 1024, 4096};
    const int cases = by_scale(true, false) ? LENGTH(counts) : 1;
    EVERY_SETTING(t, &gesv_nopiv)
        check_wide_solution(&t, counts[t.setting % cases]);
    EVERY_SETTING(t, &gesv)
        check_wide_solution(&t, counts[t.setting % cases]);
    EVERY_ROUTINE(r)
        for (int i = 0; r->traits & HAS_RHS && i < cases; i++) {
            trial t = draw_trial(r);
            t.count = 2;
            t.size.k = smaller(t.size.k, 9);
            t.size.rhs = counts[i];
            t.without_rhs = false;
            check_trial(&t);
        }
}

Test(limits, panels_may_be_very_tall_or_very_wide)
{
    EVERY_ROUTINE(r)
        for (int wide = 0; r->traits & RECTANGULAR && wide < 2; wide++) {
            trial t = draw_trial(r);
            const int length = by_scale(5000, 600);
            t.count = 2;
            t.size = (sizes){.m = wide ? 3 : length, .n = wide ? length : 3, .k = 4};
            check_trial(&t);
        }
}

static const float matrix_p[3][3] = {{4, 2, 2}, {2, 5, 3}, {2, 3, 6}};

/* Factors copies of P whose columns are `ld` apart, and whose members `stride`. Without `ipiv`
 * it does not pivot. */
static void check_far_apart(float *a, int ld, int64_t stride, int count, int *ipiv)
{
    static const float lu[3][3] = {{4, 0.5F, 0.5F}, {2, 4, 0.5F}, {2, 2, 4}};
    shoal_queue *q = main_stage()->queue;
    for (int i = 0; i < count; i++)
        for (int64_t j = 0; j < 3; j++)
            copy_and_wait(a + i * stride + j * ld, matrix_p[j], sizeof matrix_p[j]);
    const shoal_batch A = shoal_strided(SHOAL_S, a, 3, 3, ld, stride, count);
    const shoal_batch pivots = shoal_strided(SHOAL_INT, ipiv, 3, 1, 3, stride, count);
    for (int i = 0; ipiv && i < count; i++)
        copy_and_wait(ipiv + i * stride, (const int[]){UNSET, UNSET, UNSET}, sizeof(int[3]));
    cr_assert_eq(ipiv ? shoal_getrf(q, A, pivots, NULL) : shoal_getrf_nopiv(q, A, NULL, NULL),
                 SHOAL_OK, "%s", shoal_queue_error(q));
    for (int i = 0; ipiv && i < count; i++) {
        int got[3];
        copy_and_wait(got, ipiv + i * stride, sizeof got);
        cr_assert(got[0] == 1 && got[1] == 2 && got[2] == 3, "ld = %d: member %d has wrong pivots",
                  ld, i);
    }
    for (int i = 0; i < count; i++)
        for (int64_t j = 0; j < 3; j++) {
            float column[3];
            copy_and_wait(column, a + i * stride + j * ld, sizeof column);
            for (int row = 0; row < 3; row++)
                cr_assert_float_eq(column[row], lu[j][row], 0x1p-21 * lu[j][row],
                                   "ld = %d: member %d is wrong", ld, i);
        }
}

Test(limits, offsets_have_64_bits)
{
    const int far = (1 << 30) + 1;
    float *a = allocate((2 * (size_t)far + 12) * sizeof(float));
    for (int pivoting = 0; pivoting < 2; pivoting++)
        EVERY_SETTING(t, pivoting ? &getrf : &getrf_nopiv) {
            int *ipiv = pivoting ? (int *)(a + 9) : NULL;
            if (t.type != SHOAL_S)
                continue;
            cr_assert_eq(queue_set_rules(t.stage->queue, t.rules), SHOAL_OK);
            check_far_apart(a, 3, far, 3, ipiv);
            check_far_apart(a, far, 0, 1, ipiv);
        }
    release(a);
}

/* Memory that ends where the address space has a hole. A GPU maps memory in units of 2 MiB. */
typedef struct {
    void *allocation;
    char *end;
} ledge;

static ledge open_ledge(void)
{
    const size_t size = 2 << 20;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = allocate(size);
    if (on_real_gpu())
        return (ledge){memory, memory + size};
    char *end = memory + size / 2 - (uintptr_t)memory % page;
    cr_assert_eq(mprotect(end, page, PROT_NONE), 0);
    return (ledge){memory, end};
}

static void close_ledge(ledge l)
{
    if (!on_real_gpu())
        cr_assert_eq(mprotect(l.end, (size_t)sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE), 0);
    release(l.allocation);
}

enum { MATRICES, POINTER_ARRAY, INFO, LEDGE_COUNT, MOST_ON_A_LEDGE = 33 };

static void check_on_ledges(const trial *t, const ledge *ledges, int count)
{
    static const float factor[3][3] = {{2, 1, 1}, {2, 2, 1}, {2, 3, 2}};
    float host[MOST_ON_A_LEDGE][3][3];
    char *addresses[MOST_ON_A_LEDGE];
    int infos[MOST_ON_A_LEDGE];
    char *a = ledges[MATRICES].end - count * sizeof matrix_p;
    char *pointers = ledges[POINTER_ARRAY].end - count * sizeof(char *);
    int *info = (int *)ledges[INFO].end - count;
    for (int i = 0; i < count; i++) {
        memcpy(host[i], matrix_p, sizeof matrix_p);
        addresses[i] = a + i * sizeof matrix_p;
        infos[i] = UNSET;
    }
    copy_and_wait(a, host, count * sizeof matrix_p);
    copy_and_wait(pointers, (const void *)addresses, count * sizeof(char *));
    copy_and_wait(info, infos, count * sizeof(int));
    cr_assert_eq(shoal_potrf(t->stage->queue, SHOAL_LOWER,
                             shoal_pointers(SHOAL_S, pointers, 3, 3, 3, count), info),
                 SHOAL_OK);
    copy_and_wait(host, a, count * sizeof matrix_p);
    copy_and_wait(infos, info, count * sizeof(int));
    for (int i = 0; i < count; i++)
        for (int e = 0; e < 9; e++)
            expect_in(t,
                      infos[i] == 0 && fabsf(host[i][e / 3][e % 3] - factor[e / 3][e % 3]) < 1e-6,
                      "member %d of %d is wrong", i, count);
}

Test(limits, arrays_may_end_at_the_last_mapped_byte)
{
    static const int counts[] = {1, 3, 5, MOST_ON_A_LEDGE};
    const ledge ledges[LEDGE_COUNT] = {open_ledge(), open_ledge(), open_ledge()};
    EVERY_SETTING(t, &potrf) {
        cr_assert_eq(queue_set_rules(t.stage->queue, t.rules), SHOAL_OK);
        for (int i = 0; t.type == SHOAL_S && i < LENGTH(counts); i++)
            check_on_ledges(&t, ledges, counts[i]);
    }
    for (int i = 0; i < LEDGE_COUNT; i++)
        close_ledge(ledges[i]);
}

/* Packed 3 x 3 members, which start `skew` bytes past a boundary of 256. */
static void check_misaligned_product(trial *t, size_t skew)
{
    enum { COUNT = 5 };
    const size_t size = (size_t)element_size(t->type);
    sample *s = give(t, COUNT);
    for (int i = 0; i < COUNT; i++) {
        s[i].in[0] = filled(3, 3, 1);
        s[i].in[1] = filled(3, 3, 2);
        s[i].in[2] = filled(3, 3, NAN);
    }
    set_layouts(t, (layout){PACKED, 0});
    lay_out(t);
    for (int o = 0; o < 3; o++) {
        const size_t bytes = size * 9 * COUNT;
        const permission p = gemm.operands[o].permission;
        char *data = reserve(t->stage, skew + bytes) + skew;
        memcpy(permit(t->stage, data, bytes, p), permit(t->stage, t->batches[o].data, bytes, p),
               bytes);
        t->batches[o] = shoal_strided(t->type, data, 3, 3, 3, 9, COUNT);
        for (int i = 0; i < COUNT; i++)
            t->staged[o].locations[i].corner = data + size * 9 * i;
    }
    perform(t);
    for (int i = 0; i < COUNT; i++)
        expect_output(t, i, 2, filled(3, 3, 6));
}

Test(limits, the_alignment_of_one_real_part_is_enough)
{
    EVERY_SETTING(t, &gemm) {
        check_misaligned_product(&t, (size_t)element_size(t.type));
        check_misaligned_product(&t, (size_t)element_size(real_type(t.type)));
    }
}
