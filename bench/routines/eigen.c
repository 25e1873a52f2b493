/* The reduction to tridiagonal form, its Q, and the Hermitian eigenproblem. */
#include "bench/orthogonal.h"
#include "bench/routines/family.h"

#include <math.h>

/* Also of forming its Q. */
static double hetrd_flops(shape s)
{
    return 4.0 / 3 * s.n * s.n * s.n;
}

static double unmtr_flops(shape s)
{
    return reflection_flops(s.m, s.n, s.m);
}

/* The reduction, divide and conquer, and the way back. */
static double heev_flops(shape s)
{
    return 2 * hetrd_flops(s) + unmtr_flops(s);
}

static problem unmtr_sizes(shape s)
{
    return (problem){.order = s.m - 1, .breadth = s.m - 1, .beside = s.n};
}

static problem heev_sizes(shape s)
{
    return (problem){.order = s.n, .breadth = s.n};
}

static shoal_status call_hetrd(const arguments *a)
{
    return shoal_hetrd(a->queue, a->is.uplo, a->x[0], a->x[1], a->x[3], a->x[TAU]);
}

static shoal_status call_unmtr(const arguments *a)
{
    return shoal_unmtr(a->queue, a->is.side, a->is.uplo, reflector_trans(a->is), a->x[0], a->x[TAU],
                       a->x[1]);
}

static shoal_status call_ungtr(const arguments *a)
{
    return shoal_ungtr(a->queue, a->is.uplo, a->x[0], a->x[TAU]);
}

static shoal_status call_heev(const arguments *a)
{
    return shoal_heev(a->queue, SHOAL_VECTORS, a->is.uplo, a->x[0], a->x[1], a->info);
}

/* |A - Q T Q^H| / (n |A| ulp), and the orthogonality of Q. T has the diagonal `d`, and beside it
 * `e` if that has entries. LAPACK's tests of eigenproblems count in ulps, which are twice eps. */
static double similarity_ratio(sample *s, matrix q, matrix d, matrix e)
{
    const matrix a = s->before[0];
    const matrix qt = zero_matrix(a.n, a.n);
    s->epsilon *= 2;
    const double scale = a.n * one_norm(a) * s->epsilon;
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.n; i++) {
            *entry(qt, i, j) += *entry(q, i, j) * creal(d.entries[j]);
            if (j < e.m) {
                *entry(qt, i, j) += *entry(q, i, j + 1) * creal(e.entries[j]);
                *entry(qt, i, j + 1) += *entry(q, i, j) * creal(e.entries[j]);
            }
        }
    add_product(a, -1, SHOAL_NO_TRANS, qt, SHOAL_CONJ_TRANS, q);
    free_matrix(qt);
    return worse(one_norm(a) / scale, orthogonality_ratio(s, q));
}

static double hetrd_ratio(sample *s)
{
    const matrix q = columns_of_q((reflectors){s->after[0], s->after[TAU], 1}, s->after[0].n);
    const double ratio = similarity_ratio(s, q, s->after[1], s->after[3]);
    free_matrix(q);
    return ratio;
}

static double unmtr_ratio(sample *s)
{
    return reflection_ratio(s, (reflectors){s->before[0], s->before[TAU], 1});
}

static double ungtr_ratio(sample *s)
{
    return formed_q_ratio(s, (reflectors){s->before[0], s->before[TAU], 1});
}

static double heev_ratio(sample *s)
{
    const matrix w = s->after[1];
    for (int j = 1; j < w.m; j++)
        if (creal(w.entries[j]) < creal(w.entries[j - 1]))
            return INFINITY;
    return similarity_ratio(s, s->after[0], w, (matrix){0});
}

static bool peer_hetrd(const peer_call *p)
{
    return PEER(hetrd, p, p->x[0], p->x[1], p->x[3]);
}

static bool peer_unmtr(const peer_call *p)
{
    return PEER(unmtr, p, p->x[0], p->x[1]);
}

static bool peer_ungtr(const peer_call *p)
{
    return PEER(ungtr, p, p->x[0]);
}

static bool peer_heev(const peer_call *p)
{
    return PEER(heev, p, p->x[0], p->x[1]);
}

/* The upper case of the reduction is the lower one in reverse. */
const routine eigen_family[] = {
    {.name = "hetrd",
     .op = OP_HETRD,
     .roles = {{AXIS_N, AXIS_N, IN_PLACE, DOMINANT, .triangular = true,
                .reversed_in = VARIANT_UPPER},
               {AXIS_N, AXIS_ONE, OUTPUT, WEIGHTS, .reversed_in = VARIANT_UPPER},
               TAUS_OF(AXIS_M_LESS_ONE, OUTPUT, VARIANT_UPPER),
               {AXIS_M_LESS_ONE, AXIS_ONE, OUTPUT, WEIGHTS, .reversed_in = VARIANT_UPPER}},
     .variants = VARIANT_UPPER,
     .flops = hetrd_flops,
     .call = call_hetrd,
     .error_ratio = hetrd_ratio,
     .peer = peer_hetrd},
    {.name = "unmtr",
     .op = OP_UNMQR,
     .roles = {{AXIS_M, AXIS_M, INPUT, .triangular = true, .reversed_in = VARIANT_UPPER,
                .spoiled_by_peer = true},
               REFLECTED(VARIANT_UPPER),
               TAUS_OF(AXIS_M_LESS_ONE, INPUT, VARIANT_UPPER)},
     .variants = VARIANT_UPPER | VARIANT_TRANS | VARIANT_RIGHT,
     .table_sizes = unmtr_sizes,
     .flops = unmtr_flops,
     .call = call_unmtr,
     .error_ratio = unmtr_ratio,
     .peer = peer_unmtr},
    {.name = "ungtr",
     .op = OP_UNGQR,
     .roles = {{AXIS_N, AXIS_N, IN_PLACE, .triangular = true, .overwritten = true,
                .reversed_in = VARIANT_UPPER},
               TAUS_OF(AXIS_M_LESS_ONE, INPUT, VARIANT_UPPER)},
     .variants = VARIANT_UPPER,
     .table_sizes = unmtr_sizes,
     .flops = hetrd_flops,
     .call = call_ungtr,
     .error_ratio = ungtr_ratio,
     .peer = peer_ungtr},
    {.name = "heev",
     .op = OP_HEEV,
     .roles = {{AXIS_N, AXIS_N, IN_PLACE, DOMINANT, .triangular = true, .overwritten = true},
               {AXIS_N, AXIS_ONE, OUTPUT, .filling = WEIGHTS}},
     .variants = VARIANT_UPPER,
     .has_info = true,
     .table_sizes = heev_sizes,
     .flops = heev_flops,
     .call = call_heev,
     .error_ratio = heev_ratio,
     .peer = peer_heev,
     .peer_has_two_ways = true},
    {0},
};
