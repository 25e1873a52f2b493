/* A factorization of a member that fits shared memory, and the solve with it, by one block. */
#ifndef KERNELS_CUDA_FACTOR_RESIDENT_CUH
#define KERNELS_CUDA_FACTOR_RESIDENT_CUH

#include "kernels/cuda/resident_factor.cuh"
#include "kernels/cuda/resident_launch.cuh"

template <class T, bool LU>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    factor_members(ARGUMENT members ms, ARGUMENT factorization task, int, dealing sides)
{
    auto &shared = *(workspace<T, LU> *)shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a, w);
        const resident<T> factors = resident_factors<LU, T>((char *)(&shared + 1), a.m, a.n);
        move<LOAD>(factors, a, all);
        finish_loads();
        const pivot_record record =
            factor_resident<LU>(factors, (real_of<T>)task.pivot_floor, shared, all);
        move<STORE>(factors, matrix_at<T>(task.a, w), all);
        if (!report_to_all(ms, w, record, task.first_column, shared.failure, all) ||
            !is_present(&task.b))
            continue;

        char *memory = factors.data + resident_bytes(factors);
        const matrix<T> b = matrix_at<T>(task.b, w);
        if (by_vectors(sides)) {
            solve_vectors_with_factors<LU>(b, factors, a.conjugated, memory, all);
            __syncthreads();
            continue;
        }
        ROLLED
        for (int left = b.n; left > 0; left -= sides.solvers * sides.group) {
            const matrix<T> rows = group_of(b, b.n - left, sides.solvers * sides.group);
            const auto x = resident_rectangle<T>(memory + divisors_bytes<T>(a.n), rows.m, rows.n);
            move<LOAD>(x, rows, all);
            finish_loads();
            solve_rows_with_factors<LU>(x, factors, a.conjugated != b.conjugated,
                                        (divisor<T> *)memory, sides.group, all);
            move<STORE>(x, rows, all);
            __syncthreads();
        }
    }
}

template <class T, bool LU>
static residence factor_residence(const device *d, const plan *p)
{
    const int n = p->problem.order;
    return residence_for<T>(
        p, sizeof(workspace<T, LU>) + resident_bytes(resident_factors<LU, T>(nullptr, n, n)),
        cuda_of(d)->shared_memory, true);
}

template <class T, bool LU>
static void run_factor(call *c, const plan *p, const void *task)
{
    launch_resident(c, factor_members<T, LU>, p, factor_residence<T, LU>(c->device, p),
                    *(const factorization *)task);
}

#endif
