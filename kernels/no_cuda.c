/* Stands in for kernels/cuda/ in a build without CUDA. */
#include "kernels/backend.h"

static shoal_status refuse(device **d)
{
    *d = NULL;
    return SHOAL_NOT_BUILT;
}

const backend cuda_backend = {.kind = SHOAL_CUDA, .open = refuse};
