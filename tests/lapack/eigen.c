/* The reduction to tridiagonal form and the eigenproblem, as Fortran calls them. */
#include "tests/lapack/shim.h"

struct hetrd {
    char *uplo;
    int *n;
    void *a;
    int *lda;
    void *d, *e, *tau, *work;
    int *lwork, *info;
};

static shoal_status hetrd(fortran_call *c, const void *arguments)
{
    const struct hetrd *p = arguments;
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const int reflectors = larger(*p->n - 1, 0);
    workspace(c, p->work, *p->lwork, 1);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch d = output_column(c, real_type(c->type), p->d, *p->n);
    const shoal_batch e = output_column(c, real_type(c->type), p->e, reflectors);
    const shoal_batch tau = output_column(c, c->type, p->tau, reflectors);
    *p->info = 0;
    return shoal_hetrd(c->queue, uplo, A, d, e, tau);
}
ROUTE(sytrd, hetrd, struct hetrd)

struct unmtr {
    char *side, *uplo, *trans;
    int *m, *n;
    void *a;
    int *lda;
    void *tau, *c;
    int *ldc;
    void *work;
    int *lwork, *info;
};

static shoal_status unmtr(fortran_call *c, const void *arguments)
{
    const struct unmtr *p = arguments;
    const shoal_side side = side_of(c, p->side);
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_trans trans = adjoint_option(c, p->trans);
    const int order = side == SHOAL_LEFT ? *p->m : *p->n;
    workspace(c, p->work, *p->lwork, side == SHOAL_LEFT ? *p->n : *p->m);
    const shoal_batch A = input(c, p->a, order, order, *p->lda);
    const shoal_batch tau = input_column(c, c->type, p->tau, larger(order - 1, 0));
    const shoal_batch C = output(c, p->c, *p->m, *p->n, *p->ldc);
    *p->info = 0;
    return shoal_unmtr(c->queue, side, uplo, trans, A, tau, C);
}
ROUTE(ormtr, unmtr, struct unmtr)

struct ungtr {
    char *uplo;
    int *n;
    void *a;
    int *lda;
    void *tau, *work;
    int *lwork, *info;
};

static shoal_status ungtr(fortran_call *c, const void *arguments)
{
    const struct ungtr *p = arguments;
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    workspace(c, p->work, *p->lwork, *p->n - 1);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch tau = input_column(c, c->type, p->tau, larger(*p->n - 1, 0));
    *p->info = 0;
    return shoal_ungtr(c->queue, uplo, A, tau);
}
ROUTE(orgtr, ungtr, struct ungtr)

struct heev {
    char *job, *uplo;
    int *n;
    void *a;
    int *lda;
    void *w, *work;
    int *lwork;
    void *last[2]; /* info and a letter's length; for complex types, a real workspace and info */
};

static shoal_status heev(fortran_call *c, const void *arguments)
{
    const struct heev *p = arguments;
    const shoal_vectors vectors = option(c, p->job, "NV", SHOAL_NO_VECTORS);
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    workspace(c, p->work, *p->lwork, (is_complex(c->type) ? 2 : 3) * *p->n - 1);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch w = output_column(c, real_type(c->type), p->w, *p->n);
    int *info = output_info(c, p->last[is_complex(c->type)]);
    return shoal_heev(c->queue, vectors, uplo, A, w, info);
}
ROUTE(syev, heev, struct heev)
