/* LU with and without pivoting, and the row exchanges. */
#include "bench/routines/family.h"

static double lu_flops(shape s)
{
    const double pivots = smaller(s.m, s.n);
    return pivots * pivots * (larger(s.m, s.n) - pivots / 3) + solve_flops(s);
}

static shoal_status call_getrf_nopiv(const arguments *a)
{
    return shoal_getrf_nopiv(a->queue, a->x[0], NULL, a->info);
}

static shoal_status call_getrs_nopiv(const arguments *a)
{
    return shoal_getrs_nopiv(a->queue, a->is.trans, a->x[0], a->x[1], a->info);
}

static shoal_status call_gesv_nopiv(const arguments *a)
{
    return shoal_gesv_nopiv(a->queue, a->x[0], a->x[1], NULL, a->info);
}

static shoal_status call_laswp(const arguments *a)
{
    return shoal_laswp(a->queue, a->x[0], 1, a->x[0].m, a->x[IPIV], 1);
}

static shoal_status call_getrf(const arguments *a)
{
    return shoal_getrf(a->queue, a->x[0], a->x[IPIV], a->info);
}

static shoal_status call_getrs(const arguments *a)
{
    return shoal_getrs(a->queue, a->is.trans, a->x[0], a->x[IPIV], a->x[1], a->info);
}

static shoal_status call_gesv(const arguments *a)
{
    return shoal_gesv(a->queue, a->x[0], a->x[IPIV], a->x[1], a->info);
}

static double laswp_ratio(sample *s)
{
    exchange_rows_of(s->before[0], s->before[IPIV]);
    return copy_ratio(s->before[0], s->after[0]);
}

static double getrf_ratio(sample *s)
{
    return factor_ratio(s, add_lu_product);
}

static void add_lu_adjoint(matrix a, double alpha, matrix factors)
{
    add_lu(a, alpha, factors, SHOAL_CONJ_TRANS);
}

static double getrs_ratio(sample *s)
{
    const bool transposed = s->variants & VARIANT_TRANS;
    exchange_rows_of(transposed ? s->after[1] : s->before[1], s->before[IPIV]);
    return factored_solution_ratio(s, transposed ? add_lu_adjoint : add_lu_product);
}

static double gesv_ratio(sample *s)
{
    return factor_and_solution_ratio(s, add_lu_product);
}

static bool peer_laswp(const peer_call *p)
{
    return PEER(laswp, p, p->x[0]);
}

static bool peer_getrf(const peer_call *p)
{
    return PEER(getrf, p, p->x[0]);
}

static bool peer_getrs(const peer_call *p)
{
    const peer_matrix a = p->x[0];
    if (!p->second_way)
        return PEER(getrs, p, a, p->x[1]);
    if (p->is.trans == SHOAL_NO_TRANS)
        return substitute(p, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_UNIT, a) &&
               substitute(p, SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, a);
    return substitute(p, SHOAL_UPPER, p->is.trans, SHOAL_NON_UNIT, a) &&
           substitute(p, SHOAL_LOWER, p->is.trans, SHOAL_UNIT, a);
}

static bool peer_gesv(const peer_call *p)
{
    return peer_getrf(p) && peer_getrs(p);
}

const routine lu_family[] = {
    {.name = "getrf_nopiv",
     .op = OP_GETRF_NOPIV,
     .roles = {{AXIS_M, AXIS_N, IN_PLACE, .filling = DOMINANT}},
     .has_info = true,
     .flops = lu_flops,
     .call = call_getrf_nopiv,
     .error_ratio = getrf_ratio,
     .peer = peer_getrf},
    {.name = "getrs_nopiv",
     .op = OP_TRSM,
     .roles = {{AXIS_N, AXIS_N, INPUT, .filling = LU_FACTORS}, RIGHT_HAND_SIDES},
     .variants = VARIANT_TRANS,
     .has_info = true,
     .flops = solve_flops,
     .call = call_getrs_nopiv,
     .error_ratio = getrs_ratio,
     .peer = peer_getrs,
     .peer_has_two_ways = true},
    {.name = "gesv_nopiv",
     .op = OP_GETRF_NOPIV,
     .roles = {{AXIS_N, AXIS_N, IN_PLACE, .filling = DOMINANT}, RIGHT_HAND_SIDES},
     .has_info = true,
     .flops = lu_flops,
     .call = call_gesv_nopiv,
     .error_ratio = gesv_ratio,
     .peer = peer_gesv,
     .peer_has_two_ways = true},
    {.name = "laswp",
     .op = OP_LASWP,
     .roles = {{AXIS_M, AXIS_N, .flow = IN_PLACE}, PIVOTS(AXIS_M, INPUT)},
     .flops = no_flops,
     .call = call_laswp,
     .error_ratio = laswp_ratio,
     .peer = peer_laswp},
    {.name = "getrf",
     .op = OP_GETRF,
     .roles = {{AXIS_M, AXIS_N, .flow = IN_PLACE}, PIVOTS(AXIS_MIN_MN, OUTPUT)},
     .has_info = true,
     .flops = lu_flops,
     .call = call_getrf,
     .error_ratio = getrf_ratio,
     .peer = peer_getrf},
    {.name = "getrs",
     .op = OP_TRSM,
     .roles = {{AXIS_N, AXIS_N, INPUT, .filling = LU_FACTORS},
               RIGHT_HAND_SIDES,
               PIVOTS(AXIS_N, INPUT)},
     .variants = VARIANT_TRANS,
     .has_info = true,
     .flops = solve_flops,
     .call = call_getrs,
     .error_ratio = getrs_ratio,
     .peer = peer_getrs},
    {.name = "gesv",
     .op = OP_GETRF,
     .roles = {{AXIS_N, AXIS_N, .flow = IN_PLACE}, RIGHT_HAND_SIDES, PIVOTS(AXIS_N, OUTPUT)},
     .has_info = true,
     .flops = lu_flops,
     .call = call_gesv,
     .error_ratio = gesv_ratio,
     .peer = peer_gesv},
    {0},
};
