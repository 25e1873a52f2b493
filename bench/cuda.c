/* An NVIDIA GPU: events on the queue's stream, and as the peer the batched calls of cuBLAS and
 * cuSOLVER. An error of CUDA's surfaces at the queue's next synchronization. */
#include "bench/workload.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <math.h>

/* Calls the function of the right precision, and tells whether it succeeded. */
#define SUCCEEDS(type, library, name, ...)                                                         \
    (((type) == SHOAL_S   ? library##S##name(__VA_ARGS__)                                          \
      : (type) == SHOAL_D ? library##D##name(__VA_ARGS__)                                          \
      : (type) == SHOAL_C ? library##C##name(__VA_ARGS__)                                          \
                          : library##Z##name(__VA_ARGS__)) == 0)

/* Each is made when it is first needed, which is in a warm-up, and lasts as long as the program. */
static cudaEvent_t start_event, stop_event;
static cublasHandle_t blas;
static cusolverDnHandle_t solver;

static bool open_blas(cudaStream_t stream)
{
    return blas || (cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS &&
                    cublasSetStream(blas, stream) == CUBLAS_STATUS_SUCCESS);
}

static bool open_solver(void)
{
    cudaStream_t stream = NULL;
    return solver || (cublasGetStream(blas, &stream) == CUBLAS_STATUS_SUCCESS &&
                      cusolverDnCreate(&solver) == CUSOLVER_STATUS_SUCCESS &&
                      cusolverDnSetStream(solver, stream) == CUSOLVER_STATUS_SUCCESS);
}

static cublasOperation_t op_of(const peer_call *p, shoal_trans trans)
{
    if (trans == SHOAL_NO_TRANS)
        return CUBLAS_OP_N;
    return has_imaginary_part(p->type) ? CUBLAS_OP_C : CUBLAS_OP_T;
}

static cublasFillMode_t fill_of(shoal_uplo uplo)
{
    return uplo == SHOAL_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

static bool gemm(const peer_call *p, shoal_trans trans_a, shoal_trans trans_b, peer_matrix a,
                 peer_matrix b, double beta, peer_matrix c)
{
    const cublasOperation_t op_a = op_of(p, trans_a);
    const cublasOperation_t op_b = op_of(p, trans_b);
    const int k = inner_extent(trans_a, a);
    const element scalars[] = {element_of(p->type, 1), element_of(p->type, beta)};
    const void *one = &scalars[0];
    const void *scale = &scalars[1];
    if (p->by_pointers)
        return SUCCEEDS(p->type, cublas, gemmBatched, blas, op_a, op_b, c.m, c.n, k, one,
                        a.pointers, a.ld, b.pointers, b.ld, scale, c.pointers, c.ld, p->count);
    return SUCCEEDS(p->type, cublas, gemmStridedBatched, blas, op_a, op_b, c.m, c.n, k, one, a.data,
                    a.ld, a.stride, b.data, b.ld, b.stride, scale, c.data, c.ld, c.stride,
                    p->count);
}

/* cuBLAS has no batched herk, so gemm forms both triangles. */
static bool herk(const peer_call *p, peer_matrix a, double beta, peer_matrix c)
{
    const shoal_trans other = p->is.trans == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
    return gemm(p, p->is.trans, other, a, a, beta, c);
}

static bool trsm(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a, peer_matrix b)
{
    const cublasSideMode_t side = is.side == SHOAL_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    const cublasDiagType_t unit = diag == SHOAL_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    const element scalar = element_of(p->type, 1);
    const void *one = &scalar;
    return SUCCEEDS(p->type, cublas, trsmBatched, blas, side, fill_of(is.uplo), op_of(p, is.trans),
                    unit, b.m, b.n, one, a.pointers, a.ld, b.pointers, b.ld, p->count);
}

static bool potrf(const peer_call *p, peer_matrix a)
{
    return open_solver() && SUCCEEDS(p->type, cusolverDn, potrfBatched, solver, fill_of(p->is.uplo),
                                     a.n, a.pointers, a.ld, p->integers, p->count);
}

/* cuSOLVER takes only one right-hand side. */
static bool potrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    return b.n == 1 && open_solver() &&
           SUCCEEDS(p->type, cusolverDn, potrsBatched, solver, fill_of(p->is.uplo), a.n, b.n,
                    a.pointers, a.ld, b.pointers, b.ld, p->integers, p->count);
}

/* Without an array of pivots, cuBLAS exchanges no rows. */
static bool getrf(const peer_call *p, peer_matrix a)
{
    return a.m == a.n && SUCCEEDS(p->type, cublas, getrfBatched, blas, a.n, a.pointers, a.ld, NULL,
                                  p->integers, p->count);
}

static bool getrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    int host_info = 0;
    return SUCCEEDS(p->type, cublas, getrsBatched, blas, op_of(p, p->is.trans), a.n, b.n,
                    a.pointers, a.ld, NULL, b.pointers, b.ld, &host_info, p->count);
}

static const peer_library nvidia = {NULL, NULL, gemm, herk, trsm, potrf, potrs, getrf, getrs};

static bool run_peer(const workload *w, bool by_trsm)
{
    if (w->orders || !open_blas(shoal_queue_stream(w->machine->queue)))
        return false;
    peer_call p = peer_call_for(w, &nvidia, by_trsm);
    aim_peer_call(&p, w, 0);
    p.integers = w->arguments.info;
    if (w->c.routine->peer(&p))
        return true;
    (void)cudaGetLastError(); /* or the next launch of Shoal's would take it for its own */
    return false;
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
};
