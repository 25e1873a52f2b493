/* Beamforms a microphone array, with one small solve for each frequency bin and block of time.
 * mvdr.c is the part that uses Shoal. */
#include "../common/device.h"
#include "../common/fatal.h"
#include "mvdr.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: beamformer [--cpu] [IN.wav [OUT.wav]]\n"
    "\n"
    "Beamforms a multichannel recording by MVDR, and writes one channel of floats to OUT.wav,\n"
    "if that is given. It steers at the strongest source: in each frequency bin, along the\n"
    "principal eigenvector of the whole recording's covariance.\n"
    "With no file, it simulates a talker and an interferer, and measures what it gains.\n"
    "\n"
    "  --cpu  run on the CPU even if there is a GPU\n";

typedef struct {
    shoal_backend backend;
    const char *input, *output;
} options;

static bool same_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static options read_options(int argc, char **argv)
{
    options o = {.backend = SHOAL_AUTO};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        }
        if (strcmp(argv[i], "--cpu") == 0)
            o.backend = SHOAL_CPU;
        else if (argv[i][0] == '-' || o.output)
            fatal("unexpected argument %s; see --help", argv[i]);
        else if (o.input)
            o.output = argv[i];
        else
            o.input = argv[i];
    }
    if (o.output && same_file(o.input, o.output))
        fatal("the output %s would overwrite the input", o.output);
    return o;
}

static void print_report(const shoal_queue *queue, audio a, const beamformer *b)
{
    printf("input:          %d x %zu samples at %d Hz\n", a.channels, a.length, a.rate);
    printf("device:         %s\n", shoal_queue_device(queue));
    printf("solves:         %d of order %d, with %d snapshots each\n", b->solves, a.channels,
           BLOCK);
    printf("time:           %.3f ms, or %.1f ns a solve\n", 1e3 * b->seconds,
           1e9 * b->seconds / b->solves);
    printf("worst residual: %.1e\n", b->worst_residual);
}

static void process_recording(shoal_queue *queue, const char *input, const char *output)
{
    const audio in = read_audio(input);
    if (in.channels == 1)
        fprintf(stderr, "beamformer: %s has one channel, which passes through unchanged\n", input);

    /* At a peak of 1, covariances neither overflow nor sink under the absolute loading. */
    const double peak = peak_of(in);
    if (peak > 0)
        amplify(in, 1 / peak);

    const spectrogram x = analyze(in);
    const steering d = estimate_steering(queue, x, loudest_channel(in));
    const beamformer b = design_mvdr(queue, x, d);
    print_report(queue, in, &b);

    const spectrogram y = beamform(&b, x);
    const audio out = synthesize(y, in.length, in.rate);
    amplify(out, peak);
    if (output)
        write_audio(output, out);
    printf("output:         %s\n", output ? output : "not written, since no file was named");

    free(out.samples);
    free(y.values);
    free(b.weights);
    free(d.vectors);
    free(x.values);
    free(in.samples);
}

/* Of the first channel, in decibels. */
static double level(spectrogram s)
{
    double energy = 0;
    for (size_t k = 0; k < (size_t)BINS * s.frames; k++)
        energy += pow(cabsf(s.values[k * s.channels]), 2);
    return 10 * log10(energy);
}

/* What the beamformer does to one source alone, in decibels. */
static double response(const beamformer *b, audio source)
{
    const spectrogram x = analyze(source);
    const spectrogram y = beamform(b, x);
    const double change = level(y) - level(x);
    free(y.values);
    free(x.values);
    return change;
}

static void process_simulation(shoal_queue *queue)
{
    scene s = simulate_scene();
    const spectrogram x = analyze(s.mixture);
    const beamformer b = design_mvdr(queue, x, s.to_talker);
    puts("A simulated array hears a talker and an interferer, 60 degrees apart.");
    print_report(queue, s.mixture, &b);

    const double talker = response(&b, s.talker), interferer = response(&b, s.interferer);
    printf("SIR gain:       %.1f dB (talker %+.1f dB, interferer %+.1f dB)\n", talker - interferer,
           talker, interferer);

    free(b.weights);
    free(x.values);
    free_scene(&s);
}

int main(int argc, char **argv)
{
    const options o = read_options(argc, argv);
    shoal_queue *queue = open_queue(o.backend);
    if (o.input)
        process_recording(queue, o.input, o.output);
    else
        process_simulation(queue);
    shoal_queue_destroy(queue);
    return EXIT_SUCCESS;
}
