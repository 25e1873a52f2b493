#include "bench/entries.h"

#include "bench/orthogonal.h"

#include <math.h>

enum { POOL_ENTRIES = 1 << 16, SMALLEST_POOL = 3, LARGEST_POOL = 61 };

typedef struct {
    shoal_type type;
    filling filling;
    uint64_t seed;
    double diagonal;
    int rows; /* that an exchange may name */
} source;

/* It is odd, so that members a power of two apart differ. */
int pool_size(const bench_case *c)
{
    const int fitting = (int)(POOL_ENTRIES / largest_operand(c)) | 1;
    return smaller(c->count, smaller(larger(fitting, SMALLEST_POOL), LARGEST_POOL));
}

shoal_type operand_type(const bench_case *c, int x)
{
    const filling content = c->routine->roles[x].filling;
    if (content == EXCHANGES || content == BLOCK_EXCHANGES)
        return SHOAL_INT;
    if (content != WEIGHTS)
        return c->type;
    return is_single(c->type) ? SHOAL_S : SHOAL_D;
}

bool has_operand(const bench_case *c, int x, unsigned more)
{
    const role *r = &c->routine->roles[x];
    return r->flow != UNUSED && (r->only_in & ~(c->variants | more)) == 0 &&
           extent(c->shape, r->columns) > 0;
}

double member_bytes(const bench_case *c, shape s)
{
    double bytes = 0;
    for (int x = 0; x < MAX_ROLES; x++) {
        const role *r = &c->routine->roles[x];
        if (has_operand(c, x, 0))
            bytes +=
                (double)bytes_of(operand_type(c, x)) * extent(s, r->rows) * extent(s, r->columns);
    }
    return bytes;
}

/* Uniform in (-1, 1), and never 0. */
static double hashed(uint64_t key)
{
    for (int round = 0; round < 3; round++)
        key = (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return (double)(int64_t)(key >> 11 | 1) * 0x1p-52 - 1;
}

static double complex random_entry(const source *s, int i, int j)
{
    const uint64_t key = s->seed << 54 | (uint64_t)j << 27 | (uint64_t)i;
    return hashed(key) + (has_imaginary_part(s->type) ? hashed(~key) : 0) * I;
}

static int pivot_from(const source *s, int i)
{
    return i + 1 + (int)(abs1(random_entry(s, i, 0)) * (s->rows - i));
}

static int block_pivot(const source *s, int i)
{
    const int last = i - i % 3 + 2;
    return i % 3 > 0 && last < s->rows ? -pivot_from(s, last) : pivot_from(s, i);
}

static double complex exact_entry(const source *s, int i, int j)
{
    switch (s->filling) {
    case RANDOM:
        return random_entry(s, i, j);
    case WEIGHTS:
        return abs1(random_entry(s, i, j));
    case LOADING:
        return i == j ? DIAGONAL_LOADING : 0;
    case EXCHANGES:
        return pivot_from(s, i);
    case BLOCK_EXCHANGES:
        return block_pivot(s, i);
    case SYMMETRIC:
        return random_entry(s, larger(i, j), smaller(i, j));
    default:
        if (i == j)
            return s->filling == HERMITIAN ? creal(random_entry(s, i, j)) : s->diagonal;
        if (i < j)
            return conj(random_entry(s, j, i));
        return s->filling == LU_FACTORS ? random_entry(s, i, j) / s->diagonal
                                        : random_entry(s, i, j);
    }
}

void input_column(const bench_case *c, int x, int member, int j, matrix column)
{
    const role *r = &c->routine->roles[x];
    const source from = {.type = operand_type(c, x),
                         .filling = r->filling,
                         .seed = 1 + (uint64_t)(member % pool_size(c) * MAX_ROLES + x),
                         .diagonal = 1.5 * larger(c->shape.m, c->shape.n) + 1,
                         .rows = column.m};
    const bool single = is_single(from.type);
    for (int i = 0; i < column.m; i++) {
        const double complex value = exact_entry(&from, i, j);
        column.entries[i] = single ? (float complex)value : value;
    }
}

bool is_derived(const role *r)
{
    return r->filling >= TAUS;
}

/* I - tau v v^H is unitary where tau |v|^2 lies on the circle of radius 1 around 1. */
static matrix unitary_taus(const bench_case *c, int member, int rows, int count, int shift)
{
    const matrix taus = zero_matrix(count, 1);
    const matrix v = zero_matrix(rows, 1);
    for (int j = 0; j < taus.m; j++) {
        input_column(c, 0, member, j, v);
        double squares = 1;
        for (int i = j + shift + 1; i < rows; i++)
            squares += creal(v.entries[i] * conj(v.entries[i]));
        const double angle = has_imaginary_part(c->type) ? hashed((uint64_t)j + 1) : 0;
        taus.entries[j] = (1 + cexp(angle * I)) / squares;
    }
    free_matrix(v);
    return taus;
}

static matrix random_matrix(const bench_case *c, int x, int member, int m, int n)
{
    const matrix a = zero_matrix(m, n);
    for (int j = 0; j < n; j++)
        input_column(c, x, member, j, column_of(a, j));
    return a;
}

static matrix block_factor(const bench_case *c, int member, int rows, int count)
{
    const matrix v = random_matrix(c, 0, member, rows, count);
    const matrix taus = unitary_taus(c, member, rows, count, 0);
    const matrix t = block_factor_of(v, taus);
    free_matrix(v);
    free_matrix(taus);
    return t;
}

static matrix derived_matrix(const bench_case *c, const role *r, int member, shape s)
{
    const int count = extent(s, r->rows);
    if (r->filling == TAUS)
        return unitary_taus(c, member, s.m, count, r->rows == AXIS_M_LESS_ONE);
    return block_factor(c, member, s.m, count);
}

matrix input_matrix(const bench_case *c, int x, int member, shape s)
{
    const role *r = &c->routine->roles[x];
    if (!is_derived(r))
        return random_matrix(c, x, member, extent(s, r->rows), extent(s, r->columns));
    const matrix a = derived_matrix(c, r, member, s);
    for (int j = 0; j < a.n && is_single(c->type); j++)
        for (int i = 0; i < a.m; i++)
            *entry(a, i, j) = (float complex)(*entry(a, i, j));
    return a;
}

double complex probe_entry(int j)
{
    return cexp(M_PI * hashed((uint64_t)j + 1) * I);
}
