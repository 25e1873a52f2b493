/* The moves of data between the library's conventions and NumPy's, on the current piece. On the
 * host most are loops of their own: for tiny members the library's general copy would cost as much
 * as their factorization. After an error they do nothing, so a refused call overwrites no input. */
#ifndef PYTHON_NATIVE_MOVES_H
#define PYTHON_NATIVE_MOVES_H

#include "python/native/call.h"

/* Copies the leading rows and columns that both have. */
void copy(call *c, const operand *from, const operand *to);

/* Zeros what lies outside a triangle. */
void zero_outside(call *c, shoal_uplo kept, const operand *a);

/* On the host only: to = from + shift. */
void shift_pivots(const operand *from, const operand *to, int shift);

/* `outer`, `d` and `order` are new results: A = outer d outer^H, or with ^T, and the rows `order`
 * of `outer` are a unit triangle. */
typedef struct {
    const operand *factors, *ipiv, *outer, *d, *order;
    bool lower, hermitian;
} ldl_parts;

/* On the host only. */
void split_ldl(call *c, const ldl_parts *s);

/* The rest is for the files that implement the above. */

typedef void move(const void *task, int first_member, int end_member);

/* Runs a move on the host's threads, if it writes enough. */
void share_out(move *run, const void *task, const operand *written);

static inline char *address(const operand *x, int member, int i, int j)
{
    const int64_t offset = member * x->member_stride + i * x->row_stride + j * x->column_stride;
    return (char *)x->batch.data + offset * element_size(x->type);
}

static inline size_t packed_bytes(const operand *x, int members)
{
    return (size_t)members * (size_t)x->m * (size_t)x->n * (size_t)element_size(x->type);
}

#endif
