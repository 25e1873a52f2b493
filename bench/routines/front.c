/* Partial factorizations of fronts, whose check is in front_check.c, and solves with them. */
#include "bench/routines/family.h"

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

double front_cholesky_flops(shape s)
{
    return front_flops(s, 1.0 / 3);
}

static double front_solve_flops(shape s)
{
    return 2 * front_flops(s, 0);
}

shoal_front fronts_of(const arguments *a)
{
    return shoal_front_whole(a->x[0], a->pivots, a->max_pivots);
}

static shoal_status call_front_lu(const arguments *a)
{
    return shoal_front_lu(a->queue, SHOAL_FACTORED, fronts_of(a), a->x[IPIV], a->x[1], NULL,
                          a->info);
}

static shoal_status call_front_cholesky(const arguments *a)
{
    return shoal_front_cholesky(a->queue, a->is.uplo, fronts_of(a), a->x[1], a->info);
}

static shoal_status call_front_lu_solve(const arguments *a)
{
    const shoal_status status = shoal_front_lu_forward(a->queue, SHOAL_FACTORED, fronts_of(a),
                                                       a->x[IPIV], a->x[1], a->info);
    return status != SHOAL_OK
               ? status
               : shoal_front_lu_backward(a->queue, SHOAL_FACTORED, fronts_of(a), a->x[1], a->info);
}

static shoal_status call_front_cholesky_solve(const arguments *a)
{
    const shoal_status status =
        shoal_front_cholesky_forward(a->queue, a->is.uplo, fronts_of(a), a->x[1], a->info);
    return status != SHOAL_OK ? status
                              : shoal_front_cholesky_backward(a->queue, a->is.uplo, fronts_of(a),
                                                              a->x[1], a->info);
}

/* The two steps, with nothing between them, solve with factors whose F22 is the identity. */
static double front_solution_ratio(const sample *s, recomposition *add_factors)
{
    const matrix factors = s->before[0];
    for (int j = s->pivots; j < factors.n; j++)
        for (int i = s->pivots; i < factors.m; i++)
            *entry(factors, i, j) = i == j;
    exchange_rows_of(s->before[1], s->before[IPIV]);
    return factored_solution_ratio(s, add_factors);
}

static double front_lu_solve_ratio(sample *s)
{
    return front_solution_ratio(s, add_lu_product);
}

static double front_cholesky_solve_ratio(sample *s)
{
    return front_solution_ratio(s, add_cholesky_product);
}

/* A single member, cut under the pivots' rows and after some columns. */
typedef struct {
    peer_matrix top_left, top_right, bottom_left, bottom_right;
} peer_blocks;

static peer_matrix block_of(const peer_call *p, peer_matrix a, int i, int j, int m, int n)
{
    const size_t offset = ((size_t)j * (size_t)a.ld + (size_t)i) * bytes_of(p->type);
    return (peer_matrix){m > 0 && n > 0 ? (char *)a.data + offset : NULL, m, n, .ld = a.ld};
}

static peer_blocks blocks_of(const peer_call *p, peer_matrix a, int columns)
{
    const int rows = p->pivots;
    return (peer_blocks){block_of(p, a, 0, 0, rows, columns),
                         block_of(p, a, 0, columns, rows, a.n - columns),
                         block_of(p, a, rows, 0, a.m - rows, columns),
                         block_of(p, a, rows, columns, a.m - rows, a.n - columns)};
}

static peer_matrix panel_in(peer_blocks f, shoal_uplo uplo)
{
    return uplo == SHOAL_LOWER ? f.bottom_left : f.top_right;
}

static bool solve_block(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a,
                        peer_matrix b)
{
    return !b.data || PEER(trsm, p, is, diag, a, b);
}

/* C -= op(A) B. */
static bool update_block(const peer_call *p, shoal_trans trans, peer_matrix a, peer_matrix b,
                         peer_matrix c)
{
    return !c.data || PEER(gemm, p, trans, SHOAL_NO_TRANS, -1, a, b, 1, c);
}

/* The forward step of LU on the right blocks of `b`. */
static bool eliminate_right(const peer_call *p, peer_blocks f, peer_blocks b)
{
    const call_options lower = {SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_LEFT};
    return (!b.top_right.data || PEER(laswp, p, b.top_right)) &&
           solve_block(p, lower, SHOAL_UNIT, f.top_left, b.top_right) &&
           update_block(p, SHOAL_NO_TRANS, f.bottom_left, b.top_right, b.bottom_right);
}

static bool peer_front_lu(const peer_call *p)
{
    if (p->pivots == 0)
        return true;
    const call_options upper = {SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_RIGHT};
    const peer_blocks f = blocks_of(p, p->x[0], p->pivots);
    return PEER(getrf, p, f.top_left) &&
           solve_block(p, upper, SHOAL_NON_UNIT, f.top_left, f.bottom_left) &&
           eliminate_right(p, f, f) && eliminate_right(p, f, blocks_of(p, p->x[1], 0));
}

/* The backward step on the right blocks of `b`, with the triangle and the panel that op() makes
 * upper. */
static bool substitute_back(const peer_call *p, call_options is, peer_blocks f, peer_blocks b)
{
    const peer_matrix panel = panel_in(f, is.uplo);
    return (!panel.data || update_block(p, is.trans, panel, b.bottom_right, b.top_right)) &&
           solve_block(p, is, SHOAL_NON_UNIT, f.top_left, b.top_right);
}

static bool peer_front_lu_solve(const peer_call *p)
{
    const call_options upper = {SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_LEFT};
    const peer_blocks f = blocks_of(p, p->x[0], p->pivots);
    const peer_blocks b = blocks_of(p, p->x[1], 0);
    return p->pivots == 0 || (eliminate_right(p, f, b) && substitute_back(p, upper, f, b));
}

/* The options that make the stored triangle L, or its adjoint. */
static call_options cholesky_factor(const peer_call *p, shoal_uplo wanted)
{
    return (call_options){p->is.uplo, p->is.uplo == wanted ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS,
                          SHOAL_LEFT};
}

static bool cholesky_forward(const peer_call *p, peer_blocks f, peer_blocks b)
{
    const call_options lower = cholesky_factor(p, SHOAL_LOWER);
    return solve_block(p, lower, SHOAL_NON_UNIT, f.top_left, b.top_right) &&
           update_block(p, lower.trans, panel_in(f, p->is.uplo), b.top_right, b.bottom_right);
}

static bool peer_front_cholesky(const peer_call *p)
{
    if (p->pivots == 0)
        return true;
    const shoal_uplo uplo = p->is.uplo;
    const peer_blocks f = blocks_of(p, p->x[0], p->pivots);
    const peer_matrix panel = panel_in(f, p->is.uplo);
    const call_options on_panel = {uplo, SHOAL_CONJ_TRANS,
                                   uplo == SHOAL_LOWER ? SHOAL_RIGHT : SHOAL_LEFT};
    peer_call as_lower = *p;
    as_lower.is = cholesky_factor(p, SHOAL_LOWER);
    return PEER(potrf, p, f.top_left) &&
           solve_block(p, on_panel, SHOAL_NON_UNIT, f.top_left, panel) &&
           (!panel.data || PEER(herk, &as_lower, -1, panel, 1, f.bottom_right)) &&
           cholesky_forward(p, f, blocks_of(p, p->x[1], 0));
}

static bool peer_front_cholesky_solve(const peer_call *p)
{
    const peer_blocks f = blocks_of(p, p->x[0], p->pivots);
    const peer_blocks b = blocks_of(p, p->x[1], 0);
    return p->pivots == 0 ||
           (cholesky_forward(p, f, b) && substitute_back(p, cholesky_factor(p, SHOAL_UPPER), f, b));
}

const routine front_family[] = {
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
    {.name = "front_lu_solve",
     .op = OP_FRONT_LU,
     .roles = {{AXIS_N, AXIS_N, INPUT, LU_FACTORS, .without_schur = true},
               RIGHT_HAND_SIDES,
               PIVOTS(AXIS_K, INPUT)},
     .of_fronts = true,
     .has_info = true,
     .unplanned = true,
     .flops = front_solve_flops,
     .call = call_front_lu_solve,
     .error_ratio = front_lu_solve_ratio,
     .peer = peer_front_lu_solve},
    {.name = "front_cholesky_solve",
     .op = OP_FRONT_CHOLESKY,
     .roles = {{AXIS_N, AXIS_N, INPUT, DOMINANT, .triangular = true, .without_schur = true,
                .adjoint_in = VARIANT_UPPER},
               RIGHT_HAND_SIDES},
     .variants = VARIANT_UPPER,
     .of_fronts = true,
     .has_info = true,
     .unplanned = true,
     .flops = front_solve_flops,
     .call = call_front_cholesky_solve,
     .error_ratio = front_cholesky_solve_ratio,
     .peer = peer_front_cholesky_solve},
    {0},
};
