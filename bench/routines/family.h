/* What the files of this folder share. Each has a family of routines: for each its flops, the call
 * that is timed, its error ratio, and the peer's sequence of calls. */
#ifndef BENCH_ROUTINES_FAMILY_H
#define BENCH_ROUTINES_FAMILY_H

#include "bench/peers.h"
#include "bench/residuals.h"

/* Each ends in an entry without a name. */
extern const routine blas_family[], cholesky_family[], lu_family[], inverse_family[],
    front_family[], covariance_family[];

/* Flops, by their leading terms. */
double no_flops(shape s);
double herk_flops(shape s);
double solve_flops(shape s);    /* with two triangles */
double cholesky_flops(shape s); /* and its solve */

/* Roles. */
#define TRIANGLE(how)                                                                              \
    {                                                                                              \
        AXIS_N, AXIS_N, .flow = (how), .filling = DOMINANT, .triangular = true,                    \
                        .adjoint_in = VARIANT_UPPER                                                \
    }
#define RIGHT_HAND_SIDES                                                                           \
    {                                                                                              \
        AXIS_N, AXIS_NRHS, .flow = IN_PLACE                                                        \
    }
#define PIVOTS(rows, how) [IPIV] = {(rows), AXIS_ONE, (how), .filling = EXCHANGES}

#endif
