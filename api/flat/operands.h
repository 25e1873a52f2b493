/* From MAGMA's arguments to batches. The file that includes this defines the precision: its TYPE,
 * an `element`, and a real `part` of one. */
#ifndef API_FLAT_OPERANDS_H
#define API_FLAT_OPERANDS_H

#include "aux/portable.h"

#include <complex.h>
#include <limits.h>
#include <shoal/flat.h>

typedef const void *inputs;
typedef element *const *outputs;

static shoal_scalar scalar(element x)
{
    return shoal_complex(creal(x), cimag(x));
}

static shoal_batch matrices(inputs A, int m, int n, int ld, int count)
{
    return shoal_pointers(TYPE, A, m, n, ld, count);
}

static shoal_batch varied(inputs A, const int *m, const int *n, const int *ld, int max_m, int max_n,
                          int count)
{
    return shoal_variable(TYPE, A, m, n, ld, max_m, max_n, count);
}

static shoal_batch pivots(int *const *ipiv, int n, int count)
{
    return shoal_pointers(SHOAL_INT, ipiv, n, 1, n, count);
}

/* An end beyond INT_MAX becomes a negative size, which is refused. */
static int end_of(int first, int size)
{
    const int64_t end = (int64_t)first + size;
    return end >= 0 && end <= INT_MAX ? (int)end : -1;
}

/* The m x n blocks at (i, j), in members whose own sizes are not known. */
static shoal_batch blocks(inputs A, int i, int j, int m, int n, int ld, int count)
{
    return shoal_block(matrices(A, end_of(i, m), end_of(j, n), ld, count), i, j, m, n);
}

/* The factors of a product come with the sizes of op(A), and a batch has those of A. */

static shoal_batch factors(shoal_trans trans, inputs A, int m, int n, int ld, int count)
{
    return trans == SHOAL_NO_TRANS ? matrices(A, m, n, ld, count) : matrices(A, n, m, ld, count);
}

static shoal_batch strided_factors(shoal_trans trans, const element *A, int m, int n, int ld,
                                   int64_t stride, int count)
{
    return trans == SHOAL_NO_TRANS ? shoal_strided(TYPE, A, m, n, ld, stride, count)
                                   : shoal_strided(TYPE, A, n, m, ld, stride, count);
}

static shoal_batch varied_factors(shoal_trans trans, inputs A, const int *m, const int *n,
                                  const int *ld, int max_m, int max_n, int count)
{
    return trans == SHOAL_NO_TRANS ? varied(A, m, n, ld, max_m, max_n, count)
                                   : varied(A, n, m, ld, max_n, max_m, count);
}

/* A vector is the transpose of one row, whose leading dimension is the increment. */

static shoal_batch vectors(inputs x, int n, int inc, int count)
{
    return shoal_transpose(matrices(x, 1, n, inc, count));
}

static shoal_batch strided_vectors(const element *x, int n, int inc, int64_t stride, int count)
{
    return shoal_transpose(shoal_strided(TYPE, x, 1, n, inc, stride, count));
}

static shoal_batch varied_vectors(inputs x, const int *n, const int *inc, int max_n, int count)
{
    return shoal_transpose(varied(x, NULL, n, inc, 1, max_n, count));
}

#endif
