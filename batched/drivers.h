/* The drivers. Each asks the tuning table, and then runs one kernel or recurses on displaced
 * views. They take the tasks of kernels/tasks.h, and serve equal sizes and size classes alike. */
#ifndef BATCHED_DRIVERS_H
#define BATCHED_DRIVERS_H

#include "kernels/backend.h"

driver copy_driver, pointers_driver, gemm_driver, trsm_driver, potrf_driver, getrf_nopiv_driver,
    cov_solve_driver;

/* B = T^-1 B. */
void solve_with(call *c, triangle t, view b);

/* A part of C loses A B. */
void subtract_product(call *c, view a, view b, view result, shoal_uplo part);

/* The solves that follow a factorization: B = A^-1 B, given the factors in A. */
substitution cholesky_solve(view a, view b);
substitution lu_solve(view a, view b);

/* The table's plan for the call's members. One that splits marks the call as chained. */
plan plan_for(call *c, operation op, int order, int breadth);

/* Runs the plan's kernel, unless this is a rehearsal or the call has failed. */
void launch(call *c, plan p, const void *task);

/* Where to cut a factorization or a triangle of m x n: near the middle, at a multiple of the plan's
 * parameter, but not beyond the last pivot. */
int split_point(plan p, int m, int n);

#endif
