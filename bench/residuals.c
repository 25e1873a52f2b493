#include "bench/residuals.h"

#include <math.h>

double ratio_limit(const routine *r)
{
    return r->op == OP_GEMM ? 16 : 30;
}

/* The ratios of solves and products were made for short sums, and have no term for their length.
 * Rounding errors grow with its square root, so long sums get that much more room. */
static double tolerance(const sample *s, int terms)
{
    return s->epsilon * sqrt(fmax(1, terms / 256.0));
}

double copy_ratio(matrix a, matrix copy)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if (*entry(a, i, j) != *entry(copy, i, j))
                return INFINITY;
    return 0;
}

double product_ratio(const sample *s, matrix a, shoal_trans trans, matrix b, matrix c,
                     shoal_uplo part)
{
    const matrix size_a = moduli_of(a);
    const matrix size_b = moduli_of(b);
    const matrix gauge = zero_matrix(c.m, c.n);
    add_product(gauge, 2 * tolerance(s, a.n), SHOAL_NO_TRANS, size_a, trans, size_b);
    add_product(c, -1, SHOAL_NO_TRANS, a, trans, b);
    double ratio = 0;
    for (int j = 0; j < c.n; j++)
        for (int i = part == SHOAL_LOWER ? j : 0; i < c.m; i++)
            ratio = worse(ratio, abs1(*entry(c, i, j)) / creal(*entry(gauge, i, j)));
    free_matrix(size_a);
    free_matrix(size_b);
    free_matrix(gauge);
    return ratio;
}

matrix weighted(matrix x, matrix weights)
{
    const matrix xw = leading_part(x, SHOAL_FULL, x.m, x.n);
    for (int j = 0; j < weights.m; j++)
        for (int i = 0; i < x.m; i++)
            *entry(xw, i, j) *= creal(*entry(weights, j, 0));
    return xw;
}

double covariance_ratio(sample *s)
{
    const matrix x = s->before[0];
    const matrix xw = weighted(x, s->before[2]);
    const double ratio = product_ratio(s, xw, SHOAL_CONJ_TRANS, x, s->after[1], SHOAL_LOWER);
    free_matrix(xw);
    return ratio;
}

double solution_ratio(const sample *s, matrix a, int terms)
{
    const matrix b = s->before[1];
    const matrix x = s->after[1];
    const double scale = one_norm(a) * tolerance(s, terms);
    add_product(b, -1, SHOAL_NO_TRANS, a, SHOAL_NO_TRANS, x);
    double ratio = 0;
    for (int j = 0; j < b.n; j++)
        ratio = worse(ratio, column_norm(b, j) / (scale * column_norm(x, j)));
    return ratio;
}

void add_cholesky_product(matrix a, double alpha, matrix factors)
{
    const matrix l = leading_part(factors, SHOAL_LOWER, a.n, a.n);
    add_product(a, alpha, SHOAL_NO_TRANS, l, SHOAL_CONJ_TRANS, l);
    free_matrix(l);
}

void add_lu(matrix a, double alpha, matrix factors, shoal_trans trans)
{
    const int pivots = smaller(a.m, a.n);
    const matrix l = leading_part(factors, SHOAL_LOWER, a.m, pivots);
    const matrix u = leading_part(factors, SHOAL_UPPER, pivots, a.n);
    for (int j = 0; j < pivots; j++)
        *entry(l, j, j) = 1;
    const bool plain = trans == SHOAL_NO_TRANS;
    add_product(a, alpha, trans, plain ? l : u, trans, plain ? u : l);
    free_matrix(l);
    free_matrix(u);
}

void add_lu_product(matrix a, double alpha, matrix factors)
{
    add_lu(a, alpha, factors, SHOAL_NO_TRANS);
}

double factor_ratio(const sample *s, recomposition *add_factors)
{
    const matrix a = s->before[0];
    const double scale = a.n * one_norm(a) * s->epsilon;
    if (!exchange_rows_of(a, s->after[IPIV]))
        return INFINITY;
    add_factors(a, -1, s->after[0]);
    return one_norm(a) / scale;
}

double factored_solution_ratio(const sample *s, recomposition *add_factors)
{
    const int n = s->before[0].n;
    const matrix a = zero_matrix(n, n);
    add_factors(a, 1, s->before[0]);
    const double ratio = solution_ratio(s, a, n);
    free_matrix(a);
    return ratio;
}

double factor_and_solution_ratio(const sample *s, recomposition *add_factors)
{
    const double solution = solution_ratio(s, s->before[0], s->before[0].n);
    return worse(solution, factor_ratio(s, add_factors));
}
