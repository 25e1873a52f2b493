/* The least that a call on a GPU can cost the host. */
#ifndef BENCH_CUDA_EMPTY_KERNEL_H
#define BENCH_CUDA_EMPTY_KERNEL_H

#include "aux/portable.h"

C_LINKAGE void launch_empty_kernel(void *stream);

#endif
