/* Least squares. */
#include "tests/routines/reflectors.h"
#include "tests/routines/routines.h"

enum { A, B };

/* The rows of B that are only written start as NaN. */
static void pose_gels(const trial *t, sizes size, matrix *in)
{
    const int longer = larger(size.m, size.n);
    const matrix boost = with_diagonal(filled(size.m, size.n, 0), 2 * sqrt(longer) + 1);
    in[A] = op_of(t->trans, plus(random_matrix(t->type, size.m, size.n), boost));
    in[B] = filled(t->ipiv == LONG_IPIV ? t->size.m + t->size.n + 1 : longer, size.rhs, OFF_LIMITS);
    set_submatrix(in[B], 0, 0, filled(longer, size.rhs, NAN));
    set_submatrix(in[B], 0, 0, random_matrix(t->type, size.m, size.rhs));
}

/* Column j of the matrix that is factored becomes a combination of two before it, or 0. */
static int spoil_gels(const trial *t, matrix *in, int j)
{
    const bool by_rows = t->trans == SHOAL_NO_TRANS ? in[A].m < in[A].n : in[A].m <= in[A].n;
    const shoal_trans turn = by_rows ? SHOAL_TRANS : SHOAL_NO_TRANS;
    const matrix a = op_of(turn, in[A]), weights = filled(a.n, 1, 0);
    for (int i = 0; i < 2 && j > 1; i++)
        AT(weights, random_below(j - 1), 0) = AT(random_matrix(t->type, 1, 1), 0, 0);
    set_submatrix(a, 0, j - 1, times(a, weights));
    in[A] = op_of(turn, a);
    return j;
}

static matrix column_norms(matrix a)
{
    const matrix norms = filled(1, a.n, 0);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            AT(norms, 0, j) = hypot(creal(AT(norms, 0, j)), cabs(AT(a, i, j)));
    return norms;
}

/* The normal equations hold, and the rows under X have the residual's norm. */
static double least_squares_ratio(shoal_type type, matrix a, matrix x, matrix below, matrix b)
{
    const matrix a_h = op_of(SHOAL_CONJ_TRANS, a);
    const matrix gauge = plus(magnitudes(b), times(magnitudes(a), magnitudes(x)));
    return worse(gauged_solution_ratio(type, times(a_h, a), x, times(a_h, b),
                                       times(magnitudes(a_h), magnitudes(b))),
                 elementwise_ratio(type, column_norms(below), column_norms(minus(b, times(a, x))),
                                   column_norms(gauge)));
}

/* X solves the system, and lies in the span of A's rows. */
static double least_norm_ratio(shoal_type type, matrix a, matrix x, matrix b)
{
    const reflectors q = factor_unitarily(LQ, op_of(SHOAL_NO_TRANS, a));
    const matrix turned = times_q(q, SHOAL_LEFT, SHOAL_NO_TRANS, x);
    const matrix outside = submatrix(turned, a.m, 0, a.n - a.m, x.n);
    return worse(
        solution_ratio(type, a, x, b),
        elementwise_ratio(type, column_norms(outside), filled(1, x.n, 0), column_norms(x)));
}

/* R^H R = A^H A, for the tall one of A and its adjoint. */
static double factor_ratio(shoal_type type, matrix a, matrix factors)
{
    const shoal_trans turn = a.m >= a.n ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS;
    const matrix tall = op_of(turn, a), r = part_of(SHOAL_UPPER, op_of(turn, factors), 0);
    return factorization_ratio(type, times(op_of(SHOAL_CONJ_TRANS, r), r),
                               times(op_of(SHOAL_CONJ_TRANS, tall), tall));
}

/* As in LAPACK's tests, the ratios are per row or column. A is scaled so that it can be squared. */
static double gels_ratio(const trial *t, const sample *s)
{
    const matrix given = op_of(t->trans, s->in[A]);
    const int m = given.m, n = given.n, rhs = s->in[B].n;
    const double size = m > 0 && n > 0 ? exp2(logb(cabs(AT(given, 0, 0)))) : 1;
    const matrix a = scaled(1 / size, given), b = submatrix(s->in[B], 0, 0, m, rhs);
    const matrix x = scaled(size, submatrix(s->out[B], 0, 0, n, rhs));
    const double ratio =
        m >= n ? least_squares_ratio(t->type, a, x, submatrix(s->out[B], n, 0, m - n, rhs), b)
               : least_norm_ratio(t->type, a, x, b);
    return worse(ratio, factor_ratio(t->type, a, scaled(1 / size, op_of(t->trans, s->out[A])))) /
           larger(larger(m, n), 1);
}

static shoal_status call_gels(const trial *t)
{
    return shoal_gels(t->queue, t->trans, t->batches[A], t->batches[B], t->info);
}

const routine gels = {
    .name = "gels",
    .op = OP_GEQRF,
    .traits =
        RECTANGULAR | HAS_TRANS | HERMITIAN | HAS_RHS | HAS_INFO | HAS_TAU | LAST_MAY_BE_LONGER,
    .operands = {{"A", 2, WRITABLE, CALL_TYPE}, {"B", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_gels,
    .call = call_gels,
    .ratio = gels_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_gels,
};
