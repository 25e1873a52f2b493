/* Sound, in memory and in files. */
#ifndef BEAMFORMER_AUDIO_H
#define BEAMFORMER_AUDIO_H

#include <stddef.h>

typedef struct {
    float *samples; /* [length][channels] */
    size_t length;
    int channels, rate;
} audio;

/* Reads a file that is not empty, has only finite samples, and is small enough to hold. */
audio read_audio(const char *path);

/* Writes a WAV file of floats, in which nothing clips. */
void write_audio(const char *path, audio a);

/* The largest sample in size; NaN if any is. */
float peak_of(audio a);

/* The channel with the most energy. */
int loudest_channel(audio a);

/* Multiplies every sample by `gain`. */
void amplify(audio a, double gain);

#endif
