/* Large products, through CBLAS. C is cut into square tiles of the parameter's order, and each tile
 * is a piece of work for one thread: the BLAS's own threads would make the bits depend on their
 * number. Operands whose strides or conjugation the BLAS cannot take are packed a tile at a time.
 */
#include "kernels/cpu/cpu.h"
#include "kernels/cpu/elements.h"

#include <cblas.h>
#include <limits.h>
#include <omp.h>

enum { PACKED_TILES = 3 }; /* one for each of A, B and C */

/* A tile on the diagonal is halved to this fraction of its order, and then computed in full. */
enum { DIAGONAL_BLOCKS = 8 };

/* One member's product, turned so that C is not conjugated, and is column-major if it can be. */
typedef struct {
    shoal_type type;
    member a, b, c, weights;
    bool conjugate_a, conjugate_b, weighted;
    shoal_scalar alpha, beta;
    shoal_uplo part;
    int tile;
    size_t packed_bytes; /* of one packed tile */
} tiled_product;

typedef struct {
    void *data;
    enum CBLAS_TRANSPOSE trans;
    int ld;
} blas_matrix;

/* The leading dimension of A as a column-major matrix, or 0 if it is not one. */
static int leading_dimension(shoal_type type, member a)
{
    const int size = element_size(type);
    const int64_t ld = a.n > 1 ? a.column_stride / size : a.m;
    return (a.row_stride == size || a.m == 1) && ld >= a.m && ld <= INT_MAX ? (int)ld : 0;
}

static blas_matrix pack(const tiled_product *t, member a, bool conjugate, const member *weights,
                        char *memory)
{
    const member packed = packed_member(t->type, memory, a.m, a.n);
    copy_member(t->type, SHOAL_FULL, a, conjugate, packed);
    if (weights)
        weigh_rows(t->type, *weights, packed);
    return (blas_matrix){memory, CblasNoTrans, larger(a.m, 1)};
}

static blas_matrix in_place_or_packed(const tiled_product *t, member a, bool conjugate,
                                      char *memory)
{
    const int ld = leading_dimension(t->type, a);
    const int transposed_ld = leading_dimension(t->type, member_transpose(a));
    if (ld > 0 && !conjugate)
        return (blas_matrix){a.data, CblasNoTrans, ld};
    if (transposed_ld > 0)
        return (blas_matrix){a.data, conjugate ? CblasConjTrans : CblasTrans, transposed_ld};
    return pack(t, a, conjugate, NULL, memory);
}

static void call_gemm(shoal_type type, int k, shoal_scalar alpha, blas_matrix a, blas_matrix b,
                      shoal_scalar beta, member c)
{
    const float alpha_single[] = {(float)alpha.re, (float)alpha.im};
    const float beta_single[] = {(float)beta.re, (float)beta.im};
    const int ldc = leading_dimension(type, c);
    if (type == SHOAL_S)
        cblas_sgemm(CblasColMajor, a.trans, b.trans, c.m, c.n, k, alpha_single[0], a.data, a.ld,
                    b.data, b.ld, beta_single[0], (float *)c.data, ldc);
    else if (type == SHOAL_D)
        cblas_dgemm(CblasColMajor, a.trans, b.trans, c.m, c.n, k, alpha.re, a.data, a.ld, b.data,
                    b.ld, beta.re, (double *)c.data, ldc);
    else if (type == SHOAL_C)
        cblas_cgemm(CblasColMajor, a.trans, b.trans, c.m, c.n, k, alpha_single, a.data, a.ld,
                    b.data, b.ld, beta_single, c.data, ldc);
    else
        cblas_zgemm(CblasColMajor, a.trans, b.trans, c.m, c.n, k, &alpha, a.data, a.ld, b.data,
                    b.ld, &beta, c.data, ldc);
}

/* Computes all of the column-major block `c`, whose corner is element (i, j) of the product. */
static void multiply(const tiled_product *t, int i, int j, member c, char *memory)
{
    int k = 0;
    do { /* once even if k is 0, for the sake of beta */
        const member a = member_block(t->a, i, k, c.m, t->tile);
        const member b = member_block(t->b, k, j, a.n, c.n);
        const member weights = member_block(t->weights, k, 0, a.n, 1);
        char *b_memory = memory + t->packed_bytes;
        call_gemm(t->type, a.n, t->alpha, in_place_or_packed(t, a, t->conjugate_a, memory),
                  t->weighted ? pack(t, b, t->conjugate_b, &weights, b_memory)
                              : in_place_or_packed(t, b, t->conjugate_b, b_memory),
                  k == 0 ? t->beta : shoal_real(1), c);
        k += a.n;
    } while (k < t->a.n);
}

/* Computes a part of the m x n block of C at (i, j). */
static void update_block(const tiled_product *t, shoal_uplo part, int i, int j, int m, int n,
                         char *memory)
{
    const member c = member_block(t->c, i, j, m, n);
    if (c.m == 0 || c.n == 0)
        return;
    if (part == SHOAL_FULL && leading_dimension(t->type, c) > 0) {
        multiply(t, i, j, c, memory);
        return;
    }
    const member packed = packed_member(t->type, memory + 2 * t->packed_bytes, c.m, c.n);
    if (!is_zero(t->beta))
        copy_member(t->type, part, c, false, packed);
    multiply(t, i, j, packed, memory);
    copy_member(t->type, part, packed, false, c);
}

/* Computes the triangle of the given order at (j, j). */
static void update_triangle(const tiled_product *t, int j, int order, char *memory)
{
    if (j >= smaller(t->c.m, t->c.n))
        return;
    if (order * DIAGONAL_BLOCKS <= t->tile) {
        update_block(t, t->part, j, j, order, order, memory);
        return;
    }
    const int half = order / 2;
    const bool lower = t->part == SHOAL_LOWER;
    update_triangle(t, j, half, memory);
    update_block(t, SHOAL_FULL, lower ? j + half : j, lower ? j : j + half, half, half, memory);
    update_triangle(t, j + half, half, memory);
}

static void update_tile(const void *work, int64_t piece, void *memory)
{
    const tiled_product *t = work;
    const int tile_rows = pieces(t->c.m, t->tile);
    const int i = (int)(piece % tile_rows) * t->tile;
    const int j = (int)(piece / tile_rows) * t->tile;
    const int threads = confine_blas();
    if (i == j && t->part != SHOAL_FULL)
        update_triangle(t, j, t->tile, memory);
    else if (in_part(t->part, i, j))
        update_block(t, SHOAL_FULL, i, j, t->tile, t->tile, memory);
    omp_set_num_threads(threads);
}

static size_t packed_bytes(const plan *p)
{
    return (size_t)smaller(p->problem.order, p->parameter) * (size_t)p->parameter *
           (size_t)element_size(p->problem.type);
}

static shoal_scalar conjugate_if(bool conjugate, shoal_scalar x)
{
    return conjugate ? shoal_complex(x.re, -x.im) : x;
}

/* C^T = B^T W A^T. */
static tiled_product transposed_product(tiled_product t)
{
    tiled_product turned = t;
    turned.a = member_transpose(t.b);
    turned.b = member_transpose(t.a);
    turned.c = member_transpose(t.c);
    turned.conjugate_a = t.conjugate_b;
    turned.conjugate_b = t.conjugate_a;
    turned.part = transposed_part(t.part);
    return turned;
}

/* The rows and columns that a part reaches; A and B need not extend beyond them. */
static member bounding_block(shoal_uplo part, member c)
{
    return member_block(c, 0, 0, part == SHOAL_UPPER ? c.n : c.m, part == SHOAL_LOWER ? c.m : c.n);
}

static tiled_product product_at(const plan *p, const product *task, int position)
{
    const shoal_type type = p->problem.type;
    const member a = member_at(&task->a, position);
    const member c = bounding_block(task->part, member_at(&task->c, position));
    const int k = is_zero(task->alpha) ? 0 : a.n;
    const tiled_product t = {
        .type = type,
        .a = member_block(a, 0, 0, c.m, k),
        .b = member_block(member_at(&task->b, position), 0, 0, k, c.n),
        .c = c,
        .weights = member_at(&task->weights, position),
        .conjugate_a = is_complex(type) && task->a.conjugated != task->c.conjugated,
        .conjugate_b = is_complex(type) && task->b.conjugated != task->c.conjugated,
        .weighted = is_present(&task->weights),
        .alpha = conjugate_if(task->c.conjugated, k > 0 ? task->alpha : shoal_real(0)),
        .beta = conjugate_if(task->c.conjugated, task->beta),
        .part = task->part,
        .tile = p->parameter,
        .packed_bytes = packed_bytes(p),
    };
    return c.row_stride == element_size(type) ? t : transposed_product(t);
}

static void run(call *c, const plan *p, const void *task)
{
    const bool real_diagonal = ((const product *)task)->real_diagonal;
    for (int position = -1; next_member(&c->members, &position);) {
        const tiled_product t = product_at(p, task, position);
        if (real_diagonal) /* before too, or a NaN there would spread through beta */
            make_diagonal_real(t.type, t.c);
        run_pieces(c, p, update_tile, &t, (int64_t)pieces(t.c.m, t.tile) * pieces(t.c.n, t.tile));
        if (real_diagonal)
            make_diagonal_real(t.type, t.c);
    }
}

static size_t scratch_bytes(const device *d, const plan *p)
{
    (void)d;
    return PACKED_TILES * packed_bytes(p);
}

/* Tiles are powers of 2, so that they can be halved. */
const kernel cpu_blas_gemm = {.op = OP_GEMM,
                              .name = "blas",
                              .parameters = {16, 128, 256, 512},
                              .scratch_bytes = scratch_bytes,
                              .run = run};
