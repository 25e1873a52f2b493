/* A member of a `tridiagonal_eigenproblem`, as its solvers see it. */
#ifndef KERNELS_CUDA_TRIDIAGONAL_CUH
#define KERNELS_CUDA_TRIDIAGONAL_CUH

#include "kernels/cuda/crew_work.cuh"

template <class R>
struct tridiagonal {
    R *d, *e;
    int n;
};

template <class R>
DEVICE tridiagonal<R> tridiagonal_at(const tridiagonal_eigenproblem &task, const walk &w)
{
    const member d = matrix_at<R>(task.d, w);
    return {(R *)d.data, (R *)matrix_at<R>(task.e, w).data, d.m};
}

/* The power of 2 that brings the matrix to the size of 1; 0 if it is not finite. By a warp. */
template <class R>
DEVICE R normalizing_scale(const tridiagonal<R> &t)
{
    R size = 0;
    for (int i = lane_index(); i < t.n; i += WARP)
        size = greater_part(greater_part(size, t.d[i]), i + 1 < t.n ? t.e[i] : 0);
    size = combined<GREATEST>(crew_of_lanes(WARP), size);
    return isfinite(size) ? scale_to_one(size) : 0;
}

/* Eigenvalue i of the matrix times `scale`. */
template <class R>
DEVICE void store_eigenvalue(const tridiagonal_eigenproblem &task, const walk &w, int i,
                             double value, R scale)
{
    const matrix<R> values = matrix_at<R>(task.values, w);
    const double factor = *(const double *)matrix_at<double>(task.factor, w).data;
    store(values, address_of(values, i, 0), (R)(value / scale / factor));
}

/* The runner that calls the instance of a template for the call's real type. */
#define BY_REAL_TYPE(run) run_by_type<run<float>, run<double>, run<float>, run<double>>

#endif
