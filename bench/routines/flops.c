#include "bench/routines/family.h"

double no_flops(shape)
{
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

double reflection_flops(double m, double n, double k)
{
    return 2 * n * k * (2 * m - k);
}

double qr_flops(shape s)
{
    const double k = smaller(s.m, s.n);
    return 2 * k * k * (larger(s.m, s.n) - k / 3);
}
