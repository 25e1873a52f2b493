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

#endif
