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

/* Whether the case has operand `x`. `more` is 0 or WITH_PEER. */
bool has_operand(const bench_case *c, int x, unsigned more);

/* The bytes of the operands of a member of the given shape. */
double member_bytes(const bench_case *c, shape s);

/* Operand `x` of a member of the given shape, as the plain case has it. The caller frees it. */
matrix input_matrix(const bench_case *c, int x, int member, shape s);

/* Whether the operand is computed from a whole member, and so is no leading block of a larger. */
bool is_derived(const role *r);

/* One column of an operand that is not derived. */
void input_column(const bench_case *c, int x, int member, int j, matrix column);

/* Of modulus 1, and a random phase. */
double complex probe_entry(int j);

#endif
