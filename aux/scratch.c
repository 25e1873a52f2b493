#include "aux/scratch.h"

#include <stdckdint.h>

void *scratch_take(scratch *s, size_t count, size_t size)
{
    const size_t start = s->used;
    size_t bytes = 0;
    if (ckd_mul(&bytes, count, size) || ckd_add(&s->used, start, bytes) ||
        ckd_add(&s->used, s->used, -s->used % SCRATCH_ALIGNMENT))
        s->used = SIZE_MAX;
    if (s->used > s->peak)
        s->peak = s->used;
    return s->memory ? s->memory + start : NULL;
}
