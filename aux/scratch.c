#include "aux/scratch.h"

void *scratch_take(scratch *s, size_t count, size_t size)
{
    const size_t start = s->used;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        __builtin_add_overflow(start, bytes, &s->used) ||
        __builtin_add_overflow(s->used, -s->used % SCRATCH_ALIGNMENT, &s->used))
        s->used = SIZE_MAX;
    if (s->used > s->peak)
        s->peak = s->used;
    return s->memory ? s->memory + start : NULL;
}
