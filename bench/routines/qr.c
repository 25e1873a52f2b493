/* QR, QL and LQ, and least squares. */
#include "bench/orthogonal.h"
#include "bench/routines/family.h"

#include <lapacke.h>
#include <math.h>

static double gels_flops(shape s)
{
    const double k = smaller(s.m, s.n);
    return qr_flops(s) + reflection_flops(larger(s.m, s.n), s.nrhs, k) + k * k * s.nrhs;
}

static problem qr_sizes(shape s)
{
    return (problem){.order = s.m, .breadth = s.n};
}

static problem lq_sizes(shape s)
{
    return (problem){.order = s.n, .breadth = s.m};
}

static problem gels_sizes(shape s)
{
    return (problem){.order = larger(s.m, s.n), .breadth = smaller(s.m, s.n), .beside = s.nrhs};
}

static shoal_status call_geqrf(const arguments *a)
{
    return shoal_geqrf(a->queue, a->x[0], a->x[TAU]);
}

static shoal_status call_geqlf(const arguments *a)
{
    return shoal_geqlf(a->queue, a->x[0], a->x[TAU]);
}

static shoal_status call_gelqf(const arguments *a)
{
    return shoal_gelqf(a->queue, a->x[0], a->x[TAU]);
}

static shoal_status call_gels(const arguments *a)
{
    return shoal_gels(a->queue, a->is.trans, a->x[0], a->x[1], a->info);
}

/* |A - Q R| / (m |A| eps), and the orthogonality of Q. */
static double geqrf_ratio(sample *s)
{
    const matrix a = s->before[0];
    const int k = smaller(a.m, a.n);
    const double scale = a.m * one_norm(a) * s->epsilon;
    const matrix q = columns_of_q((reflectors){s->after[0], s->after[TAU], 0}, k);
    const matrix r = leading_part(s->after[0], SHOAL_UPPER, k, a.n);
    add_product(a, -1, SHOAL_NO_TRANS, q, SHOAL_NO_TRANS, r);
    const double ratio = worse(one_norm(a) / scale, orthogonality_ratio(s, q));
    free_matrix(q);
    free_matrix(r);
    return ratio;
}

/* |A^H (B - A X)| / (|A| |B| eps), over the largest dimension. */
static double least_squares_ratio(const sample *s, matrix a, matrix b, matrix x)
{
    const double scale = larger(a.m, b.n) * one_norm(a) * one_norm(b) * s->epsilon;
    const matrix gradient = zero_matrix(a.n, b.n);
    add_product(b, -1, SHOAL_NO_TRANS, a, SHOAL_NO_TRANS, x);
    add_product(gradient, 1, SHOAL_CONJ_TRANS, a, SHOAL_NO_TRANS, b);
    const double ratio = one_norm(gradient) / scale;
    free_matrix(gradient);
    return ratio;
}

/* A solution has the least norm if it lies in the row space of A. This is the part of X outside
 * that space, which LAPACK's gels leaves under the solution of A^H Y = X, over n |X| eps. */
static double least_norm_ratio(const sample *s, matrix a, matrix x)
{
    const double scale = a.n * one_norm(x) * s->epsilon;
    const matrix rows = zero_matrix(a.n, a.m);
    for (int j = 0; j < a.m; j++)
        for (int i = 0; i < a.n; i++)
            *entry(rows, i, j) = conj(*entry(a, j, i));
    const int status =
        LAPACKE_zgels(LAPACK_COL_MAJOR, 'N', a.n, a.m, x.n, rows.entries, a.n, x.entries, x.m);
    free_matrix(rows);
    double outside = 0;
    for (int j = 0; j < x.n; j++)
        outside = worse(outside, one_norm((matrix){entry(x, a.m, j), a.n - a.m, 1}));
    return status == 0 ? outside / scale : NAN;
}

static double gels_ratio(sample *s)
{
    const matrix a = s->before[0];
    const matrix b = leading_part(s->before[1], SHOAL_FULL, a.m, s->before[1].n);
    const matrix x = leading_part(s->after[1], SHOAL_FULL, a.n, b.n);
    const sample system = {.before[1] = b, .after[1] = x, .epsilon = s->epsilon};
    double ratio = a.m > a.n ? least_squares_ratio(s, a, b, x) : solution_ratio(&system, a, a.n);
    if (a.m < a.n)
        ratio = worse(ratio, least_norm_ratio(s, a, x));
    free_matrix(b);
    free_matrix(x);
    return ratio;
}

static bool peer_geqrf(const peer_call *p)
{
    return PEER(geqrf, p, p->x[0]);
}

static bool peer_gels(const peer_call *p)
{
    return PEER(gels, p, p->x[0], p->x[1]);
}

const routine qr_family[] = {
    {.name = "geqrf",
     .op = OP_GEQRF,
     .roles = {{AXIS_M, AXIS_N, .flow = IN_PLACE}, TAUS_OF(AXIS_MIN_MN, OUTPUT, 0)},
     .table_sizes = qr_sizes,
     .flops = qr_flops,
     .call = call_geqrf,
     .error_ratio = geqrf_ratio,
     .peer = peer_geqrf},
    {.name = "geqlf",
     .op = OP_GEQRF,
     .roles = {{AXIS_M, AXIS_N, IN_PLACE, .reversed_in = VARIANT_BACKWARD},
               TAUS_OF(AXIS_MIN_MN, OUTPUT, VARIANT_BACKWARD)},
     .implied = VARIANT_BACKWARD,
     .table_sizes = qr_sizes,
     .flops = qr_flops,
     .call = call_geqlf,
     .error_ratio = geqrf_ratio,
     .peer = peer_geqrf},
    {.name = "gelqf",
     .op = OP_GEQRF,
     .roles = {{AXIS_N, AXIS_M, IN_PLACE, .adjoint_in = VARIANT_ROWWISE},
               TAUS_OF(AXIS_MIN_MN, OUTPUT, 0)},
     .implied = VARIANT_ROWWISE,
     .table_sizes = lq_sizes,
     .flops = qr_flops,
     .call = call_gelqf,
     .error_ratio = geqrf_ratio,
     .peer = peer_geqrf},
    {.name = "gels",
     .op = OP_GEQRF,
     .roles = {{AXIS_M, AXIS_N, IN_PLACE, .adjoint_in = VARIANT_TRANS},
               {AXIS_MAX_MN, AXIS_NRHS, .flow = IN_PLACE}},
     .variants = VARIANT_TRANS,
     .has_info = true,
     .table_sizes = gels_sizes,
     .flops = gels_flops,
     .call = call_gels,
     .error_ratio = gels_ratio,
     .peer = peer_gels},
    {0},
};
