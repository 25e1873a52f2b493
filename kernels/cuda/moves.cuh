/* A resident matrix's way from global memory and back, a patch at a time. */
#ifndef KERNELS_CUDA_MOVES_CUH
#define KERNELS_CUDA_MOVES_CUH

#include "kernels/cuda/resident.cuh"

/* Loads are asynchronous, except those to a matrix that had to go to global memory. */
enum motion { LOAD, LOAD_OR_ZERO, LOAD_OFF_CHIP, STORE };

template <motion MOTION, int BYTES>
DEVICE void load_piece(char *to, const char *from, bool present)
{
    if (MOTION == LOAD_OR_ZERO || present)
        copy_async<BYTES>(to, from, present);
}

template <motion MOTION, bool WHOLE, class T>
DEVICE void move_pair(char *inside, const matrix<T> &a, char *outside, presence has)
{
    constexpr int PART = sizeof(real_of<T>);
    if constexpr (MOTION == STORE) {
        if (has.first || has.second)
            store_pair<WHOLE>(a, outside, pair_in<T>(inside, 0), has);
    } else if constexpr (MOTION == LOAD_OFF_CHIP) {
        if (has.first || has.second)
            pair_in<T>(inside, 0) = load_pair<WHOLE>(a, outside, has);
    } else if constexpr (WHOLE) {
        load_piece<MOTION, 2 * PART>(inside, outside, has.first);
    } else {
        load_piece<MOTION, PART>(inside, outside, has.first);
        load_piece<MOTION, PART>(inside + PART, advanced(outside, gap_in_pair(a)), has.second);
    }
}

/* A patch is one slab high, and this many columns wide. */
constexpr int PATCH = 2 * TILE;

/* A real patch whose pairs cannot move whole takes eight turns, with an element in each lane. */
template <motion MOTION, bool CLIPPED, class T>
DEVICE void move_elements(char *patch, const matrix<T> &a, bool by_rows, unsigned lane,
                          int diagonal)
{
    const int i = by_rows ? lane / PATCH : lane % PATCH, j = by_rows ? lane % PATCH : lane / PATCH;
    const int down = by_rows ? 2 : 0, across = 2 - down;
    const int64_t stride = 2 * (by_rows ? a.row_stride : a.column_stride);
    char *outside = address_of(a, i, j);
    UNROLL
    for (int e = 0; e < PATCH / 2; e++, outside = advanced(outside, stride)) {
        char *inside =
            patch + (place<T>(i, j) ^ (by_rows ? place<T>(2 * e, 0) : place<T>(0, 2 * e)));
        const bool present = !CLIPPED || j + e * across < reach_in_row(a, i + e * down, diagonal);
        if constexpr (MOTION == LOAD || MOTION == LOAD_OR_ZERO)
            load_piece<MOTION, sizeof(T)>(inside, outside, present);
        else if (present && MOTION == STORE)
            store(a, outside, *(const T *)inside);
        else if (present)
            *(T *)inside = load(a, outside);
    }
}

/* How the pairs of a patch move: all in one piece, or none, or those that no edge cuts. */
enum packing { ALL_WHOLE, NONE_WHOLE, UNCUT_WHOLE };

/* A warp moves the patch in the corner of A, in four turns. Its lanes lie along the unit stride. */
template <motion MOTION, packing PACKING, bool CLIPPED, class T>
DEVICE void move_pairs(char *patch, const matrix<T> &a, bool by_rows, unsigned lane,
                       int diagonal = NO_DIAGONAL)
{
    const int i = PAIR_ROWS<T> * (by_rows ? lane / PATCH : lane % TILE);
    const int j = by_rows ? lane % PATCH : lane / TILE;
    const int down = by_rows ? 2 * PAIR_ROWS<T> : 0, across = by_rows ? 0 : 4;
    const int64_t stride = by_rows ? 2 * PAIR_ROWS<T> * a.row_stride : 4 * a.column_stride;
    char *outside = address_of(a, i, j);
    UNROLL
    for (int e = 0; e < 4; e++, outside = advanced(outside, stride)) {
        const unsigned moved = by_rows ? place<T>(2 * e * PAIR_ROWS<T>, 0) : place<T>(0, 4 * e);
        char *inside = patch + (place<T>(i, j) ^ moved);
        const presence has =
            CLIPPED ? presence_at(a, i + e * down, j + e * across, diagonal) : presence{true, true};
        if (PACKING == ALL_WHOLE || (PACKING == UNCUT_WHOLE && has.first == has.second))
            move_pair<MOTION, true>(inside, a, outside, has);
        else
            move_pair<MOTION, false>(inside, a, outside, has);
    }
}

template <motion MOTION, bool CLIPPED, class T>
DEVICE void move_unpacked(char *patch, const matrix<T> &a, bool by_rows, unsigned lane,
                          int diagonal = NO_DIAGONAL)
{
    if constexpr (IS_COMPLEX<T>)
        move_pairs<MOTION, NONE_WHOLE, CLIPPED>(patch, a, by_rows, lane, diagonal);
    else
        move_elements<MOTION, CLIPPED>(patch, a, by_rows, lane, diagonal);
}

template <motion MOTION, class T>
DEVICE void move_patch(char *patch, const matrix<T> &a, bool packed, int diagonal)
{
    const bool clipped = a.m < SLAB_ROWS<T> || a.n < PATCH || diagonal < PATCH - 1;
    const bool by_rows = IS_COMPLEX<T> || !packed ? is_row_major(a) : false;
    if (packed && !clipped)
        move_pairs<MOTION, ALL_WHOLE, false>(patch, a, by_rows, lane_index());
    else if (packed)
        move_pairs<MOTION, UNCUT_WHOLE, true>(patch, a, by_rows, lane_index(), diagonal);
    else if (!IS_COMPLEX<T> && !clipped)
        move_unpacked<MOTION, false>(patch, a, by_rows, lane_index());
    else
        move_unpacked<MOTION, true>(patch, a, by_rows, lane_index(), diagonal);
}

/* Of a triangle, the `unit` diagonal stays where it is. */
template <motion MOTION, class T>
DEVICE void move(const resident<T> &r, const matrix<T> &a, team t, bool unit = false)
{
    const bool packed = has_packed_pairs(a);
    int j = t.rank * PATCH;
    ROLLED
    for (int slab = 0; slab < slab_count(r); slab++) {
        const int i = slab * SLAB_ROWS<T>;
        const int end = r.lower ? smaller(r.n, i + SLAB_ROWS<T>) : r.n;
        ROLLED
        for (; j < end; j += t.size * PATCH)
            move_patch<MOTION>(block_at(r, slab, (unsigned)j / TILE), submatrix(a, i, j), packed,
                               r.lower ? i - j - unit : NO_DIAGONAL);
        j -= pieces(end, PATCH) * PATCH;
    }
}

/* After this, the whole block sees what its warps have loaded. */
DEVICE void finish_loads()
{
    commit_copies();
    wait_for_copies<0>();
    __syncthreads();
}

#endif
