/* Inverses: from the matrix, from its factors, and of a triangle. */
#include "bench/routines/family.h"

static double trtri_flops(shape s)
{
    return 1.0 * s.n * s.n * s.n / 3;
}

static double potri_flops(shape s)
{
    return 2 * trtri_flops(s);
}

static double getri_flops(shape s)
{
    return 4 * trtri_flops(s);
}

static double inverse_flops(shape s)
{
    return 6 * trtri_flops(s);
}

static shoal_status call_inverse(const arguments *a)
{
    return shoal_inverse(a->queue, a->x[0], a->x[1], a->info);
}

static shoal_status call_getri(const arguments *a)
{
    return shoal_getri(a->queue, a->x[0], a->x[IPIV], a->info);
}

static shoal_status call_potri(const arguments *a)
{
    return shoal_potri(a->queue, a->is.uplo, a->x[0], a->info);
}

static shoal_status call_trtri(const arguments *a)
{
    return shoal_trtri(a->queue, a->is.uplo, SHOAL_NON_UNIT, a->x[0], a->info);
}

/* |P^T - A X| / (n |A| |X| eps), which is the right residual of the inverse X of P A. */
static double right_inverse_ratio(const sample *s, matrix a, matrix x)
{
    const matrix residual = identity_matrix(a.n, a.n);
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

static double inverse_ratio(sample *s)
{
    return right_inverse_ratio(s, s->before[0], s->after[1]);
}

static double getri_ratio(sample *s)
{
    return factored_inverse_ratio(s, add_lu_product);
}

static double potri_ratio(sample *s)
{
    const matrix x = s->after[0];
    for (int j = 0; j < x.n; j++)
        for (int i = 0; i < j; i++)
            *entry(x, i, j) = conj(*entry(x, j, i));
    return factored_inverse_ratio(s, add_cholesky_product);
}

static double trtri_ratio(sample *s)
{
    const int n = s->before[0].n;
    const matrix l = leading_part(s->before[0], SHOAL_LOWER, n, n);
    const matrix x = leading_part(s->after[0], SHOAL_LOWER, n, n);
    const double ratio = right_inverse_ratio(s, l, x);
    free_matrix(l);
    free_matrix(x);
    return ratio;
}

static bool peer_inverse(const peer_call *p)
{
    return PEER(inverse, p, p->x[0], p->x[1]);
}

static bool peer_getri(const peer_call *p)
{
    return PEER(getri, p, p->x[0], p->x[1]);
}

static bool peer_potri(const peer_call *p)
{
    return PEER(potri, p, p->x[0]);
}

static bool peer_trtri(const peer_call *p)
{
    return PEER(trtri, p, p->x[0]);
}

const routine inverse_family[] = {
    {.name = "inverse",
     .op = OP_GETRF,
     .roles = {{AXIS_N, AXIS_N, INPUT, .spoiled_by_peer = true},
               {AXIS_N, AXIS_N, .flow = OUTPUT},
               [IPIV] = {AXIS_N, AXIS_ONE, OUTPUT, EXCHANGES, .only_in = WITH_PEER}},
     .has_info = true,
     .flops = inverse_flops,
     .call = call_inverse,
     .error_ratio = inverse_ratio,
     .peer = peer_inverse,
     .peer_has_two_ways = true},
    {.name = "getri",
     .op = OP_INVERT,
     .roles = {{AXIS_N, AXIS_N, IN_PLACE, .filling = LU_FACTORS},
               {AXIS_N, AXIS_N, OUTPUT, .only_in = WITH_PEER},
               PIVOTS(AXIS_N, INPUT)},
     .has_info = true,
     .flops = getri_flops,
     .call = call_getri,
     .error_ratio = getri_ratio,
     .peer = peer_getri},
    {.name = "potri",
     .op = OP_INVERT,
     .roles = {TRIANGLE(IN_PLACE)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = potri_flops,
     .call = call_potri,
     .error_ratio = potri_ratio,
     .peer = peer_potri},
    {.name = "trtri",
     .op = OP_INVERT,
     .roles = {TRIANGLE(IN_PLACE)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = trtri_flops,
     .call = call_trtri,
     .error_ratio = trtri_ratio,
     .peer = peer_trtri},
    {0},
};
