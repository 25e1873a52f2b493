#include "tests/harness/difficult.h"

#include "tests/harness/examples.h"

#include <criterion/criterion.h>
#include <lapacke.h>

matrix random_unitary(shoal_type type, int n)
{
    const matrix q = random_matrix(type, n, n);
    number *tau = transient((size_t)n, sizeof(number));
    cr_assert_eq(LAPACKE_zgeqrf(LAPACK_COL_MAJOR, n, n, q.data, n, tau), 0);
    cr_assert_eq(LAPACKE_zungqr(LAPACK_COL_MAJOR, n, n, n, q.data, n, tau), 0);
    return q;
}

matrix graded_diagonal(int n, double range)
{
    const matrix d = identity(n);
    for (int i = 1; i < n; i++)
        AT(d, i, i) = pow(range, -i / (n - 1.0));
    return d;
}

/* Beyond its leading block, whose condition is near the given one, the matrix is the identity. */
static matrix vandermonde(int n, double condition)
{
    const int order = smaller(n, (int)log10(condition) + 2);
    const matrix a = identity(n);
    for (int j = 0; j < order; j++)
        for (int i = 0; i < order; i++)
            AT(a, i, j) = pow((i + 1.0) / order, j);
    return a;
}

matrix difficult_matrix(shoal_type type, int n, difficulty d, int root)
{
    const double condition = pow(0.1 / spacing(type), 1.0 / root);
    const double scale = pow(huge_scale(type), 1.0 / root);
    const matrix q = random_unitary(type, n);
    switch (d) {
    case ILL_CONDITIONED:
    case NEARLY_SINGULAR:
        return times(
            times(q, graded_diagonal(n, d == NEARLY_SINGULAR ? condition : sqrt(condition))),
            random_unitary(type, n));
    case SCALED_ROWS:
        return times(graded_diagonal(n, sqrt(scale)), q);
    case SCALED_COLUMNS:
        return times(q, graded_diagonal(n, sqrt(scale)));
    case VANDERMONDE:
    case TRANSPOSED_VANDERMONDE:
        return op_of(d == VANDERMONDE ? SHOAL_NO_TRANS : SHOAL_TRANS, vandermonde(n, condition));
    default:
        return scaled(d == TINY ? 1 / scale : scale, q);
    }
}
