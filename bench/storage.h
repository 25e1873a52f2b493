/* What workload.c needs to lay an operand out and to fill it. */
#ifndef BENCH_STORAGE_H
#define BENCH_STORAGE_H

#include "bench/workload.h"

/* Pivots stay packed columns in every variant, which is how the peers take them. */
bool is_laid_out(const workload *w, shoal_type type, unsigned variant);

/* A member's placement, without its address. */
placement layout_of(const workload *w, const storage *s, shape sizes);

/* Writes a member's input to `bytes`, on the host. */
void pack_input(const workload *w, int x, int member, shape sizes, void *bytes);

#endif
