/* The CPU: the wall clock, and as the peer an OpenMP loop over LAPACKE and CBLAS. */
#include "bench/workload.h"

#include <cblas.h>
#include <lapacke.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Call the function of the right precision. CBLAS takes real scalars by value and complex ones by
 * address, so there the two kinds stand apart. */
#define REAL_BLAS(type, name, ...)                                                                 \
    ((type) == SHOAL_S ? cblas_s##name(CblasColMajor, __VA_ARGS__)                                 \
                       : cblas_d##name(CblasColMajor, __VA_ARGS__))
#define COMPLEX_BLAS(type, name, ...)                                                              \
    ((type) == SHOAL_C ? cblas_c##name(CblasColMajor, __VA_ARGS__)                                 \
                       : cblas_z##name(CblasColMajor, __VA_ARGS__))
#define LAPACK(type, name, ...)                                                                    \
    ((type) == SHOAL_S   ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                   \
     : (type) == SHOAL_D ? LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                   \
     : (type) == SHOAL_C ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                   \
                         : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))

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
    return p->x[IPIV].data ? p->x[IPIV].data : p->integers;
}

static bool getrf(const peer_call *p, peer_matrix a)
{
    return LAPACK(p->type, getrf, a.m, a.n, a.data, a.ld, pivots_of(p)) == 0;
}

static bool getrs(const peer_call *p, peer_matrix a, peer_matrix b)
{
    const char op = p->is.trans == SHOAL_NO_TRANS ? 'N' : 'C';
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

static const peer_library lapack = {laset, lacpy, gemm,  herk,  trsm,    potrf, potrs,
                                    getrf, getrs, laswp, getri, inverse, potri, trtri};

static int *identity_pivots(int n)
{
    int *pivots = host_array((size_t)n, sizeof(int));
    for (int i = 0; i < n; i++)
        pivots[i] = i + 1;
    return pivots;
}

/* Large fronts go one after another, so that the library spreads each over the threads. */
static bool run_peer(const workload *w, level l, bool second_way)
{
    bool done = true;
#pragma omp parallel reduction(&& : done) if (l.count > 1 && w->peer_omits == 0)
    {
        peer_call p = peer_call_for(w, &lapack, second_way);
        p.integers = identity_pivots(l.bounds.n);
#pragma omp for schedule(dynamic, larger(1, l.count / (64 * omp_get_num_threads())))
        for (int b = l.first; b < l.first + l.count; b++) {
            if (shape_of_member(w, b).n <= w->peer_omits)
                continue;
            aim_peer_call(&p, w, b);
            done = done && w->c.routine->peer(&p);
        }
        free(p.integers);
    }
    return done;
}

/* One thread cannot use all the memory's bandwidth. */
static void copy(shoal_queue *queue, void *to, const void *from, size_t bytes)
{
    const size_t piece = (size_t)1 << 20;
    (void)queue;
#pragma omp parallel for if (bytes > piece)
    for (size_t at = 0; at < bytes; at += piece)
        memcpy((char *)to + at, (const char *)from + at, bytes - at < piece ? bytes - at : piece);
}

static double start_seconds;

static void start_clock(shoal_queue *queue)
{
    (void)queue;
    start_seconds = omp_get_wtime();
}

static double stop_clock(shoal_queue *queue)
{
    (void)queue;
    return (omp_get_wtime() - start_seconds) * 1e6;
}

const platform cpu_platform = {
    .peer_name = "a loop over LAPACKE and CBLAS",
    .single_speedup = 2,
    .batch_entries = 1 << 21,
    .batch_members = 1 << 16,
    .copy_mib = 128,
    .gemm_order = 256,
    .gemm_count = 64,
    .copy = copy,
    .start_clock = start_clock,
    .stop_clock = stop_clock,
    .run_peer = run_peer,
};
