/* The blocks of a front and of its right-hand sides, by number, so that a loop can take them. */
#ifndef KERNELS_CUDA_FRONT_PARTS_CUH
#define KERNELS_CUDA_FRONT_PARTS_CUH

#include "kernels/cuda/matrix.cuh"

enum front_part { F11, F12, F21, F22, B1, B2, PART_COUNT };

constexpr unsigned ALL_PARTS = (1 << PART_COUNT) - 1, SIDES = 1 << B1 | 1 << B2;

DEVICE const view &view_of_part(const front &task, int part)
{
    return part == F11   ? task.a11
           : part == F12 ? task.a12
           : part == F21 ? task.a21
           : part == F22 ? task.a22
           : part == B1  ? task.b1
                         : task.b2;
}

DEVICE bool is_under_pivots(int part)
{
    return part == F21 || part == F22 || part == B2;
}

DEVICE bool is_beside_pivots(int part)
{
    return part == F12 || part == F22;
}

#endif
