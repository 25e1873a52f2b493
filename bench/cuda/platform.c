/* An NVIDIA GPU: events on the queue's stream, and as the peer cuBLAS and cuSOLVER.
 * An error of CUDA's surfaces at the queue's next synchronization. */
#include "bench/cuda/empty_kernel.h"
#include "bench/cuda/libraries.h"

#include <math.h>

static cudaEvent_t start_event, stop_event;

void start_cuda(void)
{
    cublasHandle_t handle = NULL;
    if (cudaFree(NULL) == cudaSuccess && cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS)
        (void)cublasDestroy(handle);
    (void)cudaGetLastError(); /* making the queue finds and names any fault */
}

static bool run_peer_from(const workload *w, const peer_library *library, int member, peer_way way)
{
    peer_call p = peer_call_for(w, library, way);
    aim_peer_call(&p, w, member);
    p.integers = w->info + member;
    if (w->c.routine->peer(&p))
        return true;
    (void)cudaGetLastError(); /* or the next launch of Shoal's would take it for its own */
    return false;
}

static bool run_peer(const workload *w, level l, peer_way way)
{
    if (!way.in_turn && (w->members.orders || w->c.routine->of_fronts))
        return false;
    if (!open_blas(shoal_queue_stream(w->machine->queue)))
        return false;
    if (!way.in_turn)
        return run_peer_from(w, &batched, 0, way);
    for (int b = l.first; b < l.first + l.count; b++)
        if (shape_of_member(w, b).n > w->peer_omits && !run_peer_from(w, &unbatched, b, way))
            return false;
    return true;
}

static void launch_nothing(shoal_queue *queue)
{
    launch_empty_kernel(shoal_queue_stream(queue));
}

static void copy(shoal_queue *queue, void *to, const void *from, size_t bytes)
{
    (void)cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, shoal_queue_stream(queue));
}

static void start_clock(shoal_queue *queue)
{
    if (!start_event) {
        (void)cudaEventCreate(&start_event);
        (void)cudaEventCreate(&stop_event);
    }
    (void)cudaEventRecord(start_event, shoal_queue_stream(queue));
}

static double stop_clock(shoal_queue *queue)
{
    float milliseconds = 0;
    if (cudaEventRecord(stop_event, shoal_queue_stream(queue)) != cudaSuccess ||
        cudaEventSynchronize(stop_event) != cudaSuccess ||
        cudaEventElapsedTime(&milliseconds, start_event, stop_event) != cudaSuccess)
        return NAN;
    return milliseconds * 1e3;
}

const platform cuda_platform = {
    .peer_name = "cuBLAS and cuSOLVER",
    .peer_takes_pointers = true,
    .launch_us = 5,
    .enough_us = 200000,
    .single_speedup = 1, /* the tensor cores serve double precision only */
    .batch_entries = 1 << 27,
    .batch_members = 1 << 20,
    .copy_mib = 2048,
    .gemm_order = 1024,
    .gemm_count = 64,
    .copy = copy,
    .start_clock = start_clock,
    .stop_clock = stop_clock,
    .run_peer = run_peer,
    .launch_nothing = launch_nothing,
};
