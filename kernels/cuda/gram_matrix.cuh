/* A resident matrix for gram_panel.cuh: padded with zeros, and with columns that can be squared. */
#ifndef KERNELS_CUDA_GRAM_MATRIX_CUH
#define KERNELS_CUDA_GRAM_MATRIX_CUH

#include "kernels/cuda/moves.cuh"
#include "kernels/cuda/squares.cuh"
#include "kernels/cuda/strips.cuh"

/* Whole patches are loaded, so that the padding is 0. */
template <class T>
PORTABLE resident<T> padded_matrix(char *data, int m, int n)
{
    resident<T> a = resident_rectangle<T>(data, m, pieces(n, PATCH) * PATCH);
    a.n = n;
    return a;
}

/* The QR of a conjugate is the conjugate of the QR, so tau makes up for A's view. */
template <class T>
DEVICE matrix<T> tau_at(const qr_system &task, const walk &w)
{
    return {matrix_at<T>(task.tau, w), task.tau.conjugated != task.a.conjugated};
}

/* In these two a warp takes column J of tiles, and four lanes each of its columns. */
template <class T>
DEVICE real_of<T> size_of_column(const resident<T> &a, int J)
{
    real_of<T> size = 0;
    for (int I = 0; I * TILE < a.m; I++)
        for (const both_halves<T> both = get_halves(a, I, J, lane_row()); const T x : both.x)
            size = larger_size(size, x);
    return largest_size(size, STEP);
}

/* Scales those whose squares could leave the range. */
template <class T>
DEVICE void scale_column(const resident<T> &a, int J, real_of<T> size, real_of<T> *scales)
{
    const int j = J * TILE + lane_row();
    const real_of<T> scale = j < a.n ? scale_for_squares(size) : 1;
    if (lane_term() == 0)
        scales[j] = scale;
    ROLLED
    for (int I = 0; I * TILE < a.m && scale != 1; I++) {
        const both_halves<T> both = get_halves(a, I, J, lane_row());
        put_halves<T>(a, I, J, lane_row(), {both.x[0] * scale, both.x[1] * scale});
    }
}

/* By a whole block. The vectors do not depend on the scales. Ends with a barrier. */
template <class T>
DEVICE void unscale_r(const resident<T> &a, const real_of<T> *scales)
{
    ROLLED
    for (int j = (int)threadIdx.x; j < a.n; j += (int)blockDim.x) {
        ROLLED
        for (int i = 0; scales[j] != 1 && i < smaller(j + 1, a.m); i++)
            element(a, i, j) = element(a, i, j) * (1 / scales[j]);
    }
    __syncthreads();
}

#endif
