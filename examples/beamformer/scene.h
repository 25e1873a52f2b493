/* A simulated line of microphones, with a talker on one side and an interferer on the other. */
#ifndef BEAMFORMER_SCENE_H
#define BEAMFORMER_SCENE_H

#include "mvdr.h"

typedef struct {
    audio talker, interferer; /* each alone, as the array hears it */
    audio mixture;            /* both, and the microphones' own noise */
    steering to_talker;
} scene;

scene simulate_scene(void);
void free_scene(scene *s);

#endif
