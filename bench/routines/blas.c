/* Filling and copying, products, and triangular solves. */
#include "bench/routines/family.h"

#include <math.h>

static shoal_status call_laset(const arguments *a)
{
    return shoal_laset(a->queue, SHOAL_FULL, shoal_real(LASET_OFF_DIAGONAL),
                       shoal_real(LASET_DIAGONAL), a->x[0]);
}

static double laset_ratio(sample *s)
{
    const matrix a = s->after[0];
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            if (*entry(a, i, j) != (i == j ? LASET_DIAGONAL : LASET_OFF_DIAGONAL))
                return INFINITY;
    return 0;
}

static bool peer_laset(const peer_call *p)
{
    return PEER(laset, p, p->x[0]);
}

static shoal_status call_lacpy(const arguments *a)
{
    const bool plain = a->is.trans == SHOAL_NO_TRANS;
    const shoal_batch from = plain ? a->x[0] : shoal_conjugate(shoal_transpose(a->x[0]));
    return shoal_lacpy(a->queue, SHOAL_FULL, from, a->x[1]);
}

static double lacpy_ratio(sample *s)
{
    return copy_ratio(s->before[0], s->after[1]);
}

static bool peer_lacpy(const peer_call *p)
{
    return p->is.trans == SHOAL_NO_TRANS && PEER(lacpy, p, p->x[0], p->x[1]);
}

static double gemm_flops(shape s)
{
    return 2.0 * s.m * s.n * s.k;
}

static shoal_status call_gemm(const arguments *a)
{
    return shoal_gemm(a->queue, a->is.trans, right_factor_trans(a->is), shoal_real(1), a->x[0],
                      a->x[1], shoal_real(0), a->x[2]);
}

static double gemm_ratio(sample *s)
{
    return product_ratio(s, s->before[0], SHOAL_NO_TRANS, s->before[1], s->after[2], SHOAL_FULL);
}

static bool peer_gemm(const peer_call *p)
{
    return PEER(gemm, p, p->is.trans, right_factor_trans(p->is), 1, p->x[0], p->x[1], 0, p->x[2]);
}

static shoal_status call_herk(const arguments *a)
{
    return shoal_herk(a->queue, a->is.uplo, a->is.trans, shoal_real(1), a->x[0], shoal_real(0),
                      a->x[1]);
}

static double trsm_flops(shape s)
{
    return 1.0 * s.n * s.n * s.nrhs;
}

static shoal_status call_trsm(const arguments *a)
{
    return shoal_trsm(a->queue, a->is.side, a->is.uplo, a->is.trans, SHOAL_NON_UNIT, shoal_real(1),
                      a->x[0], a->x[1]);
}

/* A is Hermitian, so each variant only changes which of its triangles multiplies X on the left. */
static double trsm_ratio(sample *s)
{
    const int n = s->before[0].n;
    const bool upper =
        __builtin_parity(s->variants & (VARIANT_UPPER | VARIANT_TRANS | VARIANT_RIGHT));
    const matrix t = leading_part(s->before[0], upper ? SHOAL_UPPER : SHOAL_LOWER, n, n);
    const double ratio = solution_ratio(s, t, n);
    free_matrix(t);
    return ratio;
}

static bool peer_trsm(const peer_call *p)
{
    return PEER(trsm, p, p->is, SHOAL_NON_UNIT, p->x[0], p->x[1]);
}

const routine blas_family[] = {
    {.name = "laset",
     .op = OP_COPY,
     .roles = {{AXIS_M, AXIS_N, .flow = OUTPUT}},
     .flops = no_flops,
     .call = call_laset,
     .error_ratio = laset_ratio,
     .peer = peer_laset},
    {.name = "lacpy",
     .op = OP_COPY,
     .roles = {{AXIS_M, AXIS_N, INPUT, .adjoint_in = VARIANT_TRANS},
               {AXIS_M, AXIS_N, .flow = OUTPUT}},
     .variants = VARIANT_TRANS,
     .flops = no_flops,
     .call = call_lacpy,
     .error_ratio = lacpy_ratio,
     .peer = peer_lacpy},
    {.name = "gemm",
     .op = OP_GEMM,
     .roles = {{AXIS_M, AXIS_K, INPUT, .adjoint_in = VARIANT_TRANS},
               {AXIS_K, AXIS_N, INPUT, .adjoint_in = VARIANT_RIGHT},
               {AXIS_M, AXIS_N, .flow = OUTPUT}},
     .variants = VARIANT_TRANS | VARIANT_RIGHT,
     .like_n = AXIS_K,
     .flops = gemm_flops,
     .call = call_gemm,
     .error_ratio = gemm_ratio,
     .peer = peer_gemm},
    {.name = "herk",
     .op = OP_GEMM,
     .roles = {{AXIS_N, AXIS_K, INPUT, .adjoint_in = VARIANT_TRANS}, TRIANGLE(OUTPUT)},
     .variants = VARIANT_UPPER | VARIANT_TRANS,
     .like_n = AXIS_K,
     .flops = herk_flops,
     .call = call_herk,
     .error_ratio = covariance_ratio,
     .peer = peer_herk},
    {.name = "trsm",
     .op = OP_TRSM,
     .roles = {TRIANGLE(INPUT), {AXIS_N, AXIS_NRHS, IN_PLACE, .adjoint_in = VARIANT_RIGHT}},
     .variants = VARIANT_UPPER | VARIANT_TRANS | VARIANT_RIGHT,
     .like_n = AXIS_NRHS,
     .flops = trsm_flops,
     .call = call_trsm,
     .error_ratio = trsm_ratio,
     .peer = peer_trsm},
    {0},
};
