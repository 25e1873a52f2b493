#include "bench/peers.h"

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
    if (!p->by_trsm)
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
    return p->library->gemm(p, p->is.trans, right_factor_trans(p->is), p->x[0], p->x[1], 0,
                            p->x[2]);
}

bool peer_herk(const peer_call *p)
{
    return p->library->herk(p, p->x[0], 0, p->x[1]);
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
    if (!p->by_trsm)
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

/* The covariance starts as the loading, which the peer thus gets outside the timed span. */
bool peer_cov_solve(const peer_call *p)
{
    const peer_matrix r = p->x[3];
    return p->library->herk(p, p->x[0], 1, r) && p->library->potrf(p, r) &&
           solve_with_cholesky(p, r);
}
