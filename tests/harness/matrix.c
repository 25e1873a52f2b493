#include "tests/harness/matrix.h"

#include <cblas.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef union allocation {
    union allocation *earlier;
    max_align_t alignment;
} allocation;

static allocation *latest;
static uint64_t random_state;

void *transient(size_t count, size_t size)
{
    allocation *a = calloc(1, sizeof *a + count * size);
    if (!a)
        abort();
    a->earlier = latest;
    latest = a;
    return a + 1;
}

void free_transients(void)
{
    while (latest) {
        allocation *a = latest;
        latest = a->earlier;
        free(a);
    }
}

/* Uniform in [0, 1): a linear congruential step, with its high bits folded into the low ones. */
static double uniform(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (random_state ^ random_state >> 29) * 6364136223846793005U;
    return (double)(mixed >> 11) * 0x1p-53;
}

void seed_random(unsigned seed)
{
    random_state = seed;
}

int random_below(int limit)
{
    return (int)(uniform() * limit);
}

number random_phase(shoal_type type)
{
    return is_complex(type) ? cexp(CMPLX(0, 2 * M_PI * uniform())) : 1 - 2 * random_below(2);
}

static uint64_t bits_of(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

bool is_off_limits(number x)
{
    return bits_of(creal(x)) == bits_of(creal(OFF_LIMITS));
}

static size_t size_of(matrix a)
{
    return (size_t)a.m * (size_t)a.n;
}

/* With a spare column, since the zgemv of OpenBLAS 0.3.21 reads one element beyond a row. */
static matrix zeros(int m, int n)
{
    return (matrix){m, n, transient((size_t)m * ((size_t)n + 1) + 1, sizeof(number))};
}

static matrix copy_of(matrix a)
{
    const matrix c = zeros(a.m, a.n);
    memcpy(c.data, a.data, size_of(a) * sizeof(number));
    return c;
}

matrix filled(int m, int n, number x)
{
    const matrix a = zeros(m, n);
    for (size_t e = 0; e < size_of(a); e++)
        a.data[e] = x;
    return a;
}

matrix from_rows(int m, int n, const number *rows)
{
    return op_of(SHOAL_TRANS, (matrix){n, m, (number *)rows});
}

matrix random_matrix(shoal_type type, int m, int n)
{
    const matrix a = zeros(m, n);
    for (size_t e = 0; e < size_of(a); e++) {
        const double re = 2 * uniform() - 1;
        a.data[e] = CMPLX(re, is_complex(type) ? 2 * uniform() - 1 : 0);
    }
    return a;
}

matrix identity(int n)
{
    return with_diagonal(zeros(n, n), 1);
}

int integer_in(matrix column, int i)
{
    return (int)creal(AT(column, i, 0));
}

matrix random_indices(int count, int limit)
{
    const matrix all = zeros(limit, 1);
    for (int i = 0; i < limit; i++) {
        const int j = random_below(i + 1);
        AT(all, i, 0) = AT(all, j, 0);
        AT(all, j, 0) = i;
    }
    return submatrix(all, 0, 0, count, 1);
}

void set_submatrix(matrix a, int i, int j, matrix part)
{
    for (int column = 0; column < part.n; column++)
        memcpy(&AT(a, i, j + column), &AT(part, 0, column), (size_t)part.m * sizeof(number));
}

matrix submatrix(matrix a, int i, int j, int m, int n)
{
    const matrix s = zeros(m, n);
    for (int column = 0; column < n; column++)
        memcpy(&AT(s, 0, column), &AT(a, i, j + column), (size_t)m * sizeof(number));
    return s;
}

static double rounded_part(shoal_type type, double x)
{
    return real_type(type) == SHOAL_S ? (float)x : x;
}

matrix rounded_to(shoal_type type, matrix a)
{
    const matrix r = copy_of(a);
    for (size_t e = 0; e < size_of(a); e++)
        if (!is_off_limits(a.data[e]))
            r.data[e] = CMPLX(rounded_part(type, creal(a.data[e])),
                              is_complex(type) ? rounded_part(type, cimag(a.data[e])) : 0);
    return r;
}

matrix op_of(shoal_trans trans, matrix a)
{
    if (trans == SHOAL_NO_TRANS)
        return copy_of(a);
    const matrix t = zeros(a.n, a.m);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            AT(t, j, i) = trans == SHOAL_TRANS ? AT(a, i, j) : conj(AT(a, i, j));
    return t;
}

matrix times(matrix a, matrix b)
{
    const matrix c = zeros(a.m, b.n);
    const number one = 1;
    if (size_of(a) > 0 && size_of(b) > 0)
        cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, a.m, b.n, a.n, &one, a.data, a.m,
                    b.data, b.m, &one, c.data, c.m);
    return c;
}

/* As in BLAS, 0 times anything is 0. */
matrix scaled(number alpha, matrix a)
{
    const matrix s = zeros(a.m, a.n);
    for (size_t e = 0; alpha != 0 && e < size_of(a); e++)
        s.data[e] = is_off_limits(a.data[e]) ? a.data[e] : alpha * a.data[e];
    return s;
}

matrix plus(matrix a, matrix b)
{
    const matrix s = zeros(a.m, a.n);
    for (size_t e = 0; e < size_of(a); e++)
        s.data[e] = a.data[e] + b.data[e];
    return s;
}

matrix minus(matrix a, matrix b)
{
    return plus(a, scaled(-1, b));
}

double magnitude(number x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

matrix magnitudes(matrix a)
{
    const matrix s = zeros(a.m, a.n);
    for (size_t e = 0; e < size_of(a); e++)
        s.data[e] = magnitude(a.data[e]);
    return s;
}

matrix part_of(shoal_uplo uplo, matrix a, number elsewhere)
{
    const matrix p = copy_of(a);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if ((uplo == SHOAL_LOWER && i < j) || (uplo == SHOAL_UPPER && i > j))
                AT(p, i, j) = elsewhere;
    return p;
}

matrix with_diagonal(matrix a, number x)
{
    const matrix d = copy_of(a);
    for (int i = 0; i < smaller(a.m, a.n); i++)
        AT(d, i, i) = x;
    return d;
}

matrix with_imaginary_diagonal(matrix a, double im)
{
    const matrix d = copy_of(a);
    for (int i = 0; i < smaller(a.m, a.n); i++)
        AT(d, i, i) = CMPLX(creal(AT(a, i, i)), im);
    return d;
}

matrix hermitian_from_lower(matrix a)
{
    const int n = smaller(a.m, a.n);
    const matrix h = with_imaginary_diagonal(submatrix(a, 0, 0, a.m, n), 0);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < j; i++)
            AT(h, i, j) = conj(AT(h, j, i));
    return h;
}

bool same_bits(matrix a, matrix b)
{
    return a.m == b.m && a.n == b.n &&
           (size_of(a) == 0 || memcmp(a.data, b.data, size_of(a) * sizeof(number)) == 0);
}

bool same_values(matrix a, matrix b)
{
    bool same = a.m == b.m && a.n == b.n;
    for (size_t e = 0; same && e < size_of(a); e++)
        same = a.data[e] == b.data[e] || (is_off_limits(a.data[e]) && is_off_limits(b.data[e]));
    return same;
}

bool has_real_diagonal(matrix a)
{
    for (int i = 0; i < smaller(a.m, a.n); i++)
        if (cimag(AT(a, i, i)) != 0)
            return false;
    return true;
}

double exactly(bool right)
{
    return right ? 0 : INFINITY;
}

double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

/* BLAS's testers take eps as the spacing of numbers at 1, and LAPACK's as half of that. */
double spacing(shoal_type type)
{
    return real_type(type) == SHOAL_S ? FLT_EPSILON : DBL_EPSILON;
}

static double relative(double error, double size)
{
    return error == 0 ? 0 : error / size;
}

static double column_norm(matrix a, int j)
{
    double sum = 0;
    for (int i = 0; i < a.m; i++)
        sum += cabs(AT(a, i, j));
    return sum;
}

static double one_norm(matrix a)
{
    double norm = 0;
    for (int j = 0; j < a.n; j++)
        norm = worse(norm, column_norm(a, j));
    return norm;
}

double elementwise_ratio(shoal_type type, matrix got, matrix want, matrix gauge)
{
    double ratio = 0;
    for (size_t e = 0; e < size_of(got); e++)
        ratio = worse(ratio, relative(magnitude(got.data[e] - want.data[e]), creal(gauge.data[e])));
    return ratio / spacing(type);
}

double factorization_ratio(shoal_type type, matrix rebuilt, matrix a)
{
    return relative(one_norm(minus(rebuilt, a)), a.n * one_norm(a)) / (spacing(type) / 2);
}

double inverse_ratio(shoal_type type, matrix a, matrix b)
{
    const double residual = one_norm(minus(identity(a.n), times(a, b)));
    return relative(residual, one_norm(a) * one_norm(b) * a.n) / (spacing(type) / 2);
}

double gauged_solution_ratio(shoal_type type, matrix a, matrix x, matrix b, matrix gauge)
{
    const matrix residual = minus(b, times(a, x));
    const double norm = one_norm(a);
    double ratio = 0;
    for (int j = 0; j < b.n; j++)
        ratio = worse(ratio, relative(column_norm(residual, j),
                                      norm * column_norm(x, j) + column_norm(gauge, j)));
    return ratio / (spacing(type) / 2);
}

double solution_ratio(shoal_type type, matrix a, matrix x, matrix b)
{
    return gauged_solution_ratio(type, a, x, b, zeros(b.m, b.n));
}
