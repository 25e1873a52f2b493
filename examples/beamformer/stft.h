/* The short-time Fourier transform, and its inverse. */
#ifndef BEAMFORMER_STFT_H
#define BEAMFORMER_STFT_H

#include "audio.h"

#include <complex.h>

enum {
    WINDOW = 512, /* samples in a frame; frames overlap by half */
    BINS = WINDOW / 2 + 1,
    BLOCK = 32 /* frames that share one set of weights: half a second at 16 kHz */
};

/* In this order, the snapshots of each bin and block are a column-major channels x BLOCK matrix,
 * and these matrices lie end to end: a strided batch. */
typedef struct {
    float complex *values; /* [BINS][frames][channels] */
    int frames;            /* a multiple of BLOCK, padded with silence */
    int channels;
} spectrogram;

spectrogram analyze(audio a);

/* The first `length` samples of the sound. */
audio synthesize(spectrogram s, size_t length, int rate);

#endif
