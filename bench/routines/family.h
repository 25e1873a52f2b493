/* What the files of this folder share. Each has a family of routines: for each its flops, the call
 * that is timed, its error ratio, and the peer's sequence of calls. */
#ifndef BENCH_ROUTINES_FAMILY_H
#define BENCH_ROUTINES_FAMILY_H

#include "bench/peers.h"
#include "bench/residuals.h"

/* Each ends in an entry without a name. */
extern const routine blas_family[], cholesky_family[], lu_family[], inverse_family[],
    front_family[], covariance_family[], qr_family[], reflector_family[], eigen_family[],
    indefinite_family[];

/* Flops, by their leading terms. */
double no_flops(shape s);
double herk_flops(shape s);
double solve_flops(shape s);    /* with two triangles */
double cholesky_flops(shape s); /* and its solve */
double front_cholesky_flops(shape s);
double qr_flops(shape s); /* and of forming its Q */

/* Of applying the reflectors of an m x k matrix to n vectors. */
double reflection_flops(double m, double n, double k);

/* Operand 0, with its pivots. */
shoal_front fronts_of(const arguments *a);

/* Roles. */
#define TRIANGLE(how)                                                                              \
    {AXIS_N,                                                                                       \
     AXIS_N,                                                                                       \
     .flow = (how),                                                                                \
     .filling = DOMINANT,                                                                          \
     .triangular = true,                                                                           \
     .adjoint_in = VARIANT_UPPER}
#define RIGHT_HAND_SIDES {AXIS_N, AXIS_NRHS, .flow = IN_PLACE}
#define PIVOTS(rows, how) [IPIV] = {(rows), AXIS_ONE, (how), .filling = EXCHANGES}

/* In the variant `reversed`, LAPACK has the reflectors from last to first. */
#define TAUS_OF(rows, how, reversed)                                                               \
    [TAU] = {(rows), AXIS_ONE, (how), (how) == INPUT ? TAUS : RANDOM, .reversed_in = (reversed)}

/* What Q multiplies: from the right, its adjoint. */
#define REFLECTED(reversed)                                                                        \
    {AXIS_M, AXIS_N, IN_PLACE, .adjoint_in = VARIANT_RIGHT, .reversed_in = (reversed)}

#endif
