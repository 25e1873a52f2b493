/* LDL^H and LDL^T, with Bunch and Kaufman's pivots, and of fronts. The upper case is the lower one
 * in reverse. */
#include "bench/ldl_check.h"
#include "bench/routines/family.h"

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

static shoal_status call_front_ldl(const arguments *a)
{
    return shoal_front_ldl(a->queue, SHOAL_LOWER, fronts_of(a), a->x[IPIV], a->x[1], NULL, a->info);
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
    {AXIS_N, AXIS_N, (how), (content), .triangular = true, .reversed_in = VARIANT_UPPER}
#define LDL_SIDES {AXIS_N, AXIS_NRHS, IN_PLACE, .reversed_in = VARIANT_UPPER}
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
    {.name = "front_ldl",
     .op = OP_HETRF,
     .roles = {{AXIS_N, AXIS_N, IN_PLACE, HERMITIAN, .triangular = true},
               RIGHT_HAND_SIDES,
               PIVOTS(AXIS_K, OUTPUT)},
     .of_fronts = true,
     .has_info = true,
     .unplanned = true,
     .flops = front_cholesky_flops,
     .call = call_front_ldl,
     .error_ratio = front_ldl_ratio},
    {0},
};
