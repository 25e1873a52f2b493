/* The multifrontal method, with Shoal. */
#ifndef MULTIFRONTAL_SOLVER_H
#define MULTIFRONTAL_SOLVER_H

#include "refine.h"
#include "tree.h"

#include <shoal.h>

/* Factors an equilibrated matrix, and solves with it. Cholesky leaves `factored` false if the
 * matrix is not positive definite; LDL^H and LU raise pivots to `smallest_pivot`. */
outcome run_shoal(shoal_queue *queue, const tree *t, const matrix *A, method how,
                  double smallest_pivot);

#endif
