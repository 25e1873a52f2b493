/* A queue's GPU, as the CUDA kernels' launchers see it. */
#ifndef KERNELS_CUDA_DEVICE_H
#define KERNELS_CUDA_DEVICE_H

#include "kernels/backend.h"

#include <cuda_runtime_api.h>

enum { SIDE_STREAMS = 8 };

typedef struct {
    device base;
    int ordinal;
    int capability; /* 90 for compute capability 9.0 */
    int multiprocessors;
    size_t shared_memory; /* the bytes that a block may have, once its kernel has opted in */
    bool reaches_pageable;

    /* All are made with the queue, so that a first call can be captured in a graph. */
    cudaStream_t own_stream; /* base.stream, until the caller sets another */
    cudaStream_t side_streams[SIDE_STREAMS];
    cudaEvent_t forked, finished;
    cudaMemPool_t pool;
} cuda_device;

/* Returns true on success. An error moves from CUDA's state to the outcome, with CUDA's text. */
C_LINKAGE bool cuda_check(outcome *o, cudaError_t error);

C_LINKAGE const kernel *const cuda_kernels[];
C_LINKAGE void cuda_sort(call *c, const sorting *s);

/* Whether the library holds code that the current device can run. */
C_LINKAGE bool cuda_has_kernels(void);

#endif
