/* An element of one member, its arithmetic, and its way to and from an operand. */
#ifndef KERNELS_CPU_LDL_SCALAR_H
#define KERNELS_CPU_LDL_SCALAR_H

#include "kernels/cpu/elements.h"
#include "kernels/cpu/indefinite.h"

#include <math.h>

/* Marks a function that is compiled for wider vectors too. Its results are the same with those. */
#ifdef __x86_64__
#define WIDE [[gnu::target_clones("avx2", "default")]]
#else
#define WIDE
#endif

typedef REAL real;

/* C's own complex product and quotient are calls, which mend infinities. */
typedef struct {
    real part[PARTS];
} scalar;

static inline real re(scalar x)
{
    return x.part[0];
}

static inline real im(scalar x)
{
    return PARTS == 2 ? x.part[PARTS - 1] : 0;
}

static inline scalar scalar_of(real x, real y)
{
    scalar z;
    z.part[PARTS - 1] = y;
    z.part[0] = x;
    return z;
}

static inline scalar conjugated_if(bool conjugated, scalar x)
{
    return scalar_of(re(x), conjugated ? -im(x) : im(x));
}

/* |re| + |im|, by which pivots are chosen. */
static inline double magnitude(scalar x)
{
    return PARTS == 2 ? fabs((double)re(x)) + fabs((double)im(x)) : fabs((double)re(x));
}

static inline scalar difference(scalar x, scalar y)
{
    return scalar_of(re(x) - re(y), im(x) - im(y));
}

static inline scalar times(scalar x, scalar y)
{
    return scalar_of(PARTS == 2 ? re(x) * re(y) - im(x) * im(y) : re(x) * re(y),
                     re(x) * im(y) + im(x) * re(y));
}

/* 1 / d as turn / size, where the larger part of `turn` is 1. The reciprocal itself may overflow.
 */
typedef struct {
    scalar turn;
    real size;
} divisor;

static inline divisor divisor_of(scalar d)
{
    if (im(d) == 0)
        return (divisor){scalar_of(1, 0), re(d)};
    const bool upright = fabs((double)im(d)) > fabs((double)re(d));
    const real ratio = upright ? re(d) / im(d) : im(d) / re(d);
    return upright ? (divisor){scalar_of(ratio, -1), im(d) + re(d) * ratio}
                   : (divisor){scalar_of(1, -ratio), re(d) + im(d) * ratio};
}

static inline scalar over(scalar x, divisor d)
{
    const scalar turned = PARTS == 2 ? times(x, d.turn) : x;
    return scalar_of(re(turned) / d.size, im(turned) / d.size);
}

static inline void swap_scalars(scalar *x, scalar *y)
{
    const scalar held = *x;
    *x = *y;
    *y = held;
}

/* y loses a x. */
static inline void subtract_multiple(int count, scalar a, const scalar *restrict x,
                                     scalar *restrict y)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        y[i] = difference(y[i], times(x[i], a));
}

/* A member, and how its view sees it. */
typedef struct {
    member at;
    bool conjugated;
} matrix;

static inline matrix matrix_at(const view *a, int position)
{
    return (matrix){member_at(a, position), a->conjugated};
}

static inline scalar load(matrix a, int i, int j)
{
    return conjugated_if(a.conjugated, *(const scalar *)address(a.at, i, j));
}

static inline void store(matrix a, int i, int j, scalar x)
{
    *(scalar *)address(a.at, i, j) = conjugated_if(a.conjugated, x);
}

/* These two move the rows of column j from `first` on; `column` has room for all its rows. */
static inline void load_column(matrix a, int first, int j, scalar *column)
{
    for (int i = first; i < a.at.m; i++)
        column[i] = load(a, i, j);
}

static inline void store_column(matrix a, int first, int j, const scalar *column)
{
    for (int i = first; i < a.at.m; i++)
        store(a, i, j, column[i]);
}

#endif
