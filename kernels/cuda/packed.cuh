/* A lower triangle that lies in shared memory row after row. It suits exchanges of rows with
 * columns: neither a row nor a column meets a bank conflict, since 2^k triangular numbers in a row
 * differ modulo 2^k. */
#ifndef KERNELS_CUDA_PACKED_CUH
#define KERNELS_CUDA_PACKED_CUH

#include "kernels/cuda/crew.cuh"

/* No GPU holds a larger triangle, and no size overflows below it. */
constexpr int LARGEST_PACKED = 1024;

PORTABLE unsigned triangular(unsigned n)
{
    return n * (n + 1) / 2;
}

template <class T>
PORTABLE size_t packed_bytes(int n)
{
    return whole_pieces(triangular(n) * sizeof(T));
}

/* The part of a triangle from row `top` and column `left` on. */
template <class T>
struct packed {
    T *data;
    int top, left;
};

template <class T>
DEVICE T &element(const packed<T> &a, int i, int j)
{
    return a.data[triangular(a.top + i) + a.left + j];
}

/* Element (i, j) or (j, i), whichever there is. It has the later place of the two. */
template <class T>
DEVICE T in_either_triangle(const T *whole, int i, int j)
{
    constexpr int SIZE = sizeof(T);
    const int in_row = SIZE * (int)triangular(i) + SIZE * (j - (int)triangular(j));
    return *(const T *)((const char *)(whole + triangular(j)) + larger(in_row, SIZE * i));
}

/* These two have namesakes for matrices in global memory. What is not wanted is 0. */
template <class T>
DEVICE T fetch(const packed<T> &a, int i, int j, bool wanted = true)
{
    return wanted ? element(a, i, j) : T{};
}

template <class T>
DEVICE void put(const packed<T> &a, int i, int j, T x)
{
    element(a, i, j) = x;
}

template <class T>
DEVICE T fetch(const matrix<T> &a, int i, int j, bool wanted = true)
{
    return load(a, address_of(a, i, j), wanted);
}

template <class T>
DEVICE void put(const matrix<T> &a, int i, int j, T x)
{
    store(a, address_of(a, i, j), x);
}

#endif
