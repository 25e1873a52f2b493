#include "scene.h"

#include "../common/fatal.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { MICROPHONES = 8, RATE = 16000, LENGTH = 8 * RATE };

/* The samples that a wave takes from one microphone to the next. With microphones 43 mm apart,
 * these are sources 30 degrees to either side. */
enum { TALKER_DELAY = 1, INTERFERER_DELAY = -1 };

static const double microphone_noise = 1e-3;

/* White noise between -1 and 1, the same on every run. */
static double noise(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return *state / 2147483648.0 - 1;
}

/* Three syllables a second, on a pitch that wanders about 140 Hz. */
static double voice(double seconds)
{
    enum { HARMONICS = 24 };
    const double phase = 2 * M_PI * 140 * seconds + 30 * sin(2 * M_PI * 0.7 * seconds);
    double sum = 0;
    for (int h = 3; h <= HARMONICS; h++)
        sum += sin(h * phase) / h;
    return 0.5 * sum * pow(sin(3 * M_PI * seconds), 2);
}

static audio silence(void)
{
    return (audio){zeros((size_t)LENGTH * MICROPHONES, sizeof(float)), LENGTH, MICROPHONES, RATE};
}

/* Sample t of a distant source reaches each microphone `delay` samples after the one before. */
static void arrive(audio a, int t, int delay, double sample)
{
    for (int m = 0; m < MICROPHONES; m++, t += delay)
        if (t >= 0 && t < LENGTH)
            a.samples[t * MICROPHONES + m] = (float)sample;
}

scene simulate_scene(void)
{
    const scene s = {silence(), silence(), silence(),
                     .to_talker.vectors = zeros((size_t)BINS * MICROPHONES, sizeof(float complex))};
    uint32_t state = 1;
    double earlier[2] = {0};
    for (int t = 0; t < LENGTH; t++) {
        /* A hiss without the very lowest and highest tones, at which the two sides sound alike. */
        const double white = noise(&state), hiss = white - earlier[t % 2];
        earlier[t % 2] = white;
        arrive(s.talker, t, TALKER_DELAY, voice((double)t / RATE));
        arrive(s.interferer, t, INTERFERER_DELAY, 0.25 * hiss);
    }
    for (int i = 0; i < LENGTH * MICROPHONES; i++)
        s.mixture.samples[i] = (float)(s.talker.samples[i] + s.interferer.samples[i] +
                                       microphone_noise * noise(&state));
    for (int bin = 0; bin < BINS; bin++)
        for (int m = 0; m < MICROPHONES; m++)
            s.to_talker.vectors[bin * MICROPHONES + m] =
                cexp(-2 * M_PI * I * bin * m * TALKER_DELAY / WINDOW);
    return s;
}

void free_scene(scene *s)
{
    free(s->talker.samples);
    free(s->interferer.samples);
    free(s->mixture.samples);
    free(s->to_talker.vectors);
}
