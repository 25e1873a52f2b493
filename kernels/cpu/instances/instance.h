/* One instance of the vector code. The file that includes this defines its name, INSTANCE; the
 * REAL_BITS and the PARTS of an element; and VECTOR_BITS. */
#include "kernels/cpu/columns/elimination.h"
#include "kernels/cpu/columns/product.h"
#include "kernels/cpu/columns/reduction.h"
#include "kernels/cpu/columns/solve.h"
#include "kernels/cpu/lanes/covariance.h"
#include "kernels/cpu/lanes/eigen.h"
#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/front.h"
#include "kernels/cpu/lanes/inverse.h"
#include "kernels/cpu/lanes/pivoted.h"
#include "kernels/cpu/lanes/product.h"
#include "kernels/cpu/lanes/qr.h"
#include "kernels/cpu/lanes/substitution.h"
#include "kernels/cpu/lanes/tiny.h"
#include "kernels/cpu/lanes/triangle_product.h"

/* What is done to each group, with scratch from `rest` on. */
static void (*const leaves[OP_COUNT])(const void *task, const group *g, element *rest) = {
    [OP_GEMM] = gemm_group,
    [OP_TRSM] = trsm_group,
    [OP_TRMM] = trmm_group,
    [OP_POTRF] = potrf_group,
    [OP_GETRF_NOPIV] = getrf_nopiv_group,
    [OP_COV_SOLVE] = cov_solve_group,
    [OP_GETRF] = getrf_group,
    [OP_FRONT_LU] = front_lu_group,
    [OP_FRONT_CHOLESKY] = front_cholesky_group,
    [OP_INVERT] = invert_group,
    [OP_GEQRF] = geqrf_group,
    [OP_CHECK_RANK] = check_rank_group,
    [OP_LARFT] = larft_group,
    [OP_UNMQR] = unmqr_group,
    [OP_HETRD] = hetrd_group,
    [OP_HEEV] = heev_group,
};

static void run_leaf(operation op, const call *c, const void *task, void *memory)
{
    forecast ahead;
    for (group g = before_first_group(c, &ahead); next_group(&g);)
        leaves[op](task, &g, memory);
}

const instance INSTANCE = {run_leaf,      run_if_tiny,    multiply_columns,
                           solve_columns, factor_columns, reduce_panels};
