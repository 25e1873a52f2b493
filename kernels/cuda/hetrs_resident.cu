/* Solves with factors of LDL^H that fit shared memory. The parameter is the threads a member: some
 * lanes of a warp, or a block. */
#include "kernels/cuda/ldl_launch.cuh"
#include "kernels/cuda/ldl_solve.cuh"

constexpr int MOST_THREADS = 256;

struct allotment {
    int threads, width;
    unsigned bytes; /* all three for each member */
};

template <class T>
static __global__ void __launch_bounds__(MOST_THREADS)
    hetrs_resident(ARGUMENT members ms, ARGUMENT ldl_solve task, int, allotment each)
{
    char *memory = shared_memory() + threadIdx.x / each.threads * each.bytes;
    const packed<T> whole = {(T *)memory, 0, 0};
    const crew c = each.threads > WARP ? crew_of_block() : crew_of_lanes(each.threads);
    for (walk w = walk_over(ms, each.threads); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> b = matrix_at<T>(task.b, w, active);
        const matrix<T> a = submatrix(matrix_at<T>(task.factors.a, w, active), 0, 0, b.m, b.m);
        pass_part<COPY_IN>(whole, a, true, c);
        await_copies();
        pass_part<CONJUGATE>(whole, a, true, c);
        solve_packed(whole.data, task.factors, matrix_at<T>(task.factors.ipiv, w, active), b,
                     task.steps, memory + packed_bytes<T>(b.m), each.width, c);
        if (active && c.warp == 0 && c.lane == 0)
            report_at(ms, w);
        meet(c);
    }
}

template <class T>
static size_t bytes_for(const plan *p, int width)
{
    const int n = p->problem.order, threads = p->parameter;
    return (packed_bytes<T>(n) + solve_bytes<T>(n, width, pieces(threads, WARP))) *
           pieces(WARP, threads);
}

template <class T>
static size_t least_bytes(const plan *p)
{
    return p->problem.order > LARGEST_PACKED ? SIZE_MAX : bytes_for<T>(p, 1);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter;
    const int wanted =
        width_for(larger(p->problem.breadth, 1), smaller(threads, WARP), pieces(threads, WARP));
    const int width = fitting_width(c, p, bytes_for<T>, wanted);
    const size_t bytes = bytes_for<T>(p, width);
    launch_over_members(c, hetrs_resident<T>, {larger(threads, WARP), threads, 1, bytes},
                        *(const ldl_solve *)task,
                        allotment{threads, width, (unsigned)bytes / pieces(WARP, threads)});
}

C_LINKAGE const kernel hetrs_by_resident = {OP_HETRS,
                                            "resident",
                                            {4, 8, 16, 32, 128, MOST_THREADS},
                                            fits_shared<BYTES_BY_TYPE(least_bytes)>,
                                            nullptr,
                                            BY_TYPE(run)};
