#include "bench/cuda/empty_kernel.h"

#include <cuda_runtime.h>

static __global__ void do_nothing()
{
}

void launch_empty_kernel(void *stream)
{
    cudaLaunchConfig_t config = {};
    config.gridDim.x = config.gridDim.y = config.gridDim.z = 1;
    config.blockDim = config.gridDim;
    config.stream = (cudaStream_t)stream;
    (void)cudaLaunchKernelEx(&config, do_nothing);
}
