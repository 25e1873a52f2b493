/* QR, its relatives and least squares, as Fortran calls them. */
#include "tests/lapack/shim.h"

struct factor {
    int *m, *n;
    void *a;
    int *lda;
    void *tau, *work;
    int *lwork, *info;
};

static shoal_status factor(fortran_call *c, const struct factor *p, int least_work,
                           shoal_status (*routine)(shoal_queue *, shoal_batch, shoal_batch))
{
    workspace(c, p->work, *p->lwork, least_work);
    const shoal_batch A = output(c, p->a, *p->m, *p->n, *p->lda);
    const shoal_batch tau = output_column(c, c->type, p->tau, smaller(*p->m, *p->n));
    *p->info = 0;
    return routine(c->queue, A, tau);
}

static shoal_status geqrf(fortran_call *c, const void *arguments)
{
    const struct factor *p = arguments;
    return factor(c, p, *p->n, shoal_geqrf);
}
ROUTE(geqrf, geqrf, struct factor)

static shoal_status geqlf(fortran_call *c, const void *arguments)
{
    const struct factor *p = arguments;
    return factor(c, p, *p->n, shoal_geqlf);
}
ROUTE(geqlf, geqlf, struct factor)

static shoal_status gelqf(fortran_call *c, const void *arguments)
{
    const struct factor *p = arguments;
    return factor(c, p, *p->m, shoal_gelqf);
}
ROUTE(gelqf, gelqf, struct factor)

/* k vectors of n elements. */
static shoal_batch vectors(fortran_call *c, shoal_storage storage, void *v, int n, int k, int ld)
{
    require(c, k <= n);
    return storage == SHOAL_ROWWISE ? input(c, v, k, n, ld) : input(c, v, n, k, ld);
}

struct multiply {
    char *side, *trans;
    int *m, *n, *k;
    void *a;
    int *lda;
    void *tau, *c;
    int *ldc;
    void *work;
    int *lwork, *info;
};

static shoal_status multiply(fortran_call *c, const struct multiply *p, shoal_storage storage,
                             shoal_status (*routine)(shoal_queue *, shoal_side, shoal_trans,
                                                     shoal_batch, shoal_batch, shoal_batch))
{
    const shoal_side side = side_of(c, p->side);
    const shoal_trans trans = adjoint_option(c, p->trans);
    const bool left = side == SHOAL_LEFT;
    workspace(c, p->work, *p->lwork, left ? *p->n : *p->m);
    const shoal_batch A = vectors(c, storage, p->a, left ? *p->m : *p->n, *p->k, *p->lda);
    const shoal_batch tau = input_column(c, c->type, p->tau, *p->k);
    const shoal_batch C = output(c, p->c, *p->m, *p->n, *p->ldc);
    *p->info = 0;
    return routine(c->queue, side, trans, A, tau, C);
}

static shoal_status unmqr(fortran_call *c, const void *arguments)
{
    return multiply(c, arguments, SHOAL_COLUMNWISE, shoal_unmqr);
}
ROUTE(ormqr, unmqr, struct multiply)

static shoal_status unmql(fortran_call *c, const void *arguments)
{
    return multiply(c, arguments, SHOAL_COLUMNWISE, shoal_unmql);
}
ROUTE(ormql, unmql, struct multiply)

static shoal_status unmlq(fortran_call *c, const void *arguments)
{
    return multiply(c, arguments, SHOAL_ROWWISE, shoal_unmlq);
}
ROUTE(ormlq, unmlq, struct multiply)

struct ungqr {
    int *m, *n, *k;
    void *a;
    int *lda;
    void *tau, *work;
    int *lwork, *info;
};

static shoal_status ungqr(fortran_call *c, const void *arguments)
{
    const struct ungqr *p = arguments;
    require(c, *p->k <= *p->n && *p->n <= *p->m);
    workspace(c, p->work, *p->lwork, *p->n);
    const shoal_batch A = output(c, p->a, *p->m, *p->n, *p->lda);
    const shoal_batch tau = input_column(c, c->type, p->tau, *p->k);
    *p->info = 0;
    return shoal_ungqr(c->queue, A, tau);
}
ROUTE(orgqr, ungqr, struct ungqr)

struct block {
    char *direction, *storage;
};

static shoal_direction direction_of(fortran_call *c, struct block b)
{
    return option(c, b.direction, "FB", SHOAL_FORWARD);
}

static shoal_storage storage_of(fortran_call *c, struct block b)
{
    return option(c, b.storage, "CR", SHOAL_COLUMNWISE);
}

struct larft {
    struct block block;
    int *n, *k;
    void *v;
    int *ldv;
    void *tau, *t;
    int *ldt;
};

static shoal_status larft(fortran_call *c, const void *arguments)
{
    const struct larft *p = arguments;
    const shoal_direction direction = direction_of(c, p->block);
    const shoal_storage storage = storage_of(c, p->block);
    const shoal_batch V = vectors(c, storage, p->v, *p->n, *p->k, *p->ldv);
    const shoal_batch tau = input_column(c, c->type, p->tau, *p->k);
    const shoal_batch T = output(c, p->t, *p->k, *p->k, *p->ldt);
    return shoal_larft(c->queue, direction, storage, V, tau, T);
}
ROUTE(larft, larft, struct larft)

struct larfb {
    char *side, *trans;
    struct block block;
    int *m, *n, *k;
    void *v;
    int *ldv;
    void *t;
    int *ldt;
    void *c;
    int *ldc;
    void *work;
    int *ldwork;
};

static shoal_status larfb(fortran_call *c, const void *arguments)
{
    const struct larfb *p = arguments;
    const shoal_side side = side_of(c, p->side);
    const shoal_trans trans = adjoint_option(c, p->trans);
    const shoal_direction direction = direction_of(c, p->block);
    const shoal_storage storage = storage_of(c, p->block);
    const int order = side == SHOAL_LEFT ? *p->m : *p->n;
    const shoal_batch V = vectors(c, storage, p->v, order, *p->k, *p->ldv);
    const shoal_batch T = input(c, p->t, *p->k, *p->k, *p->ldt);
    const shoal_batch C = output(c, p->c, *p->m, *p->n, *p->ldc);
    return shoal_larfb(c->queue, side, trans, direction, storage, V, T, C);
}
ROUTE(larfb, larfb, struct larfb)

struct gels {
    char *trans;
    int *m, *n, *nrhs;
    void *a;
    int *lda;
    void *b;
    int *ldb;
    void *work;
    int *lwork, *info;
};

static shoal_status gels(fortran_call *c, const void *arguments)
{
    const struct gels *p = arguments;
    const shoal_trans trans = adjoint_option(c, p->trans);
    const int rank = smaller(*p->m, *p->n);
    workspace(c, p->work, *p->lwork, rank + larger(rank, *p->nrhs));
    const shoal_batch A = output(c, p->a, *p->m, *p->n, *p->lda);
    const shoal_batch B = output(c, p->b, larger(*p->m, *p->n), *p->nrhs, *p->ldb);
    int *info = output_info(c, p->info);
    return shoal_gels(c->queue, trans, A, B, info);
}
ROUTE(gels, gels, struct gels)
