/* Files of cases: a header that names the columns, then a case a row. */
#ifndef BENCH_CASE_FILE_H
#define BENCH_CASE_FILE_H

#include "bench/cases.h"

/* Every case of the file, each with `variants` added to its own. The rows of routines that the
 * bench lacks are skipped, with one note. */
case_list read_case_file(const char *path, unsigned variants);

#endif
