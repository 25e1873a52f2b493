/* LU without pivoting in shared memory. */
#include "kernels/cuda/factor_resident.cuh"

template <class T>
static residence needs(const device *d, const plan *p)
{
    return factor_residence<T, true>(d, p);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    run_factor<T, true>(c, p, task);
}

C_LINKAGE const kernel getrf_nopiv_by_resident = {OP_GETRF_NOPIV, "resident", {RESIDENT_WARPS},
                                                  FITS(needs),    nullptr,    BY_TYPE(run)};
