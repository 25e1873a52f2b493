#include "bench/routines.h"

#include "bench/peers.h"
#include "bench/residuals.h"

#include <strings.h>

/* Flops, by their leading terms. */

static double no_flops(shape s)
{
    (void)s;
    return 0;
}

static double gemm_flops(shape s)
{
    return 2.0 * s.m * s.n * s.k;
}

static double herk_flops(shape s)
{
    return 1.0 * s.n * s.n * s.k;
}

static double trsm_flops(shape s)
{
    return 1.0 * s.n * s.n * s.nrhs;
}

static double solve_flops(shape s)
{
    return 2 * trsm_flops(s);
}

static double cholesky_flops(shape s)
{
    return 1.0 * s.n * s.n * s.n / 3 + solve_flops(s);
}

static double lu_flops(shape s)
{
    const double pivots = smaller(s.m, s.n);
    return pivots * pivots * (larger(s.m, s.n) - pivots / 3) + solve_flops(s);
}

static double cov_solve_flops(shape s)
{
    return herk_flops(s) + cholesky_flops(s);
}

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

/* A factorization and its forward step, less those of the Schur complement. */
static double front_flops(shape s, double cubes)
{
    const double n = s.n, rest = s.n - s.k;
    return cubes * (n * n * n - rest * rest * rest) + s.nrhs * (n * n - rest * rest);
}

static double front_lu_flops(shape s)
{
    return front_flops(s, 2.0 / 3);
}

static double front_cholesky_flops(shape s)
{
    return front_flops(s, 1.0 / 3);
}

/* The calls that are timed. */

static shoal_status call_laset(const arguments *a)
{
    return shoal_laset(a->queue, SHOAL_FULL, shoal_real(LASET_OFF_DIAGONAL),
                       shoal_real(LASET_DIAGONAL), a->x[0]);
}

static shoal_status call_lacpy(const arguments *a)
{
    const bool plain = a->is.trans == SHOAL_NO_TRANS;
    const shoal_batch from = plain ? a->x[0] : shoal_conjugate(shoal_transpose(a->x[0]));
    return shoal_lacpy(a->queue, SHOAL_FULL, from, a->x[1]);
}

static shoal_status call_gemm(const arguments *a)
{
    return shoal_gemm(a->queue, a->is.trans, right_factor_trans(a->is), shoal_real(1), a->x[0],
                      a->x[1], shoal_real(0), a->x[2]);
}

static shoal_status call_herk(const arguments *a)
{
    return shoal_herk(a->queue, a->is.uplo, a->is.trans, shoal_real(1), a->x[0], shoal_real(0),
                      a->x[1]);
}

static shoal_status call_trsm(const arguments *a)
{
    return shoal_trsm(a->queue, a->is.side, a->is.uplo, a->is.trans, SHOAL_NON_UNIT, shoal_real(1),
                      a->x[0], a->x[1]);
}

static shoal_status call_potrf(const arguments *a)
{
    return shoal_potrf(a->queue, a->is.uplo, a->x[0], a->info);
}

static shoal_status call_potrs(const arguments *a)
{
    return shoal_potrs(a->queue, a->is.uplo, a->x[0], a->x[1], a->info);
}

static shoal_status call_posv(const arguments *a)
{
    return shoal_posv(a->queue, a->is.uplo, a->x[0], a->x[1], a->info);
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

static shoal_status call_front_lu(const arguments *a)
{
    const shoal_front fronts = shoal_front_whole(a->x[0], a->pivots, a->max_pivots);
    return shoal_front_lu(a->queue, SHOAL_FACTORED, fronts, a->x[IPIV], a->x[1], NULL, a->info);
}

static shoal_status call_front_cholesky(const arguments *a)
{
    const shoal_front fronts = shoal_front_whole(a->x[0], a->pivots, a->max_pivots);
    return shoal_front_cholesky(a->queue, a->is.uplo, fronts, a->x[1], a->info);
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

/* Roles that several routines share. */
#define TRIANGLE(how)                                                                              \
    {                                                                                              \
        AXIS_N, AXIS_N, .flow = (how), .filling = DOMINANT, .triangular = true,                    \
                        .adjoint_in = VARIANT_UPPER                                                \
    }
#define RIGHT_HAND_SIDES                                                                           \
    {                                                                                              \
        AXIS_N, AXIS_NRHS, .flow = IN_PLACE                                                        \
    }
#define SNAPSHOTS                                                                                  \
    {                                                                                              \
        AXIS_N, AXIS_K, .flow = INPUT                                                              \
    }
#define SNAPSHOT_WEIGHTS                                                                           \
    {                                                                                              \
        AXIS_K, AXIS_ONE, INPUT, WEIGHTS, .only_in = VARIANT_WEIGHTS                               \
    }
#define PIVOTS(rows, how) [IPIV] = {(rows), AXIS_ONE, (how), .filling = EXCHANGES}

const routine routines[] = {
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
    {.name = "front_lu",
     .op = OP_FRONT_LU,
     .roles = {{AXIS_N, AXIS_N, .flow = IN_PLACE}, RIGHT_HAND_SIDES, PIVOTS(AXIS_K, OUTPUT)},
     .of_fronts = true,
     .has_info = true,
     .flops = front_lu_flops,
     .call = call_front_lu,
     .peer = peer_front_lu},
    {.name = "front_cholesky",
     .op = OP_FRONT_CHOLESKY,
     .roles = {TRIANGLE(IN_PLACE), RIGHT_HAND_SIDES},
     .variants = VARIANT_UPPER,
     .of_fronts = true,
     .has_info = true,
     .flops = front_cholesky_flops,
     .call = call_front_cholesky,
     .peer = peer_front_cholesky},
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
};

const int routine_count = LENGTH(routines);

const routine *routine_named(const char *name)
{
    for (int i = 0; i < routine_count; i++)
        if (strcasecmp(name, routines[i].name) == 0)
            return &routines[i];
    return NULL;
}

bool has_axis(const routine *r, axis a)
{
    for (int i = 0; i < MAX_ROLES; i++)
        if (r->roles[i].rows == a || r->roles[i].columns == a)
            return true;
    return false;
}

bool follows_order(const routine *r, axis a)
{
    return a != AXIS_ONE && (a == AXIS_M || a == AXIS_N || a == AXIS_MIN_MN || a == r->like_n);
}

int extent(shape s, axis a)
{
    const int extents[] = {[AXIS_ONE] = 1, [AXIS_M] = s.m,       [AXIS_N] = s.n,
                           [AXIS_K] = s.k, [AXIS_NRHS] = s.nrhs, [AXIS_MIN_MN] = smaller(s.m, s.n)};
    return extents[a];
}

call_options options_of(unsigned variants)
{
    return (call_options){.uplo = variants & VARIANT_UPPER ? SHOAL_UPPER : SHOAL_LOWER,
                          .trans = variants & VARIANT_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS,
                          .side = variants & VARIANT_RIGHT ? SHOAL_RIGHT : SHOAL_LEFT};
}

shoal_trans right_factor_trans(call_options is)
{
    return is.side == SHOAL_RIGHT ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
}
