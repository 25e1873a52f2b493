/* The factorizations of shoal/householder.h, and the routines that take their reflectors. */
#include "tests/routines/pivots.h"
#include "tests/routines/reflectors.h"
#include "tests/routines/routines.h"

enum { A, TAU, C };

static arrangement arrangement_of(const trial *t)
{
    const routine *r = t->routine;
    return r == &geqlf || r == &unmql ? QL : r == &gelqf || r == &unmlq ? LQ : QR;
}

static void pose_factorization(const trial *t, sizes size, matrix *in)
{
    in[A] = random_matrix(t->type, size.m, size.n);
    in[TAU] = unset_column(t, smaller(size.m, size.n));
}

/* The first n columns of Q; or for LQ the adjoint of its first n rows. */
static matrix columns_of_q(reflectors q, int n)
{
    return times_q(q, SHOAL_LEFT, q.kind == LQ ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS,
                   with_diagonal(filled(q.kind == LQ ? q.a.n : q.a.m, n, 0), 1));
}

static double factorization_ratios(const trial *t, const sample *s)
{
    const reflectors q = {arrangement_of(t), s->out[A], s->out[TAU]};
    const int k = smaller(q.a.m, q.a.n), order = q.kind == LQ ? q.a.n : q.a.m;
    const matrix r = triangle_of(q);
    const matrix rebuilt = times_q(q, q.kind == LQ ? SHOAL_RIGHT : SHOAL_LEFT, SHOAL_NO_TRANS, r);
    const matrix square = q.kind == QL ? submatrix(r, r.m - k, r.n - k, k, k) : r;
    return worse(worse(unitary_ratio(t->type, rebuilt, s->in[A], order),
                       orthogonality_ratio(t->type, columns_of_q(q, k))),
                 exactly(has_real_diagonal(square)));
}

static void pose_multiplication(const trial *t, sizes size, matrix *in)
{
    const reflectors q = random_reflectors(t->type, arrangement_of(t), size.m, size.n);
    in[A] = q.a;
    in[TAU] = as_ipiv(t, q.tau);
    in[C] = random_multiplicand(t, q.kind == LQ ? size.n : size.m, size.rhs);
}

static double multiplication_ratio(const trial *t, const sample *s)
{
    const reflectors q = {arrangement_of(t), s->in[A], s->in[TAU]};
    return unitary_ratio(t->type, s->out[C], times_q(q, t->side, t->trans, s->in[C]),
                         t->side == SHOAL_LEFT ? s->in[C].m : s->in[C].n);
}

/* Of fewer reflectors than there might be, the vectors that are left over are NaN. */
static void pose_ungqr(const trial *t, sizes size, matrix *in)
{
    const reflectors q = random_reflectors(t->type, QR, size.m, size.n);
    const int k = t->ipiv == LONG_IPIV ? q.tau.m : smaller(q.tau.m, size.k + 1);
    in[A] = filled(size.m, size.n, NAN);
    set_submatrix(in[A], 0, 0, part_of(SHOAL_LOWER, submatrix(q.a, 0, 0, size.m, k), NAN));
    in[A] = with_diagonal(in[A], NAN);
    in[TAU] = as_ipiv(t, submatrix(q.tau, 0, 0, k, 1));
}

static double ungqr_ratio(const trial *t, const sample *s)
{
    const matrix want = columns_of_q((reflectors){QR, s->in[A], s->in[TAU]}, s->in[A].n);
    return unitary_ratio(t->type, s->out[A], want, want.m);
}

/* A block of k reflectors of order n, by columns. Forward, it is their Q; backward, a QL's. */
static reflectors block_in(const trial *t, matrix v, matrix tau)
{
    const matrix columns =
        op_of(t->storage == SHOAL_ROWWISE ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS, v);
    return (reflectors){t->direction == SHOAL_FORWARD ? QR : QL, columns, tau};
}

static shoal_uplo block_triangle_part(const trial *t)
{
    return t->direction == SHOAL_FORWARD ? SHOAL_UPPER : SHOAL_LOWER;
}

static void pose_larft(const trial *t, sizes size, matrix *in)
{
    const reflectors q =
        random_reflectors(t->type, t->direction == SHOAL_FORWARD ? QR : QL, size.n, size.k);
    in[A] = block_in(t, q.a, q.tau).a;
    in[TAU] = as_ipiv(t, q.tau);
    in[C] = part_of(block_triangle_part(t), filled(size.k, size.k, NAN), OFF_LIMITS);
}

/* With the ones and zeros that they imply. */
static matrix vectors_of(reflectors q)
{
    const int m = q.a.m, n = q.a.n, k = smaller(m, n);
    const matrix v = filled(m, n, 0);
    for (int j = 0; j < k; j++)
        for (int i = j; i < m; i++) {
            const int row = q.kind == QR ? i : m - 1 - i, column = q.kind == QR ? j : n - 1 - j;
            AT(v, row, column) = i == j ? 1 : AT(q.a, row, column);
        }
    return v;
}

/* I - V T V^H. */
static matrix block_product(const trial *t, reflectors q, matrix stored)
{
    const matrix v = vectors_of(q);
    return minus(identity(v.m), times(times(v, part_of(block_triangle_part(t), stored, 0)),
                                      op_of(SHOAL_CONJ_TRANS, v)));
}

static double larft_ratio(const trial *t, const sample *s)
{
    const reflectors q = block_in(t, s->in[A], s->in[TAU]);
    return unitary_ratio(t->type, block_product(t, q, s->out[C]), columns_of_q(q, q.a.m), q.a.m);
}

/* Any triangle will do. */
static void pose_larfb(const trial *t, sizes size, matrix *in)
{
    pose_larft(t, size, in);
    in[TAU] =
        part_of(block_triangle_part(t),
                scaled(1.0 / (size.k + 1), random_matrix(t->type, size.k, size.k)), OFF_LIMITS);
    in[C] = random_multiplicand(t, size.n, size.rhs);
}

static double larfb_ratio(const trial *t, const sample *s)
{
    const matrix h =
        op_of(t->trans, block_product(t, block_in(t, s->in[A], (matrix){0}), s->in[TAU]));
    const matrix want = t->side == SHOAL_LEFT ? times(h, s->in[C]) : times(s->in[C], h);
    return unitary_ratio(t->type, s->out[C], want, h.m);
}

static shoal_status call_factorization(const trial *t)
{
    const arrangement kind = arrangement_of(t);
    return (kind == QR   ? shoal_geqrf
            : kind == QL ? shoal_geqlf
                         : shoal_gelqf)(t->queue, t->batches[A], t->batches[TAU]);
}

static shoal_status call_multiplication(const trial *t)
{
    const arrangement kind = arrangement_of(t);
    return (kind == QR   ? shoal_unmqr
            : kind == QL ? shoal_unmql
                         : shoal_unmlq)(t->queue, t->side, t->trans, t->batches[A], t->batches[TAU],
                                        t->batches[C]);
}

static shoal_status call_ungqr(const trial *t)
{
    return shoal_ungqr(t->queue, t->batches[A], t->batches[TAU]);
}

static shoal_status call_larft(const trial *t)
{
    return shoal_larft(t->queue, t->direction, t->storage, t->batches[A], t->batches[TAU],
                       t->batches[C]);
}

static shoal_status call_larfb(const trial *t)
{
    return shoal_larfb(t->queue, t->side, t->trans, t->direction, t->storage, t->batches[A],
                       t->batches[TAU], t->batches[C]);
}

#define FACTORIZATION(routine_name)                                                                \
    {.name = (routine_name),                                                                       \
     .op = OP_GEQRF,                                                                               \
     .traits = RECTANGULAR | HAS_TAU | LAST_MAY_BE_LONGER,                                         \
     .operands = {{"A", 1, WRITABLE, CALL_TYPE}, {"tau", 2, WRITABLE, CALL_TYPE}},                 \
     .pose = pose_factorization,                                                                   \
     .call = call_factorization,                                                                   \
     .ratio = factorization_ratios,                                                                \
     .threshold = LAPACK_THRESHOLD}

const routine geqrf = FACTORIZATION("geqrf");
const routine geqlf = FACTORIZATION("geqlf");
const routine gelqf = FACTORIZATION("gelqf");

#define MULTIPLICATION(routine_name)                                                               \
    {.name = (routine_name),                                                                       \
     .op = OP_UNMQR,                                                                               \
     .traits = RECTANGULAR | HAS_TAU | HAS_SIDE | HAS_TRANS | HERMITIAN | HAS_RHS,                 \
     .operands = {{"A", 3, READ_ONLY, CALL_TYPE},                                                  \
                  {"tau", 4, READ_ONLY, CALL_TYPE},                                                \
                  {"C", 5, WRITABLE, CALL_TYPE}},                                                  \
     .pose = pose_multiplication,                                                                  \
     .call = call_multiplication,                                                                  \
     .ratio = multiplication_ratio,                                                                \
     .threshold = LAPACK_THRESHOLD}

const routine unmqr = MULTIPLICATION("unmqr");
const routine unmql = MULTIPLICATION("unmql");
const routine unmlq = MULTIPLICATION("unmlq");

const routine ungqr = {
    .name = "ungqr",
    .op = OP_UNGQR,
    .traits = RECTANGULAR | HAS_K | HAS_TAU | LAST_MAY_BE_LONGER,
    .operands = {{"A", 1, WRITABLE, CALL_TYPE}, {"tau", 2, READ_ONLY, CALL_TYPE}},
    .pose = pose_ungqr,
    .call = call_ungqr,
    .ratio = ungqr_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine larft = {
    .name = "larft",
    .op = OP_FORM_T,
    .traits = HAS_K | HAS_TAU | HAS_BLOCK,
    .operands = {{"V", 3, READ_ONLY, CALL_TYPE},
                 {"tau", 4, READ_ONLY, CALL_TYPE},
                 {"T", 5, WRITABLE, CALL_TYPE}},
    .pose = pose_larft,
    .call = call_larft,
    .ratio = larft_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine larfb = {
    .name = "larfb",
    .op = OP_LARFB,
    .traits = HAS_K | HAS_BLOCK | HAS_SIDE | HAS_TRANS | HERMITIAN | HAS_RHS,
    .operands = {{"V", 5, READ_ONLY, CALL_TYPE},
                 {"T", 6, READ_ONLY, CALL_TYPE},
                 {"C", 7, WRITABLE, CALL_TYPE}},
    .pose = pose_larfb,
    .call = call_larfb,
    .ratio = larfb_ratio,
    .threshold = LAPACK_THRESHOLD,
};
