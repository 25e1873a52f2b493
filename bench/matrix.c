#include "bench/matrix.h"

#include "bench/messages.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

double abs1(double complex x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

matrix zero_matrix(int m, int n)
{
    return (matrix){host_array((size_t)m * (size_t)n, sizeof(double complex)), m, n};
}

matrix identity_matrix(int m, int n)
{
    const matrix a = zero_matrix(m, n);
    for (int j = 0; j < m && j < n; j++)
        *entry(a, j, j) = 1;
    return a;
}

matrix moduli_of(matrix a)
{
    const matrix moduli = zero_matrix(a.m, a.n);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            *entry(moduli, i, j) = abs1(*entry(a, i, j));
    return moduli;
}

matrix leading_part(matrix a, shoal_uplo part, int m, int n)
{
    const matrix copy = zero_matrix(m, n);
    for (int j = 0; j < n; j++) {
        const int end = part == SHOAL_UPPER && j < m ? j + 1 : m;
        for (int i = part == SHOAL_LOWER ? j : 0; i < end; i++)
            *entry(copy, i, j) = *entry(a, i, j);
    }
    return copy;
}

void free_matrix(matrix a)
{
    free(a.entries);
}

void exchange_two_rows(matrix a, int i, int other)
{
    for (int j = 0; j < a.n; j++) {
        const double complex kept = *entry(a, i, j);
        *entry(a, i, j) = *entry(a, other, j);
        *entry(a, other, j) = kept;
    }
}

bool exchange_rows_of(matrix a, matrix pivots)
{
    for (int i = 0; i < pivots.m; i++) {
        const int other = (int)creal(*entry(pivots, i, 0));
        if (other <= i || other > a.m)
            return false;
        exchange_two_rows(a, i, other - 1);
    }
    return true;
}

void add_product(matrix c, double alpha, shoal_trans trans_a, matrix a, shoal_trans trans_b,
                 matrix b)
{
    const double complex scalars[] = {alpha, 1};
    cblas_zgemm(CblasColMajor, (CBLAS_TRANSPOSE)trans_a, (CBLAS_TRANSPOSE)trans_b, c.m, c.n,
                trans_a == SHOAL_NO_TRANS ? a.n : a.m, &scalars[0], a.entries, a.m, b.entries, b.m,
                &scalars[1], c.entries, c.m);
}

double column_norm(matrix a, int j)
{
    double sum = 0;
    for (int i = 0; i < a.m; i++)
        sum += abs1(*entry(a, i, j));
    return sum;
}

double one_norm(matrix a)
{
    double norm = 0;
    for (int j = 0; j < a.n; j++)
        norm = worse(norm, column_norm(a, j));
    return norm;
}

double distance(matrix a, matrix b)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            *entry(a, i, j) -= *entry(b, i, j);
    return one_norm(a);
}

bool has_imaginary_part(shoal_type type)
{
    return type == SHOAL_C || type == SHOAL_Z;
}

bool is_single(shoal_type type)
{
    return type == SHOAL_S || type == SHOAL_C;
}

size_t bytes_of(shoal_type type)
{
    if (type == SHOAL_INT)
        return sizeof(int);
    return (is_single(type) ? sizeof(float) : sizeof(double)) << has_imaginary_part(type);
}

double complex load_element(shoal_type type, const void *array, size_t index)
{
    switch (type) {
    case SHOAL_S:
        return ((const float *)array)[index];
    case SHOAL_D:
        return ((const double *)array)[index];
    case SHOAL_C:
        return ((const float complex *)array)[index];
    case SHOAL_INT:
        return ((const int *)array)[index];
    default:
        return ((const double complex *)array)[index];
    }
}

void store_element(shoal_type type, void *array, size_t index, double complex x)
{
    switch (type) {
    case SHOAL_S:
        ((float *)array)[index] = (float)creal(x);
        break;
    case SHOAL_D:
        ((double *)array)[index] = creal(x);
        break;
    case SHOAL_C:
        ((float complex *)array)[index] = (float complex)x;
        break;
    case SHOAL_INT:
        ((int *)array)[index] = (int)creal(x);
        break;
    default:
        ((double complex *)array)[index] = x;
    }
}

element element_of(shoal_type type, double x)
{
    element e = {.z = 0};
    store_element(type, &e, 0, x);
    return e;
}
