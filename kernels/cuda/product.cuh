/* The parts of a product C = alpha A W B^T + beta C that its kernels share. */
#ifndef KERNELS_CUDA_PRODUCT_CUH
#define KERNELS_CUDA_PRODUCT_CUH

#include "kernels/cuda/pairs.cuh"

/* The factors of A W B^T, both with a column for each term of the sum. W may be empty. */
template <class T>
struct factors {
    matrix<T> a, b;
    matrix<real_of<T>> weights;
};

/* Where C is empty or alpha is 0, the sum has no terms and nothing is read. */
template <class T>
DEVICE factors<T> factors_at(const product &task, const walk &w, const member &c,
                             bool wanted = true)
{
    factors<T> f = {matrix_at<T>(task.a, w, wanted), transposed(matrix_at<T>(task.b, w, wanted)),
                    matrix_at<real_of<T>>(task.weights, w, wanted)};
    f.a.m = smaller(f.a.m, c.m);
    f.b.m = smaller(f.b.m, c.n);
    f.a.n = f.b.n = is_zero(task.alpha) || c.m == 0 || c.n == 0 ? 0 : f.a.n;
    return f;
}

/* The factors without their first terms. */
template <class T>
DEVICE factors<T> after_terms(factors<T> f, int terms)
{
    return {submatrix(f.a, 0, terms), submatrix(f.b, 0, terms), submatrix(f.weights, terms, 0)};
}

template <class R>
DEVICE R weight_of(const matrix<R> &weights, int term)
{
    return load(weights, address_of(weights, term, 0), term < weights.m);
}

/* C^T = B^T W A^T turns an upper triangle into a lower one, and a row-major C into pairs. */
static inline product with_lower_or_full(product task)
{
    const bool by_rows = is_row_major(task.c.row_stride, task.c.column_stride);
    if (task.part == SHOAL_LOWER || (task.part == SHOAL_FULL && !by_rows))
        return task;
    const view a = task.a;
    task.a = transpose(task.b);
    task.b = transpose(a);
    task.c = transpose(task.c);
    task.part = task.part == SHOAL_UPPER ? SHOAL_LOWER : SHOAL_FULL;
    return task;
}

template <class T, int N>
DEVICE void scale_all(T (&x)[N], shoal_scalar factor)
{
    if (is_one(factor))
        return;
    UNROLL
    for (int e = 0; e < N; e++)
        x[e] = from_scalar<T>(factor) * x[e];
}

/* Of the elements whose bit is set. */
template <class T, int N>
DEVICE void drop_imaginary_parts(T (&x)[N], unsigned chosen)
{
    UNROLL
    for (int e = 0; e < N; e++)
        x[e] = chosen >> e & 1 ? from_parts<T>(real_part(x[e])) : x[e];
}

/* Turns sums of `terms` products into results. The old elements are not read if beta is 0. Those on
 * the diagonal have their bit set. */
template <class T, int N>
DEVICE void combine(T (&x)[N], T (&old)[N], unsigned diagonal, int terms, const product &task)
{
    const bool real = IS_COMPLEX<T> && task.real_diagonal;
    if (terms > 0)
        scale_all(x, task.alpha);
    if (!is_zero(task.beta)) {
        if (real)
            drop_imaginary_parts(old, diagonal);
        scale_all(old, task.beta);
        UNROLL
        for (int e = 0; e < N; e++)
            x[e] = x[e] + old[e];
    }
    if (real)
        drop_imaginary_parts(x, diagonal);
}

/* Writes a row of blocks to the corner of C, whose elements (i, i + offset) are on the diagonal. */
template <bool WHOLE, int WIDTH, class T>
DEVICE void store_blocks(const sums *sum, int terms, const product &task, const matrix<T> &c,
                         int offset)
{
    constexpr int ROWS = PAIR_ROWS<T>, PAIRS = 2 * WIDTH;
    const int diagonal = task.part == SHOAL_LOWER ? offset : NO_DIAGONAL;
    const int i = ROWS * lane_row(), j = lane_column(0);
    const int first = reach_in_row(c, i, diagonal) - j;
    const int second = reach_in_row(c, i + ROWS - 1, diagonal) - j;
    char *address[PAIRS] = {address_of(c, i, j)};
    presence has[PAIRS];
    wide<T> x[PAIRS * ROWS], old[PAIRS * ROWS];
    UNROLL
    for (int e = 0; e < PAIRS; e++) {
        const int column = e / 2 * TILE + e % 2;
        address[e] = advanced(address[0], column * c.column_stride);
        has[e] = {column < first, column < second};
        put_pair(x, e, pair_in_column<T>(sum[e / 2], e % 2));
    }
    if (!is_zero(task.beta)) {
        UNROLL
        for (int e = 0; e < PAIRS; e++)
            put_pair(old, e,
                     convert_pair<wide<T>>(load_pair<WHOLE>(c, address[e], has[e]), c.conjugated));
    }
    const unsigned column = i + offset - j;
    const bool crossed = column < WIDTH * TILE && column % TILE < 2;
    combine(x, old, crossed ? 1U << (column / TILE * 2 + column % 2) : 0, terms, task);
    UNROLL
    for (int e = 0; e < PAIRS; e++)
        store_pair<WHOLE>(c, address[e], convert_pair<T>(get_pair(x, e), c.conjugated), has[e]);
}

/* Writes sums of `terms` products likewise. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void store_product(const sums (&sum)[HEIGHT][WIDTH], int terms, const product &task,
                          matrix<T> c, int offset)
{
    constexpr int AT_ONCE = WIDTH > 3 ? WIDTH / 2 : WIDTH; /* as the registers allow */
    c.m = smaller(c.m, HEIGHT * SLAB_ROWS<T>);
    const bool whole =
        has_whole_pairs(c) && (IS_COMPLEX<T> || task.part == SHOAL_FULL || offset >= WIDTH * TILE);
    UNROLL
    for (int e = 0; e < HEIGHT * WIDTH; e += AT_ONCE) {
        const sums *blocks = &sum[e / WIDTH][e % WIDTH];
        const int i = e / WIDTH * SLAB_ROWS<T>, j = e % WIDTH * TILE;
        if (whole)
            store_blocks<true, AT_ONCE>(blocks, terms, task, submatrix(c, i, j), offset + i - j);
        else
            store_blocks<false, AT_ONCE>(blocks, terms, task, submatrix(c, i, j), offset + i - j);
    }
}

#endif
