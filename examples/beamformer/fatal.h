/* The example ends at its first error, with a message. */
#ifndef BEAMFORMER_FATAL_H
#define BEAMFORMER_FATAL_H

#include <stddef.h>

_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `count` items, all zero. Never NULL. */
void *zeros(size_t count, size_t size);

#endif
