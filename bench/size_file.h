/* Lists of orders, and of fronts. */
#ifndef BENCH_SIZE_FILE_H
#define BENCH_SIZE_FILE_H

#include "bench/sizes.h"

/* All but the name. */
member_sizes read_size_file(const char *path);

#endif
