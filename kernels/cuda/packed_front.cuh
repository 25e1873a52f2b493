/* The matrix of an indefinite_system, or the three blocks of its front, as one packed triangle. */
#ifndef KERNELS_CUDA_PACKED_FRONT_CUH
#define KERNELS_CUDA_PACKED_FRONT_CUH

#include "kernels/cuda/packed.cuh"
#include "kernels/indefinite.h"

template <passage PASSAGE, class T>
DEVICE void pass_front(T *whole, const indefinite_system &task, const walk &w, bool wanted,
                       int pivots, crew c)
{
    ROLLED
    for (int part = 0; part < (task.a22.m > 0 ? 3 : 1); part++) {
        const view &a = part == 0 ? task.factors.a : part == 1 ? task.a21 : task.a22;
        pass_part<PASSAGE>(packed<T>{whole, part > 0 ? pivots : 0, part > 1 ? pivots : 0},
                           matrix_at<T>(a, w, wanted), part != 1, c);
    }
}

/* After this, the whole crew sees it. */
template <class T>
DEVICE void load_front(T *whole, const indefinite_system &task, const walk &w, bool wanted,
                       int pivots, crew c)
{
    pass_front<COPY_IN>(whole, task, w, wanted, pivots, c);
    await_copies();
    if (IS_COMPLEX<T> && (task.factors.a.conjugated || task.a21.conjugated || task.a22.conjugated))
        pass_front<CONJUGATE>(whole, task, w, wanted, pivots, c);
    meet(c);
}

#endif
