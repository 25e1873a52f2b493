#include "tests/routines/reflectors.h"

#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <lapacke.h>

reflectors factor_unitarily(arrangement kind, matrix a)
{
    const reflectors q = {kind, a, filled(smaller(a.m, a.n), 1, 0)};
    if (q.tau.m > 0)
        cr_assert_eq((kind == QR ? LAPACKE_zgeqrf
                      : kind == QL
                          ? LAPACKE_zgeqlf
                          : LAPACKE_zgelqf)(LAPACK_COL_MAJOR, a.m, a.n, a.data, a.m, q.tau.data),
                     0);
    return q;
}

static bool is_in_reflector(reflectors q, int i, int j)
{
    return q.kind == QR ? i > j : q.kind == LQ ? j > i : q.a.m - i > q.a.n - j;
}

static matrix masked(reflectors q, bool keeps_reflectors, number elsewhere)
{
    const matrix a = filled(q.a.m, q.a.n, elsewhere);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if (is_in_reflector(q, i, j) == keeps_reflectors)
                AT(a, i, j) = AT(q.a, i, j);
    return a;
}

reflectors random_reflectors(shoal_type type, arrangement kind, int m, int n)
{
    reflectors q = factor_unitarily(kind, random_matrix(type, m, n));
    q.a = masked(q, true, OFF_LIMITS);
    if (q.tau.m > 0 && random_below(4) == 0) /* the identity, whatever its vector */
        AT(q.tau, random_below(q.tau.m), 0) = 0;
    return q;
}

matrix triangle_of(reflectors q)
{
    return masked(q, false, 0);
}

/* The `_work` calls take NaN, which then shows in a test ratio. */
matrix times_q(reflectors q, shoal_side side, shoal_trans trans, matrix c)
{
    const matrix v = masked(q, true, 0), result = op_of(SHOAL_NO_TRANS, c);
    const int k = smaller(smaller(v.m, v.n), q.tau.m);
    const matrix work = filled(128 * (larger(c.m, c.n) + 65), 1, 0);
    if (k > 0 && c.m > 0 && c.n > 0)
        cr_assert_eq((q.kind == QR ? LAPACKE_zunmqr_work
                      : q.kind == QL
                          ? LAPACKE_zunmql_work
                          : LAPACKE_zunmlq_work)(LAPACK_COL_MAJOR, side == SHOAL_LEFT ? 'L' : 'R',
                                                 trans == SHOAL_NO_TRANS ? 'N' : 'C', c.m, c.n, k,
                                                 &AT(v, 0, q.kind == QL ? v.n - k : 0), v.m,
                                                 q.tau.data, result.data, c.m, work.data, work.m),
                     0);
    return result;
}

double unitary_ratio(shoal_type type, matrix got, matrix want, int order)
{
    return factorization_ratio(type, got, want) * want.n / larger(order, 1);
}

double orthogonality_ratio(shoal_type type, matrix q)
{
    return unitary_ratio(type, times(op_of(SHOAL_CONJ_TRANS, q), q), identity(q.n), q.m);
}

matrix unset_column(const trial *t, int rows)
{
    return as_ipiv(t, filled(larger(rows, 0), 1, CMPLX(NAN, NAN)));
}

matrix random_hermitian_triangle(const trial *t, int n)
{
    return part_of(t->uplo, with_imaginary_diagonal(random_matrix(t->type, n, n), NAN), OFF_LIMITS);
}

matrix hermitian_of(const trial *t, matrix stored)
{
    return hermitian_from_lower(mirrored_if_upper(t, stored));
}

matrix random_multiplicand(const trial *t, int order, int others)
{
    return op_of(t->side == SHOAL_LEFT ? SHOAL_NO_TRANS : SHOAL_TRANS,
                 random_matrix(t->type, order, others));
}
