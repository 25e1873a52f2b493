/* What the kernels share in which a block keeps a member in shared memory. Their parameter is the
 * warps of a block. */
#ifndef KERNELS_CUDA_RESIDENT_LAUNCH_CUH
#define KERNELS_CUDA_RESIDENT_LAUNCH_CUH

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/moves.cuh"
#include "kernels/cuda/resident_solve.cuh"

#define RESIDENT_WARPS 1, 2, 3, 4, 6, 8, 12, 16

/* More threads than a block has: this leaves each 80 registers, or 128 in double complex. */
template <class T>
constexpr int RESIDENT_BOUND = sizeof(T) == 16 ? 512 : 768;

/* No GPU holds a larger matrix, and no size overflows below it. */
constexpr int LARGEST_RESIDENT = 1024;

/* How right-hand sides are dealt out: a `group` at a time to each of the first `solvers` warps. */
struct dealing {
    int group, solvers;
};

PORTABLE bool by_vectors(dealing d)
{
    return d.group == 1;
}

/* A block's memory: a workspace and the matrix; then the vectors, or the divisors and the rows. */
struct residence {
    size_t bytes;
    dealing sides;
};

/* Right-hand sides are vectors if they `may_be` and each gets a warp. Otherwise they keep as many
 * warps busy as `limit` allows. */
template <class T>
static residence residence_for(const plan *p, size_t matrix_bytes, size_t limit,
                               bool may_be_vectors)
{
    const int breadth = p->problem.breadth, order = larger(p->problem.order, 1);
    if (breadth == 0 || (may_be_vectors && breadth <= p->parameter))
        return {matrix_bytes + whole_lines(sizeof(T) * order * breadth), {1, breadth}};
    const size_t fixed = matrix_bytes + divisors_bytes<T>(order);
    const size_t slab = resident_bytes(resident_rectangle<T>(nullptr, 1, order));
    const size_t fitting = limit > fixed ? (limit - fixed) / slab : 0;
    const int wanted = smaller(pieces(breadth, SLAB_ROWS<T>), p->parameter * WARP / SLAB_ROWS<T>);
    int each = pieces(wanted, p->parameter), solvers = pieces(wanted, each);
    if ((size_t)each * solvers > fitting) {
        each = larger((int)fitting / p->parameter, 1);
        solvers = larger(smaller((int)fitting, p->parameter), 1);
    }
    return {fixed + slab * each * solvers, {each * SLAB_ROWS<T>, solvers}};
}

using residence_of = residence(const device *, const plan *);

template <residence_of... OF>
static bool fits_by_type(const device *d, const plan *p)
{
    const auto of = instance_for<OF...>(p->problem.type);
    return p->problem.order <= LARGEST_RESIDENT && of(d, p).bytes <= cuda_of(d)->shared_memory;
}

/* Accepts the problems whose residence, by a template for each type, fits shared memory. */
#define FITS(of) fits_by_type<INSTANCES(of)>

/* Launches function(members, task, parts, sides). */
template <class Task>
static void launch_resident(call *c, void (*function)(members, Task, int, dealing), const plan *p,
                            residence r, const Task &task, int parts = 1)
{
    const int threads = p->parameter * WARP;
    launch_over_members(c, function, {threads, threads, parts, r.bytes}, task, r.sides);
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
