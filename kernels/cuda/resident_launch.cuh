/* What the kernels share in which a block keeps a member in shared memory. Their parameter is the
 * warps of a block. */
#ifndef KERNELS_CUDA_RESIDENT_LAUNCH_CUH
#define KERNELS_CUDA_RESIDENT_LAUNCH_CUH

#include "kernels/cuda/kernels.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/moves.cuh"

#define RESIDENT_WARPS 1, 2, 3, 4, 6, 8, 12, 16

/* More threads than a block has: this leaves each 80 registers, or 128 in double complex. */
template <class T>
constexpr int RESIDENT_BOUND = sizeof(T) == 16 ? 512 : 768;

/* No GPU holds a larger matrix, and no size overflows below it. */
constexpr int LARGEST_RESIDENT = 1024;

/* A block's memory: a workspace, the matrix, and a group of right-hand sides. */
struct residence {
    size_t bytes;
    int group;
};

/* Right-hand sides pass by in even groups, as large as keep the warps busy and as `limit` allows.
 */
template <class T>
static residence residence_for(const plan *p, size_t matrix_bytes, size_t limit)
{
    const int breadth = p->problem.breadth, order = p->problem.order;
    if (breadth == 0)
        return {matrix_bytes, 0};
    const size_t slab = resident_bytes(resident_rectangle<T>(nullptr, 1, larger(order, 1)));
    const int busy = larger(WARP, p->parameter * WARP / 2) / SLAB_ROWS<T>;
    const size_t fitting = limit > matrix_bytes ? (limit - matrix_bytes) / slab : 0;
    const int most = fitting < (size_t)busy ? larger((int)fitting, 1) : busy;
    const int all = pieces(breadth, SLAB_ROWS<T>), slabs = pieces(all, pieces(all, most));
    return {matrix_bytes + slabs * slab, slabs * SLAB_ROWS<T>};
}

using residence_of = residence(const device *, const plan *);

template <residence_of S, residence_of D, residence_of C, residence_of Z>
static bool fits_by_type(const device *d, const plan *p)
{
    const shoal_type type = p->problem.type;
    const auto of = type == SHOAL_D ? D : type == SHOAL_C ? C : type == SHOAL_Z ? Z : S;
    return p->problem.order <= LARGEST_RESIDENT && of(d, p).bytes <= cuda_of(d)->shared_memory;
}

/* Accepts the problems whose residence, by a template for each type, fits shared memory. */
#define FITS(of) fits_by_type<of<float>, of<double>, of<complex<float>>, of<complex<double>>>

/* Launches function(members, task, parts, group). */
template <class Task>
static void launch_resident(call *c, void (*function)(members, Task, int, int), const plan *p,
                            residence r, const Task &task, int parts = 1)
{
    const int threads = p->parameter * WARP;
    launch_over_members(c, function, {threads, threads, parts, r.bytes}, task, r.group);
}

/* Reports the record of the first rank, and tells all whether it is a success. Has a barrier. */
DEVICE bool report_to_all(const members &ms, const walk &w, pivot_record record, int first_column,
                          int &shared_failure, team all)
{
    if (all.rank == 0 && lane_index() == 0) {
        report_at(ms, w, record, first_column);
        shared_failure = record.failure;
    }
    __syncthreads();
    return shared_failure == 0;
}

/* The group of B's columns from `first` on, as rows. */
template <class T>
DEVICE matrix<T> group_of(const matrix<T> &b, int first, int group)
{
    return transposed(submatrix(b, 0, first, b.m, group));
}

#endif
