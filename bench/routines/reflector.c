/* Applying reflectors, forming their product, and making one block of them. */
#include "bench/orthogonal.h"
#include "bench/routines/family.h"

static double unmqr_flops(shape s)
{
    return reflection_flops(s.m, s.n, s.k);
}

static double larft_flops(shape s)
{
    const double k = smaller(s.m, s.n);
    return k * k * (s.m - k / 3);
}

static double larfb_flops(shape s)
{
    return unmqr_flops(s) + 1.0 * s.k * s.k * s.n;
}

static problem unmqr_sizes(shape s)
{
    return (problem){.order = s.m, .breadth = s.k, .beside = s.n};
}

static problem ungqr_sizes(shape s)
{
    return (problem){.order = s.m, .breadth = s.n};
}

static problem larft_sizes(shape s)
{
    return (problem){.order = s.m, .breadth = smaller(s.m, s.n)};
}

static shoal_status call_unmqr(const arguments *a)
{
    return shoal_unmqr(a->queue, a->is.side, reflector_trans(a->is), a->x[0], a->x[TAU], a->x[1]);
}

static shoal_status call_unmql(const arguments *a)
{
    return shoal_unmql(a->queue, a->is.side, reflector_trans(a->is), a->x[0], a->x[TAU], a->x[1]);
}

static shoal_status call_unmlq(const arguments *a)
{
    return shoal_unmlq(a->queue, a->is.side, reflector_trans(a->is), a->x[0], a->x[TAU], a->x[1]);
}

static shoal_status call_ungqr(const arguments *a)
{
    return shoal_ungqr(a->queue, a->x[0], a->x[TAU]);
}

static shoal_direction direction_of(const arguments *a)
{
    return a->variants & VARIANT_BACKWARD ? SHOAL_BACKWARD : SHOAL_FORWARD;
}

static shoal_storage storage_of(const arguments *a)
{
    return a->variants & VARIANT_ROWWISE ? SHOAL_ROWWISE : SHOAL_COLUMNWISE;
}

static shoal_status call_larft(const arguments *a)
{
    return shoal_larft(a->queue, direction_of(a), storage_of(a), a->x[0], a->x[TAU], a->x[1]);
}

static shoal_status call_larfb(const arguments *a)
{
    return shoal_larfb(a->queue, a->is.side, reflector_trans(a->is), direction_of(a), storage_of(a),
                       a->x[0], a->x[2], a->x[1]);
}

static reflectors given_reflectors(const sample *s)
{
    return (reflectors){s->before[0], s->before[TAU], 0};
}

static double unmqr_ratio(sample *s)
{
    return reflection_ratio(s, given_reflectors(s));
}

/* The Q of an LQ factorization is the adjoint of the reflectors' product. */
static double unmlq_ratio(sample *s)
{
    s->variants ^= VARIANT_TRANS;
    return unmqr_ratio(s);
}

static double ungqr_ratio(sample *s)
{
    return formed_q_ratio(s, given_reflectors(s));
}

/* The distance from LAPACK's T, over m |T| eps. */
static double larft_ratio(sample *s)
{
    const matrix v = s->before[0];
    const matrix t = leading_part(s->after[1], SHOAL_UPPER, v.n, v.n);
    const matrix expected = block_factor_of(v, s->before[TAU]);
    const double ratio = distance(t, expected) / (v.m * one_norm(expected) * s->epsilon);
    free_matrix(t);
    free_matrix(expected);
    return ratio;
}

/* The taus are the diagonal of T. */
static double larfb_ratio(sample *s)
{
    const matrix t = s->before[2];
    for (int j = 0; j < t.n; j++)
        *entry(t, j, 0) = *entry(t, j, j);
    return reflection_ratio(s, (reflectors){s->before[0], column_of(t, 0), 0});
}

static bool peer_unmqr(const peer_call *p)
{
    return PEER(unmqr, p, p->x[0], p->x[1]);
}

static bool peer_ungqr(const peer_call *p)
{
    return PEER(ungqr, p, p->x[0]);
}

static bool peer_larft(const peer_call *p)
{
    return PEER(larft, p, p->x[0], p->x[1]);
}

static bool peer_larfb(const peer_call *p)
{
    return PEER(larfb, p, p->x[0], p->x[2], p->x[1]);
}

#define VECTORS(count)                                                                             \
    {AXIS_M,                                                                                       \
     (count),                                                                                      \
     INPUT,                                                                                        \
     .triangular = true,                                                                           \
     .adjoint_in = VARIANT_ROWWISE,                                                                \
     .reversed_in = VARIANT_BACKWARD}

const routine reflector_family[] = {
    {.name = "unmqr",
     .op = OP_UNMQR,
     .roles = {VECTORS(AXIS_K), REFLECTED(VARIANT_BACKWARD),
               TAUS_OF(AXIS_K, INPUT, VARIANT_BACKWARD)},
     .variants = VARIANT_TRANS | VARIANT_RIGHT,
     .like_n = AXIS_K,
     .of_reflectors = true,
     .table_sizes = unmqr_sizes,
     .flops = unmqr_flops,
     .call = call_unmqr,
     .error_ratio = unmqr_ratio,
     .peer = peer_unmqr},
    {.name = "unmql",
     .op = OP_UNMQR,
     .roles = {VECTORS(AXIS_K), REFLECTED(VARIANT_BACKWARD),
               TAUS_OF(AXIS_K, INPUT, VARIANT_BACKWARD)},
     .variants = VARIANT_TRANS | VARIANT_RIGHT,
     .implied = VARIANT_BACKWARD,
     .like_n = AXIS_K,
     .of_reflectors = true,
     .table_sizes = unmqr_sizes,
     .flops = unmqr_flops,
     .call = call_unmql,
     .error_ratio = unmqr_ratio,
     .peer = peer_unmqr},
    {.name = "unmlq",
     .op = OP_UNMQR,
     .roles = {VECTORS(AXIS_K), REFLECTED(VARIANT_BACKWARD),
               TAUS_OF(AXIS_K, INPUT, VARIANT_BACKWARD)},
     .variants = VARIANT_TRANS | VARIANT_RIGHT,
     .implied = VARIANT_ROWWISE,
     .like_n = AXIS_K,
     .of_reflectors = true,
     .table_sizes = unmqr_sizes,
     .flops = unmqr_flops,
     .call = call_unmlq,
     .error_ratio = unmlq_ratio,
     .peer = peer_unmqr},
    {.name = "ungqr",
     .op = OP_UNGQR,
     .roles = {{AXIS_M, AXIS_N, IN_PLACE, .triangular = true, .overwritten = true},
               TAUS_OF(AXIS_MIN_MN, INPUT, 0)},
     .table_sizes = ungqr_sizes,
     .flops = qr_flops,
     .call = call_ungqr,
     .error_ratio = ungqr_ratio,
     .peer = peer_ungqr},
    {.name = "larft",
     .op = OP_FORM_T,
     .roles = {VECTORS(AXIS_MIN_MN),
               {AXIS_MIN_MN, AXIS_MIN_MN, OUTPUT, .triangular = true,
                .reversed_in = VARIANT_BACKWARD},
               TAUS_OF(AXIS_MIN_MN, INPUT, VARIANT_BACKWARD)},
     .variants = VARIANT_BACKWARD | VARIANT_ROWWISE,
     .table_sizes = larft_sizes,
     .flops = larft_flops,
     .call = call_larft,
     .error_ratio = larft_ratio,
     .peer = peer_larft},
    {.name = "larfb",
     .op = OP_LARFB,
     .roles = {VECTORS(AXIS_K),
               REFLECTED(VARIANT_BACKWARD),
               {AXIS_K, AXIS_K, INPUT, BLOCK_FACTOR, .triangular = true,
                .reversed_in = VARIANT_BACKWARD}},
     .variants = VARIANT_TRANS | VARIANT_RIGHT | VARIANT_BACKWARD | VARIANT_ROWWISE,
     .like_n = AXIS_K,
     .of_reflectors = true,
     .table_sizes = unmqr_sizes,
     .flops = larfb_flops,
     .call = call_larfb,
     .error_ratio = larfb_ratio,
     .peer = peer_larfb},
    {0},
};
