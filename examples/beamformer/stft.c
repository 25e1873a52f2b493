#include "stft.h"

#include "../common/fatal.h"

#include <fftw3.h>
#include <math.h>

enum { HOP = WINDOW / 2 };

/* Applied on the way in and again on the way out, a sine window overlaps to exactly 1. */
static float window(int i)
{
    return sinf((float)M_PI * ((float)i + 0.5F) / WINDOW);
}

/* Sample i of a frame, or NULL beyond the sound. The first frame starts a hop early, so that two
 * frames cover every sample. */
static float *sample_at(audio a, int frame, int i, int channel)
{
    const ptrdiff_t t = (ptrdiff_t)(frame - 1) * HOP + i;
    return t >= 0 && (size_t)t < a.length ? &a.samples[t * a.channels + channel] : NULL;
}

static float complex *value_at(spectrogram s, int bin, int frame, int channel)
{
    return &s.values[((size_t)bin * s.frames + frame) * s.channels + channel];
}

spectrogram analyze(audio a)
{
    const int needed = (int)((a.length + HOP - 1) / HOP) + 1;
    spectrogram s = {.frames = (needed + BLOCK - 1) / BLOCK * BLOCK, .channels = a.channels};
    s.values = zeros((size_t)BINS * s.frames * s.channels, sizeof *s.values);

    float wave[WINDOW];
    float complex spectrum[BINS];
    fftwf_plan plan = fftwf_plan_dft_r2c_1d(WINDOW, wave, spectrum, FFTW_ESTIMATE);
    for (int frame = 0; frame < needed; frame++)
        for (int c = 0; c < a.channels; c++) {
            for (int i = 0; i < WINDOW; i++) {
                const float *sample = sample_at(a, frame, i, c);
                wave[i] = sample ? *sample * window(i) : 0;
            }
            fftwf_execute(plan);
            for (int bin = 0; bin < BINS; bin++)
                *value_at(s, bin, frame, c) = spectrum[bin];
        }
    fftwf_destroy_plan(plan);
    return s;
}

audio synthesize(spectrogram s, size_t length, int rate)
{
    const audio a = {zeros(length * s.channels, sizeof(float)), length, s.channels, rate};

    float wave[WINDOW];
    float complex spectrum[BINS];
    fftwf_plan plan = fftwf_plan_dft_c2r_1d(WINDOW, spectrum, wave, FFTW_ESTIMATE);
    for (int frame = 0; frame < s.frames; frame++)
        for (int c = 0; c < s.channels; c++) {
            for (int bin = 0; bin < BINS; bin++)
                spectrum[bin] = *value_at(s, bin, frame, c);
            fftwf_execute(plan);
            for (int i = 0; i < WINDOW; i++) {
                float *sample = sample_at(a, frame, i, c);
                if (sample)
                    *sample += wave[i] * window(i) / WINDOW;
            }
        }
    fftwf_destroy_plan(plan);
    return a;
}
