/* The flat calls. Each must leave the bits that the main interface leaves, given the same operands
 * as strided batches. No two sizes or leading dimensions are equal, so no mix-up goes unseen. */
#include "tests/harness/matrix.h"
#include "tests/harness/stage.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <shoal/flat.h>
#include <string.h>

enum { COUNT = 4, M = 6, N = 5, K = 3, INCX = 2, INCY = 3, COLUMNS = 8, FIRST_COLUMN = 7 };

/* A corner of the blocks of the panel steps. The last member fails there. */
enum { AI = 1, AJ = 2 };

typedef struct {
    void *data, *pointers;
    int ld, stride;
    const int *lds;
} operands;

typedef struct {
    stage *stage;
    shoal_queue *queue;
    shoal_type type;
    operands a, b, c, ipiv;
    const int *m, *n, *k, *incx, *incy; /* variable sizes, of which M, N and K are the largest */
    int *info;
    void *out; /* for pointers */
} fixture;

static void *put_ints(const fixture *f, const int *values, permission p)
{
    return put(f->stage, values, COUNT * sizeof(int), p);
}

static const int *put_repeated(const fixture *f, int x)
{
    return put_ints(f, (int[COUNT]){x, x, x, x}, READ_ONLY);
}

/* Each triangle, taken as Hermitian, is diagonally dominant. Rows of pivots are from 1 to N. */
static double part_at(shoal_type type, int b, int i, int j)
{
    if (type == SHOAL_INT)
        return 1 + random_below(N);
    if (b == COUNT - 1 && i == AI && j == AJ)
        return 0;
    return i == j ? 32 : j - i == AJ - AI ? 8 : (random_below(200) - 100) / 256.0;
}

static operands put_operands(const fixture *f, shoal_type type, int ld)
{
    const int parts = is_complex(type) ? 2 : 1, stride = ld * COLUMNS + 1;
    const size_t bytes = (size_t)stride * element_size(type);
    char *data = reserve(f->stage, COUNT * bytes);
    void *image = permit(f->stage, data, COUNT * bytes, WRITABLE);
    for (int p = 0; p < COUNT * stride * parts; p++) {
        const int e = p / parts % stride;
        const double x = part_at(type, p / parts / stride, e % ld, e / ld);
        if (type == SHOAL_INT)
            ((int *)image)[p] = (int)x;
        else if (real_type(type) == SHOAL_S)
            ((float *)image)[p] = (float)x;
        else
            ((double *)image)[p] = x;
    }
    char *const pointers[COUNT] = {data, data + bytes, data + 2 * bytes, data + 3 * bytes};
    return (operands){data, put(f->stage, pointers, sizeof pointers, READ_ONLY), ld, stride,
                      put_repeated(f, ld)};
}

static fixture fixture_of(shoal_type type)
{
    fixture f = {.stage = main_stage(), .queue = main_stage()->queue, .type = type};
    clear_stage(f.stage);
    seed_random(type);
    f.a = put_operands(&f, type, 9);
    f.b = put_operands(&f, type, 10);
    f.c = put_operands(&f, type, 11);
    f.ipiv = put_operands(&f, SHOAL_INT, M);
    f.m = put_ints(&f, (int[COUNT]){M, 0, 2, 4}, READ_ONLY);
    f.n = put_ints(&f, (int[COUNT]){4, 2, 3, N}, READ_ONLY);
    f.k = put_ints(&f, (int[COUNT]){2, 1, K, 0}, READ_ONLY);
    f.incx = put_repeated(&f, INCX);
    f.incy = put_repeated(&f, INCY);
    f.info = put_ints(&f, (int[COUNT]){0, -77, 0, 0}, WRITABLE);
    f.out = put(f.stage, (void *[COUNT]){0}, COUNT * sizeof(void *), WRITABLE);
    return f;
}

/* The operands as the main interface takes them. */

static shoal_batch sized(const fixture *f, operands x, int m, int n)
{
    return shoal_strided(f->type, x.data, m, n, x.ld, x.stride, COUNT);
}

static shoal_batch sized_as_op(const fixture *f, shoal_trans trans, operands x, int m, int n)
{
    return trans == SHOAL_NO_TRANS ? sized(f, x, m, n) : sized(f, x, n, m);
}

static shoal_batch spaced(const fixture *f, operands x, int n, int inc)
{
    return shoal_tensor(f->type, x.data, n, 1, inc, 1, x.stride, COUNT);
}

static shoal_batch pivots_of(const fixture *f)
{
    return shoal_strided(SHOAL_INT, f->ipiv.data, M, 1, M, f->ipiv.stride, COUNT);
}

static int bound_of(const fixture *f, const int *sizes)
{
    return sizes == f->m ? M : sizes == f->n ? N : K;
}

static shoal_batch varied(const fixture *f, operands x, const int *m, const int *n)
{
    return shoal_variable(f->type, x.pointers, m, n, x.lds, bound_of(f, m), bound_of(f, n), COUNT);
}

static shoal_batch varied_as_op(const fixture *f, shoal_trans trans, operands x, const int *m,
                                const int *n)
{
    return trans == SHOAL_NO_TRANS ? varied(f, x, m, n) : varied(f, x, n, m);
}

static shoal_batch varied_spaced(const fixture *f, operands x, const int *n, const int *inc)
{
    return shoal_transpose(
        shoal_variable(f->type, x.pointers, NULL, n, inc, 1, bound_of(f, n), COUNT));
}

/* The image of the stage after a call. */
typedef struct {
    void *image;
} result;

static result result_of(const fixture *f, shoal_status status, const char *call)
{
    cr_assert_eq(status, SHOAL_OK, "%s: %s", call, shoal_queue_error(f->queue));
    cr_assert_eq(download(f->stage), SHOAL_OK, "%s: %s", call, shoal_queue_error(f->queue));
    cr_expect_null(first_trespass(f->stage), "%s", call);
    cr_expect_not(is_unchanged(f->stage), "%s", call);
    return (result){memcpy(transient(f->stage->used, 1), f->stage->after, f->stage->used)};
}

static void expect_result(const fixture *f, result want, result got, const char *call)
{
    cr_expect(memcmp(got.image, want.image, f->stage->used) == 0,
              "%s differs from the main interface, for type %d", call, f->type);
}

/* Makes a call on fresh operands. */
#define RESULT(f, call) (upload((f)->stage), result_of(f, call, #call))
#define EXPECT_RESULT(f, want, call) expect_result(f, want, RESULT(f, call), #call)

static void *in_image(const fixture *f, result r, const void *on_device)
{
    const char *copy = downloaded(f->stage, on_device);
    return (char *)r.image + (copy - (const char *)f->stage->after);
}

/* For a routine without `info`: the flat call also clears that. */
static result with_info_cleared(const fixture *f, result r)
{
    memset(in_image(f, r, f->info), 0, COUNT * sizeof(int));
    return r;
}

/* Those of an operand's members, `offset` elements on. */
static void expect_pointers(const fixture *f, shoal_type type, operands x, int offset, result got)
{
    char *const *out = in_image(f, got, f->out);
    for (int b = 0; b < COUNT; b++)
        cr_expect_eq(out[b], (char *)x.data + (b * x.stride + offset) * element_size(type));
}

#define FLAT(name) shoal_s##name
#define HERK(form) shoal_ssyrk_##form
#define UNMQR(form) shoal_sormqr_##form
#define NAME(name) name##_s
#define ELEMENT float
#include "tests/flat_calls.h"

#define FLAT(name) shoal_d##name
#define HERK(form) shoal_dsyrk_##form
#define UNMQR(form) shoal_dormqr_##form
#define NAME(name) name##_d
#define ELEMENT double
#include "tests/flat_calls.h"

#define FLAT(name) shoal_c##name
#define HERK(form) shoal_cherk_##form
#define UNMQR(form) shoal_cunmqr_##form
#define NAME(name) name##_c
#define ELEMENT float complex
#include "tests/flat_calls.h"

#define FLAT(name) shoal_z##name
#define HERK(form) shoal_zherk_##form
#define UNMQR(form) shoal_zunmqr_##form
#define NAME(name) name##_z
#define ELEMENT double complex
#include "tests/flat_calls.h"

typedef void comparison(const fixture *f);

static void compare_in_each_precision(comparison *const *sdcz)
{
    for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++) {
        const fixture f = fixture_of(type);
        sdcz[type - SHOAL_S](&f);
        free_transients();
    }
}

#define COMPARE(name)                                                                              \
    Test(flat, name##_match_the_main_interface)                                                    \
    {                                                                                              \
        compare_in_each_precision((comparison *[]){name##_s, name##_d, name##_c, name##_z});       \
    }

COMPARE(pointers)
COMPARE(copies)
COMPARE(products)
COMPARE(vector_products)
COMPARE(rank_updates)
COMPARE(triangular_solves)
COMPARE(cholesky_calls)
COMPARE(lu_calls)
COMPARE(nopiv_calls)
COMPARE(qr_calls)
COMPARE(block_reflectors)

Test(flat, pointers_to_pivots_are_set_and_displaced_in_place)
{
    const fixture f = fixture_of(SHOAL_D);
    const operands p = f.ipiv;
    upload(f.stage);
    cr_assert_eq(shoal_iset_pointer(f.out, p.data, 1, 4, 0, p.stride, COUNT, f.queue), SHOAL_OK);
    const shoal_status status = shoal_idisplace_pointers(f.out, f.out, 1, -1, 0, COUNT, f.queue);
    expect_pointers(&f, SHOAL_INT, p, 3, result_of(&f, status, "idisplace_pointers"));
}

Test(flat, finding_the_maxima_keeps_the_report_of_an_earlier_failure)
{
    const fixture f = fixture_of(SHOAL_D);
    upload(f.stage);
    cr_assert_eq(
        shoal_dpotf2_batched(SHOAL_LOWER, 1, f.b.pointers, AI, AJ, f.b.ld, NULL, 0, COUNT, f.queue),
        SHOAL_OK);
    cr_assert_eq(
        shoal_dpotrf_vbatched(SHOAL_LOWER, f.n, f.a.pointers, f.a.lds, f.info, COUNT, f.queue),
        SHOAL_OK);
    cr_expect_eq(download(f.stage), SHOAL_MEMBER_FAILED);
    cr_expect_not_null(strstr(shoal_queue_error(f.queue), "shoal_potf2 failed on member 3"));
}

Test(flat, a_member_of_negative_size_is_skipped_alone)
{
    const fixture f = fixture_of(SHOAL_D);
    overwrite(f.stage, &f.n[2], -3);
    RESULT(&f,
           shoal_dpotrf_vbatched(SHOAL_LOWER, f.n, f.a.pointers, f.a.lds, f.info, COUNT, f.queue));
    cr_expect_arr_eq(downloaded(f.stage, f.info), ((int[COUNT]){0, 0, -2, 0}), COUNT * sizeof(int));
}

Test(flat, an_empty_batch_needs_no_arrays)
{
    shoal_queue *q = main_stage()->queue;
    cr_expect_eq(shoal_zgetrf_vbatched(NULL, NULL, NULL, NULL, NULL, NULL, 0, q), SHOAL_OK);
    cr_expect_eq(shoal_zgetrf_batched(M, N, NULL, M, NULL, NULL, 0, q), SHOAL_OK);
    cr_expect_eq(shoal_zset_pointer(NULL, NULL, M, 0, 0, M, 0, q), SHOAL_OK);
}

Test(flat, workspace_queries_ask_for_the_least_and_need_no_operands)
{
    shoal_queue *q = main_stage()->queue;
    int64_t bytes = -1;
    double elements = 0;
    cr_expect_eq(shoal_dormqr_batched(SHOAL_LEFT, SHOAL_TRANS, M, N, K, NULL, M, NULL, NULL, M,
                                      NULL, &bytes, NULL, COUNT, q),
                 SHOAL_OK);
    cr_expect_eq(shoal_dgels_batched(SHOAL_NO_TRANS, M, N, K, NULL, M, NULL, M, &elements, -1, NULL,
                                     COUNT, q),
                 SHOAL_OK);
    cr_expect(bytes == 0 && elements == 1);
}

static void expect_refusal(shoal_queue *q, shoal_status status, const char *cause)
{
    cr_expect_eq(status, SHOAL_INVALID_ARGUMENT, "%s", cause);
    cr_expect_not_null(strstr(shoal_queue_error(q), cause), "%s", shoal_queue_error(q));
}

Test(flat, bad_arguments_are_refused_and_change_nothing)
{
    const fixture f = fixture_of(SHOAL_S);
    shoal_queue *q = f.queue;
    void *a = f.a.pointers;
    upload(f.stage);
    expect_refusal(NULL, shoal_spotrf_vbatched(SHOAL_LOWER, f.n, a, f.a.lds, NULL, COUNT, NULL),
                   "the queue is NULL");
    expect_refusal(q, shoal_spotrf_vbatched(SHOAL_LOWER, NULL, a, f.a.lds, NULL, COUNT, q),
                   "shoal_spotrf_vbatched: an array of sizes is NULL");
    expect_refusal(q, shoal_spotrf_vbatched(SHOAL_LOWER, f.n, a, f.a.lds, NULL, -1, q),
                   "a negative count");
    expect_refusal(q, shoal_sgetf2_nopiv_batched(M, N, a, 4, 0, f.a.ld, NULL, 0, COUNT, q),
                   "a leading dimension below");
    expect_refusal(q, shoal_sgetf2_nopiv_batched(M, N, a, 0, INT_MAX, f.a.ld, NULL, 0, COUNT, q),
                   "number of columns");
    expect_refusal(q, shoal_sgetf2_nopiv_batched(M, N, a, -1, 0, f.a.ld, NULL, 0, COUNT, q),
                   "a negative displacement");
    expect_refusal(q, shoal_sdisplace_pointers(f.out, a, INT_MAX, 0, INT_MAX, COUNT, q),
                   "beyond any memory");
    expect_refusal(q,
                   shoal_sgemv_batched(SHOAL_NO_TRANS, M, N, 1, a, f.a.ld, f.b.pointers, -1, 0,
                                       f.c.pointers, 1, COUNT, q),
                   "(-1)");

    size_t bytes = 0;
    cr_assert_eq(shoal_queue_query(q, &bytes), SHOAL_OK);
    expect_refusal(q, shoal_spotrf_vbatched(SHOAL_LOWER, f.n, a, f.a.lds, NULL, COUNT, q),
                   "needs shoal_spotrf_vbatched_max");
    cr_assert_eq(shoal_queue_query(q, NULL), SHOAL_OK);
    cr_expect_eq(download(f.stage), SHOAL_OK);
    cr_expect(is_unchanged(f.stage));
}
