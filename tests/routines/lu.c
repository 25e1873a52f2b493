/* The routines of shoal/lu.h that do not pivot. */
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <lapacke.h>

/* Its columns are so dominant that LAPACK exchanges no rows, though it compares |re| + |im|. */
static matrix random_dominant(shoal_type type, int m, int n)
{
    const matrix a = random_matrix(type, m, n);
    for (int j = 0; j < smaller(m, n); j++) {
        double sum = 0.25;
        for (int i = 0; i < m; i++)
            sum += cabs(AT(a, i, j));
        AT(a, j, j) = 1.5 * sum * random_phase(type);
    }
    return a;
}

static void pose_getrf(const trial *t, sizes size, matrix *in)
{
    in[0] = random_dominant(t->type, size.m, size.n);
}

static void pose_gesv(const trial *t, sizes size, matrix *in)
{
    pose_getrf(t, size, in);
    in[1] = random_matrix(t->type, size.n, size.rhs);
}

static void pose_getrs(const trial *t, sizes size, matrix *in)
{
    const int n = size.n;
    lapack_int *pivots = transient((size_t)n, sizeof(lapack_int));
    pose_gesv(t, size, in);
    cr_assert_eq(LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, n, n, in[0].data, larger(n, 1), pivots), 0);
    for (int i = 0; i < n; i++)
        cr_assert_eq(pivots[i], i + 1);
}

/* With nothing to its left, the pivot is exactly what the matrix has there. */
static int spoil_getrf(const trial *, matrix *in, int j)
{
    for (int column = 0; column < j; column++)
        AT(in[0], j - 1, column) = 0;
    return j;
}

static double getrf_ratio(const trial *t, const sample *s)
{
    if (s->replaced != 0)
        return INFINITY;
    return factorization_ratio(t->type, lu_product(s->out[0]), s->in[0]);
}

static double getrs_ratio(const trial *t, const sample *s)
{
    return solution_ratio(t->type, op_of(t->trans, lu_product(s->in[0])), s->out[1], s->in[1]);
}

static double gesv_ratio(const trial *t, const sample *s)
{
    return worse(getrf_ratio(t, s), solution_ratio(t->type, s->in[0], s->out[1], s->in[1]));
}

static shoal_status call_getrf(const trial *t)
{
    const shoal_pivot_floor f = {t->floor, t->replaced};
    return shoal_getrf_nopiv(t->queue, t->batches[0], t->with_floor ? &f : NULL, t->info);
}

static shoal_status call_getf2(const trial *t)
{
    const shoal_pivot_floor f = {t->floor, t->replaced};
    return shoal_getf2_nopiv(t->queue, t->batches[0], t->first_column, t->with_floor ? &f : NULL,
                             t->info);
}

static shoal_status call_getrs(const trial *t)
{
    return shoal_getrs_nopiv(t->queue, t->trans, t->batches[0], t->batches[1], t->info);
}

static shoal_status call_gesv(const trial *t)
{
    const shoal_pivot_floor f = {t->floor, t->replaced};
    return shoal_gesv_nopiv(t->queue, t->batches[0], t->batches[1], t->with_floor ? &f : NULL,
                            t->info);
}

const routine getrf_nopiv = {
    .name = "getrf_nopiv",
    .op = OP_GETRF_NOPIV,
    .traits = RECTANGULAR | HAS_FLOOR | HAS_INFO,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}},
    .pose = pose_getrf,
    .call = call_getrf,
    .ratio = getrf_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_getrf,
};

const routine getf2_nopiv = {
    .name = "getf2_nopiv",
    .op = OP_GETRF_NOPIV,
    .traits = RECTANGULAR | HAS_FLOOR | HAS_INFO,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}},
    .pose = pose_getrf,
    .call = call_getf2,
    .ratio = getrf_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_getrf,
};

const routine getrs_nopiv = {
    .name = "getrs_nopiv",
    .op = OP_TRSM,
    .traits = HAS_RHS | HAS_TRANS | HAS_INFO,
    .operands = {{"A", 2, READ_ONLY, CALL_TYPE}, {"B", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_getrs,
    .call = call_getrs,
    .ratio = getrs_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine gesv_nopiv = {
    .name = "gesv_nopiv",
    .op = OP_GETRF_NOPIV,
    .traits = HAS_RHS | HAS_FLOOR | HAS_INFO,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}, {"B", 2, WRITABLE, CALL_TYPE}},
    .pose = pose_gesv,
    .call = call_gesv,
    .ratio = gesv_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_getrf,
};
