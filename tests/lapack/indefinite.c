/* LDL^H and LDL^T, as Fortran calls them. */
#include "tests/lapack/shim.h"

/* For real types, the Hermitian routines bear these names. */
#define ROUTE_COMPLEX(routine, arguments)                                                          \
    ENTRY(c##routine, SHOAL_C, routine, arguments)                                                 \
    ENTRY(z##routine, SHOAL_Z, routine, arguments)

struct factor {
    char *uplo;
    int *n;
    void *a;
    int *lda, *ipiv;
    void *work;
    int *lwork, *info;
};

static shoal_status factor(fortran_call *c, const struct factor *p, bool hermitian)
{
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    workspace(c, p->work, *p->lwork, 1);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch ipiv = output_column(c, SHOAL_INT, p->ipiv, *p->n);
    int *info = output_info(c, p->info);
    return (hermitian ? shoal_hetrf : shoal_sytrf)(c->queue, uplo, A, ipiv, info);
}

static shoal_status hetrf(fortran_call *c, const void *arguments)
{
    return factor(c, arguments, true);
}
ROUTE(sytrf, hetrf, struct factor)

static shoal_status sytrf(fortran_call *c, const void *arguments)
{
    return factor(c, arguments, false);
}
ROUTE_COMPLEX(sytrf, struct factor)

struct system {
    char *uplo;
    int *n, *nrhs;
    void *a;
    int *lda, *ipiv;
    void *b;
    int *ldb;
};

typedef shoal_status solver(shoal_queue *, shoal_uplo, shoal_batch, shoal_batch, shoal_batch,
                            int *);

static shoal_status solve(fortran_call *c, const struct system *p, int *host_info, bool factored,
                          solver *routine)
{
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_batch A = (factored ? input : output)(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch ipiv =
        (factored ? input_column : output_column)(c, SHOAL_INT, p->ipiv, *p->n);
    const shoal_batch B = output(c, p->b, *p->n, *p->nrhs, *p->ldb);
    int *info = output_info(c, host_info);
    return routine(c->queue, uplo, A, ipiv, B, info);
}

struct hetrs {
    struct system system;
    int *info;
};

static shoal_status hetrs(fortran_call *c, const void *arguments)
{
    const struct hetrs *p = arguments;
    return solve(c, &p->system, p->info, true, shoal_hetrs);
}
ROUTE(sytrs, hetrs, struct hetrs)

static shoal_status sytrs(fortran_call *c, const void *arguments)
{
    const struct hetrs *p = arguments;
    return solve(c, &p->system, p->info, true, shoal_sytrs);
}
ROUTE_COMPLEX(sytrs, struct hetrs)

struct hesv {
    struct system system;
    void *work;
    int *lwork, *info;
};

static shoal_status factor_and_solve(fortran_call *c, const struct hesv *p, solver *routine)
{
    workspace(c, p->work, *p->lwork, 1);
    return solve(c, &p->system, p->info, false, routine);
}

static shoal_status hesv(fortran_call *c, const void *arguments)
{
    return factor_and_solve(c, arguments, shoal_hesv);
}
ROUTE(sysv, hesv, struct hesv)

static shoal_status sysv(fortran_call *c, const void *arguments)
{
    return factor_and_solve(c, arguments, shoal_sysv);
}
ROUTE_COMPLEX(sysv, struct hesv)
