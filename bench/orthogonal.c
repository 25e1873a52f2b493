#include "bench/orthogonal.h"

#include <lapacke.h>
#include <math.h>

/* LAPACKE refuses reflectors that hold a NaN, and C then gets one. */
static void reflect(reflectors h, bool adjoint, matrix c)
{
    if (h.tau.m > 0 && LAPACKE_zunmqr(LAPACK_COL_MAJOR, 'L', adjoint ? 'C' : 'N', c.m - h.shift,
                                      c.n, h.tau.m, entry(h.v, h.shift, 0), h.v.m, h.tau.entries,
                                      entry(c, h.shift, 0), c.m) != 0)
        *entry(c, 0, 0) = NAN;
}

matrix columns_of_q(reflectors h, int columns)
{
    const matrix q = identity_matrix(h.v.m, columns);
    reflect(h, false, q);
    return q;
}

matrix block_factor_of(matrix v, matrix tau)
{
    const matrix t = zero_matrix(v.n, v.n);
    if (v.n > 0)
        LAPACKE_zlarft_work(LAPACK_COL_MAJOR, 'F', 'C', v.m, v.n, v.entries, v.m, tau.entries,
                            t.entries, t.m);
    return t;
}

double orthogonality_ratio(const sample *s, matrix q)
{
    const matrix residual = identity_matrix(q.n, q.n);
    add_product(residual, -1, SHOAL_CONJ_TRANS, q, SHOAL_NO_TRANS, q);
    const double ratio = one_norm(residual) / (q.m * s->epsilon);
    free_matrix(residual);
    return ratio;
}

double formed_q_ratio(const sample *s, reflectors h)
{
    const matrix q = s->after[0];
    const matrix expected = columns_of_q(h, q.n);
    const double ratio = distance(expected, q) / (q.m * s->epsilon);
    free_matrix(expected);
    return worse(ratio, orthogonality_ratio(s, (matrix){q.entries, q.m, smaller(q.m, q.n)}));
}

/* C op(Q) is the adjoint of op(Q)^H C^H, and C is stored as that adjoint. */
double reflection_ratio(const sample *s, reflectors h)
{
    const matrix c = s->before[1];
    const double scale = c.m * one_norm(c) * s->epsilon;
    reflect(h, !__builtin_parity(s->variants & (VARIANT_TRANS | VARIANT_RIGHT)), c);
    return distance(c, s->after[1]) / scale;
}
