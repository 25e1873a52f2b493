/* The routines of shoal/front.h. */
#include "tests/routines/front.h"
#include "tests/routines/routines.h"

static shoal_status call_lu(const trial *t)
{
    const shoal_pivot_floor f = {t->floor, t->replaced};
    return shoal_front_lu(t->queue, t->form, front_of(t), t->batches[FRONT_IPIV],
                          t->batches[FRONT_B], t->with_floor ? &f : NULL, t->info);
}

static shoal_status call_lu_forward(const trial *t)
{
    return shoal_front_lu_forward(t->queue, t->form, front_of(t), t->batches[FRONT_IPIV],
                                  t->batches[FRONT_B], t->info);
}

static shoal_status call_lu_backward(const trial *t)
{
    return shoal_front_lu_backward(t->queue, t->form, front_of(t), t->batches[FRONT_B], t->info);
}

static shoal_status call_cholesky(const trial *t)
{
    return shoal_front_cholesky(t->queue, t->uplo, front_of(t), t->batches[FRONT_B], t->info);
}

static shoal_status call_cholesky_forward(const trial *t)
{
    return shoal_front_cholesky_forward(t->queue, t->uplo, front_of(t), t->batches[FRONT_B],
                                        t->info);
}

static shoal_status call_cholesky_backward(const trial *t)
{
    return shoal_front_cholesky_backward(t->queue, t->uplo, front_of(t), t->batches[FRONT_B],
                                         t->info);
}

static shoal_status call_ldl(const trial *t)
{
    const shoal_pivot_floor f = {t->floor, t->replaced};
    return shoal_front_ldl(t->queue, t->uplo, front_of(t), t->batches[FRONT_IPIV],
                           t->batches[FRONT_B], t->with_floor ? &f : NULL, t->info);
}

static shoal_status call_ldl_step(const trial *t)
{
    return (t->routine == &front_ldl_forward ? shoal_front_ldl_forward : shoal_front_ldl_backward)(
        t->queue, t->uplo, front_of(t), t->batches[FRONT_IPIV], t->batches[FRONT_B], t->info);
}

/* A routine leaves empty the slots that it has no use for. */
#define FRONT_OPERANDS(use, b_argument)                                                            \
    {                                                                                              \
        {"F11", 2, use, CALL_TYPE}, {"F21", 2, use, CALL_TYPE}, {"F12", 2, use, CALL_TYPE},        \
            {"F22", 2, use, CALL_TYPE}, {"ipiv", 3, use, INT_TYPE},                                \
        {                                                                                          \
            "B", b_argument, WRITABLE, CALL_TYPE                                                   \
        }                                                                                          \
    }

const routine front_lu = {
    .name = "front_lu",
    .op = OP_FRONT_LU,
    .traits = FRONTAL | HAS_FORM | HAS_IPIV | OPTIONAL_IPIV | HAS_RHS | OPTIONAL_RHS | HAS_FLOOR |
              HAS_INFO,
    .operands = FRONT_OPERANDS(WRITABLE, 4),
    .pose = pose_front,
    .call = call_lu,
    .ratio = front_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_front,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_lu_forward = {
    .name = "front_lu_forward",
    .op = COMPOSITE,
    .traits = FRONTAL | HAS_FORM | HAS_IPIV | OPTIONAL_IPIV | HAS_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(READ_ONLY, 4),
    .pose = pose_front,
    .call = call_lu_forward,
    .ratio = forward_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_lu_backward = {
    .name = "front_lu_backward",
    .op = COMPOSITE,
    .traits = FRONTAL | HAS_FORM | HAS_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(READ_ONLY, 3),
    .pose = pose_front,
    .call = call_lu_backward,
    .ratio = backward_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_cholesky = {
    .name = "front_cholesky",
    .op = OP_FRONT_CHOLESKY,
    .traits = FRONTAL | HAS_TRIANGLE | HAS_RHS | OPTIONAL_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(WRITABLE, 3),
    .pose = pose_front,
    .call = call_cholesky,
    .ratio = front_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_front,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_cholesky_forward = {
    .name = "front_cholesky_forward",
    .op = COMPOSITE,
    .traits = FRONTAL | HAS_TRIANGLE | HAS_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(READ_ONLY, 3),
    .pose = pose_front,
    .call = call_cholesky_forward,
    .ratio = forward_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_cholesky_backward = {
    .name = "front_cholesky_backward",
    .op = COMPOSITE,
    .traits = FRONTAL | HAS_TRIANGLE | HAS_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(READ_ONLY, 3),
    .pose = pose_front,
    .call = call_cholesky_backward,
    .ratio = backward_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_ldl = {
    .name = "front_ldl",
    .op = OP_HETRF,
    .traits = FRONTAL | HAS_TRIANGLE | HAS_IPIV | HAS_RHS | OPTIONAL_RHS | HAS_FLOOR | HAS_INFO,
    .operands = FRONT_OPERANDS(WRITABLE, 4),
    .pose = pose_front,
    .call = call_ldl,
    .ratio = front_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_front,
    .lay_out_arrays = lay_out_pivot_counts,
};

/* Like hetrs, the steps have HAS_TAU for their pivots. */
const routine front_ldl_forward = {
    .name = "front_ldl_forward",
    .op = OP_HETRS,
    .traits = FRONTAL | HAS_TRIANGLE | HAS_TAU | HAS_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(READ_ONLY, 4),
    .pose = pose_front,
    .call = call_ldl_step,
    .ratio = forward_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_pivot_counts,
};

const routine front_ldl_backward = {
    .name = "front_ldl_backward",
    .op = OP_HETRS,
    .traits = FRONTAL | HAS_TRIANGLE | HAS_TAU | HAS_RHS | HAS_INFO,
    .operands = FRONT_OPERANDS(READ_ONLY, 4),
    .pose = pose_front,
    .call = call_ldl_step,
    .ratio = backward_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_pivot_counts,
};
