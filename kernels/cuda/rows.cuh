/* A matrix of order at most WIDTH in the registers of a few lanes, each of which holds whole rows.
 *
 * A smaller matrix is padded with zeros. Elimination turns the padding into NaN, but it only ever
 * carries values to later rows and columns, so nothing flows back. */
#ifndef KERNELS_CUDA_ROWS_CUH
#define KERNELS_CUDA_ROWS_CUH

#include "kernels/cuda/matrix.cuh"

constexpr int ROW_BUDGET = 576; /* the bytes of registers that a lane gives to its rows */

/* With several rows in a lane, each shuffle feeds several multiplications. So a member gets as few
 * lanes as still read whole sectors of memory, unless its rows would not fit their registers. */
constexpr int lanes_for(int width, int element_bytes)
{
    const int fewest = width == 32 ? 16 : width % 8 == 0 ? 8 : 4;
    if (width * width / fewest * element_bytes <= ROW_BUDGET)
        return fewest;
    return width <= 16 ? 16 : 32;
}

/* Row i is x[i / LANES] in lane i % LANES. A block is LANES rows by SPAN columns. */
template <class T, int WIDTH, int LANES = lanes_for(WIDTH, sizeof(T))>
struct rows {
    static constexpr int HEIGHT = (WIDTH + LANES - 1) / LANES;
    static constexpr int SPAN = WIDTH / HEIGHT;

    /* The shared memory that a warp needs to transpose blocks. */
    static constexpr size_t BUFFER_BYTES = sizeof(real_of<T>) * WARP * (SPAN + 1);

    T x[HEIGHT][WIDTH];
};

template <int LANES>
DEVICE int lane_in_member()
{
    return (int)threadIdx.x % LANES;
}

/* Transposes block (r, c) in place. Real and imaginary parts take turns, to halve the memory. */
template <class T, int WIDTH, int LANES>
DEVICE void transpose_block(rows<T, WIDTH, LANES> &a, int r, int c, char *buffer)
{
    constexpr int SPAN = rows<T, WIDTH, LANES>::SPAN;
    const int lane = lane_in_member<LANES>();
    real_of<T> *block = (real_of<T> *)buffer + (lane_index() - lane) * (SPAN + 1);
    UNROLL
    for (int part = 0; part < 1 + IS_COMPLEX<T>; part++) {
        UNROLL
        for (int j = 0; j < SPAN; j++) {
            const T x = a.x[r][c * SPAN + j];
            block[lane * (SPAN + 1) + j] = part ? imaginary_part(x) : real_part(x);
        }
        __syncwarp();
        UNROLL
        for (int j = 0; j < SPAN; j++) {
            T &x = a.x[r][c * SPAN + j];
            const real_of<T> y = block[j * (SPAN + 1) + smaller(lane, SPAN - 1)];
            x = part ? from_parts<T>(real_part(x), y) : from_parts<T>(y, imaginary_part(x));
        }
        __syncwarp();
    }
}

/* All blocks, or with LOWER those of the lower triangle. */
template <bool LOWER, class T, int WIDTH, int LANES>
DEVICE void transpose_blocks(rows<T, WIDTH, LANES> &a, char *buffer)
{
    UNROLL
    for (int r = 0; r < a.HEIGHT; r++) {
        UNROLL
        for (int c = 0; c < (LOWER ? r + 1 : a.HEIGHT); c++)
            transpose_block(a, r, c, buffer);
    }
}

/* What a lane reads or writes of a block. Neighbouring lanes take neighbouring elements: a row each
 * of a column-major matrix, and a column each of a `flipped` one. */
struct stretch {
    char *address;
    int64_t step;
    int begin, end;
};

/* `gap` is 0 to take the lower triangle with its diagonal, 1 without, and negative to take all. */
template <int LANES>
DEVICE stretch stretch_in_block(const member &a, bool flipped, int r, int c, int gap)
{
    const int lane = lane_in_member<LANES>();
    const int m = a.m - r * LANES, n = a.n - c * LANES;
    stretch mine = {advanced(address_of(a, r * LANES, c * LANES),
                             lane * (flipped ? a.column_stride : a.row_stride)),
                    flipped ? a.row_stride : a.column_stride, 0,
                    lane < (flipped ? n : m) ? (flipped ? m : n) : 0};
    if (r == c && gap >= 0) {
        mine.begin = flipped ? lane + gap : 0;
        mine.end = flipped ? mine.end : smaller(mine.end, lane + 1 - gap);
    }
    return mine;
}

template <bool LOWER, class T, int WIDTH, int LANES>
DEVICE void load_rows(rows<T, WIDTH, LANES> &to, matrix<T> a, char *buffer,
                      int gap = LOWER ? 0 : -1)
{
    const bool flipped = __any_sync(ALL_LANES, is_row_major(a));
    UNROLL
    for (int r = 0; r < to.HEIGHT; r++) {
        UNROLL
        for (int c = 0; c < (LOWER ? r + 1 : to.HEIGHT); c++) {
            stretch mine = stretch_in_block<LANES>(a, flipped, r, c, gap);
            UNROLL
            for (int j = 0; j < to.SPAN; j++, mine.address = advanced(mine.address, mine.step))
                to.x[r][c * to.SPAN + j] = load(a, mine.address, j >= mine.begin && j < mine.end);
        }
    }
    if (flipped)
        transpose_blocks<LOWER>(to, buffer);
}

/* Leaves the rows as they were only if they are `kept`. */
template <bool LOWER, class T, int WIDTH, int LANES>
DEVICE void store_rows(rows<T, WIDTH, LANES> &from, matrix<T> a, char *buffer, bool kept,
                       int gap = LOWER ? 0 : -1)
{
    const bool flipped = __any_sync(ALL_LANES, is_row_major(a));
    if (flipped)
        transpose_blocks<LOWER>(from, buffer);
    UNROLL
    for (int r = 0; r < from.HEIGHT; r++) {
        UNROLL
        for (int c = 0; c < (LOWER ? r + 1 : from.HEIGHT); c++) {
            stretch mine = stretch_in_block<LANES>(a, flipped, r, c, gap);
            UNROLL
            for (int j = 0; j < from.SPAN; j++, mine.address = advanced(mine.address, mine.step))
                store(a, mine.address, from.x[r][c * from.SPAN + j],
                      j >= mine.begin && j < mine.end);
        }
    }
    if (flipped && kept)
        transpose_blocks<LOWER>(from, buffer);
}

/* Turns a lower triangle into its adjoint. */
template <class T, int WIDTH, int LANES>
DEVICE void take_adjoint(rows<T, WIDTH, LANES> &a, char *buffer)
{
    transpose_blocks<true>(a, buffer);
    UNROLL
    for (int r = 0; r < a.HEIGHT; r++) {
        UNROLL
        for (int j = 0; j < (r + 1) * a.SPAN; j++)
            a.x[j / a.SPAN][r * a.SPAN + j % a.SPAN] = conjugated(a.x[r][j]);
    }
}

#endif
