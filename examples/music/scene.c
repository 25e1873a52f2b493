#include "scene.h"

#include "../common/fatal.h"

#include <math.h>
#include <stdlib.h>

/* Sources lie within 60 degrees of broadside, and may be closer together than the array's beam is
 * wide, which is 2 / SENSORS. */
static const double widest_sine = 0.866, least_gap = 1.5 / SENSORS;

double complex response(int sensor, double sine)
{
    return cexp(I * M_PI * sensor * sine);
}

/* Circular, with a mean power of 1. */
static double complex gaussian(unsigned short *seed)
{
    const double power = -log(1 - erand48(seed));
    return sqrt(power) * cexp(2 * I * M_PI * erand48(seed));
}

/* Each source is the first of those that remain, were they strewn evenly over the room left. */
static directions draw_directions(unsigned short *seed)
{
    directions d;
    double from = -widest_sine;
    for (int s = 0; s < SOURCES; s++) {
        const int left = SOURCES - s;
        const double room = widest_sine - from - (left - 1) * least_gap;
        d.sines[s] = from + room * (1 - pow(erand48(seed), 1.0 / left));
        from = d.sines[s] + least_gap;
    }
    return d;
}

static void add_source(float complex *x, int snapshots, double sine, unsigned short *seed)
{
    double complex steering[SENSORS];
    for (int i = 0; i < SENSORS; i++)
        steering[i] = response(i, sine);
    for (int k = 0; k < snapshots; k++) {
        const double complex signal = gaussian(seed);
        for (int i = 0; i < SENSORS; i++)
            x[i * snapshots + k] += steering[i] * signal;
    }
}

scenes simulate(int count, int snapshots, double snr)
{
    const size_t length = (size_t)SENSORS * snapshots;
    const double noise = pow(10, -snr / 20);
    const scenes all = {count, snapshots, zeros(count * length, sizeof *all.samples),
                        zeros(count, sizeof *all.truth)};
    unsigned short seed[3] = {1, 2, 3};
    for (int b = 0; b < count; b++) {
        float complex *x = &all.samples[b * length];
        all.truth[b] = draw_directions(seed);
        for (size_t e = 0; e < length; e++)
            x[e] = noise * gaussian(seed);
        for (int s = 0; s < SOURCES; s++)
            add_source(x, snapshots, all.truth[b].sines[s], seed);
    }
    return all;
}
