/* An example ends at its first error, with a message. */
#ifndef EXAMPLES_FATAL_H
#define EXAMPLES_FATAL_H

#include <stddef.h>

_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `count` items, all zero. Never NULL. */
void *zeros(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
