/* A bad argument is refused with a message that names it, and changes nothing. */
#include "tests/routines/front.h"
#include "tests/routines/routines.h"

#include <limits.h>

/* A valid trial with every optional operand, laid out and uploaded. */
static trial valid_trial(const routine *r)
{
    trial t = plain_trial(r);
    t.type = SHOAL_C;
    t.size = (sizes){3, 3, 3, 3};
    t.count = 2;
    t.weighted = t.with_signal = true;
    t.with_floor = r->traits & HAS_FLOOR;
    t.ipiv = r->traits & HAS_TAU ? LONG_IPIV : EXACT_IPIV;
    lay_out(&t);
    upload(t.stage);
    return t;
}

/* Calls with `bad`, which is `valid` with a fault. */
static void expect_refusal(const trial *valid, const trial *bad, const char *name, const char *why)
{
    expect_in(valid, valid->routine->call(bad) == SHOAL_INVALID_ARGUMENT, "%s is taken with \"%s\"",
              name, why);
    expect_message(valid, "shoal_%s: %s", valid->routine->name, name);
    expect_message(valid, "%s", why);
}

static void expect_no_change(trial *t)
{
    collect(t, SHOAL_OK);
    expect_in(t, is_unchanged(t->stage), "a refused call changed something");
}

static void expect_batch_refusal(const trial *t, int o, shoal_batch A, const char *why)
{
    trial bad = *t;
    bad.batches[o] = A;
    expect_refusal(t, &bad, t->routine->operands[o].name, why);
}

static void check_malformed_batches(const trial *t, int o)
{
    const shoal_batch A = t->batches[o];
    const char *data = A.data;
    const int m = A.m;
    const int n = A.n;
    const struct {
        shoal_batch batch;
        const char *why;
    } cases[] = {
        {shoal_strided(9, data, m, n, m, 9, 2), "an unknown type (9)"},
        {shoal_strided(A.type, data, -1, n, m, 9, 2), "a negative number of rows (-1)"},
        {shoal_pointers(A.type, data, m, -2, m, 2), "a negative number of columns (-2)"},
        {shoal_variable(A.type, data, NULL, NULL, NULL, m, n, -3), "a negative count (-3)"},
        {shoal_strided(A.type, data, m, n, 2, 9, 2),
         "leading dimension below its number of rows (2)"},
        {shoal_tensor(A.type, data, m, n, 1, m, INT64_MIN, 2), "(-9223372036854775808)"},
        {shoal_displace(A, 0, -4), "a negative displacement (-4)"},
        {shoal_block(A, 0, 0, -5, 1), "a block of negative size (-5)"},
        {shoal_members(A, 3, 0), "a first member out of range (3)"},
        {shoal_members(A, 1, 2), "a member count out of range (2)"},
        {shoal_strided(A.type, NULL, m, n, m, 9, 2), "is NULL"},
        {shoal_pointers(A.type, NULL, m, n, m, 2), "is NULL"},
        {shoal_strided(A.type, data + 2, m, n, m, 9, 2), "is not aligned to 4 bytes"},
        {shoal_pointers(A.type, data + 4, m, n, m, 2), "is not aligned to 8 bytes"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        expect_batch_refusal(t, o, cases[i].batch, cases[i].why);
}

static void check_overlaps(const trial *t, int o)
{
    const shoal_batch A = t->batches[o];
    expect_batch_refusal(t, o, shoal_strided(A.type, A.data, 3, 3, 3, 0, 2), "member stride (0)");
    expect_batch_refusal(t, o, shoal_tensor(A.type, A.data, 3, 3, 1, 2, 9, 2), "column stride (2)");
    expect_batch_refusal(t, o, shoal_strided(A.type, A.data, 3, 3, 3, 6, 2), "member stride (6)");
}

static void check_disagreements(const trial *t, int o)
{
    const shoal_batch A = t->batches[o];
    expect_batch_refusal(t, o, shoal_strided(SHOAL_D, A.data, A.m, A.n, A.m, 9, 2), "type SHOAL_D");
    expect_batch_refusal(t, o, shoal_members(A, 0, 1), "a count of 1");
    if (A.type == SHOAL_INT) {
        expect_batch_refusal(t, o, shoal_strided(A.type, A.data, 3, 2, 3, 6, 2), "has 2 columns");
        if (t->routine->spoil || t->routine->op == COMPOSITE)
            expect_batch_refusal(t, o, shoal_block(A, 0, 0, 2, 1),
                                 "has 2 rows, but must have at least 3");
    } else if (t->routine->traits & LAST_MAY_BE_LONGER) {
        if (t->routine != &ungqr) /* its tau counts the reflectors */
            expect_batch_refusal(t, o, shoal_block(A, 0, 0, 1, A.n), "has 1 rows, but must have");
    } else if (t->routine->traits & FRONTAL ||
               (o == operand_count(t->routine) - 1 && t->routine->op != OP_EXTEND)) {
        expect_batch_refusal(t, o, shoal_block(A, 0, 0, 2, 2), A.n > 1 ? "2 x 2" : "2 x 1");
    }
}

Test(arguments, a_malformed_or_unfitting_operand_is_refused)
{
    EVERY_ROUTINE(r) {
        trial t = valid_trial(r);
        for (int o = 0; o < operand_count(r); o++) {
            if (t.batches[o].form == SHOAL_ABSENT)
                continue;
            check_malformed_batches(&t, o);
            if (r->operands[o].permission == WRITABLE && r != &inverse_in_place) /* it blames X */
                check_overlaps(&t, o);
            if (o > 0)
                check_disagreements(&t, o);
            if (o == 0 || (o == operand_count(r) - 1 && !(r->traits & OPTIONAL_RHS)))
                expect_batch_refusal(&t, o, shoal_none(), "is not optional");
        }
        const shoal_batch A = t.batches[0];
        if (r != &displace_pointers)
            expect_batch_refusal(&t, 0, shoal_strided(SHOAL_INT, A.data, 3, 3, 3, 9, 2),
                                 "SHOAL_INT");
        if (!(r->traits & (RECTANGULAR | HAS_K)))
            expect_batch_refusal(&t, 0, shoal_block(A, 0, 0, 3, 2), "3 x 2, but must be square");
        expect_no_change(&t);
    }
}

/* Refuses a copy of the trial `t` in which `change` is made. */
#define EXPECT_REFUSAL_OF(change, name, why)                                                       \
    do {                                                                                           \
        trial bad = *t;                                                                            \
        bad.change;                                                                                \
        expect_refusal(t, &bad, name, why);                                                        \
    } while (0)

static void check_options(const trial *t, unsigned traits)
{
    if (traits & HAS_SIDE)
        EXPECT_REFUSAL_OF(side = 'L', "side", "is 76");
    if (traits & HAS_TRIANGLE)
        EXPECT_REFUSAL_OF(uplo = SHOAL_FULL, "uplo", "is 123");
    if (traits & HAS_PART)
        EXPECT_REFUSAL_OF(uplo = 'U', "uplo", "is 85");
    if (traits & HAS_TRANS)
        EXPECT_REFUSAL_OF(trans = 'N', "trans", "is 78");
    if (traits & HAS_TRANS && traits & HERMITIAN)
        EXPECT_REFUSAL_OF(trans = SHOAL_TRANS, "trans", "is SHOAL_TRANS");
    if (traits & HAS_TRANS_B)
        EXPECT_REFUSAL_OF(trans_b = 0, "trans_b", "is 0");
    if (traits & HAS_DIAG)
        EXPECT_REFUSAL_OF(diag = 0, "diag", "is 0");
    if (traits & HAS_FORM)
        EXPECT_REFUSAL_OF(form = 0, "form", "is 0");
    if (traits & HAS_VECTORS)
        EXPECT_REFUSAL_OF(vectors = 'V', "vectors", "is 86");
    if (traits & HAS_BLOCK) {
        EXPECT_REFUSAL_OF(direction = 'F', "direction", "is 70");
        EXPECT_REFUSAL_OF(storage = 'C', "storage", "is 67");
    }
    if (traits & HAS_RANGE) {
        EXPECT_REFUSAL_OF(k1 = 0, "k1", "is 0");
        EXPECT_REFUSAL_OF(incx = 2, "incx", "is 2");
    }
}

static void check_amounts(const trial *t, unsigned traits)
{
    if (traits & HAS_LOADING) {
        EXPECT_REFUSAL_OF(relative = -1, "relative", "is -1");
        EXPECT_REFUSAL_OF(absolute = NAN, "absolute", "is nan");
    }
    if (traits & HAS_FLOOR) {
        EXPECT_REFUSAL_OF(floor = -0.5, "the floor", "is -0.5");
        EXPECT_REFUSAL_OF(floor = 1e39, "the floor", "is 1e+39");
    }
    if (t->routine == &potf2 || t->routine == &getf2_nopiv) {
        EXPECT_REFUSAL_OF(first_column = -1, "first_column", "is -1");
        EXPECT_REFUSAL_OF(first_column = INT_MAX - 2, "first_column", "is 2147483645");
    }
}

static void check_result_arrays(const trial *t)
{
    if (t->info)
        EXPECT_REFUSAL_OF(info = (int *)((char *)t->info + 1), "info", "not aligned");
    if (t->replaced)
        EXPECT_REFUSAL_OF(replaced = (int *)((char *)t->replaced + 2), "replaced", "not aligned");
    if (t->pointers)
        EXPECT_REFUSAL_OF(pointers = NULL, "pointers", "is NULL");
    if (t->routine->traits & HAS_EXTENSION)
        EXPECT_REFUSAL_OF(first_child = (const int *)(t->stage->slab + 1), "first_child",
                          "not aligned");
}

Test(arguments, a_bad_option_or_a_null_queue_is_refused)
{
    EVERY_ROUTINE(r) {
        trial t = valid_trial(r);
        check_options(&t, r->traits);
        check_amounts(&t, r->traits);
        check_result_arrays(&t);
        trial queueless = t;
        queueless.queue = NULL;
        expect_in(&t, r->call(&queueless) == SHOAL_INVALID_ARGUMENT, "a NULL queue is taken");
        expect_no_change(&t);
    }
}

static void expect_imaginary(const trial *t, shoal_status status, const char *name)
{
    expect_in(t, status == SHOAL_INVALID_ARGUMENT, "an imaginary %s is taken", name);
    expect_message(t, "%s has an imaginary part (2)", name);
}

Test(arguments, a_scalar_that_must_be_real_is_refused_if_it_is_not)
{
    trial t = valid_trial(&gemm);
    shoal_queue *q = t.queue;
    const shoal_scalar one = shoal_real(1);
    const shoal_scalar z = shoal_complex(1, 2);
    const shoal_batch none = shoal_none();
    const shoal_batch A = t.batches[0];
    const shoal_batch C = t.batches[2];
    const shoal_batch X = shoal_row_major(SHOAL_S, A.data, 3, 3, 2);
    const shoal_batch Y = shoal_row_major(SHOAL_S, C.data, 3, 3, 2);
    const shoal_trans plain = SHOAL_NO_TRANS;

    expect_imaginary(&t, shoal_laset(q, SHOAL_FULL, z, one, Y), "alpha");
    expect_imaginary(&t, shoal_gemm(q, plain, plain, one, X, X, z, Y), "beta");
    expect_imaginary(&t, shoal_trsm(q, SHOAL_LEFT, SHOAL_LOWER, plain, SHOAL_UNIT, z, X, Y),
                     "alpha");
    expect_imaginary(&t, shoal_herk(q, SHOAL_LOWER, plain, one, A, z, C), "beta");
    expect_imaginary(&t, shoal_herk(q, SHOAL_LOWER, plain, z, A, one, C), "alpha");
    expect_imaginary(&t, shoal_covariance(q, SHOAL_FULL, one, A, none, none, z, C), "beta");
    expect_no_change(&t);
}

Test(arguments, inner_dimensions_and_weights_must_fit)
{
    trial t = valid_trial(&gemm);
    expect_batch_refusal(&t, 1, shoal_block(t.batches[1], 0, 0, 2, 3), "does not fit A, 3 x 3");
    expect_no_change(&t);

    t = valid_trial(&cov_solve);
    const shoal_batch W = t.batches[1];
    expect_batch_refusal(&t, 1, shoal_block(W, 0, 0, 2, 1), "2 x 1");
    expect_batch_refusal(&t, 1, shoal_strided(SHOAL_S, W.data, 3, 2, 3, 0, 2), "has 2 columns");
    expect_batch_refusal(&t, 1, shoal_strided(SHOAL_C, W.data, 3, 1, 3, 0, 2), "must have SHOAL_S");
    expect_batch_refusal(&t, 2, shoal_block(t.batches[2], 0, 0, 3, 2), "3 x 2");
    expect_no_change(&t);
}

Test(arguments, the_lists_of_an_assembly_must_be_long_enough)
{
    trial t = valid_trial(&extend_add);
    for (int o = 1; o <= 2; o++)
        expect_batch_refusal(&t, o, shoal_block(t.batches[o], 0, 0, 2, 1),
                             "has 2 indices, but the children need 3");
    expect_no_change(&t);

    t = valid_trial(&add_entries);
    expect_batch_refusal(&t, 2, shoal_block(t.batches[2], 0, 0, 2, 1), "does not fit rows, 3 x 1");
    expect_no_change(&t);
}

static void check_whole_front(const trial *t)
{
    const shoal_batch F = t->batches[F11];
    const shoal_batch B = t->batches[FRONT_B];
    EXPECT_REFUSAL_OF(max_pivots = -1, "F", "a negative max_pivots (-1)");
    if (t->pivots) {
        EXPECT_REFUSAL_OF(pivots = (const int *)(t->stage->slab + 1), "F's array", "not aligned");
        return;
    }
    expect_batch_refusal(t, FRONT_B, shoal_block(B, 0, 0, 5, 3), "2 x 3");
    if (t->routine->spoil)
        EXPECT_REFUSAL_OF(batches[F11] = shoal_block(F, 0, 0, 6, 5), "F", "3 x 2");
}

Test(arguments, a_whole_front_must_fit_its_pivots_and_right_hand_sides)
{
    EVERY_ROUTINE(r)
        for (front_kind kind = COUNTED; r->traits & FRONTAL && kind <= UNCOUNTED; kind++) {
            trial t = plain_trial(r);
            t.front = kind;
            t.size = (sizes){3, 3, 3, 3};
            lay_out(&t);
            upload(t.stage);
            check_whole_front(&t);
            expect_no_change(&t);
        }
}

static void check_unreachable(const trial *t, int *host)
{
    static const char why[] = "is not memory that the";
    for (int o = 0; o < operand_count(t->routine); o++) {
        const shoal_batch A = t->batches[o];
        if (A.form == SHOAL_ABSENT)
            continue;
        expect_batch_refusal(t, o, shoal_row_major(A.type, host, A.m, A.n, 2), why);
        expect_batch_refusal(t, o, shoal_pointers(A.type, host, A.m, A.n, A.m, 2), why);
        for (int i = 0; i < 3; i++) {
            const int *arrays[3] = {NULL};
            arrays[i] = host;
            expect_batch_refusal(
                t, o, shoal_variable(A.type, A.data, arrays[0], arrays[1], arrays[2], A.m, A.n, 2),
                why);
        }
    }
    if (t->routine->traits & HAS_EXTENSION)
        EXPECT_REFUSAL_OF(first_child = host, "first_child", why);
    if (t->info)
        EXPECT_REFUSAL_OF(info = host, "info", why);
    if (t->replaced)
        EXPECT_REFUSAL_OF(replaced = host, "replaced", why);
    if (t->pointers)
        EXPECT_REFUSAL_OF(pointers = (void **)host, "pointers", why);
}

Test(arguments, memory_that_the_device_cannot_reach_is_refused)
{
    static alignas(16) int host[64];
    if (reaches_host_memory())
        cr_skip_test("this device reaches all of the host's memory");
    EVERY_ROUTINE(r) {
        trial t = valid_trial(r);
        check_unreachable(&t, host);
        expect_no_change(&t);
    }
}
