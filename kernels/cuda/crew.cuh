/* The threads that share a member in shared memory, and its way from global memory and back. */
#ifndef KERNELS_CUDA_CREW_CUH
#define KERNELS_CUDA_CREW_CUH

#include "kernels/cuda/matrix.cuh"

/* So that any array may follow. */
PORTABLE size_t whole_pieces(size_t bytes)
{
    return (bytes + sizeof(sixteen_bytes) - 1) & -sizeof(sixteen_bytes);
}

/* A matrix in shared memory. With an odd step across, no row or column meets a bank conflict. */
template <class T>
struct rectangle {
    T *data;
    int down, across;
};

template <class T>
DEVICE T &element(const rectangle<T> &a, int i, int j)
{
    return a.data[i * a.down + j * a.across];
}

template <class T>
DEVICE rectangle<T> from_element(const rectangle<T> &a, int i, int j)
{
    return {a.data + i * a.down + j * a.across, a.down, a.across};
}

/* Some lanes of a warp, or all lanes of some warps. */
struct crew {
    int lanes, lane;
    int warps, warp;
};

/* A power of two. */
DEVICE crew crew_of_lanes(int lanes)
{
    return {lanes, (int)threadIdx.x & (lanes - 1), 1, 0};
}

DEVICE crew crew_of_block()
{
    return {WARP, lane_index(), (int)blockDim.x / WARP, warp_index()};
}

DEVICE void meet(crew c)
{
    if (c.warps > 1)
        __syncthreads();
    else
        __syncwarp();
}

/* Elements come in as they are stored, so those of a conjugated view take a second pass. */
enum passage { COPY_IN, CONJUGATE, COPY_OUT };

template <passage PASSAGE, class T>
DEVICE void pass_element(T &inside, const matrix<T> &a, char *outside)
{
    if constexpr (PASSAGE == COPY_OUT) {
        store(a, outside, inside);
    } else if constexpr (PASSAGE == CONJUGATE) {
        inside = conjugated(inside);
    } else if (is_aligned(a)) {
        copy_async<sizeof(T)>(&inside, outside, true);
    } else {
        constexpr int PART = sizeof(real_of<T>);
        copy_async<PART>(&inside, outside, true);
        copy_async<PART>((char *)&inside + PART, outside + PART, true);
    }
}

/* All of A, or its lower triangle. The lanes lie along the unit stride: each takes a row from its
 * start, or if it goes BY_ROWS, a column from its end. */
template <passage PASSAGE, bool BY_ROWS, class Inside, class T>
DEVICE void pass_lines(const Inside &to, const matrix<T> &a, bool lower, crew c)
{
    constexpr int AT_ONCE = 8;
    const int64_t step = c.warps * (BY_ROWS ? -a.row_stride : a.column_stride);
    ROLLED
    for (int line = c.lane; line < (BY_ROWS ? a.n : a.m); line += c.lanes) {
        const int length = BY_ROWS ? a.m - (lower ? line : 0)
                           : lower ? smaller(line + 1, a.n)
                                   : a.n;
        char *outside =
            BY_ROWS ? address_of(a, a.m - 1 - c.warp, line) : address_of(a, line, c.warp);
        ROLLED
        for (int left = length - c.warp; left > 0; left -= AT_ONCE * c.warps) {
            UNROLL
            for (int e = 0; e < AT_ONCE; e++, outside = advanced(outside, step)) {
                const int k = length - left + e * c.warps;
                if (e * c.warps < left)
                    pass_element<PASSAGE>(BY_ROWS ? element(to, a.m - 1 - k, line)
                                                  : element(to, line, k),
                                          a, outside);
            }
        }
    }
}

template <passage PASSAGE, class Inside, class T>
DEVICE void pass_part(const Inside &to, const matrix<T> &a, bool lower, crew c)
{
    if (PASSAGE == CONJUGATE && !(IS_COMPLEX<T> && a.conjugated))
        return;
    if (is_row_major(a))
        pass_lines<PASSAGE, true>(to, a, lower, c);
    else
        pass_lines<PASSAGE, false>(to, a, lower, c);
}

/* After this, a thread sees what it has copied in itself. */
DEVICE void await_copies()
{
    commit_copies();
    wait_for_copies<0>();
}

#endif
