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

double laset_ratio(sample *s)
{
    const matrix a = s->after[0];
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if (*entry(a, i, j) != (i == j ? LASET_DIAGONAL : LASET_OFF_DIAGONAL))
                return INFINITY;
    return 0;
}

static double copy_ratio(matrix a, matrix copy)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if (*entry(a, i, j) != *entry(copy, i, j))
                return INFINITY;
    return 0;
}

double lacpy_ratio(sample *s)
{
    return copy_ratio(s->before[0], s->after[1]);
}

double laswp_ratio(sample *s)
{
    exchange_rows_of(s->before[0], s->before[IPIV]);
    return copy_ratio(s->before[0], s->after[0]);
}

/* The largest |C - A op(B)| / (eps |A| |op(B)|) in a part of C, with BLAS's eps: twice LAPACK's. */
static double product_ratio(const sample *s, matrix a, shoal_trans trans, matrix b, matrix c,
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

double gemm_ratio(sample *s)
{
    return product_ratio(s, s->before[0], SHOAL_NO_TRANS, s->before[1], s->after[2], SHOAL_FULL);
}

/* X W, or a copy of X if there are no weights. */
static matrix weighted(matrix x, matrix weights)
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

/* The largest |b - A x| / (|A| |x| eps) over the right-hand sides, which are operand 1. */
static double solution_ratio(const sample *s, matrix a, int terms)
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

/* A is Hermitian, so each variant only changes which of its triangles multiplies X on the left. */
double trsm_ratio(sample *s)
{
    const int n = s->before[0].n;
    const bool upper =
        __builtin_parity(s->variants & (VARIANT_UPPER | VARIANT_TRANS | VARIANT_RIGHT));
    const matrix t = leading_part(s->before[0], upper ? SHOAL_UPPER : SHOAL_LOWER, n, n);
    const double ratio = solution_ratio(s, t, n);
    free_matrix(t);
    return ratio;
}

/* Adds to A a multiple of the product of the factors that are stored in `factors`. */
typedef void recomposition(matrix a, double alpha, matrix factors);

static void add_cholesky_product(matrix a, double alpha, matrix factors)
{
    const matrix l = leading_part(factors, SHOAL_LOWER, a.n, a.n);
    add_product(a, alpha, SHOAL_NO_TRANS, l, SHOAL_CONJ_TRANS, l);
    free_matrix(l);
}

static void add_lu(matrix a, double alpha, matrix factors, shoal_trans trans)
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

static void add_lu_product(matrix a, double alpha, matrix factors)
{
    add_lu(a, alpha, factors, SHOAL_NO_TRANS);
}

static void add_lu_adjoint(matrix a, double alpha, matrix factors)
{
    add_lu(a, alpha, factors, SHOAL_CONJ_TRANS);
}

/* |P^T A - the product of its factors| / (n |A| eps). */
static double factor_ratio(const sample *s, recomposition *add_factors)
{
    const matrix a = s->before[0];
    const double scale = a.n * one_norm(a) * s->epsilon;
    if (!exchange_rows_of(a, s->after[IPIV]))
        return INFINITY;
    add_factors(a, -1, s->after[0]);
    return one_norm(a) / scale;
}

static double factored_solution_ratio(const sample *s, recomposition *add_factors)
{
    const int n = s->before[0].n;
    const matrix a = zero_matrix(n, n);
    add_factors(a, 1, s->before[0]);
    const double ratio = solution_ratio(s, a, n);
    free_matrix(a);
    return ratio;
}

static double factor_and_solution_ratio(const sample *s, recomposition *add_factors)
{
    const double solution = solution_ratio(s, s->before[0], s->before[0].n);
    return worse(solution, factor_ratio(s, add_factors));
}

double potrf_ratio(sample *s)
{
    return factor_ratio(s, add_cholesky_product);
}

double potrs_ratio(sample *s)
{
    return factored_solution_ratio(s, add_cholesky_product);
}

double posv_ratio(sample *s)
{
    return factor_and_solution_ratio(s, add_cholesky_product);
}

double getrf_ratio(sample *s)
{
    return factor_ratio(s, add_lu_product);
}

double getrs_ratio(sample *s)
{
    const bool transposed = s->variants & VARIANT_TRANS;
    exchange_rows_of(transposed ? s->after[1] : s->before[1], s->before[IPIV]);
    return factored_solution_ratio(s, transposed ? add_lu_adjoint : add_lu_product);
}

double gesv_ratio(sample *s)
{
    return factor_and_solution_ratio(s, add_lu_product);
}

/* |P^T - A X| / (n |A| |X| eps), which is the right residual of the inverse X of P A. */
static double right_inverse_ratio(const sample *s, matrix a, matrix x)
{
    const matrix residual = zero_matrix(a.n, a.n);
    for (int j = 0; j < a.n; j++)
        *entry(residual, j, j) = 1;
    exchange_rows_of(residual, s->before[IPIV]);
    add_product(residual, -1, SHOAL_NO_TRANS, a, SHOAL_NO_TRANS, x);
    const double ratio = one_norm(residual) / (a.n * one_norm(a) * one_norm(x) * s->epsilon);
    free_matrix(residual);
    return ratio;
}

static double factored_inverse_ratio(const sample *s, recomposition *add_factors)
{
    const matrix x = s->after[0];
    const matrix a = zero_matrix(x.n, x.n);
    add_factors(a, 1, s->before[0]);
    const double ratio = right_inverse_ratio(s, a, x);
    free_matrix(a);
    return ratio;
}

double inverse_ratio(sample *s)
{
    return right_inverse_ratio(s, s->before[0], s->after[1]);
}

double getri_ratio(sample *s)
{
    return factored_inverse_ratio(s, add_lu_product);
}

double potri_ratio(sample *s)
{
    const matrix x = s->after[0];
    for (int j = 0; j < x.n; j++)
        for (int i = 0; i < j; i++)
            *entry(x, i, j) = conj(*entry(x, j, i));
    return factored_inverse_ratio(s, add_cholesky_product);
}

double trtri_ratio(sample *s)
{
    const int n = s->before[0].n;
    const matrix l = leading_part(s->before[0], SHOAL_LOWER, n, n);
    const matrix x = leading_part(s->after[0], SHOAL_LOWER, n, n);
    const double ratio = right_inverse_ratio(s, l, x);
    free_matrix(l);
    free_matrix(x);
    return ratio;
}

double cov_solve_ratio(sample *s)
{
    const matrix x = s->before[0];
    const matrix xw = weighted(x, s->before[2]);
    const matrix r = zero_matrix(x.m, x.m);
    for (int j = 0; j < r.n; j++)
        *entry(r, j, j) = DIAGONAL_LOADING;
    add_product(r, 1, SHOAL_NO_TRANS, xw, SHOAL_CONJ_TRANS, x);
    const double ratio = solution_ratio(s, r, larger(x.m, x.n));
    free_matrix(xw);
    free_matrix(r);
    return ratio;
}
