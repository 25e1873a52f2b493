/* Cholesky in shared memory. */
#include "kernels/cuda/factor_resident.cuh"

template <class T>
static residence needs(const device *d, const plan *p)
{
    return factor_residence<T, false>(d, p);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    run_factor<T, false>(c, p, task);
}

C_LINKAGE const kernel potrf_by_resident = {OP_POTRF,    "resident", {RESIDENT_WARPS},
                                            FITS(needs), nullptr,    BY_TYPE(run)};
