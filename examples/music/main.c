/* Finds directions of arrival in thousands of simulated scenes, with one small eigenproblem each.
 * music.c is the part that uses Shoal. */
#include "../common/device.h"
#include "../common/fatal.h"
#include "music.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: music [--cpu] [--snapshots COUNT] [--snr DECIBELS]\n"
    "\n"
    "Simulates a line of sensors that hears a few sources, finds their directions by MUSIC, and\n"
    "compares them with the true ones. It fails if any is off by more than a degree.\n"
    "\n"
    "  --snapshots COUNT  of each scene, from 3 to 2000; the default is 100\n"
    "  --snr DECIBELS     of each source at each sensor, from -100 to 100; the default is 10\n"
    "  --cpu              run on the CPU even if there is a GPU\n";

enum { SCENES = 2000 };
static const double tolerance = 1; /* degrees */

typedef struct {
    shoal_backend backend;
    int snapshots;
    double snr;
} options;

static double read_number(const char *option, const char *text, double least, double most)
{
    char *end = NULL;
    const double x = text ? strtod(text, &end) : NAN;
    if (!text || end == text || *end != '\0' || !(x >= least && x <= most))
        fatal("%s needs a number from %g to %g", option, least, most);
    return x;
}

static options read_options(int argc, char **argv)
{
    options o = {.backend = SHOAL_AUTO, .snapshots = 100, .snr = 10};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        }
        if (strcmp(word, "--cpu") == 0)
            o.backend = SHOAL_CPU;
        else if (strcmp(word, "--snapshots") == 0)
            o.snapshots = (int)read_number(word, argv[++i], SOURCES, 2000);
        else if (strcmp(word, "--snr") == 0)
            o.snr = read_number(word, argv[++i], -100, 100);
        else
            fatal("unexpected argument %s; see --help", word);
    }
    return o;
}

static double degrees(double sine)
{
    return asin(sine) * 180 / M_PI;
}

static void print_directions(const char *label, const directions *d)
{
    printf("%-13s", label);
    for (int s = 0; s < SOURCES; s++)
        printf(" %+.2f", degrees(d->sines[s]));
    puts(" degrees");
}

static void compare(const scenes *heard, const directions *found)
{
    const int count = heard->count * SOURCES;
    double squares = 0, worst = 0;
    int missed = 0;
    for (int b = 0; b < heard->count; b++)
        for (int s = 0; s < SOURCES; s++) {
            const double error = degrees(found[b].sines[s]) - degrees(heard->truth[b].sines[s]);
            missed += !(fabs(error) <= tolerance);
            squares += error * error;
            worst = fmax(worst, fabs(error));
        }
    print_directions("first scene:", heard->truth);
    print_directions("found at:", found);
    if (missed > 0)
        fatal("%d of %d directions are off by more than %g degree", missed, count, tolerance);
    printf("RMS error:    %.4f degrees\n", sqrt(squares / count));
    printf("worst error:  %.4f degrees\n", worst);
}

int main(int argc, char **argv)
{
    const options o = read_options(argc, argv);
    const scenes heard = simulate(SCENES, o.snapshots, o.snr);
    shoal_queue *queue = open_queue(o.backend);
    double seconds = 0;
    directions *found = locate(queue, &heard, &seconds);

    printf("A simulated line of %d sensors hears %d sources, at %g dB.\n", SENSORS, SOURCES, o.snr);
    printf("device:       %s\n", shoal_queue_device(queue));
    printf("scenes:       %d, of %d snapshots each\n", heard.count, heard.snapshots);
    printf("time:         %.3f ms, or %.0f ns a covariance with its eigenvectors\n", 1e3 * seconds,
           1e9 * seconds / heard.count);
    compare(&heard, found);

    free(found);
    free(heard.truth);
    free(heard.samples);
    shoal_queue_destroy(queue);
    return EXIT_SUCCESS;
}
