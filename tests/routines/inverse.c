/* The routines of shoal/inverse.h. */
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

static void pose_inverse_in_place(const trial *t, sizes size, matrix *in)
{
    in[0] = random_matrix(t->type, size.n, size.n);
}

static void pose_inverse(const trial *t, sizes size, matrix *in)
{
    pose_inverse_in_place(t, size, in);
    in[1] = filled(size.n, size.n, CMPLX(NAN, NAN));
}

static void pose_getri(const trial *t, sizes size, matrix *in)
{
    pose_inverse_in_place(t, size, in);
    in[1] = as_ipiv(t, factor_by_lapack(in[0]));
}

static void pose_trtri(const trial *t, sizes size, matrix *in)
{
    in[0] = random_triangular(t, size.n);
}

static void pose_potri(const trial *t, sizes size, matrix *in)
{
    pose_trtri(t, size, in);
    for (int i = 0; i < size.n; i++)
        AT(in[0], i, i) = cabs(AT(in[0], i, i));
}

static int spoil_inverse(const trial *, matrix *in, int j)
{
    in[0] = with_zero_pivot(in[0], in[0].m, in[0].n, j);
    return j;
}

static int spoil_diagonal(const trial *t, matrix *in, int j)
{
    if (t->diag == SHOAL_UNIT)
        return 0;
    const int later = j - 1 + random_below(in[0].n - j + 1);
    AT(in[0], later, later) = 0;
    AT(in[0], j - 1, j - 1) = j % 2 ? 0.0 : -0.0;
    return j;
}

/* It solves A X = I, so the residual on that side is the small one. */
static double right_residual(const trial *t, const sample *s)
{
    return inverse_ratio(t->type, s->in[0], s->out[operand_count(t->routine) - 1]);
}

static double getri_ratio(const trial *t, const sample *s)
{
    return inverse_ratio(t->type, s->out[0], plu_product(s->in[0], s->in[1]));
}

static double potri_ratio(const trial *t, const sample *s)
{
    const matrix l = part_of(SHOAL_LOWER, mirrored_if_upper(t, s->in[0]), 0);
    return worse(exactly(has_real_diagonal(s->out[0])),
                 inverse_ratio(t->type, times(l, op_of(SHOAL_CONJ_TRANS, l)),
                               hermitian_from_lower(mirrored_if_upper(t, s->out[0]))));
}

static matrix triangle_in(const trial *t, matrix stored)
{
    return part_of(t->uplo, t->diag == SHOAL_UNIT ? with_diagonal(stored, 1) : stored, 0);
}

static double trtri_ratio(const trial *t, const sample *s)
{
    return inverse_ratio(t->type, triangle_in(t, s->in[0]), triangle_in(t, s->out[0]));
}

static shoal_status call_inverse(const trial *t)
{
    return shoal_inverse(t->queue, t->batches[0], t->batches[operand_count(t->routine) - 1],
                         t->info);
}

static shoal_status call_getri(const trial *t)
{
    return shoal_getri(t->queue, t->batches[0], t->batches[1], t->info);
}

static shoal_status call_potri(const trial *t)
{
    return shoal_potri(t->queue, t->uplo, t->batches[0], t->info);
}

static shoal_status call_trtri(const trial *t)
{
    return shoal_trtri(t->queue, t->uplo, t->diag, t->batches[0], t->info);
}

const routine inverse = {
    .name = "inverse",
    .op = OP_GETRF,
    .traits = HAS_INFO,
    .operands = {{"A", 1, READ_ONLY, CALL_TYPE}, {"X", 2, WRITABLE, CALL_TYPE}},
    .pose = pose_inverse,
    .call = call_inverse,
    .ratio = right_residual,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_inverse,
};

const routine inverse_in_place = {
    .name = "inverse",
    .op = OP_GETRF,
    .traits = HAS_INFO,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}},
    .pose = pose_inverse_in_place,
    .call = call_inverse,
    .ratio = right_residual,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_inverse,
};

const routine getri = {
    .name = "getri",
    .op = OP_INVERT,
    .traits = HAS_IPIV | HAS_INFO | KEEPS_FAILED,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}, {"ipiv", 2, READ_ONLY, INT_TYPE}},
    .pose = pose_getri,
    .call = call_getri,
    .ratio = getri_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_diagonal,
};

const routine potri = {
    .name = "potri",
    .op = OP_INVERT,
    .traits = HAS_TRIANGLE | HAS_INFO | KEEPS_FAILED,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE}},
    .pose = pose_potri,
    .call = call_potri,
    .ratio = potri_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_diagonal,
};

const routine trtri = {
    .name = "trtri",
    .op = OP_INVERT,
    .traits = HAS_TRIANGLE | HAS_DIAG | HAS_INFO | KEEPS_FAILED,
    .operands = {{"A", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_trtri,
    .call = call_trtri,
    .ratio = trtri_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_diagonal,
};
