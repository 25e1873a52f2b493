#include "refine.h"

#include "../common/device.h"
#include "../common/fatal.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SOLVES = 50 };

/* A huge x can have a small backward error though A is singular. Then x does not settle, so the
 * last correction must be small beside it too. */
static const double max_error = 1e-14, max_change = 1e-3;

/* Unlike fmax, it keeps a NaN. */
static double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

/* Sets r = b - A x, and returns the backward error. The sums are in long double, or their rounding
 * would swamp the residual of a long row. */
static double residual(const matrix *A, const double *x, const double *b, double *r)
{
    long double complex *product = zeros(A->n, sizeof *product);
    double *bound = zeros(A->n, sizeof *bound);
    for (int j = 0; j < A->n; j++) {
        const long double complex xj = value_at(x, A->parts, j);
        for (int e = A->first[j]; e < A->first[j + 1]; e++) {
            const long double complex term = value_at(A->values, A->parts, e) * xj;
            product[A->rows[e]] += term;
            bound[A->rows[e]] += cabs((double complex)term);
        }
    }
    double error = 0;
    for (int i = 0; i < A->n; i++) {
        const double complex bi = value_at(b, A->parts, i), ri = bi - product[i];
        set_value(r, A->parts, i, ri);
        error = worse(error, cabs(ri) / (bound[i] + cabs(bi)));
    }
    free(bound);
    free(product);
    return error;
}

/* Returns the size of the correction beside the new x. */
static double correct(double *x, const double *correction, size_t length)
{
    double change = 0, size = 0;
    for (size_t i = 0; i < length; i++) {
        x[i] += correction[i];
        change = worse(change, fabs(correction[i]));
        size = worse(size, fabs(x[i]));
    }
    return change / size;
}

outcome refine(const matrix *A, solve_function *solve, void *factors)
{
    const size_t length = (size_t)A->n * A->parts;
    double *b = zeros(length, sizeof *b), *x = zeros(length, sizeof *x);
    double *r = zeros(length, sizeof *r);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < length; i++)
        r[i] = b[i] = 1 + erand48(seed);

    outcome o = {.factored = true, .solve_seconds = INFINITY, .backward_error = INFINITY};
    double change = INFINITY;
    for (bool going = true; going && o.solves < MAX_SOLVES; o.solves++) {
        const double start = now();
        solve(factors, r);
        o.solve_seconds = fmin(o.solve_seconds, now() - start);

        const double last_change = change, last_error = o.backward_error;
        change = correct(x, r, length);
        o.backward_error = residual(A, x, b, r);
        const bool done = o.backward_error < DBL_EPSILON && change < max_change;
        going = !done && (o.backward_error < 0.9 * last_error || change < 0.9 * last_change);
    }
    o.accurate = o.backward_error < max_error && change < max_change;
    free(r);
    free(x);
    free(b);
    return o;
}
