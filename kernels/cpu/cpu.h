/* What the files of the CPU back end share. */
#ifndef KERNELS_CPU_CPU_H
#define KERNELS_CPU_CPU_H

#include "kernels/backend.h"

enum { CACHE_LINE = 64 }; /* bytes; no vector is wider */

typedef struct {
    device device;
    long cache_bytes, second_cache_bytes; /* of one core */

    /* Whether the running call's members are more than its threads' caches hold. If not, they may
     * well be there, and fetching them ahead would only cost. */
    bool streams;

    const struct team *team; /* while one runs a call; else NULL */
} cpu_device;

/* Steps to the next member that is not skipped, starting from a position of -1. */
static inline bool next_member(const members *ms, int *position)
{
    const int end = ms->first + ms->count;
    int next = larger(smaller(*position, end - 1) + 1, ms->first);
    while (next < end && is_skipped(ms, next))
        next++;
    *position = next;
    return next < end;
}

/* The same elements, as a part of the transpose. */
static inline shoal_uplo transposed_part(shoal_uplo part)
{
    return part == SHOAL_FULL ? part : part == SHOAL_LOWER ? SHOAL_UPPER : SHOAL_LOWER;
}

/* team.c: the back end's `spread`. */
void spread_over_threads(call *c, driver *run, const void *task, double footprint);

/* One of the independent pieces of a kernel. Those of OP_GEMM have as much scratch as the kernel
 * to themselves, and others none. */
typedef void piece_of_work(const void *work, int64_t piece, void *scratch);

/* team.c: runs pieces 0 to count - 1, with the help of the threads that have run out of members. */
void run_pieces(const call *c, const plan *p, piece_of_work *run, const void *work, int64_t count);

/* team.c: keeps the BLAS to the calling thread, until omp_set_num_threads is given the result. */
int confine_blas(void);

/* elements.c */
extern const kernel cpu_copy, cpu_pointers, cpu_load_diagonal, cpu_laswp, cpu_check_diagonal,
    cpu_invert_tau, cpu_describe, cpu_rescale;

/* assembly.c */
extern const kernel cpu_extend, cpu_add_entries;

/* blas.c */
extern const kernel cpu_blas_gemm;

/* lapack.c */
extern const kernel cpu_lapack_stedc;

/* indefinite.c */
extern const kernel cpu_hetrf, cpu_lahef, cpu_hetrs, cpu_unravel, cpu_divide_by_d, cpu_inertia,
    cpu_lascl_2x2;

/* instances.c */
extern const kernel cpu_columns_gemm, cpu_columns_trsm, cpu_columns_latrd, cpu_columns_potrf,
    cpu_columns_getrf_nopiv, cpu_columns_getrf;
extern const kernel cpu_lanes_gemm, cpu_lanes_trsm, cpu_lanes_trmm, cpu_lanes_potrf,
    cpu_lanes_getrf_nopiv, cpu_lanes_cov_solve, cpu_lanes_getrf, cpu_lanes_front_lu,
    cpu_lanes_front_cholesky, cpu_lanes_invert, cpu_lanes_geqrf, cpu_lanes_check_rank,
    cpu_lanes_larft, cpu_lanes_unmqr, cpu_lanes_hetrd, cpu_lanes_heev;

#endif
