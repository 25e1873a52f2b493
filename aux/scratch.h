/* A call's scratch memory. Every call is first rehearsed with no memory, which only measures how
 * much it takes; so no routine needs a formula for its workspace. */
#ifndef AUX_SCRATCH_H
#define AUX_SCRATCH_H

#include "aux/portable.h"

enum { SCRATCH_ALIGNMENT = 256 };

/* A stack: restore `used` to an earlier value to give back what was taken since. */
typedef struct {
    char *memory; /* aligned; NULL in a rehearsal */
    size_t used, peak;
} scratch;

/* Room for `count` items of `size` bytes, of any content; NULL in a rehearsal. Sizes that overflow
 * leave `peak` at SIZE_MAX, which no allocator can give. */
C_LINKAGE void *scratch_take(scratch *s, size_t count, size_t size);

#endif
