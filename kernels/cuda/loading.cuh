/* Diagonal loading. */
#ifndef KERNELS_CUDA_LOADING_CUH
#define KERNELS_CUDA_LOADING_CUH

#include "kernels/cuda/matrix.cuh"

/* A relative term of 0 takes no NaN from the mean diagonal. */
DEVICE double loading_by_mean(loading l, double mean)
{
    return l.relative == 0 ? l.absolute : fma(l.relative, mean, l.absolute);
}

/* Each lane of a warp has summed a share of the mean. */
DEVICE double loading_for(loading l, double share_of_mean)
{
    return loading_by_mean(l, warp_sum(share_of_mean));
}

/* By one warp. */
template <class T>
DEVICE void load_diagonal(matrix<T> a, loading l)
{
    const double weight = reciprocal_of((double)a.n);
    double share = 0;
    for (int left = a.n - lane_index(); left > 0; left -= WARP)
        share += weight * real_part(load(a, address_of(a, a.n - left, a.n - left)));
    const double delta = loading_for(l, share);
    for (int left = a.n - lane_index(); left > 0; left -= WARP) {
        char *diagonal = address_of(a, a.n - left, a.n - left);
        store(a, diagonal, from_parts<T>((real_of<T>)(real_part(load(a, diagonal)) + delta)));
    }
}

#endif
