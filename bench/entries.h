/* The input of a case. Each entry is a function of its place, so a check needs no stored copy, and
 * a small member of a variable batch is the leading block of a large one. */
#ifndef BENCH_ENTRIES_H
#define BENCH_ENTRIES_H

#include "bench/cases.h"
#include "bench/matrix.h"

/* How many distinct members the batch repeats. */
int pool_size(const bench_case *c);

/* The type of operand `x`, whose values it represents exactly. */
shoal_type operand_type(const bench_case *c, int x);

/* Operand `x` of a member of the given shape, as the plain case has it. The caller frees it. */
matrix input_matrix(const bench_case *c, int x, int member, shape s);

/* One column of it. */
void input_column(const bench_case *c, int x, int member, int j, matrix column);

/* Of modulus 1, and a random phase. */
double complex probe_entry(int j);

#endif
