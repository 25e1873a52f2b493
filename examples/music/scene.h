/* A simulated line of sensors, half a wavelength apart, and the far sources that it hears. */
#ifndef MUSIC_SCENE_H
#define MUSIC_SCENE_H

#include <complex.h>

enum { SENSORS = 12, SOURCES = 3 };

/* The sines of the angles from broadside, in ascending order. */
typedef struct {
    double sines[SOURCES];
} directions;

typedef struct {
    int count, snapshots;
    float complex *samples; /* [count][SENSORS][snapshots] */
    directions *truth;
} scenes;

/* What a sensor receives of a wave of amplitude 1. */
double complex response(int sensor, double sine);

/* Each scene has its own directions. `snr` is that of one source at one sensor, in decibels. */
scenes simulate(int count, int snapshots, double snr);

#endif
