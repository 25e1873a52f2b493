/* An NVIDIA GPU: events on the queue's stream, and as the peer cuBLAS and cuSOLVER.
 * An error of CUDA's surfaces at the queue's next synchronization. */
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
static void *workspace;
static size_t workspace_bytes;

static const peer_library unbatched;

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

static bool open_workspace(const peer_call *p, int elements)
{
    const size_t bytes = (size_t)larger(elements, 1) * bytes_of(p->type);
    if (bytes <= workspace_bytes)
        return true;
    (void)cudaFree(workspace);
    workspace = NULL;
    workspace_bytes = cudaMalloc(&workspace, bytes) == cudaSuccess ? bytes : 0;
    return workspace_bytes > 0;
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

static bool gemm(const peer_call *p, shoal_trans trans_a, shoal_trans trans_b, double alpha,
                 peer_matrix a, peer_matrix b, double beta, peer_matrix c)
{
    const cublasOperation_t op_a = op_of(p, trans_a);
    const cublasOperation_t op_b = op_of(p, trans_b);
    const int k = inner_extent(trans_a, a);
    const element scalars[] = {element_of(p->type, alpha), element_of(p->type, beta)};
    const void *factor = &scalars[0];
    const void *scale = &scalars[1];
    if (p->library == &unbatched)
        return SUCCEEDS(p->type, cublas, gemm_v2, blas, op_a, op_b, c.m, c.n, k, factor, a.data,
                        a.ld, b.data, b.ld, scale, c.data, c.ld);
    if (p->by_pointers)
        return SUCCEEDS(p->type, cublas, gemmBatched, blas, op_a, op_b, c.m, c.n, k, factor,
                        a.pointers, a.ld, b.pointers, b.ld, scale, c.pointers, c.ld, p->count);
    return SUCCEEDS(p->type, cublas, gemmStridedBatched, blas, op_a, op_b, c.m, c.n, k, factor,
                    a.data, a.ld, a.stride, b.data, b.ld, b.stride, scale, c.data, c.ld, c.stride,
                    p->count);
}

/* A complex scalar starts with its real part, which is what herk takes. */
static bool single_herk(const peer_call *p, double alpha, peer_matrix a, double beta, peer_matrix c)
{
    const cublasFillMode_t fill = fill_of(p->is.uplo);
    const cublasOperation_t op = op_of(p, p->is.trans);
    const int k = inner_extent(p->is.trans, a);
    const element x = element_of(p->type, alpha);
    const element y = element_of(p->type, beta);
    switch (p->type) {
    case SHOAL_S:
        return !cublasSsyrk(blas, fill, op, c.n, k, &x.s, a.data, a.ld, &y.s, c.data, c.ld);
    case SHOAL_D:
        return !cublasDsyrk(blas, fill, op, c.n, k, &x.d, a.data, a.ld, &y.d, c.data, c.ld);
    case SHOAL_C:
        return !cublasCherk(blas, fill, op, c.n, k, &x.s, a.data, a.ld, &y.s, c.data, c.ld);
    default:
        return !cublasZherk(blas, fill, op, c.n, k, &x.d, a.data, a.ld, &y.d, c.data, c.ld);
    }
}

/* cuBLAS has no batched herk, so gemm forms both triangles. */
static bool herk(const peer_call *p, double alpha, peer_matrix a, double beta, peer_matrix c)
{
    const shoal_trans other = p->is.trans == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
    return gemm(p, p->is.trans, other, alpha, a, a, beta, c);
}

static bool trsm(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a, peer_matrix b)
{
    const cublasSideMode_t side = is.side == SHOAL_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    const cublasDiagType_t unit = diag == SHOAL_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    const element scalar = element_of(p->type, 1);
    const void *one = &scalar;
    if (p->library == &unbatched)
        return SUCCEEDS(p->type, cublas, trsm_v2, blas, side, fill_of(is.uplo), op_of(p, is.trans),
                        unit, b.m, b.n, one, a.data, a.ld, b.data, b.ld);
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
    return a.m == a.n && SUCCEEDS(p->type, cublas, getrfBatched, blas, a.n, a.pointers, a.ld,
                                  p->x[IPIV].data, p->integers, p->count);
}

static bool getrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    int host_info = 0;
    return SUCCEEDS(p->type, cublas, getrsBatched, blas, op_of(p, p->is.trans), a.n, b.n,
                    a.pointers, a.ld, p->x[IPIV].data, b.pointers, b.ld, &host_info, p->count);
}

static bool invert_factors(const peer_call *p, peer_matrix a, peer_matrix x)
{
    return SUCCEEDS(p->type, cublas, getriBatched, blas, a.n, a.pointers, a.ld, p->x[IPIV].data,
                    x.pointers, x.ld, p->integers, p->count);
}

/* cuBLAS does not invert in place. */
static bool getri(const peer_call *p, peer_matrix a, peer_matrix spare)
{
    const size_t bytes = (size_t)a.stride * (size_t)p->count * bytes_of(p->type);
    cudaStream_t stream = NULL;
    return invert_factors(p, a, spare) && cublasGetStream(blas, &stream) == CUBLAS_STATUS_SUCCESS &&
           cudaMemcpyAsync(a.data, spare.data, bytes, cudaMemcpyDeviceToDevice, stream) ==
               cudaSuccess;
}

static bool inverse(const peer_call *p, peer_matrix a, peer_matrix x)
{
    enum { LARGEST_MATINV = 32 };
    if (!p->second_way)
        return getrf(p, a) && invert_factors(p, a, x);
    return a.n <= LARGEST_MATINV && SUCCEEDS(p->type, cublas, matinvBatched, blas, a.n, a.pointers,
                                             a.ld, x.pointers, x.ld, p->integers, p->count);
}

static bool single_potrf(const peer_call *p, peer_matrix a)
{
    const cublasFillMode_t fill = fill_of(p->is.uplo);
    int elements = 0;
    return open_solver() &&
           SUCCEEDS(p->type, cusolverDn, potrf_bufferSize, solver, fill, a.n, a.data, a.ld,
                    &elements) &&
           open_workspace(p, elements) &&
           SUCCEEDS(p->type, cusolverDn, potrf, solver, fill, a.n, a.data, a.ld, workspace,
                    elements, p->integers);
}

static bool single_getrf(const peer_call *p, peer_matrix a)
{
    int elements = 0;
    return open_solver() &&
           SUCCEEDS(p->type, cusolverDn, getrf_bufferSize, solver, a.m, a.n, a.data, a.ld,
                    &elements) &&
           open_workspace(p, elements) &&
           SUCCEEDS(p->type, cusolverDn, getrf, solver, a.m, a.n, a.data, a.ld, workspace,
                    p->x[IPIV].data, p->integers);
}

static bool single_laswp(const peer_call *p, peer_matrix a)
{
    return open_solver() && SUCCEEDS(p->type, cusolverDn, laswp, solver, a.n, a.data, a.ld, 1, a.m,
                                     p->x[IPIV].data, 1);
}

static const peer_library batched = {.gemm = gemm,
                                     .herk = herk,
                                     .trsm = trsm,
                                     .potrf = potrf,
                                     .potrs = potrs,
                                     .getrf = getrf,
                                     .getrs = getrs,
                                     .getri = getri,
                                     .inverse = inverse};

/* What fronts need, a member at a time. */
static const peer_library unbatched = {.gemm = gemm,
                                       .herk = single_herk,
                                       .trsm = trsm,
                                       .potrf = single_potrf,
                                       .getrf = single_getrf,
                                       .laswp = single_laswp};

static bool run_peer_from(const workload *w, const peer_library *library, int member,
                          bool second_way)
{
    peer_call p = peer_call_for(w, library, second_way);
    aim_peer_call(&p, w, member);
    p.integers = w->info + member;
    if (w->c.routine->peer(&p))
        return true;
    (void)cudaGetLastError(); /* or the next launch of Shoal's would take it for its own */
    return false;
}

static bool run_peer(const workload *w, level l, bool second_way)
{
    const bool has_peer = w->c.routine->of_fronts ? w->peer_omits > 0 : !w->members.orders;
    if (!has_peer || !open_blas(shoal_queue_stream(w->machine->queue)))
        return false;
    if (!w->c.routine->of_fronts)
        return run_peer_from(w, &batched, 0, second_way);
    for (int b = l.first; b < l.first + l.count; b++)
        if (shape_of_member(w, b).n > w->peer_omits && !run_peer_from(w, &unbatched, b, second_way))
            return false;
    return true;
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
