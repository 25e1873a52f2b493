/* Covariances of snapshots, and solves with them. */
#include "bench/routines/family.h"

#define SNAPSHOTS {AXIS_N, AXIS_K, .flow = INPUT}
#define SNAPSHOT_WEIGHTS {AXIS_K, AXIS_ONE, INPUT, WEIGHTS, .only_in = VARIANT_WEIGHTS}

static double cov_solve_flops(shape s)
{
    return herk_flops(s) + cholesky_flops(s);
}

static shoal_status call_covariance(const arguments *a)
{
    return shoal_covariance(a->queue, a->is.uplo, shoal_real(1), a->x[0], a->x[2], shoal_none(),
                            shoal_real(0), a->x[1]);
}

static shoal_status call_cov_solve(const arguments *a)
{
    return shoal_cov_solve(a->queue, a->x[0], a->x[2], shoal_none(), 0, DIAGONAL_LOADING, a->x[1],
                           a->info);
}

static double cov_solve_ratio(sample *s)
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

/* The covariance starts as the loading, which the peer thus gets outside the timed span. */
static bool peer_cov_solve(const peer_call *p)
{
    const peer_matrix r = p->x[3];
    return PEER(herk, p, 1, p->x[0], 1, r) && PEER(potrf, p, r) && solve_with_cholesky(p, r);
}

const routine covariance_family[] = {
    {.name = "covariance",
     .op = OP_GEMM,
     .roles = {SNAPSHOTS, TRIANGLE(OUTPUT), SNAPSHOT_WEIGHTS},
     .variants = VARIANT_UPPER | VARIANT_WEIGHTS,
     .flops = herk_flops,
     .call = call_covariance,
     .error_ratio = covariance_ratio,
     .peer = peer_herk},
    {.name = "cov_solve",
     .op = OP_COV_SOLVE,
     .roles = {SNAPSHOTS,
               RIGHT_HAND_SIDES,
               SNAPSHOT_WEIGHTS,
               {AXIS_N, AXIS_N, IN_PLACE, LOADING, .only_in = WITH_PEER}},
     .variants = VARIANT_WEIGHTS,
     .has_info = true,
     .flops = cov_solve_flops,
     .call = call_cov_solve,
     .error_ratio = cov_solve_ratio,
     .peer = peer_cov_solve,
     .peer_has_two_ways = true},
    {0},
};
