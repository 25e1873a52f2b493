/* Writes a tuning file, whole or not at all. Both end the program if they cannot. */
#ifndef BENCH_TUNE_OUTPUT_H
#define BENCH_TUNE_OUTPUT_H

#include "bench/tune/findings.h"

/* Finds out beforehand whether the file can be written. */
void check_output(const char *path);

/* Writes the rules that the table has before the built-in ones, and returns their number. */
int write_output(const char *path, const findings *f, const tuning *t);

#endif
