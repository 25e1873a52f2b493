/* Cholesky of any order, and the solve with it, by one block a member. */
#include "kernels/cuda/strips.cuh"

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    run_factor_strips<T, false>(c, p, task);
}

const kernel potrf_by_strips = {OP_POTRF,      "strips", {STRIPS_WARPS},
                                strips_fit<1>, nullptr,  BY_TYPE(run)};
