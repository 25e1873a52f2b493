/* The calls of cuBLAS and cuSOLVER that take a whole batch. */
#include "bench/cuda/libraries.h"

/* cuBLAS has no batched herk, so gemm forms both triangles. */
static bool herk(const peer_call *p, double alpha, peer_matrix a, double beta, peer_matrix c)
{
    const shoal_trans other = p->is.trans == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
    return cublas_gemm(p, p->is.trans, other, alpha, a, a, beta, c);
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

static bool geqrf(const peer_call *p, peer_matrix a)
{
    int host_info = 0;
    return has_qr_form(p) && SUCCEEDS(p->type, cublas, geqrfBatched, blas, a.m, a.n, a.pointers,
                                      a.ld, p->x[TAU].pointers, &host_info, p->count);
}

/* cuBLAS has neither the transposed nor the underdetermined problem. */
static bool gels(const peer_call *p, peer_matrix a, peer_matrix b)
{
    int host_info = 0;
    return p->is.trans == SHOAL_NO_TRANS && a.m >= a.n &&
           SUCCEEDS(p->type, cublas, gelsBatched, blas, CUBLAS_OP_N, a.m, a.n, b.n, a.pointers,
                    a.ld, b.pointers, b.ld, &host_info, p->integers, p->count);
}

/* cuSOLVER takes members that lie end to end, and eigenvalues without padding. */
static bool heev(const peer_call *p, peer_matrix a, peer_matrix w)
{
    static const cudaDataType types[] = {[SHOAL_S] = CUDA_R_32F,
                                         [SHOAL_D] = CUDA_R_64F,
                                         [SHOAL_C] = CUDA_C_32F,
                                         [SHOAL_Z] = CUDA_C_64F};
    static cusolverDnParams_t params;
    static buffer host_work;
    const cudaDataType type = types[p->type];
    const cudaDataType real_type = is_single(p->type) ? CUDA_R_32F : CUDA_R_64F;
    const cublasFillMode_t fill = fill_of(p->is.uplo);
    size_t device_bytes = 0, host_bytes = 0;
    return !p->second_way && !(p->variants & LAYOUT_VARIANTS) && open_solver() &&
           (params || cusolverDnCreateParams(&params) == CUSOLVER_STATUS_SUCCESS) &&
           cusolverDnXsyevBatched_bufferSize(
               solver, params, CUSOLVER_EIG_MODE_VECTOR, fill, a.n, type, a.data, a.ld, real_type,
               w.data, type, &device_bytes, &host_bytes, p->count) == CUSOLVER_STATUS_SUCCESS &&
           open_workspace(device_bytes) &&
           cusolverDnXsyevBatched(solver, params, CUSOLVER_EIG_MODE_VECTOR, fill, a.n, type, a.data,
                                  a.ld, real_type, w.data, type, workspace, device_bytes,
                                  room_in(&host_work, host_bytes), host_bytes, p->integers,
                                  p->count) == CUSOLVER_STATUS_SUCCESS;
}

const peer_library batched = {.gemm = cublas_gemm,
                              .herk = herk,
                              .trsm = cublas_trsm,
                              .potrf = potrf,
                              .potrs = potrs,
                              .getrf = getrf,
                              .getrs = getrs,
                              .getri = getri,
                              .inverse = inverse,
                              .geqrf = geqrf,
                              .gels = gels,
                              .heev = heev};
