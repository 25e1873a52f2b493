#include "bench/ldl_check.h"

#include "bench/entries.h"

#include <math.h>
#include <stdlib.h>

/* The triangle of rows and columns `first` to `last` becomes a whole block of D, and in L the
 * identity. */
static void move_block(matrix l, matrix d, int first, int last, shoal_trans mirror)
{
    for (int j = first; j <= last; j++)
        for (int i = j; i <= last; i++) {
            *entry(d, i, j) = *entry(l, i, j);
            *entry(d, j, i) = mirror == SHOAL_CONJ_TRANS ? conj(*entry(l, i, j)) : *entry(l, i, j);
            *entry(l, i, j) = i == j;
        }
}

/* Exchanges the rows of earlier columns too, which LAPACK does not, and records with which row each
 * changed places. False if the pivots are malformed. */
static bool take_blocks(matrix l, matrix d, matrix pivots, shoal_trans mirror, int *exchanges)
{
    for (int k = 0, last = 0; k < pivots.m; k = last + 1) {
        const int pivot = (int)creal(pivots.entries[k]);
        last = k + (pivot < 0);
        if (last >= pivots.m || pivots.entries[last] != pivot || abs(pivot) <= last ||
            abs(pivot) > pivots.m)
            return false;
        exchanges[k] = k;
        exchanges[last] = abs(pivot) - 1;
        exchange_two_rows((matrix){l.entries, l.m, k}, last, exchanges[last]);
        move_block(l, d, k, last, mirror);
    }
    return true;
}

/* Two whole matrices. L has the exchanges in it, and D ends in a front's Schur complement. */
typedef struct {
    matrix l, d;
} factor_pair;

/* D holds a NaN if the pivots are malformed. The caller frees both. */
static factor_pair separated(matrix factors, matrix pivots, shoal_trans mirror)
{
    const int n = factors.n;
    const factor_pair f = {leading_part(factors, SHOAL_LOWER, n, n), zero_matrix(n, n)};
    int *exchanges = host_array((size_t)pivots.m, sizeof(int));
    if (!take_blocks(f.l, f.d, pivots, mirror, exchanges))
        *f.d.entries = NAN;
    move_block(f.l, f.d, pivots.m, n - 1, mirror);
    for (int i = pivots.m - 1; i >= 0; i--)
        exchange_two_rows(f.l, i, exchanges[i]);
    free(exchanges);
    return f;
}

static void free_pair(factor_pair f)
{
    free_matrix(f.l);
    free_matrix(f.d);
}

static matrix product_of(shoal_trans trans, matrix a, matrix b)
{
    const matrix c = zero_matrix(a.n, b.n);
    add_product(c, 1, trans, a, SHOAL_NO_TRANS, b);
    return c;
}

/* The matrix that the factors stand for. The caller frees it. */
static matrix ldl_product(matrix factors, matrix pivots, shoal_trans mirror)
{
    const factor_pair f = separated(factors, pivots, mirror);
    const matrix ld = product_of(SHOAL_NO_TRANS, f.l, f.d);
    const matrix a = zero_matrix(ld.n, ld.n);
    add_product(a, 1, SHOAL_NO_TRANS, ld, mirror, f.l);
    free_matrix(ld);
    free_pair(f);
    return a;
}

/* |A - L D L^H| / (n |A| eps). */
static double ldl_ratio(const sample *s, shoal_trans mirror)
{
    const matrix a = s->before[0];
    const matrix product = ldl_product(s->after[0], s->after[IPIV], mirror);
    const double ratio = distance(product, a) / (a.n * one_norm(a) * s->epsilon);
    free_matrix(product);
    return ratio;
}

double hetrf_ratio(sample *s)
{
    return ldl_ratio(s, SHOAL_CONJ_TRANS);
}

double sytrf_ratio(sample *s)
{
    return ldl_ratio(s, SHOAL_TRANS);
}

double hetrs_ratio(sample *s)
{
    const matrix a = ldl_product(s->before[0], s->before[IPIV], SHOAL_CONJ_TRANS);
    const double ratio = solution_ratio(s, a, a.n);
    free_matrix(a);
    return ratio;
}

double hesv_ratio(sample *s)
{
    return worse(hetrf_ratio(s), solution_ratio(s, s->before[0], s->before[0].n));
}

/* L (D L^H x + B y), for x and y end to end in `probe`. */
static matrix applied(factor_pair f, matrix b, matrix probe)
{
    const matrix lx = product_of(SHOAL_CONJ_TRANS, f.l, (matrix){probe.entries, f.l.n, 1});
    const matrix inner = product_of(SHOAL_NO_TRANS, f.d, lx);
    if (b.n > 0)
        add_product(inner, 1, SHOAL_NO_TRANS, b, SHOAL_NO_TRANS,
                    (matrix){probe.entries + f.l.n, b.n, 1});
    const matrix whole = product_of(SHOAL_NO_TRANS, f.l, inner);
    free_matrix(lx);
    free_matrix(inner);
    return whole;
}

static void take_moduli(matrix a)
{
    for (size_t i = 0; i < (size_t)a.m * (size_t)a.n; i++)
        a.entries[i] = abs1(a.entries[i]);
}

/* [F B] = L [D L^H, the new B], applied to a probe. Nothing bounds L, so each row's error is
 * measured against the moduli of its terms. */
double front_ldl_ratio(sample *s)
{
    const matrix b = s->after[1];
    const int n = s->before[0].n;
    const factor_pair f = separated(s->after[0], s->after[IPIV], SHOAL_CONJ_TRANS);
    const matrix probe = zero_matrix(n + b.n, 1);
    for (int j = 0; j < probe.m; j++)
        probe.entries[j] = probe_entry(j);
    const matrix error = applied(f, b, probe);
    for (int x = 0; x <= (b.n > 0); x++)
        add_product(error, -1, SHOAL_NO_TRANS, s->before[x], SHOAL_NO_TRANS,
                    (matrix){entry(probe, x * n, 0), s->before[x].n, 1});

    const matrix terms[] = {f.l, f.d, b, probe};
    for (int i = 0; i < LENGTH(terms); i++)
        take_moduli(terms[i]);
    const matrix gauge = applied(f, b, probe);
    double ratio = 0;
    for (int i = 0; i < n; i++)
        ratio = worse(ratio, abs1(error.entries[i]) / (creal(gauge.entries[i]) * s->epsilon));
    free_matrix(gauge);
    free_matrix(error);
    free_matrix(probe);
    free_pair(f);
    return ratio;
}
