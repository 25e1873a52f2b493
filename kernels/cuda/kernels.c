/* The kernels that a tuning table can name. */
#include "kernels/cuda/device.h"

/* A thread an element. */
extern const kernel copy_by_elements, pointers_by_elements, describe_by_elements, gemm_by_elements,
    load_diagonal_by_elements, check_diagonal_by_elements, invert_tau_by_elements;

/* A few lanes of a warp a member, which stays in their registers. */
extern const kernel potrf_by_lanes, cov_solve_by_lanes, getrf_nopiv_by_lanes, getrf_by_lanes,
    trsm_by_lanes, trsm_by_sides, gemm_by_lanes, solve_by_lanes, invert_by_lanes, laswp_by_lanes;

/* A few lanes of a warp a member, in shared memory. */
extern const kernel front_lu_by_crews, front_cholesky_by_crews, trsm_by_vectors, solve_by_vectors,
    unmqr_by_vectors;

/* A warp a member, on the tensor cores. */
extern const kernel gemm_by_warps;

/* A block a piece of a member, whose factors pass through shared memory. */
extern const kernel gemm_by_staged;

/* A block a member, which stays in shared memory; or in scratch, where it is spilled. */
extern const kernel potrf_by_resident, getrf_nopiv_by_resident, trsm_by_resident, trmm_by_resident,
    cov_solve_by_resident, cov_solve_by_spilled, getrf_by_resident, invert_by_resident,
    front_lu_by_resident, front_cholesky_by_resident;

/* A block a member, of which a few columns at a time are in shared memory. */
extern const kernel getrf_by_paged;

/* A cluster of blocks a tall panel, or a piece of a product with long sums. */
extern const kernel getrf_by_cluster, geqrf_by_cluster, gemm_by_cluster;

/* A block a member or some of its columns, in global memory. */
extern const kernel getrf_by_columns, laswp_by_rows, extend_by_stripes, add_entries_by_stripes;

/* A warp takes a strip of columns through the tensor cores. */
extern const kernel unmqr_by_strips, ungqr_by_strips, larfb_by_strips, form_t_by_strips,
    trsm_by_strips;

/* The rest of the Householder family. */
extern const kernel geqrf_by_lanes, geqrf_by_bundles, geqrf_by_registers, geqrf_by_resident,
    larft_by_lanes, unmqr_by_lanes, ungqr_by_lanes, geqrf_by_columns, check_rank_by_columns,
    rescale_by_columns;

/* LDL^H. */
extern const kernel hetrf_by_lanes, hetrf_by_resident, lahef_by_resident, lahef_by_spilled,
    hetrs_by_resident, hetrs_by_columns, hetrs_by_spilled, unravel_by_rows, divide_by_d_by_rows,
    inertia_by_elements, lascl_2x2_by_elements;

/* The reduction to tridiagonal form and the eigenproblem: in shared memory, or in their steps. */
extern const kernel hetrd_by_packed, heev_by_packed, latrd_by_columns, latrd_by_stripes,
    stedc_by_bisection, stedc_by_halves;

const kernel *const cuda_kernels[] = {
    &copy_by_elements,
    &pointers_by_elements,
    &describe_by_elements,
    &gemm_by_elements,
    &load_diagonal_by_elements,
    &potrf_by_lanes,
    &getrf_nopiv_by_lanes,
    &trsm_by_lanes,
    &trsm_by_sides,
    &gemm_by_lanes,
    &gemm_by_warps,
    &gemm_by_staged,
    &gemm_by_cluster,
    &potrf_by_resident,
    &getrf_nopiv_by_resident,
    &trsm_by_resident,
    &trsm_by_strips,
    &trsm_by_vectors,
    &solve_by_vectors,
    &solve_by_lanes,
    &trmm_by_resident,
    &cov_solve_by_lanes,
    &cov_solve_by_resident,
    &cov_solve_by_spilled,
    &check_diagonal_by_elements,
    &geqrf_by_lanes,
    &geqrf_by_bundles,
    &geqrf_by_registers,
    &geqrf_by_resident,
    &geqrf_by_cluster,
    &geqrf_by_columns,
    &unmqr_by_vectors,
    &unmqr_by_lanes,
    &unmqr_by_strips,
    &ungqr_by_lanes,
    &ungqr_by_strips,
    &larfb_by_strips,
    &form_t_by_strips,
    &larft_by_lanes,
    &invert_tau_by_elements,
    &check_rank_by_columns,
    &rescale_by_columns,
    &getrf_by_lanes,
    &getrf_by_resident,
    &getrf_by_paged,
    &getrf_by_cluster,
    &getrf_by_columns,
    &laswp_by_lanes,
    &laswp_by_rows,
    &invert_by_lanes,
    &invert_by_resident,
    &hetrd_by_packed,
    &heev_by_packed,
    &latrd_by_columns,
    &latrd_by_stripes,
    &stedc_by_bisection,
    &stedc_by_halves,
    &front_lu_by_crews,
    &front_cholesky_by_crews,
    &front_lu_by_resident,
    &front_cholesky_by_resident,
    &hetrf_by_lanes,
    &hetrf_by_resident,
    &lahef_by_resident,
    &lahef_by_spilled,
    &hetrs_by_resident,
    &hetrs_by_columns,
    &hetrs_by_spilled,
    &unravel_by_rows,
    &divide_by_d_by_rows,
    &inertia_by_elements,
    &lascl_2x2_by_elements,
    &extend_by_stripes,
    &add_entries_by_stripes,
    NULL,
};
