/* Solves with factors of LDL^H of any order, which are read from global memory a column at a time.
 * A block takes some right-hand sides of a member, and the parameter is its warps. Their unknowns
 * are in shared memory, or spilled to scratch. */
#include "kernels/cuda/ldl_launch.cuh"
#include "kernels/cuda/ldl_solve.cuh"

constexpr int MOST_SIDES = 8;

template <class T>
static __global__ void __launch_bounds__(512)
    hetrs_columns(ARGUMENT members ms, ARGUMENT ldl_solve task, int parts, int width, size_t bytes,
                  char *slots)
{
    char *memory = slots ? slots + blockIdx.x * bytes : shared_memory();
    const crew c = crew_of_block();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> b = {share_of_columns(matrix_at<T>(task.b, w), w.part, parts, width),
                             task.b.conjugated};
        find_exchanges((int *)memory, task.factors, matrix_at<T>(task.factors.ipiv, w), b.m, c);
        solve_ldl<4>(matrix_at<T>(task.factors.a, w), task.factors.symmetric, b, task.steps, memory,
                     width, c);
        if (w.part == 0 && threadIdx.x == 0)
            report_at(ms, w);
        __syncthreads();
    }
}

template <class T>
static size_t bytes_for(const plan *p, int width)
{
    return solve_bytes<T>(p->problem.order, width, 1, p->parameter);
}

template <class T>
static size_t least_bytes(const plan *p)
{
    return bytes_for<T>(p, 1);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP, sides = larger(p->problem.breadth, 1);
    const int width = fitting_width(c, p, bytes_for<T>, width_for(sides, MOST_SIDES, 1));
    const int most = pieces(sides, width);
    const size_t bytes = bytes_for<T>(p, width);
    launch_over_members(c, hetrs_columns<T>,
                        {threads, threads, parts_to_fill(c, threads, threads, most, most), bytes},
                        *(const ldl_solve *)task, width, bytes, (char *)nullptr);
}

template <class T>
static void run_spilled(call *c, const plan *p, const void *task)
{
    launch_grid(c, hetrs_columns<T>, slots_for(c->device, p), p->parameter * WARP, 0, c->members,
                *(const ldl_solve *)task, 1, 1, least_bytes<T>(p), (char *)p->scratch);
}

C_LINKAGE const kernel hetrs_by_columns = {
    OP_HETRS, "columns",   {1, 2, 4, 8, 16}, fits_shared<BYTES_BY_TYPE(least_bytes)>,
    nullptr,  BY_TYPE(run)};
C_LINKAGE const kernel hetrs_by_spilled = {OP_HETRS,
                                           "spilled",
                                           {16},
                                           nullptr,
                                           bytes_of_slots<BYTES_BY_TYPE(least_bytes)>,
                                           BY_TYPE(run_spilled)};
