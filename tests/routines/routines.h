/* How to pose, call and judge each routine of the library. */
#ifndef TESTS_ROUTINES_ROUTINES_H
#define TESTS_ROUTINES_ROUTINES_H

#include "tests/harness/sweep.h"

extern const routine displace_pointers, laset, lacpy, gemm, herk, trsm;
extern const routine potrf, potf2, potrs, posv;
extern const routine getrf_nopiv, getf2_nopiv, getrs_nopiv, gesv_nopiv;
extern const routine covariance, cross_covariance, cov_solve;
extern const routine getrf, laswp, getrs, gesv;
extern const routine inverse, inverse_in_place, getri, potri, trtri;
extern const routine front_lu, front_lu_forward, front_lu_backward;
extern const routine front_cholesky, front_cholesky_forward, front_cholesky_backward;
extern const routine extend_add, gather, add_entries;
extern const routine geqrf, geqlf, gelqf, unmqr, unmql, unmlq, ungqr, larft, larfb, gels;
extern const routine hetrd, unmtr, ungtr, heev;
extern const routine hetrf, hetrs, hesv, sytrf, sytrs, sysv, inertia, lascl_2x2;
extern const routine front_ldl, front_ldl_forward, front_ldl_backward;

/* The tests of the contracts run over this list, so every routine belongs in it. */
static const routine *const all_routines[] = {
    /* shoal/blas.h */
    &displace_pointers, &laset, &lacpy, &gemm, &herk, &trsm,
    /* shoal/cholesky.h */
    &potrf, &potf2, &potrs, &posv,
    /* shoal/lu.h */
    &getrf_nopiv, &getf2_nopiv, &getrs_nopiv, &gesv_nopiv, &getrf, &laswp, &getrs, &gesv,
    /* shoal/covariance.h */
    &covariance, &cross_covariance, &cov_solve,
    /* shoal/inverse.h */
    &inverse, &inverse_in_place, &getri, &potri, &trtri,
    /* shoal/front.h */
    &front_lu, &front_lu_forward, &front_lu_backward, &front_cholesky, &front_cholesky_forward,
    &front_cholesky_backward, &front_ldl, &front_ldl_forward, &front_ldl_backward,
    /* shoal/assembly.h */
    &extend_add, &gather, &add_entries,
    /* shoal/householder.h */
    &geqrf, &geqlf, &gelqf, &unmqr, &unmql, &unmlq, &ungqr, &larft, &larfb, &gels, &hetrd, &unmtr,
    &ungtr,
    /* shoal/eigen.h */
    &heev,
    /* shoal/indefinite.h */
    &hetrf, &hetrs, &hesv, &sytrf, &sytrs, &sysv, &inertia, &lascl_2x2, NULL};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define EVERY_ROUTINE(r) for (const routine *const *next = all_routines, *r; ((r) = *next); next++)
// NOLINTEND(bugprone-macro-parentheses)

/* Turns the lower case of a Cholesky routine into the trial's own, and back. */
matrix mirrored_if_upper(const trial *t, matrix a);

/* A random factor of a product, or one that is off limits if alpha is 0. */
matrix random_factor(const trial *t, shoal_type type, int m, int n);

/* The C of a product: off limits outside `part`, and NaN wherever it is to be ignored. */
matrix random_target(const trial *t, shoal_uplo part, int m, int n);

/* The test ratio of a part of C = alpha A B + beta C, where C is the last operand. */
double product_ratio(const trial *t, const sample *s, shoal_uplo part, matrix a, matrix b);

/* A well-conditioned matrix in the trial's triangle, and with its kind of diagonal. */
matrix random_triangular(const trial *t, int n);

#endif
