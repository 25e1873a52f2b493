#include "fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("beamformer: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(EXIT_FAILURE);
}

void *zeros(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}
