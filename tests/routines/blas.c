/* The routines of shoal/blas.h, and shoal_displace_pointers. */
#include "tests/routines/routines.h"

static void pose_displace_pointers(const trial *, sizes size, matrix *in)
{
    in[0] = filled(size.m, size.n, OFF_LIMITS);
}

static shoal_status call_displace_pointers(const trial *t)
{
    return shoal_displace_pointers(t->queue, t->batches[0], (void *)t->pointers);
}

static double displace_pointers_ratio(const trial *t, const sample *s)
{
    const ptrdiff_t index = s - t->samples;
    const bool empty = s->in[0].m == 0 || s->in[0].n == 0;
    const void *got = *(void *const *)downloaded(t->stage, (const void *)&t->pointers[index]);
    return exactly(got == (empty ? NULL : t->staged[0].locations[index].corner));
}

const routine displace_pointers = {
    .name = "displace_pointers",
    .op = OP_POINTERS,
    .traits = RECTANGULAR,
    .operands = {{"A", 1, READ_ONLY, CALL_TYPE}},
    .pose = pose_displace_pointers,
    .call = call_displace_pointers,
    .ratio = displace_pointers_ratio,
    .threshold = BLAS_THRESHOLD,
};

static void pose_laset(const trial *t, sizes size, matrix *in)
{
    in[0] = part_of(t->uplo, filled(size.m, size.n, NAN), OFF_LIMITS);
}

static shoal_status call_laset(const trial *t)
{
    return shoal_laset(t->queue, t->uplo, scalar_of(t, t->alpha), scalar_of(t, t->beta),
                       t->batches[0]);
}

static double laset_ratio(const trial *t, const sample *s)
{
    const matrix got = s->out[0];
    const matrix want =
        with_diagonal(filled(got.m, got.n, effective(t, t->alpha)), effective(t, t->beta));
    return exactly(same_values(part_of(t->uplo, got, 0), part_of(t->uplo, want, 0)));
}

const routine laset = {
    .name = "laset",
    .op = OP_COPY,
    .traits = RECTANGULAR | HAS_PART | HAS_ALPHA | HAS_BETA,
    .operands = {{"A", 4, WRITABLE, CALL_TYPE}},
    .pose = pose_laset,
    .call = call_laset,
    .ratio = laset_ratio,
    .threshold = BLAS_THRESHOLD,
};

static void pose_lacpy(const trial *t, sizes size, matrix *in)
{
    in[0] = part_of(t->uplo, random_matrix(t->type, size.m, size.n), OFF_LIMITS);
    in[1] = part_of(t->uplo, filled(size.m, size.n, NAN), OFF_LIMITS);
}

static shoal_status call_lacpy(const trial *t)
{
    return shoal_lacpy(t->queue, t->uplo, t->batches[0], t->batches[1]);
}

static double lacpy_ratio(const trial *, const sample *s)
{
    return exactly(same_bits(s->out[1], s->in[0]));
}

const routine lacpy = {
    .name = "lacpy",
    .op = OP_COPY,
    .traits = RECTANGULAR | HAS_PART,
    .operands = {{"A", 2, READ_ONLY, CALL_TYPE}, {"B", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_lacpy,
    .call = call_lacpy,
    .ratio = lacpy_ratio,
    .threshold = BLAS_THRESHOLD,
};

matrix random_factor(const trial *t, shoal_type type, int m, int n)
{
    return t->alpha == 0 ? filled(m, n, OFF_LIMITS) : random_matrix(type, m, n);
}

matrix random_target(const trial *t, shoal_uplo part, int m, int n)
{
    const matrix c = t->beta == 0 ? filled(m, n, CMPLX(NAN, NAN)) : random_matrix(t->type, m, n);
    return part_of(part, t->routine->traits & HERMITIAN ? with_imaginary_diagonal(c, NAN) : c,
                   OFF_LIMITS);
}

double product_ratio(const trial *t, const sample *s, shoal_uplo part, matrix a, matrix b)
{
    const int last = operand_count(t->routine) - 1;
    const bool hermitian = t->routine->traits & HERMITIAN;
    const matrix c = hermitian ? with_imaginary_diagonal(s->in[last], 0) : s->in[last];
    const matrix left = scaled(effective(t, t->alpha), a);
    const matrix right = scaled(t->alpha != 0, b);
    const matrix kept = scaled(effective(t, t->beta), c);
    const matrix want = plus(times(left, right), kept);
    const matrix gauge = plus(times(magnitudes(left), magnitudes(right)), magnitudes(kept));
    return worse(
        exactly(!hermitian || has_real_diagonal(s->out[last])),
        elementwise_ratio(t->type, part_of(part, s->out[last], 0), part_of(part, want, 0), gauge));
}

static void pose_gemm(const trial *t, sizes size, matrix *in)
{
    in[0] = op_of(t->trans, random_factor(t, t->type, size.m, size.k));
    in[1] = op_of(t->trans_b, random_factor(t, t->type, size.k, size.n));
    in[2] = random_target(t, SHOAL_FULL, size.m, size.n);
}

static shoal_status call_gemm(const trial *t)
{
    return shoal_gemm(t->queue, t->trans, t->trans_b, scalar_of(t, t->alpha), t->batches[0],
                      t->batches[1], scalar_of(t, t->beta), t->batches[2]);
}

static double gemm_ratio(const trial *t, const sample *s)
{
    return product_ratio(t, s, SHOAL_FULL, op_of(t->trans, s->in[0]), op_of(t->trans_b, s->in[1]));
}

const routine gemm = {
    .name = "gemm",
    .op = OP_GEMM,
    .traits = RECTANGULAR | HAS_K | HAS_TRANS | HAS_TRANS_B | HAS_ALPHA | HAS_BETA,
    .operands = {{"A", 4, READ_ONLY, CALL_TYPE},
                 {"B", 5, READ_ONLY, CALL_TYPE},
                 {"C", 7, WRITABLE, CALL_TYPE}},
    .pose = pose_gemm,
    .call = call_gemm,
    .ratio = gemm_ratio,
    .threshold = BLAS_THRESHOLD,
};

static void pose_herk(const trial *t, sizes size, matrix *in)
{
    in[0] = op_of(t->trans, random_factor(t, t->type, size.n, size.k));
    in[1] = random_target(t, t->uplo, size.n, size.n);
}

static shoal_status call_herk(const trial *t)
{
    return shoal_herk(t->queue, t->uplo, t->trans, scalar_of(t, t->alpha), t->batches[0],
                      scalar_of(t, t->beta), t->batches[1]);
}

static double herk_ratio(const trial *t, const sample *s)
{
    const matrix a = op_of(t->trans, s->in[0]);
    return product_ratio(t, s, t->uplo, a, op_of(SHOAL_CONJ_TRANS, a));
}

const routine herk = {
    .name = "herk",
    .op = OP_GEMM,
    .traits = HAS_K | HAS_TRIANGLE | HAS_TRANS | HAS_ALPHA | HAS_BETA | HERMITIAN,
    .operands = {{"A", 4, READ_ONLY, CALL_TYPE}, {"C", 6, WRITABLE, CALL_TYPE}},
    .pose = pose_herk,
    .call = call_herk,
    .ratio = herk_ratio,
    .threshold = BLAS_THRESHOLD,
};

/* A random triangle's condition grows exponentially, unless its rows have a norm near 1. */
matrix random_triangular(const trial *t, int n)
{
    const matrix a = scaled(1 / sqrt(n + 1), random_matrix(t->type, n, n));
    for (int i = 0; i < n; i++)
        AT(a, i, i) = t->diag == SHOAL_UNIT ? OFF_LIMITS : AT(a, i, i) + 2 * random_phase(t->type);
    return part_of(t->uplo, a, OFF_LIMITS);
}

static void pose_trsm(const trial *t, sizes size, matrix *in)
{
    const matrix b =
        t->alpha == 0 ? filled(size.n, size.rhs, NAN) : random_matrix(t->type, size.n, size.rhs);
    in[0] = t->alpha == 0 ? filled(size.n, size.n, OFF_LIMITS) : random_triangular(t, size.n);
    in[1] = t->side == SHOAL_LEFT ? b : op_of(SHOAL_TRANS, b);
}

static shoal_status call_trsm(const trial *t)
{
    return shoal_trsm(t->queue, t->side, t->uplo, t->trans, t->diag, scalar_of(t, t->alpha),
                      t->batches[0], t->batches[1]);
}

static matrix from_side(shoal_side side, matrix a, matrix x)
{
    return side == SHOAL_LEFT ? times(a, x) : times(x, a);
}

/* As in BLAS's tester, the solution is multiplied back. */
static double trsm_ratio(const trial *t, const sample *s)
{
    const matrix x = s->out[1];
    if (t->alpha == 0)
        return exactly(same_values(x, filled(x.m, x.n, 0)));
    const matrix stored = part_of(t->uplo, s->in[0], 0);
    const matrix a = op_of(t->trans, t->diag == SHOAL_UNIT ? with_diagonal(stored, 1) : stored);
    return elementwise_ratio(t->type, from_side(t->side, a, x),
                             scaled(effective(t, t->alpha), s->in[1]),
                             from_side(t->side, magnitudes(a), magnitudes(x)));
}

const routine trsm = {
    .name = "trsm",
    .op = OP_TRSM,
    .traits = HAS_RHS | HAS_SIDE | HAS_TRIANGLE | HAS_TRANS | HAS_DIAG | HAS_ALPHA,
    .operands = {{"A", 6, READ_ONLY, CALL_TYPE}, {"B", 7, WRITABLE, CALL_TYPE}},
    .pose = pose_trsm,
    .call = call_trsm,
    .ratio = trsm_ratio,
    .threshold = BLAS_THRESHOLD,
};
