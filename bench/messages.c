#include "bench/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(origin at, const char *format, va_list values)
{
    fputs("shoal-bench: ", stderr);
    if (at.line > 0)
        fprintf(stderr, "%s, line %d: ", at.source, at.line);
    else if (at.source)
        fprintf(stderr, "%s: ", at.source);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say((origin){0}, format, values);
    va_end(values);
}

void refuse(origin at, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(at, format, values);
    va_end(values);
    exit(EXIT_REFUSED);
}

static void *or_give_up(void *memory)
{
    if (!memory)
        refuse((origin){0}, "the host is out of memory");
    return memory;
}

void *host_array(size_t count, size_t size)
{
    return or_give_up(calloc(count > 0 ? count : 1, size));
}

void *host_resize(void *array, size_t count, size_t size)
{
    return or_give_up(reallocarray(array, count > 0 ? count : 1, size));
}

void *room_in(buffer *b, size_t bytes)
{
    if (bytes > b->bytes) {
        free(b->data);
        b->bytes = bytes + -bytes % CACHE_LINE;
        b->data = or_give_up(aligned_alloc(CACHE_LINE, b->bytes));
    }
    return b->data;
}

char *host_string(const char *text, size_t length)
{
    return or_give_up(strndup(text, length));
}
