#include "bench/entries.h"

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
    if (c->routine->roles[x].filling == EXCHANGES)
        return SHOAL_INT;
    if (c->routine->roles[x].filling != WEIGHTS)
        return c->type;
    return is_single(c->type) ? SHOAL_S : SHOAL_D;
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
        return i + 1 + (int)(abs1(random_entry(s, i, j)) * (s->rows - i));
    default:
        if (i == j)
            return s->diagonal;
        if (i < j)
            return conj(random_entry(s, j, i));
        return s->filling == LU_FACTORS ? random_entry(s, i, j) / s->diagonal
                                        : random_entry(s, i, j);
    }
}

/* Without `volatile`, GCC 12 vectorizes the two conversions and then drops them. */
static double complex rounded_to_single(double complex x)
{
    const volatile float complex single = (float complex)x;
    return single;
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
        column.entries[i] = single ? rounded_to_single(value) : value;
    }
}

matrix input_matrix(const bench_case *c, int x, int member, shape s)
{
    const role *r = &c->routine->roles[x];
    const matrix a = zero_matrix(extent(s, r->rows), extent(s, r->columns));
    for (int j = 0; j < a.n; j++)
        input_column(c, x, member, j, column_of(a, j));
    return a;
}

double complex probe_entry(int j)
{
    return cexp(M_PI * hashed((uint64_t)j + 1) * I);
}
