/* A matrix that resides in shared memory, slab after slab.
 *
 * Elements are kept as they are stored, whether the view conjugates them or not. The padding up to
 * whole blocks may hold anything: elimination only carries values to later rows and columns. */
#ifndef KERNELS_CUDA_RESIDENT_CUH
#define KERNELS_CUDA_RESIDENT_CUH

#include "kernels/cuda/pairs.cuh"

template <class T>
constexpr int BLOCK_BYTES = TILE * TILE * sizeof(pair<T>);

/* Slab s starts at s (pitch + s growth), since those of a triangle get ever longer. */
template <class T>
struct resident {
    char *data;
    int m, n;
    unsigned pitch, growth;
    bool lower; /* only the lower triangle moves */
};

/* In single precision a column of a block fills half the banks. The next slab gets the others. */
template <class T>
constexpr int SLAB_PADDING = TILE * sizeof(pair<T>) % 128;

template <class T>
PORTABLE resident<T> resident_rectangle(char *data, int m, int n)
{
    return {data, m, n, (unsigned)pieces(n, TILE) * BLOCK_BYTES<T> + SLAB_PADDING<T>, 0, false};
}

/* Has only the blocks that touch the lower triangle. */
template <class T>
PORTABLE resident<T> resident_lower(char *data, int m, int n)
{
    constexpr unsigned GROWTH = PAIR_ROWS<T> * BLOCK_BYTES<T> / 2;
    return {data, m, smaller(m, n), GROWTH + SLAB_PADDING<T>, GROWTH, true};
}

template <class T>
PORTABLE int slab_count(const resident<T> &r)
{
    return pieces(r.m, SLAB_ROWS<T>);
}

template <class T>
PORTABLE size_t slab_start(const resident<T> &r, unsigned slab)
{
    return (size_t)slab * (r.pitch + slab * r.growth);
}

/* So that a resident matrix may follow. */
PORTABLE size_t whole_lines(size_t bytes)
{
    return (bytes + 127) / 128 * 128;
}

template <class T>
PORTABLE size_t resident_bytes(const resident<T> &r)
{
    return whole_lines(slab_start(r, slab_count(r)));
}

template <class T>
DEVICE char *block_at(const resident<T> &r, int slab, int J)
{
    return r.data + slab_start(r, slab) + (unsigned)J * BLOCK_BYTES<T>;
}

/* The m x n rectangle at (i, j), which is the corner of a block. */
template <class T>
DEVICE resident<T> resident_block(const resident<T> &r, unsigned i, unsigned j, int m, int n)
{
    const unsigned slab = i / SLAB_ROWS<T>;
    return {block_at(r, slab, j / TILE), m, n, r.pitch + 2 * slab * r.growth, r.growth, false};
}

/* Where element (i, j) lies in its slab. Columns, and the pairs in them, are permuted so that
 * neither the tensor cores' operands nor a row nor a column meet a bank conflict. The map is linear
 * in the bits of i and j: place(i ^ k, j ^ l) = place(i, j) ^ place(k, l). */
template <class T>
DEVICE unsigned place(unsigned i, unsigned j)
{
    const unsigned column = j ^ (j >> 1 & 1), twist = (j & 7) ^ (j & 1) << 2;
    return (unsigned)((column * TILE + (i / PAIR_ROWS<T> ^ twist)) * sizeof(pair<T>) +
                      i % PAIR_ROWS<T> * sizeof(T));
}

/* The element of tile (I, J) whose place would be `offset` in tile (0, 0). */
template <class T>
DEVICE T &in_tile(const resident<T> &r, unsigned I, int J, unsigned offset)
{
    return *(T *)(block_at(r, I / PAIR_ROWS<T>, J) +
                  (offset ^ place<T>(I % PAIR_ROWS<T> * TILE, 0)));
}

template <class T>
DEVICE T &element(const resident<T> &r, unsigned i, unsigned j)
{
    return in_tile(r, i / TILE, j / TILE, place<T>(i % TILE, j % TILE));
}

/* The elements of row i in column J of tiles, from the last to the first if `backward`. */
template <class T>
DEVICE void find_row(T *(&elements)[TILE], const resident<T> &r, unsigned i, int J,
                     bool backward = false)
{
    char *block = block_at(r, i / SLAB_ROWS<T>, J);
    const unsigned first = place<T>(i % SLAB_ROWS<T>, 0) ^ (backward ? place<T>(0, TILE - 1) : 0);
    UNROLL
    for (int k = 0; k < TILE; k++)
        elements[k] = (T *)(block + (first ^ place<T>(0, k)));
}

template <class T>
DEVICE pair<T> &pair_in(char *block, unsigned offset)
{
    return *(pair<T> *)(block + offset);
}

/* The place of the lane's pair in a block of sums. As an operand, a block takes two steps, of its
 * even and of its odd columns, and so has the same places. */
template <class T>
DEVICE unsigned own_place(int half)
{
    return place<T>(PAIR_ROWS<T> * lane_row(), lane_column(half));
}

/* The lane's element in a step of tile (J, K) of a right operand, or of tile (K, J) of a TRANSPOSED
 * one. There both steps of a real tile lie in one pair, which the compiler then loads once. */
template <bool TRANSPOSED, class T>
DEVICE T right_operand(const resident<T> &b, int J, int K, int half)
{
    if (!TRANSPOSED)
        return in_tile(b, J, K, place<T>(lane_row(), lane_column(half)));
    const int row = lane_column(IS_COMPLEX<T> ? half : 0);
    const auto both = (pair<T> &)in_tile(b, K, J, place<T>(row, lane_row()));
    return both.x[half % PAIR_ROWS<T>];
}

/* These three are by a whole block. */
template <class T>
DEVICE void set_identity(const resident<T> &r)
{
    ROLLED
    for (int j = (int)(threadIdx.x / WARP); j < r.n; j += (int)(blockDim.x / WARP))
        for (int i = lane_index(); i < r.m; i += WARP)
            element(r, i, j) = from_parts<T>(i == j);
}

/* From column `first` on. */
template <class T>
DEVICE void make_diagonal_real(const resident<T> &r, int first)
{
    for (int j = first + (int)threadIdx.x; j < r.n && IS_COMPLEX<T>; j += (int)blockDim.x)
        element(r, j, j) = from_parts<T>(real_part(element(r, j, j)));
}

/* Ends with a barrier. */
template <class T>
DEVICE void conjugate_all(const resident<T> &r)
{
    ROLLED
    for (int j = (int)(threadIdx.x / WARP); j < r.n; j += (int)(blockDim.x / WARP))
        for (int i = (r.lower ? j : 0) + lane_index(); i < r.m; i += WARP)
            element(r, i, j) = conjugated_if(true, element(r, i, j));
    __syncthreads();
}

/* Warps that share a piece of work, and which of them this is. */
struct team {
    int size, rank;
};

DEVICE team alone()
{
    return {1, 0};
}

/* The first rank has the most work. It goes to another warp in each block, since warps with one
 * index would share a scheduler. */
DEVICE team whole_block()
{
    const unsigned warps = blockDim.x / WARP;
    const unsigned rank = warp_index() + __umulhi(blockIdx.x * 0x9e3779b9U, warps);
    return {(int)warps, (int)(rank < warps ? rank : rank - warps)};
}

#endif
