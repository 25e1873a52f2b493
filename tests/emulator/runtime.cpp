/* CUDA's runtime calls, for one device. */
#include "scheduler.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <span>
#include <stdlib.h>

/* Streams, events and pools are allocations, so ASan reports those that leak or are used too late.
 */
struct emulated_handle {
    char alive;
};

constexpr int DEFAULT_SHARED_BYTES = 48 << 10;
constexpr size_t MAX_POISONED_BYTES = 16 << 20; /* huge operands are sparse, and must stay so */

struct chip {
    const char *name;
    int major, minor, shared_bytes;
    cudaError_t presence;
    size_t memory_bytes;
};

/* SHOAL_EMULATOR_CHIP names one; the default is the first. */
static const chip &emulated_chip()
{
    static const chip chips[] = {{"sm_90", 9, 0, 227 << 10, cudaSuccess, size_t(32) << 30},
                                 {"sm_89", 8, 9, 99 << 10, cudaSuccess, size_t(512) << 20},
                                 {"no_driver", 0, 0, 0, cudaErrorInsufficientDriver, 0},
                                 {"no_device", 0, 0, 0, cudaErrorNoDevice, 0}};
    const char *name = getenv("SHOAL_EMULATOR_CHIP");
    for (const chip &c : chips)
        if (!name || strcmp(name, c.name) == 0)
            return c;
    emulator::fault("SHOAL_EMULATOR_CHIP is %s, which is no chip", name);
}

struct region {
    size_t bytes;
    cudaMemoryType type;
};

static std::mutex tables;
static std::map<uintptr_t, region> regions;       /* by key_of their first byte */
static std::map<const void *, int> shared_limits; /* by kernel */
static thread_local cudaError_t last_error;

/* Disguises an address, so that the table does not hide a leak from ASan. It reverses the order. */
static uintptr_t key_of(const void *memory)
{
    return ~uintptr_t(memory);
}

static cudaError_t require(bool condition, cudaError_t error)
{
    return condition ? cudaSuccess : last_error = error;
}

cudaError_t cudaGetLastError()
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t)
{
    return "emulated";
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
    case cudaErrorInvalidValue:
        return "invalid argument";
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorInvalidConfiguration:
        return "the grid or the block is empty or too large";
    case cudaErrorInvalidResourceHandle:
        return "invalid resource handle";
    default:
        return error == cudaSuccess ? "no error" : "invalid device";
    }
}

cudaError_t cudaGetDevice(int *ordinal)
{
    *ordinal = 0;
    return require(emulated_chip().presence == cudaSuccess, emulated_chip().presence);
}

cudaError_t cudaSetDevice(int ordinal)
{
    return require(ordinal == 0, cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int ordinal)
{
    const chip &c = emulated_chip();
    *properties = {"emulated GPU", c.major, c.minor, 2, false, size_t(c.shared_bytes)};
    return require(ordinal == 0, cudaErrorInvalidDevice);
}

static cudaError_t create(emulated_handle **handle)
{
    *handle = new emulated_handle{true};
    return cudaSuccess;
}

/* This file is not instrumented, so the read goes through a function that ASan intercepts. */
static cudaError_t use(const emulated_handle *handle)
{
    return require(handle && memchr(handle, true, sizeof *handle), cudaErrorInvalidResourceHandle);
}

static cudaError_t use_stream(cudaStream_t stream)
{
    return stream ? use(stream) : cudaSuccess;
}

static cudaError_t destroy(emulated_handle *handle)
{
    const cudaError_t error = use(handle);
    delete handle;
    return error;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned)
{
    return create(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return destroy(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return use_stream(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned)
{
    return std::max(use_stream(stream), use(event));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned)
{
    return create(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return destroy(event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return std::max(use_stream(stream), use(event));
}

static cudaError_t add_region(const void *memory, region r)
{
    const std::lock_guard lock(tables);
    return require(regions.emplace(key_of(memory), r).second, cudaErrorInvalidValue);
}

static cudaError_t remove_region(const void *memory)
{
    const std::lock_guard lock(tables);
    return require(regions.erase(key_of(memory)), cudaErrorInvalidValue);
}

static size_t free_bytes()
{
    const std::lock_guard lock(tables);
    size_t used = 0;
    for (const auto &[key, r] : regions)
        used += r.type == cudaMemoryTypeDevice ? r.bytes : 0;
    return emulated_chip().memory_bytes - std::min(used, emulated_chip().memory_bytes);
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    if (bytes > free_bytes() || posix_memalign(memory, 256, bytes) != 0)
        return last_error = cudaErrorMemoryAllocation;
    memset(*memory, emulator::POISON, std::min(bytes, MAX_POISONED_BYTES));
    return add_region(*memory, {bytes, cudaMemoryTypeDevice});
}

cudaError_t cudaFree(void *memory)
{
    const cudaError_t error = memory ? remove_region(memory) : cudaSuccess;
    if (error == cudaSuccess)
        free(memory);
    return error;
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned)
{
    return add_region(memory, {bytes, cudaMemoryTypeHost});
}

cudaError_t cudaHostUnregister(void *memory)
{
    return remove_region(memory);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *memory)
{
    const std::lock_guard lock(tables);
    const auto below = regions.lower_bound(key_of(memory));
    if (below != regions.end() && below->first - key_of(memory) < below->second.bytes)
        *attributes = {below->second.type, 0, memory};
    else
        *attributes = {cudaMemoryTypeUnregistered, -1, nullptr};
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind,
                            cudaStream_t stream)
{
    memcpy(to, from, bytes);
    return use_stream(stream);
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream)
{
    memset(memory, value, bytes);
    return use_stream(stream);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *)
{
    return create(pool);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    return destroy(pool);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr, void *)
{
    return use(pool);
}

cudaError_t cudaMallocFromPoolAsync(void **memory, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    const cudaError_t error = std::max(use_stream(stream), use(pool));
    return error == cudaSuccess ? cudaMalloc(memory, bytes) : error;
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    return std::max(use_stream(stream), cudaFree(memory));
}

static int shared_limit(const void *kernel)
{
    const std::lock_guard lock(tables);
    return shared_limits.try_emplace(kernel, DEFAULT_SHARED_BYTES).first->second;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute name, int value)
{
    if (name != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value < 0 || value > emulated_chip().shared_bytes)
        return last_error = cudaErrorInvalidValue;
    const std::lock_guard lock(tables);
    shared_limits[kernel] = value;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel)
{
    *attributes = {shared_limit(kernel)};
    return cudaSuccess;
}

static thread_local bool may_be_early;

void emulated_await_earlier_kernels()
{
    may_be_early = false;
}

cudaError_t emulator::launch(const void *kernel, const cudaLaunchConfig_t &config,
                             void (*thread)(const void *), const void *arguments)
{
    const unsigned blocks = config.gridDim.x, threads = config.blockDim.x;
    if (blocks < 1 || blocks > INT32_MAX || threads < 1 || threads > MAX_THREADS)
        return last_error = cudaErrorInvalidConfiguration;
    if (config.dynamicSmemBytes > size_t(shared_limit(kernel)))
        return last_error = cudaErrorInvalidValue;
    unsigned cluster = 1;
    may_be_early = false;
    for (const cudaLaunchAttribute &a : std::span(config.attrs, config.numAttrs))
        if (a.id == cudaLaunchAttributeClusterDimension)
            cluster = a.val.clusterDim.x;
        else
            may_be_early = true;
    if (cluster > (emulated_chip().major >= 9 ? MAX_CLUSTER : 1) || blocks % cluster != 0)
        return last_error = cudaErrorInvalidConfiguration;
    const cudaError_t error = use_stream(config.stream);
    if (error == cudaSuccess)
        run_grid(blocks, cluster, threads, config.dynamicSmemBytes, thread, arguments);
    if (error == cudaSuccess && may_be_early)
        fault("the grid may start early, but does not wait for the one before it");
    return error;
}
