/* LDL^H and LDL^T, with Bunch and Kaufman's pivots. The upper case is the lower one in reverse. */
#include "bench/messages.h"
#include "bench/routines/family.h"

#include <math.h>
#include <stdlib.h>

static shoal_status call_hetrf(const arguments *a)
{
    return shoal_hetrf(a->queue, a->is.uplo, a->x[0], a->x[IPIV], a->info);
}

static shoal_status call_sytrf(const arguments *a)
{
    return shoal_sytrf(a->queue, a->is.uplo, a->x[0], a->x[IPIV], a->info);
}

static shoal_status call_hetrs(const arguments *a)
{
    return shoal_hetrs(a->queue, a->is.uplo, a->x[0], a->x[IPIV], a->x[1], a->info);
}

static shoal_status call_hesv(const arguments *a)
{
    return shoal_hesv(a->queue, a->is.uplo, a->x[0], a->x[IPIV], a->x[1], a->info);
}

/* Turns LAPACK's factors `l` into a unit triangle, and moves the blocks to `d`. Each row of
 * `exchanges` gets the row that it changed places with. False if the pivots are malformed. */
static bool separate_factors(matrix l, matrix d, matrix pivots, bool hermitian, int *exchanges)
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
        for (int j = k; j <= last; j++)
            for (int i = j; i <= last; i++) {
                *entry(d, i, j) = *entry(l, i, j);
                *entry(d, j, i) = hermitian ? conj(*entry(l, i, j)) : *entry(l, i, j);
                *entry(l, i, j) = i == j;
            }
    }
    return true;
}

/* The matrix that the factors stand for; NaN if they are malformed. The caller frees it. */
static matrix ldl_product(matrix factors, matrix pivots, shoal_trans mirror)
{
    const int n = factors.n;
    const matrix l = leading_part(factors, SHOAL_LOWER, n, n);
    const matrix d = zero_matrix(n, n);
    const matrix ld = zero_matrix(n, n);
    const matrix a = zero_matrix(n, n);
    int *exchanges = host_array((size_t)n, sizeof(int));
    if (separate_factors(l, d, pivots, mirror == SHOAL_CONJ_TRANS, exchanges)) {
        for (int i = n - 1; i >= 0; i--)
            exchange_two_rows(l, i, exchanges[i]);
        add_product(ld, 1, SHOAL_NO_TRANS, l, SHOAL_NO_TRANS, d);
        add_product(a, 1, SHOAL_NO_TRANS, ld, mirror, l);
    } else {
        *a.entries = NAN;
    }
    free(exchanges);
    free_matrix(ld);
    free_matrix(d);
    free_matrix(l);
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

static double hetrf_ratio(sample *s)
{
    return ldl_ratio(s, SHOAL_CONJ_TRANS);
}

static double sytrf_ratio(sample *s)
{
    return ldl_ratio(s, SHOAL_TRANS);
}

static double hetrs_ratio(sample *s)
{
    const matrix a = ldl_product(s->before[0], s->before[IPIV], SHOAL_CONJ_TRANS);
    const double ratio = solution_ratio(s, a, a.n);
    free_matrix(a);
    return ratio;
}

static double hesv_ratio(sample *s)
{
    return worse(hetrf_ratio(s), solution_ratio(s, s->before[0], s->before[0].n));
}

static bool peer_hetrf(const peer_call *p)
{
    return PEER(hetrf, p, p->x[0]);
}

static bool peer_sytrf(const peer_call *p)
{
    return PEER(sytrf, p, p->x[0]);
}

static bool peer_hetrs(const peer_call *p)
{
    return PEER(hetrs, p, p->x[0], p->x[1]);
}

static bool peer_hesv(const peer_call *p)
{
    return peer_hetrf(p) && peer_hetrs(p);
}

#define LDL_MATRIX(how, content)                                                                   \
    {                                                                                              \
        AXIS_N, AXIS_N, (how), (content), .triangular = true, .reversed_in = VARIANT_UPPER         \
    }
#define LDL_SIDES                                                                                  \
    {                                                                                              \
        AXIS_N, AXIS_NRHS, IN_PLACE, .reversed_in = VARIANT_UPPER                                  \
    }
#define LDL_PIVOTS(how)                                                                            \
    [IPIV] = {AXIS_N, AXIS_ONE, (how), BLOCK_EXCHANGES, .reversed_in = VARIANT_UPPER}

const routine indefinite_family[] = {
    {.name = "hetrf",
     .op = OP_HETRF,
     .roles = {LDL_MATRIX(IN_PLACE, HERMITIAN), LDL_PIVOTS(OUTPUT)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = cholesky_flops,
     .call = call_hetrf,
     .error_ratio = hetrf_ratio,
     .peer = peer_hetrf},
    {.name = "hetrs",
     .op = OP_HETRS,
     .roles = {LDL_MATRIX(INPUT, LU_FACTORS), LDL_SIDES, LDL_PIVOTS(INPUT)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = solve_flops,
     .call = call_hetrs,
     .error_ratio = hetrs_ratio,
     .peer = peer_hetrs},
    {.name = "hesv",
     .op = OP_HETRF,
     .roles = {LDL_MATRIX(IN_PLACE, HERMITIAN), LDL_SIDES, LDL_PIVOTS(OUTPUT)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = cholesky_flops,
     .call = call_hesv,
     .error_ratio = hesv_ratio,
     .peer = peer_hesv},
    {.name = "sytrf",
     .op = OP_HETRF,
     .roles = {LDL_MATRIX(IN_PLACE, SYMMETRIC), LDL_PIVOTS(OUTPUT)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = cholesky_flops,
     .call = call_sytrf,
     .error_ratio = sytrf_ratio,
     .peer = peer_sytrf},
    {0},
};
