/* Cholesky: factor, solve, and both. */
#include "bench/routines/family.h"

static shoal_status call_potrf(const arguments *a)
{
    return shoal_potrf(a->queue, a->is.uplo, a->x[0], a->info);
}

static double potrf_ratio(sample *s)
{
    return factor_ratio(s, add_cholesky_product);
}

static bool peer_potrf(const peer_call *p)
{
    return PEER(potrf, p, p->x[0]);
}

static shoal_status call_potrs(const arguments *a)
{
    return shoal_potrs(a->queue, a->is.uplo, a->x[0], a->x[1], a->info);
}

static double potrs_ratio(sample *s)
{
    return factored_solution_ratio(s, add_cholesky_product);
}

static bool peer_potrs(const peer_call *p)
{
    return solve_with_cholesky(p, p->x[0]);
}

static shoal_status call_posv(const arguments *a)
{
    return shoal_posv(a->queue, a->is.uplo, a->x[0], a->x[1], a->info);
}

static double posv_ratio(sample *s)
{
    return factor_and_solution_ratio(s, add_cholesky_product);
}

static bool peer_posv(const peer_call *p)
{
    return peer_potrf(p) && peer_potrs(p);
}

const routine cholesky_family[] = {
    {.name = "potrf",
     .op = OP_POTRF,
     .roles = {TRIANGLE(IN_PLACE)},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = cholesky_flops,
     .call = call_potrf,
     .error_ratio = potrf_ratio,
     .peer = peer_potrf},
    {.name = "potrs",
     .op = OP_TRSM,
     .roles = {TRIANGLE(INPUT), RIGHT_HAND_SIDES},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = solve_flops,
     .call = call_potrs,
     .error_ratio = potrs_ratio,
     .peer = peer_potrs,
     .peer_has_two_ways = true},
    {.name = "posv",
     .op = OP_POTRF,
     .roles = {TRIANGLE(IN_PLACE), RIGHT_HAND_SIDES},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .flops = cholesky_flops,
     .call = call_posv,
     .error_ratio = posv_ratio,
     .peer = peer_posv,
     .peer_has_two_ways = true},
    {0},
};
