/* What the bench says on stderr, and how it gives up. */
#ifndef BENCH_MESSAGES_H
#define BENCH_MESSAGES_H

#include <stddef.h>

enum { CACHE_LINE = 64 };
enum { EXIT_BAD_ROW = 1, EXIT_REFUSED = 2, EXIT_MISSED = 3 };

/* Where a piece of input came from: an option or a file, and a line if that is not 0. */
typedef struct {
    const char *source;
    int line;
} origin;

[[gnu::format(printf, 1, 2)]]
void note(const char *format, ...);

/* Ends the program over bad input. */
[[gnu::format(printf, 2, 3)]] [[noreturn]] void refuse(origin at, const char *format, ...);

/* calloc and realloc that end the program when the host has no memory left. */
void *host_array(size_t count, size_t size);
void *host_resize(void *array, size_t count, size_t size);

/* Memory that is kept for its next use, so that a peer allocates in its warm-up only. */
typedef struct {
    void *data;
    size_t bytes;
} buffer;

/* Makes it at least this large, losing its content. It starts on a cache line. */
void *room_in(buffer *b, size_t bytes);

/* A copy of the first `length` characters of `text`. */
char *host_string(const char *text, size_t length);

#endif
