#include "audio.h"

#include "../common/fatal.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>

/* The whole recording is transformed at once, which takes some 20 bytes a sample. */
enum { MAX_CHANNELS = 64, MAX_SAMPLES = 1 << 27 };

audio read_audio(const char *path)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    if (!file)
        fatal("cannot read %s: %s", path, sf_strerror(NULL));
    if (info.channels > MAX_CHANNELS)
        fatal("%s has %d channels, and the limit is %d", path, info.channels, MAX_CHANNELS);
    if (info.frames > MAX_SAMPLES / info.channels)
        fatal("%s is too long: the limit is %d samples a channel", path,
              MAX_SAMPLES / info.channels);
    if (info.frames <= 0)
        fatal("%s has no samples", path);

    const audio a = {zeros((size_t)(info.frames * info.channels), sizeof(float)),
                     (size_t)info.frames, info.channels, info.samplerate};
    if (sf_readf_float(file, a.samples, info.frames) != info.frames)
        fatal("cannot read %s: it ends early, or is damaged", path);
    sf_close(file);
    if (!isfinite(peak_of(a)))
        fatal("%s has samples that are not finite in single precision", path);
    return a;
}

void write_audio(const char *path, audio a)
{
    const float peak = peak_of(a);
    if (!isfinite(peak))
        fatal("the output is too loud for single precision");
    SF_INFO info = {
        .samplerate = a.rate, .channels = a.channels, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    const sf_count_t length = (sf_count_t)a.length;
    if (!file || sf_writef_float(file, a.samples, length) != length)
        fatal("cannot write %s: %s", path, sf_strerror(file));
    const int error = sf_close(file);
    if (error)
        fatal("cannot write %s: %s", path, sf_error_number(error));
    if (peak > 1)
        fprintf(stderr, "beamformer: %s peaks %.1f dB above full scale; a player may clip it\n",
                path, 20 * log10f(peak));
}

float peak_of(audio a)
{
    float peak = 0;
    for (size_t i = 0; i < a.length * a.channels; i++)
        if (fabsf(a.samples[i]) > peak || isnan(a.samples[i]))
            peak = fabsf(a.samples[i]);
    return peak;
}

int loudest_channel(audio a)
{
    int loudest = 0;
    double most = 0;
    for (int c = 0; c < a.channels; c++) {
        double energy = 0;
        for (size_t t = 0; t < a.length; t++)
            energy += pow(a.samples[t * a.channels + c], 2);
        if (energy > most) {
            most = energy;
            loudest = c;
        }
    }
    return loudest;
}

void amplify(audio a, double gain)
{
    for (size_t i = 0; i < a.length * a.channels; i++)
        a.samples[i] = (float)(a.samples[i] * gain);
}
