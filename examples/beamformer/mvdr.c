/* All the calls to Shoal that do work are here. They are the same on a GPU and on the CPU. */
#include "mvdr.h"

#include "../common/device.h"
#include "../common/fatal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The relative loading keeps the beamformer from cancelling a source that it is not quite steered
 * at. The absolute one is far below any sound, and makes silence solvable. */
static const double relative_loading = 0.05, absolute_loading = 1e-12;

enum { POWER_ITERATIONS = 16 };

/* Column-major m x n matrices that lie end to end. */
static shoal_batch packed(const float complex *data, int m, int n, int count)
{
    return shoal_strided(SHOAL_C, data, m, n, m, (int64_t)m * n, count);
}

/* x^H y. */
static double complex dot(const float complex *x, const float complex *y, size_t n)
{
    double complex sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += conj(x[i]) * y[i];
    return sum;
}

static double norm(const float complex *x, size_t n)
{
    return sqrt(creal(dot(x, x, n)));
}

/* Turns v towards the principal eigenvector of R. In a silent bin it stays as it is. */
static void iterate_power(const float complex *r, float complex *v, int n)
{
    float complex *product = zeros(n, sizeof *product);
    for (int step = 0; step < POWER_ITERATIONS; step++) {
        for (int i = 0; i < n; i++)
            product[i] = dot(&r[i * n], v, n); /* row i is the conjugate of column i */
        const double length = norm(product, n);
        for (int i = 0; i < n && length > 0; i++)
            v[i] = product[i] / length;
    }
    free(product);
}

/* A source that stays in place adds a multiple of d d^H to a bin's covariance, echoes included. So
 * over the whole recording, the principal eigenvector is the d of the source that dominates it. */
steering estimate_steering(shoal_queue *queue, spectrogram x, int reference)
{
    const int n = x.channels;
    const size_t entries = (size_t)BINS * n * n;
    float complex *snapshots =
        on_device(queue, x.values, (size_t)BINS * x.frames * n, sizeof *snapshots);
    float complex *covariances = on_device(queue, NULL, entries, sizeof *covariances);
    check(queue, shoal_covariance(queue, SHOAL_FULL, shoal_real(1.0 / x.frames),
                                  packed(snapshots, n, x.frames, BINS), shoal_none(), shoal_none(),
                                  shoal_real(0), packed(covariances, n, n, BINS)));
    float complex *r = on_host(queue, covariances, entries, sizeof *r);
    check(queue, shoal_queue_free(queue, covariances));
    check(queue, shoal_queue_free(queue, snapshots));

    const steering d = {zeros((size_t)BINS * n, sizeof *d.vectors), reference};
    for (int bin = 0; bin < BINS; bin++) {
        d.vectors[bin * n + reference] = 1;
        iterate_power(&r[bin * n * n], &d.vectors[bin * n], n);
    }
    free(r);
    return d;
}

/* Solves (X X^H + delta I) y = d for every bin and block in one call. Returns the y. */
static float complex *solve(shoal_queue *queue, spectrogram x, const float complex *d, int count,
                            double *seconds)
{
    const int n = x.channels;
    const size_t entries = (size_t)count * n;
    float complex *snapshots = on_device(queue, x.values, entries * BLOCK, sizeof *snapshots);
    float complex *y = on_device(queue, NULL, entries, sizeof *y);

    /* Twice, since a first call also loads its kernel or starts its threads. */
    for (int run = 0; run < 2; run++) {
        check(queue, shoal_queue_copy(queue, y, d, entries * sizeof *d));
        check(queue, shoal_queue_sync(queue));
        const double start = now();
        check(queue,
              shoal_cov_solve(queue, packed(snapshots, n, BLOCK, count), shoal_none(), shoal_none(),
                              relative_loading, absolute_loading, packed(y, n, 1, count), NULL));
        check(queue, shoal_queue_sync(queue)); /* with no `info`, this reports any failure */
        *seconds = now() - start;
    }
    float complex *result = on_host(queue, y, entries, sizeof *y);
    check(queue, shoal_queue_free(queue, y));
    check(queue, shoal_queue_free(queue, snapshots));
    return result;
}

/* Checks one solve in double precision, straight from the snapshots. */
static double residual(const float complex *x, const float complex *y, const float complex *d,
                       int n)
{
    const double energy = pow(norm(x, (size_t)n * BLOCK), 2);
    const double delta = relative_loading * energy / n + absolute_loading;
    double complex projections[BLOCK];
    for (int k = 0; k < BLOCK; k++)
        projections[k] = dot(&x[k * n], y, n);
    double error = 0;
    for (int i = 0; i < n; i++) {
        double complex difference = delta * y[i] - d[i];
        for (int k = 0; k < BLOCK; k++)
            difference += x[k * n + i] * projections[k];
        error = hypot(error, cabs(difference));
    }
    return error / ((energy + n * delta) * norm(y, n));
}

beamformer design_mvdr(shoal_queue *queue, spectrogram x, steering d)
{
    const size_t n = x.channels;
    const int blocks = x.frames / BLOCK;
    beamformer b = {.solves = BINS * blocks};
    float complex *right_sides = zeros(b.solves * n, sizeof *right_sides);
    for (int s = 0; s < b.solves; s++)
        memcpy(&right_sides[s * n], &d.vectors[s / blocks * n], n * sizeof *right_sides);

    b.weights = solve(queue, x, right_sides, b.solves, &b.seconds);

    for (int s = 0; s < b.solves; s++) {
        const float complex *target = &right_sides[s * n];
        float complex *w = &b.weights[s * n];
        const double error = residual(&x.values[s * n * BLOCK], w, target, x.channels);
        if (error > b.worst_residual || isnan(error))
            b.worst_residual = error;
        /* Scaled so that w^H d is the reference channel's entry of d, whatever the length of d. */
        const double complex scale = conj(target[d.reference]) / creal(dot(target, w, n));
        for (size_t i = 0; i < n; i++)
            w[i] *= scale;
    }
    free(right_sides);
    return b;
}

spectrogram beamform(const beamformer *b, spectrogram x)
{
    const size_t n = x.channels;
    const size_t snapshots = (size_t)BINS * x.frames;
    const spectrogram y = {zeros(snapshots, sizeof *y.values), x.frames, 1};
    for (size_t k = 0; k < snapshots; k++)
        y.values[k] = dot(&b->weights[k / BLOCK * n], &x.values[k * n], n);
    return y;
}
