#include "bench/cuda/libraries.h"

cublasHandle_t blas;
cusolverDnHandle_t solver;
void *workspace;

bool open_blas(cudaStream_t stream)
{
    return blas || (cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS &&
                    cublasSetStream(blas, stream) == CUBLAS_STATUS_SUCCESS);
}

bool open_solver(void)
{
    cudaStream_t stream = NULL;
    return solver || (cublasGetStream(blas, &stream) == CUBLAS_STATUS_SUCCESS &&
                      cusolverDnCreate(&solver) == CUSOLVER_STATUS_SUCCESS &&
                      cusolverDnSetStream(solver, stream) == CUSOLVER_STATUS_SUCCESS);
}

bool open_workspace(size_t bytes)
{
    static size_t workspace_bytes;
    bytes = bytes > 0 ? bytes : 1;
    if (bytes <= workspace_bytes)
        return true;
    (void)cudaFree(workspace);
    workspace = NULL;
    workspace_bytes = cudaMalloc(&workspace, bytes) == cudaSuccess ? bytes : 0;
    return workspace_bytes > 0;
}

cublasOperation_t op_of(const peer_call *p, shoal_trans trans)
{
    if (trans == SHOAL_NO_TRANS)
        return CUBLAS_OP_N;
    return has_imaginary_part(p->type) ? CUBLAS_OP_C : CUBLAS_OP_T;
}

cublasFillMode_t fill_of(shoal_uplo uplo)
{
    return uplo == SHOAL_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

cublasSideMode_t side_of(shoal_side side)
{
    return side == SHOAL_LEFT ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
}

bool cublas_gemm(const peer_call *p, shoal_trans trans_a, shoal_trans trans_b, double alpha,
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
    if (p->variants & VARIANT_POINTERS)
        return SUCCEEDS(p->type, cublas, gemmBatched, blas, op_a, op_b, c.m, c.n, k, factor,
                        a.pointers, a.ld, b.pointers, b.ld, scale, c.pointers, c.ld, p->count);
    return SUCCEEDS(p->type, cublas, gemmStridedBatched, blas, op_a, op_b, c.m, c.n, k, factor,
                    a.data, a.ld, a.stride, b.data, b.ld, b.stride, scale, c.data, c.ld, c.stride,
                    p->count);
}

bool cublas_trsm(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a, peer_matrix b)
{
    const cublasSideMode_t side = side_of(is.side);
    const cublasDiagType_t unit = diag == SHOAL_UNIT ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    const element scalar = element_of(p->type, 1);
    const void *one = &scalar;
    if (p->library == &unbatched)
        return SUCCEEDS(p->type, cublas, trsm_v2, blas, side, fill_of(is.uplo), op_of(p, is.trans),
                        unit, b.m, b.n, one, a.data, a.ld, b.data, b.ld);
    return SUCCEEDS(p->type, cublas, trsmBatched, blas, side, fill_of(is.uplo), op_of(p, is.trans),
                    unit, b.m, b.n, one, a.pointers, a.ld, b.pointers, b.ld, p->count);
}
