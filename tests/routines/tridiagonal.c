/* The reduction to tridiagonal form, its Q, and the eigenproblem. */
#include "tests/routines/pivots.h"
#include "tests/routines/reflectors.h"
#include "tests/routines/routines.h"

#include <lapacke.h>

enum { A, D, E, HETRD_TAU };
enum { TAU = 1, C, W = 1 };

/* The lower reflectors are those of a QR under the first row, and the upper ones those of a QL
 * after the first column. */
static matrix q_of(const trial *t, matrix a, matrix tau)
{
    const int n = larger(a.n - 1, 0), lower = t->uplo == SHOAL_LOWER;
    const matrix q = identity(a.n);
    if (n > 0)
        set_submatrix(q, lower, lower,
                      times_q((reflectors){lower ? QR : QL, submatrix(a, lower, !lower, n, n), tau},
                              SHOAL_LEFT, SHOAL_NO_TRANS, identity(n)));
    return q;
}

/* Returns tau. */
static matrix pose_reflectors(const trial *t, matrix a)
{
    const int n = larger(a.n - 1, 0), lower = t->uplo == SHOAL_LOWER;
    const reflectors q = random_reflectors(t->type, lower ? QR : QL, n, n);
    if (n > 0)
        set_submatrix(a, lower, !lower, q.a);
    return as_ipiv(t, q.tau);
}

/* For a result that is written over all of the matrix. */
static matrix with_nan_for_off_limits(matrix a)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            AT(a, i, j) = is_off_limits(AT(a, i, j)) ? NAN : AT(a, i, j);
    return a;
}

static void pose_hetrd(const trial *t, sizes size, matrix *in)
{
    in[A] = random_hermitian_triangle(t, size.n);
    in[D] = unset_column(t, size.n);
    in[E] = unset_column(t, size.n - 1);
    in[HETRD_TAU] = unset_column(t, size.n - 1);
}

/* |A - Q T Q^H| and the orthogonality of Q: LAPACK's xHET21. */
static double similarity_ratio(const trial *t, const sample *s, matrix q, matrix middle)
{
    const matrix rebuilt = times(times(q, middle), op_of(SHOAL_CONJ_TRANS, q));
    return worse(factorization_ratio(t->type, rebuilt, hermitian_of(t, s->in[A])),
                 orthogonality_ratio(t->type, q));
}

static double hetrd_ratio(const trial *t, const sample *s)
{
    const int n = s->in[A].n;
    const matrix tridiagonal = filled(n, n, 0), stored = mirrored_if_upper(t, s->out[A]);
    bool in_place = true;
    for (int j = 0; j < n; j++)
        for (int i = j; i < smaller(j + 2, n); i++) {
            AT(tridiagonal, i, j) = AT(tridiagonal, j, i) = AT(s->out[i == j ? D : E], j, 0);
            in_place &= AT(stored, i, j) == AT(tridiagonal, i, j);
        }
    return worse(exactly(in_place),
                 similarity_ratio(t, s, q_of(t, s->out[A], s->out[HETRD_TAU]), tridiagonal));
}

static void pose_unmtr(const trial *t, sizes size, matrix *in)
{
    in[A] = filled(size.n, size.n, OFF_LIMITS);
    in[TAU] = pose_reflectors(t, in[A]);
    in[C] = random_multiplicand(t, size.n, size.rhs);
}

static double unmtr_ratio(const trial *t, const sample *s)
{
    const matrix q = op_of(t->trans, q_of(t, s->in[A], s->in[TAU]));
    return unitary_ratio(t->type, s->out[C],
                         t->side == SHOAL_LEFT ? times(q, s->in[C]) : times(s->in[C], q), q.n);
}

static void pose_ungtr(const trial *t, sizes size, matrix *in)
{
    in[A] = filled(size.n, size.n, OFF_LIMITS);
    in[TAU] = pose_reflectors(t, in[A]);
    with_nan_for_off_limits(in[A]);
}

static double ungtr_ratio(const trial *t, const sample *s)
{
    return unitary_ratio(t->type, s->out[A], q_of(t, s->in[A], s->in[TAU]), s->in[A].n);
}

static void pose_heev(const trial *t, sizes size, matrix *in)
{
    in[A] = random_hermitian_triangle(t, size.n);
    in[W] = unset_column(t, size.n);
    if (t->vectors == SHOAL_VECTORS)
        with_nan_for_off_limits(in[A]);
}

static int spoil_heev(const trial *t, matrix *in, int j)
{
    const int other = random_below(j);
    AT(in[A], t->uplo == SHOAL_LOWER ? j - 1 : other, t->uplo == SHOAL_LOWER ? other : j - 1) =
        random_below(2) ? NAN : -INFINITY;
    return 1;
}

static matrix eigenvalues_by_lapack(matrix a)
{
    const matrix diagonal = filled(a.n, a.n, 0);
    double *w = transient((size_t)a.n, sizeof(double));
    cr_assert_eq(LAPACKE_zheevd(LAPACK_COL_MAJOR, 'N', 'L', a.n, a.data, larger(a.n, 1), w), 0);
    for (int i = 0; i < a.n; i++)
        AT(diagonal, i, i) = w[i];
    return diagonal;
}

static double heev_ratio(const trial *t, const sample *s)
{
    const int n = s->in[A].n;
    const matrix w = filled(n, n, 0);
    bool ascending = true;
    for (int i = 0; i < n; i++) {
        AT(w, i, i) = AT(s->out[W], i, 0);
        ascending &= i == 0 || creal(AT(w, i - 1, i - 1)) <= creal(AT(w, i, i));
    }
    return worse(
        exactly(ascending),
        t->vectors == SHOAL_VECTORS
            ? similarity_ratio(t, s, s->out[A], w)
            : factorization_ratio(t->type, w, eigenvalues_by_lapack(hermitian_of(t, s->in[A]))));
}

static shoal_status call_hetrd(const trial *t)
{
    return shoal_hetrd(t->queue, t->uplo, t->batches[A], t->batches[D], t->batches[E],
                       t->batches[HETRD_TAU]);
}

static shoal_status call_unmtr(const trial *t)
{
    return shoal_unmtr(t->queue, t->side, t->uplo, t->trans, t->batches[A], t->batches[TAU],
                       t->batches[C]);
}

static shoal_status call_ungtr(const trial *t)
{
    return shoal_ungtr(t->queue, t->uplo, t->batches[A], t->batches[TAU]);
}

static shoal_status call_heev(const trial *t)
{
    return shoal_heev(t->queue, t->vectors, t->uplo, t->batches[A], t->batches[W], t->info);
}

const routine hetrd = {
    .name = "hetrd",
    .op = OP_HETRD,
    .traits = HAS_TRIANGLE | HAS_TAU | LAST_MAY_BE_LONGER,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE},
                 {"d", 3, WRITABLE, REAL_TYPE},
                 {"e", 4, WRITABLE, REAL_TYPE},
                 {"tau", 5, WRITABLE, CALL_TYPE}},
    .pose = pose_hetrd,
    .call = call_hetrd,
    .ratio = hetrd_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine unmtr = {
    .name = "unmtr",
    .op = OP_UNMQR,
    .traits = HAS_TRIANGLE | HAS_TAU | HAS_SIDE | HAS_TRANS | HERMITIAN | HAS_RHS,
    .operands = {{"A", 4, READ_ONLY, CALL_TYPE},
                 {"tau", 5, READ_ONLY, CALL_TYPE},
                 {"C", 6, WRITABLE, CALL_TYPE}},
    .pose = pose_unmtr,
    .call = call_unmtr,
    .ratio = unmtr_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine ungtr = {
    .name = "ungtr",
    .op = OP_UNGQR,
    .traits = HAS_TRIANGLE | HAS_TAU | LAST_MAY_BE_LONGER,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE}, {"tau", 3, READ_ONLY, CALL_TYPE}},
    .pose = pose_ungtr,
    .call = call_ungtr,
    .ratio = ungtr_ratio,
    .threshold = LAPACK_THRESHOLD,
};

const routine heev = {
    .name = "heev",
    .op = OP_HEEV,
    .traits = HAS_TRIANGLE | HAS_VECTORS | HAS_INFO | HAS_TAU | LAST_MAY_BE_LONGER,
    .operands = {{"A", 3, WRITABLE, CALL_TYPE}, {"w", 4, WRITABLE, REAL_TYPE}},
    .pose = pose_heev,
    .call = call_heev,
    .ratio = heev_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_heev,
};
