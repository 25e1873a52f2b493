/* The kernels named "lanes" and "columns". Their parameter is the widest vector to use, in bits;
 * they take the widest that the processor has within that, so that one table and one binary serve
 * everywhere. */
#include "kernels/cpu/instances.h"

static int vector_bits(const plan *p)
{
#ifdef __x86_64__
    if (p->parameter >= 512 && __builtin_cpu_supports("avx512dq"))
        return 512;
    if (p->parameter >= 256 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return 256;
#endif
    return smaller(p->parameter, 128);
}

static const instance *instance_for(const plan *p)
{
    static const instance *const instances[][4] = {
        {&instance_s128, &instance_d128, &instance_c128, &instance_z128},
        {&instance_s256, &instance_d256, &instance_c256, &instance_z256},
        {&instance_s512, &instance_d512, &instance_c512, &instance_z512},
    };
    return instances[vector_bits(p) / 256][p->problem.type - SHOAL_S];
}

static void run(call *c, const plan *p, const void *task)
{
    const instance *code = instance_for(p);
    if (!code->run_if_tiny(p->problem.op, c, task))
        code->run_leaf(p->problem.op, c, task, p->scratch);
}

/* The most that a leaf takes. Mostly that is a square of the problem's order, and a second for
 * gemm's old C, an inverse or eigenvectors; its divisors; and a slab each of the right-hand sides,
 * two factors, and a weighted factor. An oblong matrix has no more than one slab beside it. */
static size_t scratch_elements(const problem *p)
{
    const size_t order = (size_t)p->order + 1; /* a tile may have a spare row */
    const size_t breadth = (size_t)p->breadth;
    const size_t slab = SLAB * (order > SLAB ? order : SLAB + 1);
    if (p->op == OP_CHECK_RANK)
        return order;
    if (p->op == OP_GETRF && p->beside == 0)
        return smaller(p->order, p->breadth) > 0 ? (order + 1 + DIVISOR_ELEMENTS) * breadth : 1;
    if (p->op == OP_GEQRF || p->op == OP_UNMQR)
        return (order + 1 + DIVISOR_ELEMENTS) * breadth + 1 + order * smaller(p->beside, SLAB);
    if (p->op == OP_FRONT_LU || p->op == OP_FRONT_CHOLESKY)
        return order * (3 * order + 1 + DIVISOR_ELEMENTS) + 2 * slab;
    const bool second =
        p->op == OP_GEMM || p->op == OP_GETRF || p->op == OP_INVERT || p->op == OP_HEEV;
    return order * ((1 + second) * order + DIVISOR_ELEMENTS) + 4 * slab;
}

static size_t scratch_bytes(const device *, const plan *p)
{
    const size_t elements = scratch_elements(&p->problem);
    const size_t size = (size_t)vector_bits(p) / 8 * (is_complex(p->problem.type) ? 2 : 1);
    return elements <= SIZE_MAX / size ? elements * size : SIZE_MAX;
}

#define LANES_KERNEL(operation)                                                                    \
    {.op = (operation),                                                                            \
     .name = "lanes",                                                                              \
     .parameters = {128, 256, 512},                                                                \
     .scratch_bytes = scratch_bytes,                                                               \
     .run = run}

const kernel cpu_lanes_gemm = LANES_KERNEL(OP_GEMM);
const kernel cpu_lanes_trsm = LANES_KERNEL(OP_TRSM);
const kernel cpu_lanes_trmm = LANES_KERNEL(OP_TRMM);
const kernel cpu_lanes_potrf = LANES_KERNEL(OP_POTRF);
const kernel cpu_lanes_getrf_nopiv = LANES_KERNEL(OP_GETRF_NOPIV);
const kernel cpu_lanes_cov_solve = LANES_KERNEL(OP_COV_SOLVE);
const kernel cpu_lanes_getrf = LANES_KERNEL(OP_GETRF);
const kernel cpu_lanes_front_lu = LANES_KERNEL(OP_FRONT_LU);
const kernel cpu_lanes_front_cholesky = LANES_KERNEL(OP_FRONT_CHOLESKY);
const kernel cpu_lanes_invert = LANES_KERNEL(OP_INVERT);
const kernel cpu_lanes_geqrf = LANES_KERNEL(OP_GEQRF);
const kernel cpu_lanes_check_rank = LANES_KERNEL(OP_CHECK_RANK);
const kernel cpu_lanes_larft = LANES_KERNEL(OP_LARFT);
const kernel cpu_lanes_unmqr = LANES_KERNEL(OP_UNMQR);
const kernel cpu_lanes_hetrd = LANES_KERNEL(OP_HETRD);
const kernel cpu_lanes_heev = LANES_KERNEL(OP_HEEV);

enum { COLUMNS_TILE = 192 }; /* half of it is a multiple of the rows in any instance's strip */

/* A lone product that would be one tile is cut in four, for other threads to help with. */
static int columns_tile(const problem *p)
{
    const bool lone = p->count == 1 && p->order <= COLUMNS_TILE && p->breadth > COLUMNS_TILE / 2;
    return lone ? COLUMNS_TILE / 2 : COLUMNS_TILE;
}

static void multiply_by_columns(call *c, const plan *p, const void *task)
{
    const instance *code = instance_for(p);
    if (!code->run_if_tiny(OP_GEMM, c, task))
        multiply_members(c, p, task, code->multiply_columns, columns_tile(&p->problem), true);
}

static size_t product_scratch_bytes(const device *, const plan *p)
{
    return packed_tile_bytes(p, COLUMNS_TILE) + STRIP_BYTES;
}

const kernel cpu_columns_gemm = {.op = OP_GEMM,
                                 .name = "columns",
                                 .parameters = {128, 256, 512},
                                 .scratch_bytes = product_scratch_bytes,
                                 .run = multiply_by_columns};

static void solve_by_columns(call *c, const plan *p, const void *task)
{
    instance_for(p)->solve_columns(&c->members, task, p->scratch);
}

static size_t solve_scratch_bytes(const device *, const plan *p)
{
    return (size_t)p->problem.order * (size_t)element_size(p->problem.type) + CACHE_LINE;
}

const kernel cpu_columns_trsm = {.op = OP_TRSM,
                                 .name = "columns",
                                 .parameters = {128, 256, 512},
                                 .scratch_bytes = solve_scratch_bytes,
                                 .run = solve_by_columns};

static size_t bytes_of(member columns)
{
    scratch s = {0};
    scratch_take(&s, (size_t)columns.n, (size_t)columns.column_stride);
    return s.peak;
}

static void factor_by_columns(call *c, const plan *p, const void *task)
{
    instance_for(p)->factor_columns(c, p, task, NULL);
}

static void pivot_by_columns(call *c, const plan *p, const void *task)
{
    const front *t = task;
    const factorization unpivoted = {
        .a = t->a11, .first_column = t->first_column, .pivot_floor = t->pivot_floor};
    instance_for(p)->factor_columns(c, p, &unpivoted, &t->ipiv);
}

static bool only_factors(const device *, const plan *p)
{
    return (p->problem.op == OP_GETRF ? p->problem.beside : p->problem.breadth) == 0;
}

static size_t copy_bytes(const device *, const plan *p)
{
    const problem *asked = &p->problem;
    return bytes_of(
        padded_columns(p, asked->order, asked->op == OP_GETRF ? asked->breadth : asked->order));
}

const kernel cpu_columns_potrf = {OP_POTRF,     "columns",  {128, 256, 512},
                                  only_factors, copy_bytes, factor_by_columns};
const kernel cpu_columns_getrf_nopiv = {OP_GETRF_NOPIV, "columns",  {128, 256, 512},
                                        only_factors,   copy_bytes, factor_by_columns};
const kernel cpu_columns_getrf = {OP_GETRF,     "columns",  {128, 256, 512},
                                  only_factors, copy_bytes, pivot_by_columns};

static void reduce_by_columns(call *c, const plan *p, const void *task)
{
    instance_for(p)->reduce_panels(c, p, task);
}

static size_t reduction_scratch_bytes(const device *, const plan *p)
{
    return bytes_of(reduction_columns(p));
}

const kernel cpu_columns_latrd = {.op = OP_LATRD,
                                  .name = "columns",
                                  .parameters = {128, 256, 512},
                                  .scratch_bytes = reduction_scratch_bytes,
                                  .run = reduce_by_columns};
