/* Operands may lie anywhere: far apart, at the edge of memory, and barely aligned. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#include <omp.h>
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

static char *column_of(shoal_batch A, int index, int j)
{
    return (char *)A.data + (index * A.member_stride + j * A.column_stride) * element_size(A.type);
}

static void copy_operands(const trial *to, const trial *from)
{
    for (int o = 0; o < SLOTS; o++) {
        const shoal_batch A = from->batches[o];
        for (int i = 0; A.form == SHOAL_STRIDED && A.m > 0 && i < A.count; i++)
            for (int j = 0; j < A.n; j++)
                copy_and_wait(column_of(to->batches[o], i, j), column_of(A, i, j),
                              (size_t)A.m * element_size(A.type));
    }
}

/* Returns a copy of the trial, whose operands the caller can move. */
static trial packed_on_stage(trial *t)
{
    set_layouts(t, (layout){PACKED, 0});
    lay_out(t);
    upload(t->stage);
    cr_assert_eq(download(t->stage), SHOAL_OK); /* which lets the copies read the guards */
    return *t;
}

static void check_elsewhere(trial *t, const trial *moved)
{
    copy_operands(moved, t);
    expect_in(t, t->routine->call(moved) == SHOAL_OK, "%s", shoal_queue_error(t->queue));
    copy_operands(t, moved);
    if (moved->info != t->info)
        copy_and_wait(t->info, moved->info, t->count * sizeof(int));
    collect(t, SHOAL_OK);
    judge(t);
}

/* Far operands share one sparse allocation of words: each has a slot in every period. */
enum { FAR = 1 << 30, SLOT = 1 << 14, PERIOD = 1 << 17, MOST_COLUMNS = 1100 };

/* Packed members of 4-byte elements, laid out so that either the third member or the last column
 * starts 2^31 elements or more from the first. */
static shoal_batch spread_out(shoal_batch A, const int32_t *slot, bool by_columns)
{
    if (!by_columns)
        return shoal_strided(A.type, slot, A.m, A.n, larger(A.m, 1), FAR + 1, A.count);
    const int64_t ld = (int64_t)pieces(2 * (FAR / PERIOD), larger(A.n - 1, 1)) * PERIOD + 1;
    return shoal_tensor(A.type, slot, A.m, A.n, 1, ld, A.m, A.count);
}

static void check_far_apart(trial *t, const int32_t *memory, bool by_columns)
{
    trial far = packed_on_stage(t);
    for (ptrdiff_t o = 0; o < SLOTS; o++)
        if (t->batches[o].form == SHOAL_STRIDED)
            far.batches[o] = spread_out(t->batches[o], memory + o * SLOT, by_columns);
    check_elsewhere(t, &far);
}

static void pose_three_members(trial *t, int largest)
{
    t->count = 3;
    t->ragged = 0;
    t->size.k = smaller(t->size.k, 9);
    t->size.rhs = smaller(t->size.rhs, 9);
    fit_order(t, largest);
    pose(t);
}

static void check_p_far_apart(const int32_t *memory, bool by_columns)
{
    trial t = plain_trial(&getrf);
    t.type = SHOAL_S;
    for (sample *s = give(&t, 3); s < t.samples + t.count; s++) {
        s->in[0] = MATRIX_P;
        s->in[1] = filled(3, 1, UNSET);
    }
    check_far_apart(&t, memory, by_columns);
    for (int i = 0; i < t.count; i++) {
        expect_output(&t, i, 0, LU_OF_P);
        expect_output(&t, i, 1, MATRIX(3, 1, 1, 2, 3));
    }
}

Test(addresses, offsets_have_64_bits)
{
    int32_t *memory = allocate((2 * (size_t)FAR + MOST_COLUMNS * (size_t)PERIOD) * sizeof(int32_t));
    for (int by_columns = 0; by_columns < 2; by_columns++) {
        check_p_far_apart(memory, by_columns);
        EVERY_ROUTINE(r)
            EVERY_SETTING(t, r) {
                if (t.type != SHOAL_S || r == &displace_pointers) /* its result is the addresses */
                    continue;
                pose_three_members(&t, 12);
                check_far_apart(&t, memory, by_columns);
            }
    }
    release(memory);
}

static const float matrix_p[3][3] = {{4, 2, 2}, {2, 5, 3}, {2, 3, 6}};

/* Memory that ends where the address space has a hole. A GPU maps memory in units of 2 MiB. */
typedef struct {
    void *allocation;
    char *end;
} ledge;

enum { LEDGE_BYTES = 8 << 20 };

static ledge open_ledge(void)
{
    const size_t size = 2 * (size_t)LEDGE_BYTES;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = allocate(size);
    if (on_real_gpu())
        return (ledge){memory, memory + size};
    char *end = memory + LEDGE_BYTES + -(uintptr_t)memory % page;
    cr_assert_eq(mprotect(end, page, PROT_NONE), 0);
    return (ledge){memory, end};
}

static void close_ledge(ledge l)
{
    if (!on_real_gpu())
        cr_assert_eq(mprotect(l.end, (size_t)sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE), 0);
    release(l.allocation);
}

/* The first ledges are for the operands. */
enum { POINTER_ARRAY = SLOTS, INFO, SCRATCH, LEDGE_COUNT, MOST_ON_A_LEDGE = 33 };

static void check_p_on_ledges(const trial *t, const ledge *ledges, int count)
{
    static const float factor[3][3] = {{2, 1, 1}, {2, 2, 1}, {2, 3, 2}};
    float host[MOST_ON_A_LEDGE][3][3];
    char *addresses[MOST_ON_A_LEDGE];
    int infos[MOST_ON_A_LEDGE];
    char *a = ledges[0].end - count * sizeof matrix_p;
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

static void *scratch_on_ledge(void *end, size_t bytes, void *)
{
    return bytes <= LEDGE_BYTES ? (char *)end - bytes : NULL;
}

static void keep_scratch(void *, void *, void *)
{
}

/* Unlike the guards, this also shows what BLAS, LAPACK and a real GPU only read. */
static void check_on_ledges(trial *t, const ledge *ledges)
{
    trial moved = packed_on_stage(t);
    for (int o = 0; o < SLOTS; o++) {
        const shoal_batch A = t->batches[o];
        const int64_t elements = (int64_t)A.m * A.n;
        if (A.form == SHOAL_STRIDED)
            moved.batches[o] =
                shoal_strided(A.type, ledges[o].end - A.count * elements * element_size(A.type),
                              A.m, A.n, larger(A.m, 1), elements, A.count);
    }
    if (t->info) {
        moved.info = (int *)ledges[INFO].end - t->count;
        copy_and_wait(moved.info, t->info, t->count * sizeof(int));
    }
    check_elsewhere(t, &moved);
}

Test(addresses, arrays_may_end_at_the_last_mapped_byte)
{
    static const int counts[] = {1, 3, 5, MOST_ON_A_LEDGE};
    ledge ledges[LEDGE_COUNT];
    for (int i = 0; i < LEDGE_COUNT; i++)
        ledges[i] = open_ledge();
    omp_set_num_threads(smaller(omp_get_max_threads(), 3)); /* each takes scratch */
    const shoal_allocator allocator = {scratch_on_ledge, keep_scratch, ledges[SCRATCH].end};
    cr_assert_eq(shoal_queue_set_allocator(main_stage()->queue, &allocator), SHOAL_OK);
    EVERY_SETTING(t, &potrf) {
        cr_assert_eq(queue_set_rules(t.stage->queue, t.rules), SHOAL_OK);
        for (int i = 0; t.type == SHOAL_S && i < LENGTH(counts); i++)
            check_p_on_ledges(&t, ledges, counts[i]);
    }
    EVERY_ROUTINE(r)
        EVERY_SETTING(t, r) {
            /* In the emulator, the sanitizer sees every access. */
            if (r == &displace_pointers || by_scale(false, t.setting >= 4))
                continue;
            choose_variant(&t, random_below(1 << 20));
            pose_three_members(&t, by_scale(50, 12));
            check_on_ledges(&t, ledges);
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

Test(addresses, the_alignment_of_one_real_part_is_enough)
{
    EVERY_SETTING(t, &gemm) {
        check_misaligned_product(&t, (size_t)element_size(t.type));
        check_misaligned_product(&t, (size_t)element_size(real_type(t.type)));
    }
}
