/* Work on one member, an element at a time, in any precision. */
#ifndef KERNELS_CPU_ELEMENTS_H
#define KERNELS_CPU_ELEMENTS_H

#include "kernels/tasks.h"

/* A part of `to`, which gives the sizes, becomes that of `from`, or its conjugate. */
void copy_member(shoal_type type, shoal_uplo part, member from, bool conjugate, member to);

/* Multiplies each row of A by its real weight. */
void weigh_rows(shoal_type type, member weights, member a);

void make_diagonal_real(shoal_type type, member a);

#endif
