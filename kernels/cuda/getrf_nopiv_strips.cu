/* LU without pivoting of any order, and the solve with it, by one block a member. */
#include "kernels/cuda/strips.cuh"

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    run_factor_strips<T, true>(c, p, task);
}

const kernel getrf_nopiv_by_strips = {OP_GETRF_NOPIV, "strips", {STRIPS_WARPS},
                                      strips_fit<2>,  nullptr,  BY_TYPE(run)};
