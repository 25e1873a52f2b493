/* A block of 8 x 8 tiles in the registers of a warp, as the tensor cores want it.
 *
 * Lane 4g + t holds row g of each tile, in columns t and t + 4. So a load or a store covers whole
 * sectors of memory whichever stride is the unit one, and a result is also the left operand of the
 * next product. A product C += A B^T comes out that way when B's rows are `interleaved`: its lane
 * 4g + t holds row g / 2 + 4 (g % 2). */
#ifndef KERNELS_CUDA_TILES_CUH
#define KERNELS_CUDA_TILES_CUH

#include "kernels/cuda/matrix.cuh"

constexpr int TILE = 8;

template <class T, int HEIGHT, int WIDTH>
struct tiles {
    wide<T> x[HEIGHT][WIDTH][2];
};

/* Single precision is held in double, whose range needs no care. */
template <class T>
constexpr bool NEEDS_SCALING = sizeof(T) == sizeof(wide<T>);

DEVICE int tile_row()
{
    return lane_index() / 4;
}

DEVICE int tile_column(int half = 0)
{
    return lane_index() % 4 + 4 * half;
}

DEVICE int lane_holding(int row, int column)
{
    return 4 * row + column % 4;
}

/* The row that stands at place g of an interleaved tile; and the place of a row, in any tile. */
DEVICE int interleaved_row(int g)
{
    return g / 2 + g % 2 * 4;
}

DEVICE int interleaved_place(int row)
{
    return (row & ~7) + (row & 3) * 2 + (row >> 2 & 1);
}

/* A `diagonal` limits a block to the elements with j <= i + diagonal. This one is no limit. */
constexpr int NO_DIAGONAL = 1 << 20;

/* The diagonal of the block at (i, j) of a lower triangle. */
DEVICE int diagonal_at(int i, int j)
{
    return larger(-NO_DIAGONAL, smaller(i - j, NO_DIAGONAL));
}

/* How far a lane's share of row i reaches: it has column tile_column() + j if j is below this. */
DEVICE int reach_in_row(const member &a, int i, int diagonal)
{
    return i < a.m ? smaller(a.n, i + diagonal + 1) - tile_column() : 0;
}

/* Loads the corner of A that the tiles cover, and pads it with zeros. A double complex
 * element comes in two loads, since the tensor cores want its parts in registers far apart. */
template <bool INTERLEAVED = false, class T, int HEIGHT, int WIDTH>
DEVICE void load_tiles(tiles<T, HEIGHT, WIDTH> &to, matrix<T> a, int diagonal = NO_DIAGONAL)
{
    const int g = INTERLEAVED ? interleaved_row(tile_row()) : tile_row();
    const char *row = address_of(a, g, tile_column());
    UNROLL
    for (int i = 0; i < HEIGHT; i++, row = advanced(row, TILE * a.row_stride)) {
        const int reach = reach_in_row(a, i * TILE + g, diagonal);
        const char *from = row;
        UNROLL
        for (int j = 0; j < 2 * WIDTH; j++, from = advanced(from, 4 * a.column_stride))
            to.x[i][j / 2][j % 2] = convert<wide<T>>(load<sizeof(T) == 16>(a, from, 4 * j < reach));
    }
}

/* Stores the first ROWS rows of tiles. */
template <int ROWS, class T, int HEIGHT, int WIDTH>
DEVICE void store_tiles(const tiles<T, HEIGHT, WIDTH> &from, matrix<T> a,
                        int diagonal = NO_DIAGONAL)
{
    char *row = address_of(a, tile_row(), tile_column());
    UNROLL
    for (int i = 0; i < ROWS; i++, row = advanced(row, TILE * a.row_stride)) {
        const int reach = reach_in_row(a, i * TILE + tile_row(), diagonal);
        char *to = row;
        UNROLL
        for (int j = 0; j < 2 * WIDTH; j++, to = advanced(to, 4 * a.column_stride))
            store(a, to, convert<T>(from.x[i][j / 2][j % 2]), 4 * j < reach);
    }
}

/* Two tiles, one above the other, gain the product of two such tiles with B^T. */
DEVICE void multiply_pair(double (&top)[2], double (&bottom)[2], const double (&a_top)[2],
                          const double (&a_bottom)[2], const double (&b)[2])
{
    double c[4] = {top[0], top[1], bottom[0], bottom[1]};
    mma(c, {a_top[0], a_bottom[0], a_top[1], a_bottom[1]}, b);
    top[0] = c[0], top[1] = c[1], bottom[0] = c[2], bottom[1] = c[3];
}

DEVICE void multiply_pair(complex<double> (&top)[2], complex<double> (&bottom)[2],
                          const complex<double> (&a_top)[2], const complex<double> (&a_bottom)[2],
                          const complex<double> (&b)[2])
{
    const double a_re[4] = {a_top[0].re, a_bottom[0].re, a_top[1].re, a_bottom[1].re};
    const double a_im[4] = {a_top[0].im, a_bottom[0].im, a_top[1].im, a_bottom[1].im};
    double re[4] = {top[0].re, top[1].re, bottom[0].re, bottom[1].re};
    double im[4] = {top[0].im, top[1].im, bottom[0].im, bottom[1].im};
    mma(re, a_re, {b[0].re, b[1].re});
    mma(im, a_re, {b[0].im, b[1].im});
    mma(re, a_im, {negated_if(true, b[0].im), negated_if(true, b[1].im)});
    mma(im, a_im, {b[0].re, b[1].re});
    top[0] = {re[0], im[0]}, top[1] = {re[1], im[1]};
    bottom[0] = {re[2], im[2]}, bottom[1] = {re[3], im[3]};
}

/* Tiles `first` to `end` - 1 of C's column j gain those of A's column k times B^T. The tensor cores
 * take two tiles at once, so an odd one out is paired with one whose result is dropped. */
template <class T, int HEIGHT, int WIDTH, int DEPTH>
DEVICE void multiply_column(tiles<T, HEIGHT, WIDTH> &c, int j, const tiles<T, HEIGHT, DEPTH> &a,
                            int k, const wide<T> (&b)[2], int first = 0, int end = HEIGHT)
{
    UNROLL
    for (int i = 0; i < HEIGHT; i += 2) {
        const int next = smaller(i + 1, HEIGHT - 1);
        const bool top = i >= first && i < end, bottom = i + 1 >= first && i + 1 < end;
        wide<T> dropped[2] = {};
        if (top && bottom)
            multiply_pair(c.x[i][j], c.x[next][j], a.x[i][k], a.x[next][k], b);
        else if (top)
            multiply_pair(c.x[i][j], dropped, a.x[i][k], a.x[i][k], b);
        else if (bottom)
            multiply_pair(dropped, c.x[next][j], a.x[next][k], a.x[next][k], b);
    }
}

#endif
