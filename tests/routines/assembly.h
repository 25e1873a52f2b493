/* The slots of the assembly routines, and their results on reference matrices. */
#ifndef TESTS_ROUTINES_ASSEMBLY_H
#define TESTS_ROUTINES_ASSEMBLY_H

#include "tests/harness/trial.h"

enum { PARENT, ROWS, COLUMNS, CHILD, VALUES = CHILD };

/* Adds the child in `slots` to `parent`, in the trial's precision. */
void add_child(const trial *t, const matrix *slots, matrix parent);

/* What the child in `slots` becomes. */
matrix gathered_child(const trial *t, const matrix *slots, matrix parent);

/* Makes a random m x n child, and its indices, for the parent that the slots have. */
void pose_child(const trial *t, int m, int n, matrix *slots);

#endif
