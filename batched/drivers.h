/* The drivers. Each asks the tuning table, and then runs one kernel or recurses on displaced
 * views. They take the tasks of kernels/tasks.h, and serve equal sizes and size classes alike. */
#ifndef BATCHED_DRIVERS_H
#define BATCHED_DRIVERS_H

#include "kernels/backend.h"
#include "kernels/indefinite.h"

driver copy_driver, pointers_driver, gemm_driver, trsm_driver, solve_driver, potrf_driver,
    getrf_nopiv_driver, cov_solve_driver, getrf_driver, laswp_driver, front_lu_driver,
    front_cholesky_driver, extension_driver, entries_driver;

/* These take a `front`, and only compose other drivers. */
driver lu_forward_driver, lu_backward_driver, cholesky_forward_driver, cholesky_backward_driver;

/* B becomes A^-1 B. If A is `transposed`, it is the transposed view of the factors. */
typedef struct {
    view a, ipiv, b;
    bool transposed;
} pivoted_solve;

driver getrs_driver;

/* Applies all of `ipiv`, which counts rows from `origin` before those of A. */
void exchange_rows(call *c, view a, view ipiv, int origin);

/* The first two take a `triangle`, and the last a `pivoted_solve` without B. */
driver trtri_driver, potri_driver, getri_driver;

/* getri_driver, for factors that are known to have no zero on the diagonal. */
void invert_lu(call *c, view a, view ipiv);

/* The first three take a `qr_system`, where gels_driver's A may have any shape and its B more rows
 * than it needs. The others take a `reflection`; ungqr_driver overwrites C, where V may lie, with
 * Q.
 */
driver geqrf_driver, geqlf_driver, gels_driver, unmqr_driver, unmql_driver, ungqr_driver;

/* These take a `block_reflector`. */
driver larft_driver, larfb_driver;

/* What shoal_hetrd, shoal_ungtr and, from the left, shoal_unmtr each have of these. `e` is the
 * argument before `tau`, and both may have more rows than they need. */
typedef struct {
    view a, d, e, tau, c;
    int tau_argument;
    bool upper, adjoint;
} tridiagonal_form;

driver hetrd_driver, unmtr_driver, ungtr_driver;

driver heev_driver;

/* These take the tasks of kernels/indefinite.h, with views that are not reversed yet. */
driver hetrf_driver, hetrs_driver, inertia_driver, lascl_2x2_driver;

/* A front without a12. If it is `upper`, a11 is that triangle, and a21 and a22 are adjoint views.
 */
typedef struct {
    front blocks;
    bool upper;
} indefinite_front;

driver front_ldl_driver, ldl_forward_driver, ldl_backward_driver;

void rescale(call *c, rescaling_step step, view a, view factor, shoal_uplo part);

/* B = T^-1 B. */
void solve_with(call *c, triangle t, view b);

/* B = alpha T B. */
void multiply_by(call *c, double alpha, triangle t, view b);

/* A part of the result gains alpha A B, or loses A B. */
void accumulate_product(call *c, double alpha, view a, view b, view result, shoal_uplo part);
void subtract_product(call *c, view a, view b, view result, shoal_uplo part);

/* The lower triangle of the result gains alpha A B^H, which is Hermitian, and gets a real diagonal.
 */
void add_hermitian_product(call *c, double alpha, view a, view b, view result);

/* The solves that follow a factorization: B = A^-1 B, given the factors in A. */
substitution cholesky_solve(view a, view b);
substitution lu_solve(view a, view b);

/* The views of kernels/description.h. With variable sizes, each takes scratch and a launch. */
view reversed(call *c, view a);
view upside_down(call *c, view a);
view rows_beside(call *c, view a, view guide, int argument);
view rows_below(call *c, view a, view guide);
view tall_members(call *c, view a, bool or_square);

/* Scratch for a matrix a member: all m x n; or with the rows of one view and the columns of
 * another.
 */
view take_packed(call *c, shoal_type type, int m, int n);
view take_matrix(call *c, view rows, view columns);

/* The table's plan for the call's members. One that splits marks the call as chained. */
plan plan_for(call *c, operation op, int order, int breadth);
plan plan_beside(call *c, operation op, int order, int breadth, int beside);

/* Runs the plan's kernel, unless this is a rehearsal or the call has failed. */
void launch(call *c, plan p, const void *task);

/* Where to cut a factorization or a triangle of m x n: near the middle, at a multiple of the plan's
 * parameter, but not beyond the last pivot. */
int split_point(plan p, int m, int n);

#endif
