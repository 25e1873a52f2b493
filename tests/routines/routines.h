/* How to pose, call and judge each routine of the library. */
#ifndef TESTS_ROUTINES_ROUTINES_H
#define TESTS_ROUTINES_ROUTINES_H

#include "tests/harness/sweep.h"

extern const routine displace_pointers, laset, lacpy, gemm, herk, trsm;
extern const routine potrf, potf2, potrs, posv;
extern const routine getrf_nopiv, getf2_nopiv, getrs_nopiv, gesv_nopiv;
extern const routine covariance, cross_covariance, cov_solve;

/* The tests of the contracts run over this list, so every routine belongs in it. */
static const routine *const all_routines[] = {&displace_pointers,
                                              &laset,
                                              &lacpy,
                                              &gemm,
                                              &herk,
                                              &trsm,
                                              &potrf,
                                              &potf2,
                                              &potrs,
                                              &posv,
                                              &getrf_nopiv,
                                              &getf2_nopiv,
                                              &getrs_nopiv,
                                              &gesv_nopiv,
                                              &covariance,
                                              &cross_covariance,
                                              &cov_solve,
                                              NULL};

#define EVERY_ROUTINE(r) for (const routine *const *next = all_routines, *r; ((r) = *next); next++)

/* Turns the lower case of a Cholesky routine into the trial's own, and back. */
matrix mirrored_if_upper(const trial *t, matrix a);

/* A random factor of a product, or one that is off limits if alpha is 0. */
matrix random_factor(const trial *t, shoal_type type, int m, int n);

/* The C of a product: off limits outside `part`, and NaN wherever it is to be ignored. */
matrix random_target(const trial *t, shoal_uplo part, int m, int n);

/* The test ratio of a part of C = alpha A B + beta C, where C is the last operand. */
double product_ratio(const trial *t, const sample *s, shoal_uplo part, matrix a, matrix b);

#endif
