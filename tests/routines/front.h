/* How a trial's member holds a front. */
#ifndef TESTS_ROUTINES_FRONT_H
#define TESTS_ROUTINES_FRONT_H

#include "tests/harness/trial.h"

/* The slots of every frontal routine. A whole front lies in F11. The last slot is no operand. */
enum { F11, F21, F12, F22, FRONT_IPIV, FRONT_B, PIVOT_COUNT };

/* Puts f, with p pivots, into the slots in the trial's way. */
void set_front(const trial *t, matrix *slots, matrix f, int p);

/* The front in the slots. The blocks that are left out are off limits. */
matrix front_in(const trial *t, const matrix *slots);
int pivots_in(const matrix *slots);

shoal_front front_of(const trial *t);

/* What the frontal routines share of a `routine`. */
void pose_front(const trial *t, sizes size, matrix *in);
int spoil_front(const trial *t, matrix *in, int j);
void lay_out_pivot_counts(trial *t);
double front_ratio(const trial *t, const sample *s);
double forward_ratio(const trial *t, const sample *s);
double backward_ratio(const trial *t, const sample *s);

#endif
