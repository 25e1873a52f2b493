#include "kernels/cuda/kernels.h"

#include "kernels/cuda/device.h"

const kernel *const cuda_kernels[] = {
    &copy_by_elements,
    &pointers_by_elements,
    &gemm_by_elements,
    &load_diagonal_by_elements,
    &potrf_by_lanes,
    &getrf_nopiv_by_lanes,
    &trsm_by_lanes,
    &gemm_by_warps,
    &cov_solve_by_warps,
    &potrf_by_strips,
    &getrf_nopiv_by_strips,
    &trsm_by_strips,
    &gemm_by_strips,
    &cov_solve_by_strips,
    NULL,
};
