/* Directions of arrival by MUSIC, with Shoal. */
#ifndef MUSIC_MUSIC_H
#define MUSIC_MUSIC_H

#include "scene.h"

#include <shoal.h>

/* Returns the directions in each scene; one that is not found is NaN. `seconds` becomes the time of
 * the covariances and their eigenvectors. */
directions *locate(shoal_queue *queue, const scenes *heard, double *seconds);

#endif
