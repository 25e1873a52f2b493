/* The calls of cuBLAS and cuSOLVER that take one member. */
#include "bench/cuda/libraries.h"

/* Of the workspace, as cuSOLVER has last asked for them. */
static int elements;

#define GETS_WORKSPACE(p, real_name, complex_name, ...)                                            \
    (open_solver() &&                                                                              \
     EITHER_SUCCEEDS((p)->type, cusolverDn, real_name##_bufferSize, complex_name##_bufferSize,     \
                     solver, __VA_ARGS__, &elements) &&                                            \
     open_workspace((size_t)elements * bytes_of((p)->type)))

/* For a routine that takes the arguments of its query, and then the workspace and info. */
#define SOLVES(p, real_name, complex_name, ...)                                                    \
    (GETS_WORKSPACE(p, real_name, complex_name, __VA_ARGS__) &&                                    \
     EITHER_SUCCEEDS((p)->type, cusolverDn, real_name, complex_name, solver, __VA_ARGS__,          \
                     workspace, elements, (p)->integers))

/* A complex scalar starts with its real part, which is what herk takes. */
static bool herk(const peer_call *p, double alpha, peer_matrix a, double beta, peer_matrix c)
{
    const cublasFillMode_t fill = fill_of(p->is.uplo);
    const cublasOperation_t op = op_of(p, p->is.trans);
    const int k = inner_extent(p->is.trans, a);
    const element x = element_of(p->type, alpha);
    const element y = element_of(p->type, beta);
    switch (p->type) {
    case SHOAL_S:
        return !cublasSsyrk(blas, fill, op, c.n, k, &x.s, a.data, a.ld, &y.s, c.data, c.ld);
    case SHOAL_D:
        return !cublasDsyrk(blas, fill, op, c.n, k, &x.d, a.data, a.ld, &y.d, c.data, c.ld);
    case SHOAL_C:
        return !cublasCherk(blas, fill, op, c.n, k, &x.s, a.data, a.ld, &y.s, c.data, c.ld);
    default:
        return !cublasZherk(blas, fill, op, c.n, k, &x.d, a.data, a.ld, &y.d, c.data, c.ld);
    }
}

static bool potrf(const peer_call *p, peer_matrix a)
{
    return SOLVES(p, potrf, potrf, fill_of(p->is.uplo), a.n, a.data, a.ld);
}

static bool potrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    return open_solver() && SUCCEEDS(p->type, cusolverDn, potrs, solver, fill_of(p->is.uplo), a.n,
                                     b.n, a.data, a.ld, b.data, b.ld, p->integers);
}

/* Without an array of pivots, cuSOLVER exchanges no rows. */
static bool getrf(const peer_call *p, peer_matrix a)
{
    return GETS_WORKSPACE(p, getrf, getrf, a.m, a.n, a.data, a.ld) &&
           SUCCEEDS(p->type, cusolverDn, getrf, solver, a.m, a.n, a.data, a.ld, workspace,
                    p->x[IPIV].data, p->integers);
}

static bool getrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    return p->x[IPIV].data && open_solver() &&
           SUCCEEDS(p->type, cusolverDn, getrs, solver, op_of(p, p->is.trans), a.n, b.n, a.data,
                    a.ld, p->x[IPIV].data, b.data, b.ld, p->integers);
}

static bool laswp(const peer_call *p, peer_matrix a)
{
    return open_solver() && SUCCEEDS(p->type, cusolverDn, laswp, solver, a.n, a.data, a.ld, 1, a.m,
                                     p->x[IPIV].data, 1);
}

static bool geqrf(const peer_call *p, peer_matrix a)
{
    return has_qr_form(p) && GETS_WORKSPACE(p, geqrf, geqrf, a.m, a.n, a.data, a.ld) &&
           SUCCEEDS(p->type, cusolverDn, geqrf, solver, a.m, a.n, a.data, a.ld, p->x[TAU].data,
                    workspace, elements, p->integers);
}

static bool unmqr(const peer_call *p, peer_matrix a, peer_matrix c)
{
    return has_qr_form(p) &&
           SOLVES(p, ormqr, unmqr, side_of(p->is.side), op_of(p, reflector_trans(p->is)), c.m, c.n,
                  a.n, a.data, a.ld, p->x[TAU].data, c.data, c.ld);
}

static bool ungqr(const peer_call *p, peer_matrix a)
{
    return a.m >= a.n && SOLVES(p, orgqr, ungqr, a.m, a.n, a.n, a.data, a.ld, p->x[TAU].data);
}

static bool hetrd(const peer_call *p, peer_matrix a, peer_matrix d, peer_matrix e)
{
    return SOLVES(p, sytrd, hetrd, fill_of(p->is.uplo), a.n, a.data, a.ld, d.data, e.data,
                  p->x[TAU].data);
}

static bool unmtr(const peer_call *p, peer_matrix a, peer_matrix c)
{
    return SOLVES(p, ormtr, unmtr, side_of(p->is.side), fill_of(p->is.uplo),
                  op_of(p, reflector_trans(p->is)), c.m, c.n, a.data, a.ld, p->x[TAU].data, c.data,
                  c.ld);
}

static bool ungtr(const peer_call *p, peer_matrix a)
{
    return SOLVES(p, orgtr, ungtr, fill_of(p->is.uplo), a.n, a.data, a.ld, p->x[TAU].data);
}

static bool heev(const peer_call *p, peer_matrix a, peer_matrix w)
{
    return p->second_way && SOLVES(p, syevd, heevd, CUSOLVER_EIG_MODE_VECTOR, fill_of(p->is.uplo),
                                   a.n, a.data, a.ld, w.data);
}

const peer_library unbatched = {.gemm = cublas_gemm,
                                .herk = herk,
                                .trsm = cublas_trsm,
                                .potrf = potrf,
                                .potrs = potrs,
                                .getrf = getrf,
                                .getrs = getrs,
                                .laswp = laswp,
                                .geqrf = geqrf,
                                .unmqr = unmqr,
                                .ungqr = ungqr,
                                .hetrd = hetrd,
                                .unmtr = unmtr,
                                .ungtr = ungtr,
                                .heev = heev};
