/* The routines of shoal/blas.h, as Fortran calls them. */
#include "tests/lapack/shim.h"

#include <ctype.h>

/* The stored matrix whose op is m x n. */
static shoal_batch factor(fortran_call *c, shoal_trans trans, void *a, int m, int n, int ld)
{
    return trans == SHOAL_NO_TRANS ? input(c, a, m, n, ld) : input(c, a, n, m, ld);
}

struct gemm {
    char *trans_a, *trans_b;
    int *m, *n, *k;
    void *alpha, *a;
    int *lda;
    void *b;
    int *ldb;
    void *beta, *c;
    int *ldc;
};

static shoal_status gemm(fortran_call *c, const void *arguments)
{
    const struct gemm *p = arguments;
    const shoal_trans trans_a = trans_of(c, p->trans_a);
    const shoal_trans trans_b = trans_of(c, p->trans_b);
    const shoal_batch A = factor(c, trans_a, p->a, *p->m, *p->k, *p->lda);
    const shoal_batch B = factor(c, trans_b, p->b, *p->k, *p->n, *p->ldb);
    const shoal_batch C = output(c, p->c, *p->m, *p->n, *p->ldc);
    return shoal_gemm(c->queue, trans_a, trans_b, scalar_at(c->type, p->alpha), A, B,
                      scalar_at(c->type, p->beta), C);
}
ROUTE(gemm, gemm, struct gemm)

struct herk {
    char *uplo, *trans;
    int *n, *k;
    void *alpha, *a;
    int *lda;
    void *beta, *c;
    int *ldc;
};

static shoal_status herk(fortran_call *c, const void *arguments)
{
    const struct herk *p = arguments;
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_trans trans = trans_of(c, p->trans);
    const shoal_scalar alpha = scalar_at(real_type(c->type), p->alpha);
    const shoal_scalar beta = scalar_at(real_type(c->type), p->beta);
    require(c, !is_complex(c->type) || trans != SHOAL_TRANS);
    /* A known difference: where there is nothing to add, BLAS returns at once and leaves the
     * imaginary parts of the diagonal, which Shoal always sets to 0. */
    require(c, !is_complex(c->type) || beta.re != 1 || (alpha.re != 0 && *p->k != 0));
    const shoal_batch A = factor(c, trans, p->a, *p->n, *p->k, *p->lda);
    const shoal_batch C = output(c, p->c, *p->n, *p->n, *p->ldc);
    return shoal_herk(c->queue, uplo, trans, alpha, A, beta, C);
}
ROUTE(syrk, herk, struct herk)

struct trsm {
    char *side, *uplo, *trans, *diag;
    int *m, *n;
    void *alpha, *a;
    int *lda;
    void *b;
    int *ldb;
};

static shoal_status trsm(fortran_call *c, const void *arguments)
{
    const struct trsm *p = arguments;
    const shoal_side side = side_of(c, p->side);
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_trans trans = trans_of(c, p->trans);
    const shoal_diag diag = diag_of(c, p->diag);
    const int order = side == SHOAL_LEFT ? *p->m : *p->n;
    const shoal_batch A = input(c, p->a, order, order, *p->lda);
    const shoal_batch B = output(c, p->b, *p->m, *p->n, *p->ldb);
    return shoal_trsm(c->queue, side, uplo, trans, diag, scalar_at(c->type, p->alpha), A, B);
}
ROUTE(trsm, trsm, struct trsm)

/* Any other letter means the whole matrix. */
static shoal_uplo part_of(const char *letter)
{
    const int upper = toupper((unsigned char)*letter);
    return upper == 'U' ? SHOAL_UPPER : upper == 'L' ? SHOAL_LOWER : SHOAL_FULL;
}

struct laset {
    char *uplo;
    int *m, *n;
    void *alpha, *beta, *a;
    int *lda;
};

static shoal_status laset(fortran_call *c, const void *arguments)
{
    const struct laset *p = arguments;
    const shoal_batch A = output(c, p->a, *p->m, *p->n, *p->lda);
    return shoal_laset(c->queue, part_of(p->uplo), scalar_at(c->type, p->alpha),
                       scalar_at(c->type, p->beta), A);
}
ROUTE(laset, laset, struct laset)

struct lacpy {
    char *uplo;
    int *m, *n;
    void *a;
    int *lda;
    void *b;
    int *ldb;
};

static shoal_status lacpy(fortran_call *c, const void *arguments)
{
    const struct lacpy *p = arguments;
    const shoal_batch A = input(c, p->a, *p->m, *p->n, *p->lda);
    const shoal_batch B = output(c, p->b, *p->m, *p->n, *p->ldb);
    return shoal_lacpy(c->queue, part_of(p->uplo), A, B);
}
ROUTE(lacpy, lacpy, struct lacpy)
