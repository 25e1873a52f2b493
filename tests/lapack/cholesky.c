/* Cholesky and the inverse of a triangle, as Fortran calls them. */
#include "tests/lapack/shim.h"

struct on_triangle {
    char *uplo;
    int *n;
    void *a;
    int *lda, *info;
};

static shoal_status on_triangle(fortran_call *c, const struct on_triangle *p,
                                shoal_status (*routine)(shoal_queue *, shoal_uplo, shoal_batch,
                                                        int *))
{
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    int *info = output_info(c, p->info);
    return routine(c->queue, uplo, A, info);
}

static shoal_status potrf(fortran_call *c, const void *arguments)
{
    return on_triangle(c, arguments, shoal_potrf);
}
ROUTE(potrf, potrf, struct on_triangle)

static shoal_status potri(fortran_call *c, const void *arguments)
{
    return on_triangle(c, arguments, shoal_potri);
}
ROUTE(potri, potri, struct on_triangle)

struct solve {
    char *uplo;
    int *n, *nrhs;
    void *a;
    int *lda;
    void *b;
    int *ldb, *info;
};

static shoal_status solve(fortran_call *c, const struct solve *p, bool factored)
{
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_batch A = (factored ? input : output)(c, p->a, *p->n, *p->n, *p->lda);
    const shoal_batch B = output(c, p->b, *p->n, *p->nrhs, *p->ldb);
    int *info = output_info(c, p->info);
    return (factored ? shoal_potrs : shoal_posv)(c->queue, uplo, A, B, info);
}

static shoal_status potrs(fortran_call *c, const void *arguments)
{
    return solve(c, arguments, true);
}
ROUTE(potrs, potrs, struct solve)

static shoal_status posv(fortran_call *c, const void *arguments)
{
    return solve(c, arguments, false);
}
ROUTE(posv, posv, struct solve)

struct trtri {
    char *uplo, *diag;
    int *n;
    void *a;
    int *lda, *info;
};

static shoal_status trtri(fortran_call *c, const void *arguments)
{
    const struct trtri *p = arguments;
    const shoal_uplo uplo = uplo_of(c, p->uplo);
    const shoal_diag diag = diag_of(c, p->diag);
    const shoal_batch A = output(c, p->a, *p->n, *p->n, *p->lda);
    int *info = output_info(c, p->info);
    return shoal_trtri(c->queue, uplo, diag, A, info);
}
ROUTE(trtri, trtri, struct trtri)
