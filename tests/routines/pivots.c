#include "tests/routines/pivots.h"

#include <lapacke.h>

matrix as_ipiv(const trial *t, matrix pivots)
{
    if (t->ipiv != LONG_IPIV)
        return t->ipiv == NO_IPIV ? (matrix){0} : pivots;
    const matrix ipiv = filled(larger(pivots.m, t->size.m + t->size.n) + 1, 1, OFF_LIMITS);
    set_submatrix(ipiv, 0, 0, pivots);
    return ipiv;
}

matrix factor_by_lapack(matrix a)
{
    const matrix ipiv = filled(smaller(a.m, a.n), 1, 0);
    lapack_int *pivots = transient((size_t)ipiv.m, sizeof(lapack_int));
    cr_assert_geq(LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, a.m, a.n, a.data, larger(a.m, 1), pivots),
                  0);
    for (int i = 0; i < ipiv.m; i++)
        AT(ipiv, i, 0) = pivots[i];
    return ipiv;
}

matrix exchanged(matrix a, int k1, int k2, matrix ipiv, int incx)
{
    const matrix b = op_of(SHOAL_NO_TRANS, a);
    const int last = smaller(k2, smaller(a.m, ipiv.m));
    for (int k = incx > 0 ? k1 : last; k >= k1 && k <= last; k += incx) {
        const int other = integer_in(ipiv, k - 1);
        for (int j = 0; other >= 1 && other <= b.m && j < b.n; j++) {
            const number x = AT(b, k - 1, j);
            AT(b, k - 1, j) = AT(b, other - 1, j);
            AT(b, other - 1, j) = x;
        }
    }
    return b;
}

matrix unpivoted(matrix a, matrix ipiv, int count)
{
    return exchanged(a, 1, count, ipiv, -1);
}

matrix lu_product(matrix factors)
{
    const int order = smaller(factors.m, factors.n);
    const matrix l = part_of(SHOAL_LOWER, submatrix(factors, 0, 0, factors.m, order), 0);
    const matrix u = part_of(SHOAL_UPPER, submatrix(factors, 0, 0, order, factors.n), 0);
    return times(with_diagonal(l, 1), u);
}

matrix plu_product(matrix factors, matrix ipiv)
{
    return unpivoted(lu_product(factors), ipiv, smaller(factors.m, factors.n));
}

/* Under a pivot of 0 there is nothing but zeros. */
double rival_of_pivot(matrix factors, int j)
{
    const number pivot = AT(factors, j, j);
    double rival = 0;
    for (int i = j + 1; i < factors.m; i++) {
        const number l = AT(factors, i, j);
        rival =
            worse(rival, pivot == 0 ? exactly(l == 0) : magnitude(l * (pivot / magnitude(pivot))));
    }
    return rival;
}

/* A real quotient cannot round to more than 1; a complex one has a few rounding errors. */
bool is_pivoted_partially(shoal_type type, matrix factors, matrix ipiv)
{
    const double bound = is_complex(type) ? 1 + 4 * spacing(type) : 1;
    bool is = true;
    for (int j = 0; j < smaller(factors.m, factors.n); j++)
        is &= integer_in(ipiv, j) > j && integer_in(ipiv, j) <= factors.m &&
              rival_of_pivot(factors, j) <= bound;
    return is;
}

/* No elimination changes a column of zeros. */
matrix with_zero_pivot(matrix a, int m, int n, int j)
{
    const matrix b = op_of(SHOAL_NO_TRANS, a);
    set_submatrix(b, 0, j - 1, filled(m, 1, 0));
    set_submatrix(b, 0, j - 1 + random_below(n - j + 1), filled(m, 1, 0));
    return b;
}
