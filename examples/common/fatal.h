/* An example ends at its first error, with a message. */
#ifndef EXAMPLES_FATAL_H
#define EXAMPLES_FATAL_H

#include <stddef.h>

[[gnu::format(printf, 1, 2)]] [[noreturn]] void fatal(const char *format, ...);

/* `count` items, all zero. Never NULL. */
void *zeros(size_t count, size_t size) [[gnu::returns_nonnull]];

#endif
