#include "bench/peers.h"

bool has_qr_form(const peer_call *p)
{
    return !(p->variants & (VARIANT_BACKWARD | VARIANT_ROWWISE));
}

int inner_extent(shoal_trans trans, peer_matrix a)
{
    return trans == SHOAL_NO_TRANS ? a.n : a.m;
}

bool substitute(const peer_call *p, shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                peer_matrix a)
{
    return PEER(trsm, p, (call_options){uplo, trans, SHOAL_LEFT}, diag, a, p->x[1]);
}

bool solve_with_cholesky(const peer_call *p, peer_matrix a)
{
    if (!p->second_way)
        return PEER(potrs, p, a, p->x[1]);
    const shoal_uplo uplo = p->is.uplo;
    const bool lower = uplo == SHOAL_LOWER;
    return substitute(p, uplo, lower ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS, SHOAL_NON_UNIT, a) &&
           substitute(p, uplo, lower ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS, SHOAL_NON_UNIT, a);
}

bool peer_herk(const peer_call *p)
{
    return PEER(herk, p, 1, p->x[0], 0, p->x[1]);
}
