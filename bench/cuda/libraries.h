/* cuBLAS and cuSOLVER, as peers. */
#ifndef BENCH_CUDA_LIBRARIES_H
#define BENCH_CUDA_LIBRARIES_H

#include "bench/workload.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

/* The calls that take a whole batch, and those that take one member. */
extern const peer_library batched, unbatched;

/* Call the function of the right precision, and tell whether it succeeded. */
#define EITHER_SUCCEEDS(type, library, real_name, complex_name, ...)                               \
    (((type) == SHOAL_S   ? library##S##real_name(__VA_ARGS__)                                     \
      : (type) == SHOAL_D ? library##D##real_name(__VA_ARGS__)                                     \
      : (type) == SHOAL_C ? library##C##complex_name(__VA_ARGS__)                                  \
                          : library##Z##complex_name(__VA_ARGS__)) == 0)
#define SUCCEEDS(type, library, name, ...) EITHER_SUCCEEDS(type, library, name, name, __VA_ARGS__)

/* Each is made when it is first needed, which is in a warm-up, and lasts as long as the program. */
extern cublasHandle_t blas;
extern cusolverDnHandle_t solver;
extern void *workspace;
bool open_blas(cudaStream_t stream);
bool open_solver(void);
bool open_workspace(size_t bytes);

cublasOperation_t op_of(const peer_call *p, shoal_trans trans);
cublasFillMode_t fill_of(shoal_uplo uplo);
cublasSideMode_t side_of(shoal_side side);

/* These serve both libraries. */
bool cublas_gemm(const peer_call *p, shoal_trans trans_a, shoal_trans trans_b, double alpha,
                 peer_matrix a, peer_matrix b, double beta, peer_matrix c);
bool cublas_trsm(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a,
                 peer_matrix b);

#endif
