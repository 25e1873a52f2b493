/* The routines of shoal/cholesky.h. */
#include "tests/routines/routines.h"

#include <lapacke.h>

matrix mirrored_if_upper(const trial *t, matrix a)
{
    return op_of(t->uplo == SHOAL_UPPER ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS, a);
}

/* An m x n panel whose leading square is positive definite. */
static matrix random_panel(shoal_type type, int m, int n)
{
    const int order = smaller(m, n);
    const matrix g = random_matrix(type, m, order);
    const matrix gram = times(g, op_of(SHOAL_CONJ_TRANS, submatrix(g, 0, 0, order, order)));
    const matrix a = filled(m, n, 0);
    for (int j = 0; j < order; j++)
        for (int i = 0; i < m; i++)
            AT(a, i, j) = AT(gram, i, j) / order + (i == j ? 0.25 : 0);
    return a;
}

static void pose_potrf(const trial *t, sizes size, matrix *in)
{
    const matrix a = with_imaginary_diagonal(random_panel(t->type, size.m, size.n), NAN);
    in[0] = mirrored_if_upper(t, part_of(SHOAL_LOWER, a, OFF_LIMITS));
}

static void pose_posv(const trial *t, sizes size, matrix *in)
{
    pose_potrf(t, size, in);
    in[1] = random_matrix(t->type, size.n, size.rhs);
}

static void pose_potrs(const trial *t, sizes size, matrix *in)
{
    const matrix a = random_panel(t->type, size.n, size.n);
    cr_assert_eq(LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, t->uplo == SHOAL_LOWER ? 'L' : 'U', a.n,
                                     a.data, larger(a.m, 1)),
                 0);
    in[0] = part_of(t->uplo, a, OFF_LIMITS);
    in[1] = random_matrix(t->type, size.n, size.rhs);
}

static int spoil_potrf(const trial *, matrix *in, int j)
{
    AT(in[0], j - 1, j - 1) = j % 2 ? -1 : NAN;
    return j;
}

static matrix matrix_of(const trial *t, matrix stored)
{
    return hermitian_from_lower(mirrored_if_upper(t, stored));
}

/* The columns of L L^H that the panel covers. */
static matrix rebuilt_from(const trial *t, matrix factor)
{
    const matrix panel = part_of(SHOAL_LOWER, mirrored_if_upper(t, factor), 0);
    const int order = smaller(panel.m, panel.n);
    return times(submatrix(panel, 0, 0, panel.m, order),
                 op_of(SHOAL_CONJ_TRANS, submatrix(panel, 0, 0, order, order)));
}

static bool has_positive_diagonal(matrix a)
{
    for (int i = 0; i < smaller(a.m, a.n); i++)
        if (creal(AT(a, i, i)) <= 0)
            return false;
    return has_real_diagonal(a);
}

static double potrf_ratio(const trial *t, const sample *s)
{
    if (!has_positive_diagonal(s->out[0]))
        return INFINITY;
    return factorization_ratio(t->type, rebuilt_from(t, s->out[0]), matrix_of(t, s->in[0]));
}

static double potrs_ratio(const trial *t, const sample *s)
{
    return solution_ratio(t->type, rebuilt_from(t, s->in[0]), s->out[1], s->in[1]);
}

static double posv_ratio(const trial *t, const sample *s)
{
    return worse(potrf_ratio(t, s),
                 solution_ratio(t->type, matrix_of(t, s->in[0]), s->out[1], s->in[1]));
}

static shoal_status call_potrf(const trial *t)
{
    return shoal_potrf(t->queue, t->uplo, t->batches[0], t->info);
}

static shoal_status call_potf2(const trial *t)
{
    return shoal_potf2(t->queue, t->uplo, t->batches[0], t->first_column, t->info);
}

static shoal_status call_potrs(const trial *t)
{
    return shoal_potrs(t->queue, t->uplo, t->batches[0], t->batches[1], t->info);
}

static shoal_status call_posv(const trial *t)
{
    return shoal_posv(t->queue, t->uplo, t->batches[0], t->batches[1], t->info);
}

const routine potrf = {
    .name = "potrf",
    .op = OP_POTRF,
    .traits = HAS_TRIANGLE | HAS_INFO,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE}},
    .pose = pose_potrf,
    .call = call_potrf,
    .ratio = potrf_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_potrf,
};

const routine potf2 = {
    .name = "potf2",
    .op = OP_POTRF,
    .traits = RECTANGULAR | HAS_TRIANGLE | HAS_INFO,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE}},
    .pose = pose_potrf,
    .call = call_potf2,
    .ratio = potrf_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_potrf,
};

const routine potrs = {
    .name = "potrs",
    .op = OP_TRSM,
    .traits = HAS_RHS | HAS_TRIANGLE | HAS_INFO,
    .operands = {{"A", 2, READ_ONLY, CALL_TYPE}, {"B", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_potrs,
    .call = call_potrs,
    .ratio = potrs_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine posv = {
    .name = "posv",
    .op = OP_POTRF,
    .traits = HAS_RHS | HAS_TRIANGLE | HAS_INFO,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE}, {"B", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_posv,
    .call = call_posv,
    .ratio = posv_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_potrf,
};
