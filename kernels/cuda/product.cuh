/* The parts of a product C = alpha A W B^T + beta C that its kernels share. */
#ifndef KERNELS_CUDA_PRODUCT_CUH
#define KERNELS_CUDA_PRODUCT_CUH

#include "kernels/cuda/tiles.cuh"

/* The factors of A W B^T, both with a column for each term of the sum. W may be empty. */
template <class T>
struct factors {
    matrix<T> a, b;
    matrix<real_of<T>> weights;
};

/* Where C is empty or alpha is 0, the sum has no terms and nothing is read. */
template <class T>
DEVICE factors<T> factors_at(const product &task, const walk &w, const member &c)
{
    factors<T> f = {matrix_at<T>(task.a, w), transposed(matrix_at<T>(task.b, w)),
                    matrix_at<real_of<T>>(task.weights, w)};
    f.a.m = smaller(f.a.m, c.m);
    f.b.m = smaller(f.b.m, c.n);
    f.a.n = f.b.n = is_zero(task.alpha) || c.m == 0 || c.n == 0 ? 0 : f.a.n;
    return f;
}

/* An upper triangle is the lower one of C^T = B^T W A^T. */
static inline product without_upper(product task)
{
    if (task.part != SHOAL_UPPER)
        return task;
    const view a = task.a;
    task.a = transpose(task.b);
    task.b = transpose(a);
    task.c = transpose(task.c);
    task.part = SHOAL_LOWER;
    return task;
}

/* An element of the result, from a sum of `terms` products and the old element, which is 0 if beta
 * is. */
template <class T>
DEVICE T combined(const product &task, int terms, T sum, T old, bool on_diagonal)
{
    const bool real = IS_COMPLEX<T> && task.real_diagonal && on_diagonal;
    T x = terms > 0 ? times(task.alpha, sum) : sum;
    if (!is_zero(task.beta))
        x = x + times(task.beta, real ? from_parts<T>(real_part(old)) : old);
    return real ? from_parts<T>(real_part(x)) : x;
}

/* Writes sums of `terms` products into the block of C at (i, j). */
template <class T, int HEIGHT, int WIDTH>
DEVICE void store_product(tiles<T, HEIGHT, WIDTH> &sum, int terms, const product &task, matrix<T> c,
                          int i, int j)
{
    const int diagonal = task.part == SHOAL_LOWER ? diagonal_at(i, j) : NO_DIAGONAL;
    c = submatrix(c, i, j);
    if (!is_one(task.alpha) || !is_zero(task.beta) || task.real_diagonal) {
        constexpr int AT_ONCE = HEIGHT % 2 == 0 && WIDTH * sizeof(wide<T>) <= 32 ? 2 : 1;
        UNROLL
        for (int top = 0; top < HEIGHT; top += AT_ONCE) {
            tiles<T, AT_ONCE, WIDTH> old;
            load_tiles(old, submatrix(c, top * TILE, 0, is_zero(task.beta) ? 0 : c.m),
                       diagonal + top * TILE);
            UNROLL
            for (int e = 0; e < AT_ONCE * WIDTH * 2; e++) {
                const int r = e / (WIDTH * 2), s = e / 2 % WIDTH, half = e % 2;
                const int offset = s * TILE + tile_column(half) - (top + r) * TILE - tile_row();
                wide<T> &x = sum.x[top + r][s][half];
                x = combined(task, terms, x, old.x[r][s][half], offset == i - j);
            }
        }
    }
    store_tiles<HEIGHT>(sum, c, diagonal);
}

/* Scales the columns of B by the first weights. */
template <class T, int HEIGHT, int DEPTH>
DEVICE void apply_weights(tiles<T, HEIGHT, DEPTH> &b, matrix<real_of<T>> weights)
{
    if (weights.m == 0)
        return;
    UNROLL
    for (int j = 0; j < 2 * DEPTH; j++) {
        const int k = tile_column(j);
        const double weight = load(weights, address_of(weights, k, 0), k < weights.m);
        UNROLL
        for (int i = 0; i < HEIGHT; i++)
            b.x[i][j / 2][j % 2] = b.x[i][j / 2][j % 2] * weight;
    }
}

/* The factors without their first terms. */
template <class T>
DEVICE factors<T> after_terms(factors<T> f, int terms)
{
    return {submatrix(f.a, 0, terms), submatrix(f.b, 0, terms), submatrix(f.weights, terms, 0)};
}

/* C gains A W B^T, read straight from global memory, DEPTH tiles of terms at a time. */
template <int DEPTH, class T, int HEIGHT, int WIDTH>
DEVICE void accumulate_directly(tiles<T, HEIGHT, WIDTH> &c, factors<T> f)
{
    ROLLED
    for (; f.a.n > 0; f = after_terms(f, DEPTH * TILE)) {
        tiles<T, HEIGHT, DEPTH> a;
        tiles<T, WIDTH, DEPTH> b;
        load_tiles(a, f.a);
        load_tiles<true>(b, f.b);
        apply_weights(b, f.weights);
        UNROLL
        for (int k = 0; k < DEPTH; k++) {
            UNROLL
            for (int j = 0; j < WIDTH; j++)
                multiply_column(c, j, a, k, b.x[j][k]);
        }
    }
}

#endif
