#include "bench/peers.h"

#include "bench/matrix.h"

int inner_extent(shoal_trans trans, peer_matrix a)
{
    return trans == SHOAL_NO_TRANS ? a.n : a.m;
}

static bool substitute(const peer_call *p, shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                       peer_matrix a)
{
    return p->library->trsm(p, (call_options){uplo, trans, SHOAL_LEFT}, diag, a, p->x[1]);
}

static bool solve_with_cholesky(const peer_call *p, peer_matrix a)
{
    if (!p->second_way)
        return p->library->potrs(p, a, p->x[1]);
    const shoal_uplo uplo = p->is.uplo;
    const bool lower = uplo == SHOAL_LOWER;
    return substitute(p, uplo, lower ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS, SHOAL_NON_UNIT, a) &&
           substitute(p, uplo, lower ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS, SHOAL_NON_UNIT, a);
}

bool peer_laset(const peer_call *p)
{
    return p->library->laset && p->library->laset(p, p->x[0]);
}

bool peer_lacpy(const peer_call *p)
{
    return p->library->lacpy && p->is.trans == SHOAL_NO_TRANS &&
           p->library->lacpy(p, p->x[0], p->x[1]);
}

bool peer_gemm(const peer_call *p)
{
    return p->library->gemm(p, p->is.trans, right_factor_trans(p->is), 1, p->x[0], p->x[1], 0,
                            p->x[2]);
}

bool peer_herk(const peer_call *p)
{
    return p->library->herk(p, 1, p->x[0], 0, p->x[1]);
}

bool peer_trsm(const peer_call *p)
{
    return p->library->trsm(p, p->is, SHOAL_NON_UNIT, p->x[0], p->x[1]);
}

bool peer_potrf(const peer_call *p)
{
    return p->library->potrf(p, p->x[0]);
}

bool peer_potrs(const peer_call *p)
{
    return solve_with_cholesky(p, p->x[0]);
}

bool peer_posv(const peer_call *p)
{
    return peer_potrf(p) && peer_potrs(p);
}

bool peer_getrf(const peer_call *p)
{
    return p->library->getrf(p, p->x[0]);
}

bool peer_getrs(const peer_call *p)
{
    const peer_matrix a = p->x[0];
    if (!p->second_way)
        return p->library->getrs(p, a, p->x[1]);
    if (p->is.trans == SHOAL_NO_TRANS)
        return substitute(p, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_UNIT, a) &&
               substitute(p, SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, a);
    return substitute(p, SHOAL_UPPER, p->is.trans, SHOAL_NON_UNIT, a) &&
           substitute(p, SHOAL_LOWER, p->is.trans, SHOAL_UNIT, a);
}

bool peer_gesv(const peer_call *p)
{
    return peer_getrf(p) && peer_getrs(p);
}

bool peer_laswp(const peer_call *p)
{
    return p->library->laswp && p->library->laswp(p, p->x[0]);
}

bool peer_inverse(const peer_call *p)
{
    return p->library->inverse(p, p->x[0], p->x[1]);
}

bool peer_getri(const peer_call *p)
{
    return p->library->getri(p, p->x[0], p->x[1]);
}

bool peer_potri(const peer_call *p)
{
    return p->library->potri && p->library->potri(p, p->x[0]);
}

bool peer_trtri(const peer_call *p)
{
    return p->library->trtri && p->library->trtri(p, p->x[0]);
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

static bool solve_block(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a,
                        peer_matrix b)
{
    return !b.data || p->library->trsm(p, is, diag, a, b);
}

/* C -= op(A) B. */
static bool update_block(const peer_call *p, shoal_trans trans, peer_matrix a, peer_matrix b,
                         peer_matrix c)
{
    return !c.data || p->library->gemm(p, trans, SHOAL_NO_TRANS, -1, a, b, 1, c);
}

/* The forward step of LU on the right blocks of `b`. */
static bool eliminate_right(const peer_call *p, peer_blocks f, peer_blocks b)
{
    const call_options lower = {SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_LEFT};
    return (!b.top_right.data || p->library->laswp(p, b.top_right)) &&
           solve_block(p, lower, SHOAL_UNIT, f.top_left, b.top_right) &&
           update_block(p, SHOAL_NO_TRANS, f.bottom_left, b.top_right, b.bottom_right);
}

bool peer_front_lu(const peer_call *p)
{
    if (p->pivots == 0)
        return true;
    const call_options upper = {SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_RIGHT};
    const peer_blocks f = blocks_of(p, p->x[0], p->pivots);
    return p->library->getrf(p, f.top_left) &&
           solve_block(p, upper, SHOAL_NON_UNIT, f.top_left, f.bottom_left) &&
           eliminate_right(p, f, f) && eliminate_right(p, f, blocks_of(p, p->x[1], 0));
}

bool peer_front_cholesky(const peer_call *p)
{
    if (p->pivots == 0)
        return true;
    const shoal_uplo uplo = p->is.uplo;
    const bool lower = uplo == SHOAL_LOWER;
    const peer_blocks f = blocks_of(p, p->x[0], p->pivots);
    const peer_blocks b = blocks_of(p, p->x[1], 0);
    const peer_matrix panel = lower ? f.bottom_left : f.top_right;
    const call_options on_panel = {uplo, SHOAL_CONJ_TRANS, lower ? SHOAL_RIGHT : SHOAL_LEFT};
    peer_call as_lower = *p;
    as_lower.is.trans = lower ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS;
    return p->library->potrf(p, f.top_left) &&
           solve_block(p, on_panel, SHOAL_NON_UNIT, f.top_left, panel) &&
           (!panel.data || p->library->herk(&as_lower, -1, panel, 1, f.bottom_right)) &&
           solve_block(p, as_lower.is, SHOAL_NON_UNIT, f.top_left, b.top_right) &&
           update_block(p, as_lower.is.trans, panel, b.top_right, b.bottom_right);
}

/* The covariance starts as the loading, which the peer thus gets outside the timed span. */
bool peer_cov_solve(const peer_call *p)
{
    const peer_matrix r = p->x[3];
    return p->library->herk(p, 1, p->x[0], 1, r) && p->library->potrf(p, r) &&
           solve_with_cholesky(p, r);
}
