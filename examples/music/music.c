/* The eigenvectors of a covariance's largest eigenvalues span the responses to its sources. So the
 * sources lie in the directions whose responses have the most power in that subspace. */
#include "music.h"

#include "../common/device.h"
#include "../common/fatal.h"

#include <math.h>
#include <stdlib.h>

enum { GRID = 256 }; /* directions that are tried, evenly in the sine */

static double sine_at(double point)
{
    return 2 * point / GRID - 1;
}

/* Leaves each scene's eigenvectors in V, in the ascending order of their eigenvalues. */
static double decompose(shoal_queue *queue, const scenes *heard, shoal_batch V)
{
    const size_t rows = (size_t)heard->count * SENSORS;
    float complex *samples =
        on_device(queue, heard->samples, rows * heard->snapshots, sizeof *samples);
    float *values = on_device(queue, NULL, rows, sizeof *values);
    const shoal_batch X = shoal_row_major(SHOAL_C, samples, SENSORS, heard->snapshots, V.count);
    const shoal_batch w = shoal_row_major(SHOAL_S, values, SENSORS, 1, V.count);

    /* Twice, since a first call also loads its kernel or starts its threads. */
    double seconds = 0;
    for (int run = 0; run < 2; run++) {
        const double start = now();
        check(queue, shoal_herk(queue, SHOAL_LOWER, SHOAL_NO_TRANS,
                                shoal_real(1.0 / heard->snapshots), X, shoal_real(0), V));
        check(queue, shoal_heev(queue, SHOAL_VECTORS, SHOAL_LOWER, V, w, NULL));
        check(queue, shoal_queue_sync(queue)); /* with no `info`, this reports any failure */
        seconds = now() - start;
    }

    check(queue, shoal_queue_free(queue, values));
    check(queue, shoal_queue_free(queue, samples));
    return seconds;
}

/* Returns the responses of the grid in the basis of each subspace, as [count][GRID][SOURCES]. A
 * stride of 0 gives all scenes the one grid. */
static float complex *project(shoal_queue *queue, shoal_batch subspaces)
{
    float complex responses[GRID][SENSORS];
    for (int g = 0; g < GRID; g++)
        for (int i = 0; i < SENSORS; i++)
            responses[g][i] = response(i, sine_at(g));
    const int count = subspaces.count;
    const size_t length = (size_t)count * GRID * SOURCES;
    float complex *grid = on_device(queue, responses, GRID, sizeof *responses);
    float complex *projections = on_device(queue, NULL, length, sizeof *projections);

    const shoal_batch A = shoal_strided(SHOAL_C, grid, SENSORS, GRID, SENSORS, 0, count);
    const shoal_batch P = shoal_row_major(SHOAL_C, projections, GRID, SOURCES, count);
    check(queue, shoal_gemm(queue, SHOAL_CONJ_TRANS, SHOAL_NO_TRANS, shoal_real(1), A, subspaces,
                            shoal_real(0), P));
    float complex *result = on_host(queue, projections, length, sizeof *result);
    check(queue, shoal_queue_free(queue, projections));
    check(queue, shoal_queue_free(queue, grid));
    return result;
}

typedef struct {
    double sine, power;
} peak;

/* The top of the parabola through point g and its neighbours, or a power of 0 if g is no peak. The
 * two ends of the grid have the same response. */
static peak peak_at(const double *power, int g)
{
    const double before = power[(g + GRID - 1) % GRID], after = power[(g + 1) % GRID];
    if (power[g] <= before || power[g] < after)
        return (peak){NAN, 0};
    const double shift = 0.5 * (after - before) / (2 * power[g] - before - after);
    return (peak){sine_at(g + shift), power[g] + 0.25 * shift * (after - before)};
}

static directions highest_peaks(const float complex *projections)
{
    double power[GRID] = {0};
    for (int e = 0; e < GRID * SOURCES; e++)
        power[e / SOURCES] += crealf(projections[e] * conjf(projections[e]));

    /* The peaks so far, from left to right. A higher one takes the lowest's place, at the end. */
    peak kept[SOURCES];
    for (int s = 0; s < SOURCES; s++)
        kept[s] = (peak){NAN, 0};
    for (int g = 0; g < GRID; g++) {
        const peak p = peak_at(power, g);
        int lowest = 0;
        for (int s = 1; s < SOURCES; s++)
            lowest = kept[s].power < kept[lowest].power ? s : lowest;
        if (p.power <= kept[lowest].power)
            continue;
        for (int s = lowest; s < SOURCES - 1; s++)
            kept[s] = kept[s + 1];
        kept[SOURCES - 1] = p;
    }
    directions d;
    for (int s = 0; s < SOURCES; s++)
        d.sines[s] = kept[s].sine;
    return d;
}

directions *locate(shoal_queue *queue, const scenes *heard, double *seconds)
{
    float complex *vectors =
        on_device(queue, NULL, (size_t)heard->count * SENSORS * SENSORS, sizeof *vectors);
    const shoal_batch V = shoal_row_major(SHOAL_C, vectors, SENSORS, SENSORS, heard->count);
    *seconds = decompose(queue, heard, V);
    float complex *projections = project(queue, shoal_displace(V, 0, SENSORS - SOURCES));
    check(queue, shoal_queue_free(queue, vectors));

    directions *found = zeros(heard->count, sizeof *found);
    for (int b = 0; b < heard->count; b++)
        found[b] = highest_peaks(&projections[(size_t)b * GRID * SOURCES]);
    free(projections);
    return found;
}
