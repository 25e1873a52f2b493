/* Large products, through CBLAS, in tiles of the parameter's order: the BLAS's own threads would
 * make the bits depend on their number. Factors whose strides or conjugation the BLAS cannot take
 * are packed a tile at a time. */
#include "kernels/cpu/elements.h"
#include "kernels/cpu/products.h"

#include <cblas.h>
#include <omp.h>

/* Without herk, a tile on the diagonal is halved to this fraction of its order, and then computed
 * in full. */
enum { DIAGONAL_BLOCKS = 8 };

typedef struct {
    void *data;
    enum CBLAS_TRANSPOSE trans;
    int ld;
} blas_matrix;

static int leading_dimension(shoal_type type, member a)
{
    return larger(a.n > 1 ? (int)(a.column_stride / element_size(type)) : a.m, 1);
}

static blas_matrix pack(shoal_type type, member a, bool conjugate, const member *weights,
                        char *memory)
{
    const member packed = packed_member(type, memory, a.m, a.n);
    copy_member(type, SHOAL_FULL, a, conjugate, packed);
    if (weights)
        weigh_rows(type, *weights, packed);
    return (blas_matrix){memory, CblasNoTrans, larger(a.m, 1)};
}

/* `data` is NULL unless the BLAS can take A as it lies. */
static blas_matrix in_place(shoal_type type, member a, bool conjugate)
{
    const member turned = member_transpose(a);
    conjugate &= is_complex(type);
    if (is_column_major(type, a) && !conjugate)
        return (blas_matrix){a.data, CblasNoTrans, leading_dimension(type, a)};
    if (is_column_major(type, turned))
        return (blas_matrix){a.data, conjugate ? CblasConjTrans : CblasTrans,
                             leading_dimension(type, turned)};
    return (blas_matrix){0};
}

static blas_matrix in_place_or_packed(shoal_type type, member a, bool conjugate, char *memory)
{
    const blas_matrix given = in_place(type, a, conjugate);
    return given.data ? given : pack(type, a, conjugate, NULL, memory);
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

/* Computes all of C, whatever the part. */
static void multiply_in_full(const member_product *x, char *memory)
{
    const product *t = x->task;
    char *b_memory = memory + (ptrdiff_t)x->c.m * x->tile * element_size(x->type);
    const bool packs = is_present(&t->weights) || !in_place(x->type, x->a, t->a.conjugated).data ||
                       !in_place(x->type, x->b, t->b.conjugated).data;
    int k = 0;
    do { /* once even if k is 0, for the sake of beta */
        const member a = member_block(x->a, 0, k, x->c.m, packs ? x->tile : INT_MAX);
        const member b = member_block(x->b, k, 0, a.n, x->c.n);
        const member weights = member_block(x->weights, k, 0, a.n, 1);
        call_gemm(x->type, a.n, a.n > 0 ? t->alpha : shoal_real(0),
                  in_place_or_packed(x->type, a, t->a.conjugated, memory),
                  is_present(&t->weights)
                      ? pack(x->type, b, t->b.conjugated, &weights, b_memory)
                      : in_place_or_packed(x->type, b, t->b.conjugated, b_memory),
                  k == 0 ? t->beta : shoal_real(1), x->c);
        k += a.n;
    } while (k < x->a.n);
}

/* Whether the product is one that the BLAS's herk or syrk takes. */
static bool is_hermitian(const member_product *x)
{
    const product *t = x->task;
    const blas_matrix a = in_place(x->type, x->a, t->a.conjugated);
    const bool conjugate_pair =
        t->real_diagonal && t->a.conjugated != t->b.conjugated && a.trans != CblasTrans;
    return a.data && a.data == x->b.data && x->a.row_stride == x->b.column_stride &&
           x->a.column_stride == x->b.row_stride && x->c.m == x->c.n && x->a.n > 0 &&
           !is_present(&t->weights) && t->alpha.im == 0 && t->beta.im == 0 &&
           (!is_complex(x->type) || conjugate_pair);
}

static void call_herk(const member_product *x)
{
    const blas_matrix a = in_place(x->type, x->a, x->task->a.conjugated);
    const enum CBLAS_UPLO uplo = x->part == SHOAL_LOWER ? CblasLower : CblasUpper;
    const double alpha = x->task->alpha.re, beta = x->task->beta.re;
    const int n = x->c.n, k = x->a.n, ldc = leading_dimension(x->type, x->c);
    void *c = x->c.data;
    if (x->type == SHOAL_S)
        cblas_ssyrk(CblasColMajor, uplo, a.trans, n, k, (float)alpha, a.data, a.ld, (float)beta, c,
                    ldc);
    else if (x->type == SHOAL_D)
        cblas_dsyrk(CblasColMajor, uplo, a.trans, n, k, alpha, a.data, a.ld, beta, c, ldc);
    else if (x->type == SHOAL_C)
        cblas_cherk(CblasColMajor, uplo, a.trans, n, k, (float)alpha, a.data, a.ld, (float)beta, c,
                    ldc);
    else
        cblas_zherk(CblasColMajor, uplo, a.trans, n, k, alpha, a.data, a.ld, beta, c, ldc);
}

static void multiply_part(member_product x, int order, char *memory)
{
    if (x.c.m == 0 || x.c.n == 0)
        return;
    if (x.part == SHOAL_FULL) {
        multiply_in_full(&x, memory);
    } else if (is_hermitian(&x)) {
        call_herk(&x);
    } else if (order * DIAGONAL_BLOCKS <= x.tile) {
        multiply_packed(multiply_in_full, x, memory,
                        memory + (ptrdiff_t)x.c.m * x.c.n * element_size(x.type));
    } else {
        const int half = order / 2, row = x.part == SHOAL_LOWER ? half : 0;
        multiply_part(product_block(&x, 0, 0, half, half), half, memory);
        multiply_part(product_block(&x, row, half - row, half, half), half, memory);
        multiply_part(product_block(&x, half, half, half, half), half, memory);
    }
}

static void multiply(const member_product *x, char *memory)
{
    const int threads = confine_blas();
    multiply_part(*x, x->tile, memory);
    omp_set_num_threads(threads);
}

static void run(call *c, const plan *p, const void *task)
{
    multiply_members(c, p, task, multiply, p->parameter, false);
}

/* Beside C's tile: a block on its diagonal, and a tile each of A and B. */
static size_t scratch_bytes(const device *, const plan *p)
{
    const int rows = smaller(p->problem.order, p->parameter);
    return packed_tile_bytes(p, p->parameter) +
           packed_tile_bytes(p, p->parameter / DIAGONAL_BLOCKS) +
           2 * (size_t)rows * (size_t)p->parameter * (size_t)element_size(p->problem.type);
}

/* Tiles are powers of 2, so that they can be halved. */
const kernel cpu_blas_gemm = {.op = OP_GEMM,
                              .name = "blas",
                              .parameters = {16, 128, 256, 512, 1024},
                              .scratch_bytes = scratch_bytes,
                              .run = run};
