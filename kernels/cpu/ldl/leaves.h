/* One instance of the leaves of LDL^H. The file that includes this defines its name, LEAVES, and
 * the REAL type and the PARTS of an element. */
#include "kernels/cpu/ldl/factor.h"
#include "kernels/cpu/ldl/pivot.h"
#include "kernels/cpu/ldl/solve.h"

ldl_leaves LEAVES = {
    [OP_HETRF] = hetrf_leaf,         [OP_LAHEF] = lahef_leaf,       [OP_HETRS] = hetrs_leaf,
    [OP_UNRAVEL] = unravel_leaf,     [OP_DIVIDE_BY_D] = hetrs_leaf, [OP_INERTIA] = inertia_leaf,
    [OP_LASCL_2X2] = lascl_2x2_leaf,
};
