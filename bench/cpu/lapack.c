/* The CPU's peer: LAPACKE and CBLAS, on one member. */
#include "bench/cpu/libraries.h"

#include <cblas.h>
#include <lapacke.h>

/* Call the function of the right precision. CBLAS takes real scalars by value and complex ones by
 * address, so there the two kinds stand apart. */
#define REAL_BLAS(type, name, ...)                                                                 \
    ((type) == SHOAL_S ? cblas_s##name(CblasColMajor, __VA_ARGS__)                                 \
                       : cblas_d##name(CblasColMajor, __VA_ARGS__))
#define COMPLEX_BLAS(type, name, ...)                                                              \
    ((type) == SHOAL_C ? cblas_c##name(CblasColMajor, __VA_ARGS__)                                 \
                       : cblas_z##name(CblasColMajor, __VA_ARGS__))
#define REAL_LAPACK(type, name, ...)                                                               \
    ((type) == SHOAL_S ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                     \
                       : LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define COMPLEX_LAPACK(type, name, ...)                                                            \
    ((type) == SHOAL_C ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                     \
                       : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define EITHER_LAPACK(type, real_name, complex_name, ...)                                          \
    (has_imaginary_part(type) ? COMPLEX_LAPACK(type, complex_name, __VA_ARGS__)                    \
                              : REAL_LAPACK(type, real_name, __VA_ARGS__))
#define LAPACK(type, name, ...) EITHER_LAPACK(type, name, name, __VA_ARGS__)

typedef struct {
    void *data;
    int length;
} work_array;

/* What LAPACK's blocked algorithms want for matrices up to this size, and `more` elements. */
static work_array work_for(const peer_call *p, int size, int more)
{
    enum { BLOCK = 64 };
    static thread_local buffer work;
    const int length = (size + BLOCK + 1) * (BLOCK + 2) + more;
    return (work_array){room_in(&work, (size_t)length * bytes_of(p->type)), length};
}

static char side_letter(const peer_call *p)
{
    return p->is.side == SHOAL_RIGHT ? 'R' : 'L';
}

static char trans_letter(const peer_call *p, shoal_trans trans)
{
    if (trans == SHOAL_NO_TRANS)
        return 'N';
    return has_imaginary_part(p->type) ? 'C' : 'T';
}

static char uplo_letter(const peer_call *p)
{
    return p->is.uplo == SHOAL_UPPER ? 'U' : 'L';
}

static bool laset(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, laset, 'A', a.m, a.n, LASET_OFF_DIAGONAL, LASET_DIAGONAL, a.data,
                  a.ld) == 0;
}

static bool lacpy(const peer_call *p, peer_matrix a, peer_matrix b)
{
    return LAPACK(p->type, lacpy, 'A', a.m, a.n, a.data, a.ld, b.data, b.ld) == 0;
}

static bool gemm(const peer_call *p, shoal_trans trans_a, shoal_trans trans_b, double alpha,
                 peer_matrix a, peer_matrix b, double beta, peer_matrix c)
{
    const CBLAS_TRANSPOSE op_a = (CBLAS_TRANSPOSE)trans_a;
    const CBLAS_TRANSPOSE op_b = (CBLAS_TRANSPOSE)trans_b;
    const int k = inner_extent(trans_a, a);
    const element factor = element_of(p->type, alpha);
    const element scale = element_of(p->type, beta);
    if (has_imaginary_part(p->type))
        COMPLEX_BLAS(p->type, gemm, op_a, op_b, c.m, c.n, k, &factor, a.data, a.ld, b.data, b.ld,
                     &scale, c.data, c.ld);
    else
        REAL_BLAS(p->type, gemm, op_a, op_b, c.m, c.n, k, (float)alpha, a.data, a.ld, b.data, b.ld,
                  (float)beta, c.data, c.ld);
    return true;
}

static bool herk(const peer_call *p, double alpha, peer_matrix a, double beta, peer_matrix c)
{
    const CBLAS_UPLO uplo = (CBLAS_UPLO)p->is.uplo;
    const CBLAS_TRANSPOSE op = (CBLAS_TRANSPOSE)p->is.trans;
    const int k = inner_extent(p->is.trans, a);
    if (has_imaginary_part(p->type))
        COMPLEX_BLAS(p->type, herk, uplo, op, c.n, k, (float)alpha, a.data, a.ld, (float)beta,
                     c.data, c.ld);
    else
        REAL_BLAS(p->type, syrk, uplo, op, c.n, k, (float)alpha, a.data, a.ld, (float)beta, c.data,
                  c.ld);
    return true;
}

static bool trsm(const peer_call *p, call_options is, shoal_diag diag, peer_matrix a, peer_matrix b)
{
    const CBLAS_SIDE side = (CBLAS_SIDE)is.side;
    const CBLAS_UPLO uplo = (CBLAS_UPLO)is.uplo;
    const CBLAS_TRANSPOSE op = (CBLAS_TRANSPOSE)is.trans;
    const element one = element_of(p->type, 1);
    if (has_imaginary_part(p->type))
        COMPLEX_BLAS(p->type, trsm, side, uplo, op, (CBLAS_DIAG)diag, b.m, b.n, &one, a.data, a.ld,
                     b.data, b.ld);
    else
        REAL_BLAS(p->type, trsm, side, uplo, op, (CBLAS_DIAG)diag, b.m, b.n, 1, a.data, a.ld,
                  b.data, b.ld);
    return true;
}

static bool potrf(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, potrf, uplo_letter(p), a.n, a.data, a.ld) == 0;
}

static bool potrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    return LAPACK(p->type, potrs, uplo_letter(p), a.n, b.n, a.data, a.ld, b.data, b.ld) == 0;
}

/* LAPACK always searches for pivots, but where the routine has none it exchanges no rows. */
static int *pivots_of(const peer_call *p)
{
    static thread_local buffer identity;
    const int n = p->x[0].n;
    if (p->x[IPIV].data)
        return p->x[IPIV].data;
    if (identity.bytes < (size_t)n * sizeof(int)) {
        int *pivots = room_in(&identity, (size_t)n * sizeof(int));
        for (int i = 0; i < n; i++)
            pivots[i] = i + 1;
    }
    return identity.data;
}

static bool getrf(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, getrf, a.m, a.n, a.data, a.ld, pivots_of(p)) == 0;
}

static bool getrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    const char op = trans_letter(p, p->is.trans);
    return LAPACK(p->type, getrs, op, a.n, b.n, a.data, a.ld, pivots_of(p), b.data, b.ld) == 0;
}

static bool laswp(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, laswp, a.n, a.data, a.ld, 1, a.m, pivots_of(p), 1) == 0;
}

static bool getri(const peer_call *p, peer_matrix a, peer_matrix spare)
{
    return LAPACK(p->type, getri, a.n, a.data, a.ld, pivots_of(p), spare.data, a.n * a.n) == 0;
}

static bool inverse(const peer_call *p, peer_matrix a, peer_matrix x)
{
    return !p->second_way && lacpy(p, a, x) && getrf(p, x) && getri(p, x, a);
}

static bool potri(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, potri, uplo_letter(p), a.n, a.data, a.ld) == 0;
}

static bool trtri(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, trtri, uplo_letter(p), 'N', a.n, a.data, a.ld) == 0;
}

static bool geqrf(const peer_call *p, peer_matrix a)
{
    const work_array w = work_for(p, larger(a.m, a.n), 0);
    void *tau = p->x[TAU].data;
    if (p->variants & VARIANT_BACKWARD)
        return LAPACK(p->type, geqlf, a.m, a.n, a.data, a.ld, tau, w.data, w.length) == 0;
    if (p->variants & VARIANT_ROWWISE)
        return LAPACK(p->type, gelqf, a.m, a.n, a.data, a.ld, tau, w.data, w.length) == 0;
    return LAPACK(p->type, geqrf, a.m, a.n, a.data, a.ld, tau, w.data, w.length) == 0;
}

static bool unmqr(const peer_call *p, peer_matrix a, peer_matrix c)
{
    const work_array w = work_for(p, larger(c.m, c.n), 0);
    const char side = side_letter(p);
    const char op = trans_letter(p, reflector_trans(p->is));
    const peer_matrix tau = p->x[TAU];
    if (p->variants & VARIANT_BACKWARD)
        return EITHER_LAPACK(p->type, ormql, unmql, side, op, c.m, c.n, tau.m, a.data, a.ld,
                             tau.data, c.data, c.ld, w.data, w.length) == 0;
    if (p->variants & VARIANT_ROWWISE)
        return EITHER_LAPACK(p->type, ormlq, unmlq, side, op, c.m, c.n, tau.m, a.data, a.ld,
                             tau.data, c.data, c.ld, w.data, w.length) == 0;
    return EITHER_LAPACK(p->type, ormqr, unmqr, side, op, c.m, c.n, tau.m, a.data, a.ld, tau.data,
                         c.data, c.ld, w.data, w.length) == 0;
}

static bool ungqr(const peer_call *p, peer_matrix a)
{
    const work_array w = work_for(p, a.n, 0);
    return a.m >= a.n && EITHER_LAPACK(p->type, orgqr, ungqr, a.m, a.n, a.n, a.data, a.ld,
                                       p->x[TAU].data, w.data, w.length) == 0;
}

static char direction_letter(const peer_call *p)
{
    return p->variants & VARIANT_BACKWARD ? 'B' : 'F';
}

static char storage_letter(const peer_call *p)
{
    return p->variants & VARIANT_ROWWISE ? 'R' : 'C';
}

static bool larft(const peer_call *p, peer_matrix v, peer_matrix t)
{
    return LAPACK(p->type, larft, direction_letter(p), storage_letter(p), larger(v.m, v.n), t.n,
                  v.data, v.ld, p->x[TAU].data, t.data, t.ld) == 0;
}

static bool larfb(const peer_call *p, peer_matrix v, peer_matrix t, peer_matrix c)
{
    const int vectors = p->is.side == SHOAL_LEFT ? c.n : c.m;
    const work_array w = work_for(p, 0, vectors * t.n);
    return LAPACK(p->type, larfb, side_letter(p), trans_letter(p, reflector_trans(p->is)),
                  direction_letter(p), storage_letter(p), c.m, c.n, t.n, v.data, v.ld, t.data, t.ld,
                  c.data, c.ld, w.data, vectors) == 0;
}

static bool gels(const peer_call *p, peer_matrix a, peer_matrix b)
{
    const work_array w = work_for(p, larger(b.m, b.n), 0);
    return LAPACK(p->type, gels, trans_letter(p, p->is.trans), a.m, a.n, b.n, a.data, a.ld, b.data,
                  b.ld, w.data, w.length) == 0;
}

static bool hetrd(const peer_call *p, peer_matrix a, peer_matrix d, peer_matrix e)
{
    const work_array w = work_for(p, a.n, 0);
    return EITHER_LAPACK(p->type, sytrd, hetrd, uplo_letter(p), a.n, a.data, a.ld, d.data, e.data,
                         p->x[TAU].data, w.data, w.length) == 0;
}

static bool unmtr(const peer_call *p, peer_matrix a, peer_matrix c)
{
    const work_array w = work_for(p, larger(c.m, c.n), 0);
    return EITHER_LAPACK(p->type, ormtr, unmtr, side_letter(p), uplo_letter(p),
                         trans_letter(p, reflector_trans(p->is)), c.m, c.n, a.data, a.ld,
                         p->x[TAU].data, c.data, c.ld, w.data, w.length) == 0;
}

static bool ungtr(const peer_call *p, peer_matrix a)
{
    const work_array w = work_for(p, a.n, 0);
    return EITHER_LAPACK(p->type, orgtr, ungtr, uplo_letter(p), a.n, a.data, a.ld, p->x[TAU].data,
                         w.data, w.length) == 0;
}

static bool heevd(const peer_call *p, peer_matrix a, peer_matrix values)
{
    static thread_local buffer real_work, integer_work;
    const int integer_count = 5 * a.n + 3;
    const int real_count = 2 * a.n * a.n + integer_count;
    const work_array w = work_for(p, a.n, real_count);
    int *integers = room_in(&integer_work, (size_t)integer_count * sizeof(int));
    if (!has_imaginary_part(p->type))
        return REAL_LAPACK(p->type, syevd, 'V', uplo_letter(p), a.n, a.data, a.ld, values.data,
                           w.data, w.length, integers, integer_count) == 0;
    void *reals = room_in(&real_work, (size_t)real_count * sizeof(double));
    return COMPLEX_LAPACK(p->type, heevd, 'V', uplo_letter(p), a.n, a.data, a.ld, values.data,
                          w.data, w.length, reals, real_count, integers, integer_count) == 0;
}

static bool heev(const peer_call *p, peer_matrix a, peer_matrix values)
{
    enum { LARGEST_FOR_QR_STEPS = 128 }; /* beyond, they have no chance against heevd */
    static thread_local buffer real_work;
    if (p->second_way)
        return heevd(p, a, values);
    if (a.n > LARGEST_FOR_QR_STEPS)
        return false;
    const work_array w = work_for(p, a.n, 0);
    if (!has_imaginary_part(p->type))
        return REAL_LAPACK(p->type, syev, 'V', uplo_letter(p), a.n, a.data, a.ld, values.data,
                           w.data, w.length) == 0;
    void *reals = room_in(&real_work, 3 * (size_t)a.n * sizeof(double));
    return COMPLEX_LAPACK(p->type, heev, 'V', uplo_letter(p), a.n, a.data, a.ld, values.data,
                          w.data, w.length, reals) == 0;
}

static bool hetrf(const peer_call *p, peer_matrix a)
{
    const work_array w = work_for(p, a.n, 0);
    return EITHER_LAPACK(p->type, sytrf, hetrf, uplo_letter(p), a.n, a.data, a.ld, pivots_of(p),
                         w.data, w.length) == 0;
}

static bool sytrf(const peer_call *p, peer_matrix a)
{
    const work_array w = work_for(p, a.n, 0);
    return LAPACK(p->type, sytrf, uplo_letter(p), a.n, a.data, a.ld, pivots_of(p), w.data,
                  w.length) == 0;
}

static bool hetrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    return EITHER_LAPACK(p->type, sytrs, hetrs, uplo_letter(p), a.n, b.n, a.data, a.ld,
                         pivots_of(p), b.data, b.ld) == 0;
}

const peer_library lapack = {laset, lacpy, gemm,    herk,  trsm,  potrf, potrs, getrf, getrs,
                             laswp, getri, inverse, potri, trtri, geqrf, unmqr, ungqr, larft,
                             larfb, gels,  hetrd,   unmtr, ungtr, heev,  hetrf, sytrf, hetrs};
