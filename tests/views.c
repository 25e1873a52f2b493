/* Views of batches, and the sorting of variable-size members into bins. */
#include "batched/drivers.h"
#include "tests/harness/trial.h"

#include <limits.h>

enum { ROWS = 9, COLUMNS = 7, LD = 11, COUNT = 3 };

static double elements[COUNT][COLUMNS][LD];

/* A member as a test works it out for itself, in elements. */
typedef struct {
    ptrdiff_t corner, row_step, column_step;
    int m, n;
} window;

static window window_block(window w, int i, int j, int m, int n)
{
    w.corner += i * w.row_step + j * w.column_step;
    w.m = smaller(larger(w.m - i, 0), m);
    w.n = smaller(larger(w.n - j, 0), n);
    return w;
}

static window window_transpose(window w)
{
    return (window){w.corner, w.column_step, w.row_step, w.n, w.m};
}

static bool shows(member a, window w)
{
    const ptrdiff_t size = sizeof(double);
    if (a.m != w.m || a.n != w.n)
        return false;
    return w.m == 0 || w.n == 0 ||
           (a.data == (char *)elements + w.corner * size && a.row_stride == w.row_step * size &&
            a.column_stride == w.column_step * size);
}

typedef struct {
    bool transposes;
    int i, j, m, n;
} step;

static step random_step(void)
{
    step s = {.transposes = random_below(3) == 0};
    s.i = random_below(random_below(8) ? 3 : 12);
    s.j = random_below(3);
    s.m = random_below(2) ? INT_MAX : random_below(9);
    s.n = random_below(2) ? INT_MAX : random_below(9);
    return s;
}

static window window_after(window w, step s)
{
    return s.transposes ? window_transpose(w) : window_block(w, s.i, s.j, s.m, s.n);
}

/* A batch of the form, and the window of its member 1. */
static shoal_batch batch_of_form(shoal_form form, window *w)
{
    static double *pointers[COUNT] = {elements[0][0], elements[1][0], elements[2][0]};
    static const int m[COUNT] = {ROWS, ROWS - 3, 0};
    static const int n[COUNT] = {1, COLUMNS - 2, COLUMNS};
    static const int ld[COUNT] = {LD, LD, LD};
    *w = (window){COLUMNS * LD, 1, LD, ROWS, COLUMNS};
    if (form == SHOAL_STRIDED)
        return shoal_strided(SHOAL_D, elements, ROWS, COLUMNS, LD, COLUMNS * LD, COUNT);
    if (form == SHOAL_POINTERS)
        return shoal_pointers(SHOAL_D, (const void *)pointers, ROWS, COLUMNS, LD, COUNT);
    *w = window_block(*w, 0, 0, m[1], n[1]);
    return shoal_variable(SHOAL_D, (const void *)pointers, m, n, ld, ROWS, COLUMNS, COUNT);
}

/* Public views first, as a caller makes them, and then the drivers' own. */
static void check_chain_of_views(unsigned seed)
{
    seed_random(seed);
    window w;
    shoal_batch A = batch_of_form(SHOAL_STRIDED + seed % 3, &w);
    for (int left = random_below(4); left > 0; left--) {
        const step s = random_step();
        A = s.transposes ? shoal_transpose(A) : shoal_block(A, s.i, s.j, s.m, s.n);
        w = window_after(w, s);
    }
    A = shoal_members(A, 1, 2);
    member described;
    cr_assert(!A.fault && describe(&A, 0, &described) && shows(described, w), "seed %u", seed);

    view a = A.form == SHOAL_VARIABLE ? view_of_sorted(&A, &described) : view_of(&A);
    for (int left = random_below(4); left > 0; left--) {
        const step s = random_step();
        a = s.transposes ? transpose(a) : block(a, s.i, s.j, s.m, s.n);
        w = window_after(w, s);
    }
    cr_assert(shows(member_at(&a, 0), w), "seed %u", seed);
}

Test(views, any_chain_of_them_shows_the_elements_that_it_should)
{
    for (unsigned seed = 0; seed < 6000; seed++)
        check_chain_of_views(seed);
}

Test(views, reversal_turns_the_last_element_into_the_first)
{
    window w;
    const shoal_batch A = batch_of_form(SHOAL_STRIDED, &w);
    const view a = view_of(&A);
    const window reversed = {w.corner + ROWS - 1 + (COLUMNS - 1) * LD, -1, -LD, ROWS, COLUMNS};
    cr_expect(shows(member_reverse(member_at(&a, 1)), reversed));
}

Test(views, displacing_beyond_the_largest_size_gives_an_empty_batch)
{
    const shoal_batch A = shoal_variable(SHOAL_Z, NULL, NULL, NULL, NULL, INT_MAX, INT_MAX, 1);
    const shoal_batch B = shoal_displace(shoal_displace(A, INT_MAX - 1, 5), INT_MAX, INT_MAX);
    cr_expect(!B.fault && B.m == 0 && B.n == 0);
}

Test(views, an_absent_operand_stays_absent_and_a_fault_stays_the_first)
{
    const shoal_batch none =
        shoal_members(shoal_transpose(shoal_displace(shoal_none(), 1, 1)), 2, 3);
    cr_expect_eq(none.form, SHOAL_ABSENT);
    const shoal_batch A = shoal_displace(shoal_row_major(SHOAL_S, elements, -1, 2, 1), -2, 0);
    cr_expect(A.fault && A.fault_value == -1);
}

static void check_bin(int order)
{
    const int bin = bin_of(order);
    cr_assert(bin < BIN_COUNT && order <= bin_limit(bin), "order %d", order);
    cr_assert(bin == 0 || order > bin_limit(bin - 1), "order %d", order);
    cr_assert(bin_limit(bin) - order <= order / 4, "order %d", order);
}

Test(bins, every_order_lies_in_one_that_is_at_most_a_quarter_larger)
{
    for (int order = 0; order < 5000; order++)
        check_bin(order);
    for (int shift = 0; shift < 20; shift++) {
        check_bin(INT_MAX >> shift);
        check_bin((INT_MAX >> (shift + 1)) + 2);
    }
}

static void *reserve_output(stage *s, int count, size_t size)
{
    void *memory = reserve(s, count * size);
    permit(s, memory, count * size, WRITABLE);
    return memory;
}

/* Sorts square members of these orders, where a negative one is invalid. */
static sorting sort_orders(stage *s, const int *orders, int count, int **info)
{
    static const int zeros[BIN_COUNT];
    clear_stage(s);
    const int *n = put(s, orders, count * sizeof(int), READ_ONLY);
    const void **addresses = transient((size_t)count, sizeof(void *));
    for (int i = 0; i < count; i++)
        addresses[i] = &n[i];
    const void *pointers = put(s, (const void *)addresses, count * sizeof(void *), READ_ONLY);
    sorting order = {.operand_count = 1};
    order.operands[0] = (operand){shoal_variable(SHOAL_S, pointers, n, n, NULL, 5000, 5000, count),
                                  DIM_N, DIM_N, 2, false};
    order.sorted[0] = reserve_output(s, count, sizeof(member));
    order.index = reserve_output(s, count, sizeof(int));
    order.bin = reserve_output(s, count, sizeof(int));
    order.rank = reserve_output(s, count, sizeof(int));
    order.bin_end = reserve_output(s, BIN_COUNT + 1, sizeof(int));
    order.bin_size = put(s, zeros, sizeof zeros, WRITABLE);
    *info = put(s, transient((size_t)count, sizeof(int)), count * sizeof(int), WRITABLE);

    outcome o = outcome_of(s->queue, "sort");
    call c = {.device = s->queue->device,
              .outcome = &o,
              .members = {.count = count, .fresh = true, .info = *info},
              .stream = shoal_queue_stream(s->queue)};
    upload(s);
    c.device->backend->sort(&c, &order);
    cr_assert(o.status == SHOAL_OK && download(s) == SHOAL_OK, "%s", shoal_queue_error(s->queue));
    cr_assert_null(first_trespass(s));
    return order;
}

static void check_sort(int count)
{
    stage *s = main_stage();
    int *orders = transient((size_t)count, sizeof(int));
    for (int i = 0; i < count; i++)
        orders[i] = random_below(2 << random_below(12)) - 1;
    int *info = NULL;
    const sorting order = sort_orders(s, orders, count, &info);
    const int *bin_end = downloaded(s, order.bin_end);
    const int *index = downloaded(s, order.index);
    const member *sorted = downloaded(s, order.sorted[0]);

    bool *placed = transient((size_t)count, sizeof(bool));
    for (int position = 0; position < bin_end[0]; position++) {
        const int i = index[position];
        cr_assert(i >= 0 && i < count && !placed[i] && orders[i] >= 0, "count %d", count);
        const int bin = bin_of(orders[i]);
        cr_assert(position >= bin_end[bin + 1] && position < bin_end[bin], "count %d", count);
        cr_assert(sorted[position].m == orders[i] && sorted[position].n == orders[i]);
        placed[i] = true;
    }
    for (int i = 0; i < count; i++)
        cr_assert(orders[i] < 0 ? *(const int *)downloaded(s, &info[i]) == -2 : placed[i],
                  "member %d of %d is lost", i, count);
}

Test(bins, the_sort_places_each_valid_member_once_and_the_largest_first)
{
    static const int counts[] = {1, 2, 31, 33, 255, 257, 1023, 1025, 5000, 100000};
    for (int i = 0; i < LENGTH(counts) - by_scale(0, 1); i++) {
        seed_random((unsigned)i);
        check_sort(counts[i]);
    }
}

Test(views, a_member_that_has_failed_is_described_too)
{
    shoal_queue *q = NULL;
    cr_assert_eq(shoal_queue_create(&q, SHOAL_CPU), SHOAL_OK);
    const member given = {(char *)elements, ROWS, COLUMNS, sizeof(double), LD * sizeof(double)};
    alignas(SCRATCH_ALIGNMENT) char memory[SCRATCH_ALIGNMENT] = {0};
    char message[MESSAGE_SIZE];
    int info = 2;
    call c = {.device = q->device,
              .tuning = &q->tuning,
              .outcome = &(outcome){"gels", SHOAL_OK, message},
              .type = SHOAL_D,
              .members = {.count = 1, .info = &info},
              .scratch = {.memory = memory},
              .variable = true};
    const view a = {.form = SHOAL_VARIABLE, .m = ROWS, .n = COLUMNS, .base = &given};
    const view too_short = rows_beside(&c, block(a, 0, 0, 3, COLUMNS), a, 3);
    cr_expect_eq(member_at(&too_short, 0).m, 3);
    cr_expect_eq(info, 2, "its first failure stands");
    shoal_queue_destroy(q);
}
