/* The CUDA back end apart from its kernels: the device, its streams and its memory. */
#include "kernels/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

/* CUDA keeps an error until it is read, and the caller would take it for one of their own. */
static bool succeeds(cudaError_t error)
{
    if (error != cudaSuccess)
        (void)cudaGetLastError();
    return error == cudaSuccess;
}

static shoal_status status_of(cudaError_t error)
{
    switch (error) {
    case cudaErrorMemoryAllocation:
        return SHOAL_OUT_OF_MEMORY;
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return SHOAL_NO_DRIVER;
    case cudaErrorNoDevice:
    case cudaErrorDevicesUnavailable:
    case cudaErrorNoKernelImageForDevice:
        return SHOAL_NO_DEVICE;
    default:
        return SHOAL_DEVICE_ERROR;
    }
}

bool cuda_check(outcome *o, cudaError_t error)
{
    if (succeeds(error))
        return true;
    fail(o, status_of(error), "CUDA reports: %s (%s)", cudaGetErrorString(error),
         cudaGetErrorName(error));
    return false;
}

static const cuda_device *gpu_of(const device *d)
{
    return (const cuda_device *)d;
}

/* Switching devices is slow, and seldom needed. */
static cudaError_t make_current(const cuda_device *gpu, int *previous)
{
    *previous = gpu->ordinal;
    const cudaError_t error = cudaGetDevice(previous);
    return error != cudaSuccess || *previous == gpu->ordinal ? error : cudaSetDevice(gpu->ordinal);
}

static void restore_current(const cuda_device *gpu, int previous)
{
    if (previous != gpu->ordinal)
        succeeds(cudaSetDevice(previous));
}

static int enter(device *d, outcome *o)
{
    int previous = 0;
    cuda_check(o, make_current(gpu_of(d), &previous));
    return previous;
}

static void leave(device *d, int previous)
{
    restore_current(gpu_of(d), previous);
}

static bool identify(cuda_device *gpu, outcome *o)
{
    struct cudaDeviceProp properties;
    if (!cuda_check(o, cudaGetDevice(&gpu->ordinal)) ||
        !cuda_check(o, cudaGetDeviceProperties(&properties, gpu->ordinal)))
        return false;
    gpu->capability = 10 * properties.major + properties.minor;
    gpu->multiprocessors = properties.multiProcessorCount;
    gpu->shared_memory = properties.sharedMemPerBlockOptin;
    gpu->reaches_pageable = properties.pageableMemoryAccess;
    gpu->base.backend = &cuda_backend;
    gpu->base.has_clusters = gpu->capability >= 90;
    gpu->base.round_bytes = 512 << 20;
    gpu->base.chip_table = gpu->capability == 90 ? hopper_table : NULL;
    (void)snprintf(gpu->base.name, sizeof gpu->base.name, "%s", properties.name);
    return true;
}

/* The queue's own stream is a blocking one, so that a plain cudaMemcpy is in order with it. */
static bool create_streams(cuda_device *gpu, outcome *o)
{
    if (!cuda_check(o, cudaStreamCreateWithFlags(&gpu->own_stream, cudaStreamDefault)))
        return false;
    gpu->base.stream = gpu->own_stream;
    for (int i = 0; i < SIDE_STREAMS; i++)
        if (!cuda_check(o, cudaStreamCreateWithFlags(&gpu->side_streams[i], cudaStreamNonBlocking)))
            return false;
    return cuda_check(o, cudaEventCreateWithFlags(&gpu->forked, cudaEventDisableTiming)) &&
           cuda_check(o, cudaEventCreateWithFlags(&gpu->finished, cudaEventDisableTiming));
}

/* A pool gives back what it holds above its threshold at every synchronization. The default pool's
 * threshold is the whole program's, so the queue has a pool of its own. */
static bool create_pool(cuda_device *gpu, outcome *o)
{
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = gpu->ordinal}};
    uint64_t all = UINT64_MAX;
    return cuda_check(o, cudaMemPoolCreate(&gpu->pool, &properties)) &&
           cuda_check(o, cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolAttrReleaseThreshold, &all));
}

/* Takes a half-made device too. */
static void destroy_handles(const cuda_device *gpu)
{
    if (gpu->pool)
        succeeds(cudaMemPoolDestroy(gpu->pool));
    if (gpu->forked)
        succeeds(cudaEventDestroy(gpu->forked));
    if (gpu->finished)
        succeeds(cudaEventDestroy(gpu->finished));
    for (int i = 0; i < SIDE_STREAMS && gpu->side_streams[i]; i++)
        succeeds(cudaStreamDestroy(gpu->side_streams[i]));
    if (gpu->own_stream)
        succeeds(cudaStreamDestroy(gpu->own_stream));
}

static shoal_status open_device(device **d)
{
    *d = NULL;
    cuda_device *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return SHOAL_OUT_OF_MEMORY;
    char message[MESSAGE_SIZE];
    outcome o = {"queue_create", SHOAL_OK, message};
    if (identify(gpu, &o) && create_streams(gpu, &o) &&
        cuda_check(&o, cuda_has_kernels() ? cudaSuccess : cudaErrorNoKernelImageForDevice) &&
        create_pool(gpu, &o)) {
        *d = &gpu->base;
        return SHOAL_OK;
    }
    destroy_handles(gpu);
    free(gpu);
    return o.status;
}

/* A caller's stream may be gone by now, and cudaDeviceSynchronize would break the captures of other
 * threads. Work on such a stream is over all the same: the queue has just released its log. */
static void close_device(device *d)
{
    const cuda_device *gpu = gpu_of(d);
    int previous = 0;
    succeeds(make_current(gpu, &previous));
    succeeds(cudaStreamSynchronize(gpu->own_stream));
    destroy_handles(gpu);
    restore_current(gpu, previous);
    free(d);
}

static void synchronize(device *d, outcome *o)
{
    cuda_check(o, cudaStreamSynchronize(d->stream));
}

/* Whether pinned memory or a peer's is mapped here: CUDA answers for the current device. */
static bool is_mapped(const cuda_device *gpu, const void *memory)
{
    struct cudaPointerAttributes attributes;
    int previous = 0;
    const bool mapped = succeeds(make_current(gpu, &previous)) &&
                        succeeds(cudaPointerGetAttributes(&attributes, memory)) &&
                        attributes.devicePointer == memory;
    restore_current(gpu, previous);
    return mapped;
}

static bool reaches(const device *d, const void *memory)
{
    const cuda_device *gpu = gpu_of(d);
    struct cudaPointerAttributes attributes;
    if (!succeeds(cudaPointerGetAttributes(&attributes, memory)))
        return false;
    switch (attributes.type) {
    case cudaMemoryTypeManaged:
        return true;
    case cudaMemoryTypeDevice:
        return attributes.device == gpu->ordinal || is_mapped(gpu, memory);
    case cudaMemoryTypeHost:
        return gpu->reaches_pageable || is_mapped(gpu, memory);
    default:
        return gpu->reaches_pageable;
    }
}

static void *allocate(device *, size_t bytes)
{
    void *memory = NULL;
    return succeeds(cudaMalloc(&memory, bytes)) ? memory : NULL;
}

/* cudaFree waits for the work on all of the device's streams. */
static void release(device *, void *memory, outcome *o)
{
    cuda_check(o, cudaFree(memory));
}

static void *allocate_scratch(void *context, size_t bytes, void *stream)
{
    const cuda_device *gpu = context;
    void *memory = NULL;
    return succeeds(cudaMallocFromPoolAsync(&memory, bytes, gpu->pool, stream)) ? memory : NULL;
}

static void release_scratch(void *, void *memory, void *stream)
{
    succeeds(cudaFreeAsync(memory, stream));
}

static void copy(device *d, void *to, const void *from, size_t bytes, outcome *o)
{
    cuda_check(o, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, d->stream));
}

static void clear(device *d, void *memory, size_t bytes, outcome *o)
{
    cuda_check(o, cudaMemsetAsync(memory, 0, bytes, d->stream));
}

static size_t scratch_for(const call *c, driver *run, const void *task, int count)
{
    call rehearsal = *c;
    rehearsal.rehearsal = true;
    rehearsal.members.count = count;
    rehearsal.scratch = (scratch){0};
    run(&rehearsal, task);
    return rehearsal.scratch.peak;
}

/* The members of a size class that go through its kernels at once. These counts leave no gaps in
 * scratch, so their difference tells what a member takes. */
static int round_size(const call *c, driver *run, const void *task)
{
    const size_t less = scratch_for(c, run, task, SCRATCH_ALIGNMENT);
    const size_t more = less > 0 ? scratch_for(c, run, task, 2 * SCRATCH_ALIGNMENT) : 0;
    const size_t each = (more == SIZE_MAX ? more : more - less) / SCRATCH_ALIGNMENT;
    const size_t fitting = each > 0 ? c->device->round_bytes / each : SIZE_MAX;
    return fitting < (size_t)c->members.count ? larger((int)fitting, 1) : c->members.count;
}

/* Each kernel takes all the members. But a size class may have any of them, and scratch for that
 * many of its order could be more than there is. It then goes over the positions in rounds. */
static void spread(call *c, driver *run, const void *task, double)
{
    const members all = c->members;
    const size_t mark = c->scratch.used;
    const int size = c->variable ? round_size(c, run, task) : all.count;
    for (int64_t first = 0; first < (c->rehearsal ? 1 : all.count); first += size) {
        c->members.first = (int)first;
        c->members.count = smaller(size, (int)(all.count - first));
        run(c, task);
        c->scratch.used = mark;
    }
    c->members = all;
}

/* Branch 0 stays on the device's stream. The others take the side streams in turn, each of which
 * has to wait for the fork only once. */
static void branch(call *c, int number)
{
    const cuda_device *gpu = gpu_of(c->device);
    c->follows_kernel = false;
    if (number == 0) {
        cuda_check(c->outcome, cudaEventRecord(gpu->forked, gpu->base.stream));
        return;
    }
    c->stream = gpu->side_streams[(number - 1) % SIDE_STREAMS];
    if (number <= SIDE_STREAMS)
        cuda_check(c->outcome, cudaStreamWaitEvent(c->stream, gpu->forked, 0));
}

/* This goes on after an error: the scratch is released next, and a capture cannot end with a stream
 * left out. One event serves all, since a wait takes the event as it is at that moment. */
static void join(call *c, int branches)
{
    const cuda_device *gpu = gpu_of(c->device);
    c->stream = gpu->base.stream;
    for (int i = 0; i < smaller(branches - 1, SIDE_STREAMS); i++)
        if (cuda_check(c->outcome, cudaEventRecord(gpu->finished, gpu->side_streams[i])))
            cuda_check(c->outcome, cudaStreamWaitEvent(c->stream, gpu->finished, 0));
}

const backend cuda_backend = {
    .kind = SHOAL_CUDA,
    .kernels = cuda_kernels,
    .table = cuda_table,
    .open = open_device,
    .close = close_device,
    .enter = enter,
    .leave = leave,
    .sync = synchronize,
    .reaches = reaches,
    .allocate = allocate,
    .release = release,
    .pool = {.allocate = allocate_scratch, .release = release_scratch},
    .copy = copy,
    .clear = clear,
    .sort = cuda_sort,
    .spread = spread,
    .branch = branch,
    .join = join,
};
