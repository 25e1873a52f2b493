/* The minimum-variance distortionless beamformer. For the snapshots X of one bin and block, and the
 * steering vector d of that bin, its weights are w = R^-1 d / (d^H R^-1 d), with R = X X^H loaded
 * on the diagonal. The output w^H x keeps what arrives as d does, and as little else as it can. */
#ifndef BEAMFORMER_MVDR_H
#define BEAMFORMER_MVDR_H

#include "stft.h"

#include <shoal.h>

/* Where to listen. */
typedef struct {
    float complex *vectors; /* [BINS][channels], of any length but 0 */
    int reference;          /* the output is the source as this channel hears it */
} steering;

typedef struct {
    float complex *weights; /* [solves][channels] */
    int solves;             /* BINS times the blocks */
    double seconds;         /* that the solves took */
    double worst_residual;  /* |R y - d| / (trace(R) |y|), for each y = R^-1 d */
} beamformer;

/* Steers at the strongest source, for an array of unknown geometry. */
steering estimate_steering(shoal_queue *queue, spectrogram x, int reference);

/* The samples behind `x` should peak near 1. */
beamformer design_mvdr(shoal_queue *queue, spectrogram x, steering d);

/* One channel: w^H x for each snapshot. */
spectrogram beamform(const beamformer *b, spectrogram x);

#endif
