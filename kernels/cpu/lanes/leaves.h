/* One instance of the leaves. The file that includes this defines its name, LEAVES; the REAL_BITS
 * and the PARTS of an element; and VECTOR_BITS. */
#include "kernels/cpu/lanes/covariance.h"
#include "kernels/cpu/lanes/eigen.h"
#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/inverse.h"
#include "kernels/cpu/lanes/pivoted.h"
#include "kernels/cpu/lanes/product.h"
#include "kernels/cpu/lanes/qr.h"
#include "kernels/cpu/lanes/substitution.h"
#include "kernels/cpu/lanes/triangle_product.h"

leaves LEAVES = {
    [OP_GEMM] = gemm_leaf,           [OP_TRSM] = trsm_leaf,
    [OP_POTRF] = potrf_leaf,         [OP_GETRF_NOPIV] = getrf_nopiv_leaf,
    [OP_COV_SOLVE] = cov_solve_leaf, [OP_GETRF] = getrf_leaf,
    [OP_INVERT] = invert_leaf,       [OP_TRMM] = trmm_leaf,
    [OP_GEQRF] = geqrf_leaf,         [OP_CHECK_RANK] = check_rank_leaf,
    [OP_LARFT] = larft_leaf,         [OP_UNMQR] = unmqr_leaf,
    [OP_HETRD] = hetrd_leaf,         [OP_HEEV] = heev_leaf,
};
