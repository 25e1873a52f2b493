/* The pieces of the error ratios of routines that work with reflectors. LAPACK applies them. */
#ifndef BENCH_ORTHOGONAL_H
#define BENCH_ORTHOGONAL_H

#include "bench/residuals.h"

/* Reflector j stands in column j of `v`, and starts `shift` rows under the diagonal. */
typedef struct {
    matrix v, tau;
    int shift;
} reflectors;

/* The first columns of their product Q. The caller frees them. */
matrix columns_of_q(reflectors h, int columns);

/* The triangle T that makes one block of them. The caller frees it. */
matrix block_factor_of(matrix v, matrix tau);

/* |I - Q^H Q| / (m eps). */
double orthogonality_ratio(const sample *s, matrix q);

/* The distance of operand 0 from LAPACK's Q, over m eps, and its orthogonality. */
double formed_q_ratio(const sample *s, reflectors h);

/* The distance of operand 1 from LAPACK's op(Q) C, over m |C| eps. */
double reflection_ratio(const sample *s, reflectors h);

#endif
