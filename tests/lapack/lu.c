/* LU with pivoting, as Fortran calls it. */
#include "tests/lapack/shim.h"

#include <stdlib.h>

struct getrf {
    int *m, *n;
    void *a;
    int *lda, *ipiv, *info;
};

static shoal_status getrf(fortran_call *c, const void *arguments)
{
    const struct getrf *p = arguments;
    const shoal_batch A = output(c, p->a, *p->m, *p->n, *p->lda);
    const shoal_batch ipiv = output_column(c, SHOAL_INT, p->ipiv, smaller(*p->m, *p->n));
    int *info = output_info(c, p->info);
    return shoal_getrf(c->queue, A, ipiv, info);
}
ROUTE(getrf, getrf, struct getrf)

struct gesv {
    int *n, *nrhs;
    void *a;
    int *lda, *ipiv;
    void *b;
    int *ldb, *info;
};

static shoal_status gesv(fortran_call *c, const void *arguments)
{
    const struct gesv *p = arguments;
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch ipiv = output_column(c, SHOAL_INT, p->ipiv, *p->n);
    const shoal_batch B = output(c, p->b, *p->n, *p->nrhs, *p->ldb);
    int *info = output_info(c, p->info);
    return shoal_gesv(c->queue, A, ipiv, B, info);
}
ROUTE(gesv, gesv, struct gesv)

struct getrs {
    char *trans;
    struct gesv rest;
};

static shoal_status getrs(fortran_call *c, const void *arguments)
{
    const struct getrs *all = arguments;
    const struct gesv *p = &all->rest;
    const shoal_trans trans = trans_of(c, all->trans);
    const shoal_batch A = input(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch ipiv = input_column(c, SHOAL_INT, p->ipiv, *p->n);
    const shoal_batch B = output(c, p->b, *p->n, *p->nrhs, *p->ldb);
    int *info = output_info(c, p->info);
    return shoal_getrs(c->queue, trans, A, ipiv, B, info);
}
ROUTE(getrs, getrs, struct getrs)

struct getri {
    int *n;
    void *a;
    int *lda, *ipiv;
    void *work;
    int *lwork, *info;
};

static shoal_status getri(fortran_call *c, const void *arguments)
{
    const struct getri *p = arguments;
    workspace(c, p->work, *p->lwork, *p->n);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch ipiv = input_column(c, SHOAL_INT, p->ipiv, *p->n);
    int *info = output_info(c, p->info);
    return shoal_getri(c->queue, A, ipiv, info);
}
ROUTE(getri, getri, struct getri)

struct laswp {
    int *n;
    void *a;
    int *lda, *k1, *k2, *ipiv, *incx;
};

/* LAPACK is not told how many rows there are. */
static shoal_status laswp(fortran_call *c, const void *arguments)
{
    const struct laswp *p = arguments;
    require(c, abs(*p->incx) == 1);
    int m = *p->k2;
    for (int i = *p->k1; i <= *p->k2; i++)
        m = larger(m, p->ipiv[i - 1]);
    const shoal_batch A = output(c, p->a, m, *p->n, *p->lda);
    const shoal_batch ipiv = input_column(c, SHOAL_INT, p->ipiv, *p->k2);
    return shoal_laswp(c->queue, A, *p->k1, *p->k2, ipiv, *p->incx);
}
ROUTE(laswp, laswp, struct laswp)
