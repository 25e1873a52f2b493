/* The routines of shoal/lu.h that pivot. */
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <limits.h>

enum { A, IPIV, B };

static void pose_getrf(const trial *t, sizes size, matrix *in)
{
    in[A] = random_matrix(t->type, size.m, size.n);
    in[IPIV] = as_ipiv(t, filled(smaller(size.m, size.n), 1, UNSET));
}

static void pose_gesv(const trial *t, sizes size, matrix *in)
{
    pose_getrf(t, size, in);
    in[B] = random_matrix(t->type, size.n, size.rhs);
}

static void pose_getrs(const trial *t, sizes size, matrix *in)
{
    pose_gesv(t, size, in);
    in[IPIV] = as_ipiv(t, factor_by_lapack(in[A]));
}

/* Some pivots lie above their row, and some are no row at all. */
static void pose_laswp(const trial *t, sizes size, matrix *in)
{
    const int strays[] = {0, -1, size.m + 1, INT_MAX, INT_MIN};
    const matrix pivots = filled(size.m, 1, OFF_LIMITS);
    for (int i = t->k1 - 1; i < smaller(t->k2, size.m); i++)
        AT(pivots, i, 0) =
            random_below(8) ? 1 + random_below(size.m) : strays[random_below(LENGTH(strays))];
    in[A] = random_matrix(t->type, size.m, size.n);
    in[IPIV] = as_ipiv(t, pivots);
}

static int spoil_getrf(const trial *, matrix *in, int j)
{
    in[A] = with_zero_pivot(in[A], in[A].m, in[A].n, j);
    return j;
}

static double getrf_ratio(const trial *t, const sample *s)
{
    return worse(exactly(is_pivoted_partially(t->type, s->out[A], s->out[IPIV])),
                 factorization_ratio(t->type, plu_product(s->out[A], s->out[IPIV]), s->in[A]));
}

static double gesv_ratio(const trial *t, const sample *s)
{
    return worse(getrf_ratio(t, s),
                 s->info ? 0 : solution_ratio(t->type, s->in[A], s->out[B], s->in[B]));
}

static double getrs_ratio(const trial *t, const sample *s)
{
    return solution_ratio(t->type, op_of(t->trans, plu_product(s->in[A], s->in[IPIV])), s->out[B],
                          s->in[B]);
}

static double laswp_ratio(const trial *t, const sample *s)
{
    return exactly(same_bits(s->out[A], exchanged(s->in[A], t->k1, t->k2, s->in[IPIV], t->incx)));
}

static shoal_status call_getrf(const trial *t)
{
    return shoal_getrf(t->queue, t->batches[A], t->batches[IPIV], t->info);
}

static shoal_status call_gesv(const trial *t)
{
    return shoal_gesv(t->queue, t->batches[A], t->batches[IPIV], t->batches[B], t->info);
}

static shoal_status call_getrs(const trial *t)
{
    return shoal_getrs(t->queue, t->trans, t->batches[A], t->batches[IPIV], t->batches[B], t->info);
}

static shoal_status call_laswp(const trial *t)
{
    return shoal_laswp(t->queue, t->batches[A], t->k1, t->k2, t->batches[IPIV], t->incx);
}

const routine getrf = {
    .name = "getrf",
    .op = OP_GETRF,
    .traits = RECTANGULAR | HAS_IPIV | HAS_INFO | COMPLETES,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}, {"ipiv", 2, WRITABLE, INT_TYPE}},
    .pose = pose_getrf,
    .call = call_getrf,
    .ratio = getrf_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_getrf,
};

const routine gesv = {
    .name = "gesv",
    .op = OP_GETRF,
    .traits = HAS_RHS | HAS_IPIV | HAS_INFO | COMPLETES,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE},
                 {"ipiv", 2, WRITABLE, INT_TYPE},
                 {"B", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_gesv,
    .call = call_gesv,
    .ratio = gesv_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_getrf,
};

const routine getrs = {
    .name = "getrs",
    .op = COMPOSITE,
    .traits = HAS_RHS | HAS_TRANS | HAS_IPIV | HAS_INFO,
    .operands = {{"A", 2, READ_ONLY, CALL_TYPE},
                 {"ipiv", 3, READ_ONLY, INT_TYPE},
                 {"B", 4, WRITABLE, CALL_TYPE}},
    .pose = pose_getrs,
    .call = call_getrs,
    .ratio = getrs_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine laswp = {
    .name = "laswp",
    .op = OP_LASWP,
    .traits = RECTANGULAR | HAS_IPIV | HAS_RANGE,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}, {"ipiv", 4, READ_ONLY, INT_TYPE}},
    .pose = pose_laswp,
    .call = call_laswp,
    .ratio = laswp_ratio,
    .threshold = BLAS_THRESHOLD,
};
