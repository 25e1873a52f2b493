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
    &gemm_by_staged,
    &potrf_by_resident,
    &getrf_nopiv_by_resident,
    &trsm_by_resident,
    &trmm_by_resident,
    &cov_solve_by_resident,
    &cov_solve_by_spilled,
    &check_diagonal_by_elements,
    &getrf_by_lanes,
    &getrf_by_resident,
    &getrf_by_columns,
    &laswp_by_rows,
    &invert_by_resident,
    &front_lu_by_resident,
    &front_cholesky_by_resident,
    &extend_by_stripes,
    &add_entries_by_stripes,
    NULL,
};
