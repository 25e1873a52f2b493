/* Work on one member, an element at a time, in any precision. */
#ifndef KERNELS_CPU_ELEMENTS_H
#define KERNELS_CPU_ELEMENTS_H

#include "kernels/tasks.h"

#include <limits.h>

static inline char *address(member a, int i, int j)
{
    return advanced(a.data, i * a.row_stride + j * a.column_stride);
}

/* Column-major, without gaps. */
static inline member packed_member(shoal_type type, char *memory, int m, int n)
{
    const int64_t size = element_size(type);
    return (member){memory, m, n, size, size * larger(m, 1)};
}

/* With a leading dimension that the BLAS would take. */
static inline bool is_column_major(shoal_type type, member a)
{
    const int64_t size = element_size(type);
    return (a.row_stride == size || a.m == 1) &&
           (a.n == 1 || (a.column_stride >= a.m * size && a.column_stride <= INT_MAX * size));
}

/* Part 0 of an element is its real part, and part 1 its imaginary one. */
static inline double get(shoal_type type, const void *element, int part)
{
    return real_type(type) == SHOAL_S ? ((const float *)element)[part]
                                      : ((const double *)element)[part];
}

static inline void put(shoal_type type, void *element, int part, double value)
{
    if (real_type(type) == SHOAL_S)
        ((float *)element)[part] = (float)value;
    else
        ((double *)element)[part] = value;
}

/* A part of `to`, which gives the sizes, becomes that of `from`, or its conjugate. */
void copy_member(shoal_type type, shoal_uplo part, member from, bool conjugate, member to);

/* Multiplies each row of A by its real weight. */
void weigh_rows(shoal_type type, member weights, member a);

static inline void make_diagonal_real(shoal_type type, member a)
{
    for (int j = 0; is_complex(type) && j < smaller(a.m, a.n); j++)
        put(type, address(a, j, j), 1, 0);
}

#endif
