#include "fatal.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal(const char *format, ...)
{
    fflush(stdout); /* so that the message comes last in a shared log */
    va_list values;
    va_start(values, format);
    vwarnx(format, values);
    va_end(values);
    exit(EXIT_FAILURE);
}

void *zeros(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}
