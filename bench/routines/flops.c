#include "bench/routines/family.h"

double no_flops(shape s)
{
    (void)s;
    return 0;
}

double herk_flops(shape s)
{
    return 1.0 * s.n * s.n * s.k;
}

double solve_flops(shape s)
{
    return 2.0 * s.n * s.n * s.nrhs;
}

double cholesky_flops(shape s)
{
    return 1.0 * s.n * s.n * s.n / 3 + solve_flops(s);
}
