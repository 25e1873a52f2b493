/* The operations that the tuning table has rules for. */
#ifndef AUX_OPERATION_H
#define AUX_OPERATION_H

#include "aux/portable.h"

/* What a back end has kernels for; kernels/tasks.h has the task of each. */
typedef enum {
    OP_COPY,
    OP_POINTERS,
    OP_GEMM,
    OP_TRSM,
    OP_SOLVE,
    OP_TRMM,
    OP_POTRF,
    OP_GETRF_NOPIV,
    OP_LOAD_DIAGONAL,
    OP_COV_SOLVE,
    OP_GETRF,
    OP_LASWP,
    OP_CHECK_DIAGONAL,
    OP_INVERT,
    OP_FRONT_LU,
    OP_FRONT_CHOLESKY,
    OP_EXTEND,
    OP_ADD_ENTRIES,
    OP_DESCRIBE,
    OP_GEQRF,
    OP_CHECK_RANK,
    OP_LARFT,
    OP_INVERT_TAU,
    OP_UNMQR,
    OP_UNGQR,
    OP_LARFB,
    OP_FORM_T,
    OP_HETRD,
    OP_HEEV,
    OP_HETRF,
    OP_LAHEF,
    OP_HETRS,
    OP_UNRAVEL,
    OP_DIVIDE_BY_D,
    OP_INERTIA,
    OP_LASCL_2X2,
    OP_RESCALE,
    OP_LATRD,
    OP_STEDC,
    OP_COUNT
} operation;

C_LINKAGE const char *operation_name(operation op);

/* Whether its driver can take a problem apart, in place of running one kernel. */
C_LINKAGE bool can_split(operation op);

/* Whether its breadth counts the columns of a matrix, of which a size class has at most its order.
 */
C_LINKAGE bool counts_columns(operation op);

#endif
