/* The eigenvalues of a tridiagonal matrix, a thread each, by bisection on their bits. All threads
 * halve the same intervals, so the results ascend. The parameter is the warps a block. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/tridiagonal.cuh"

/* No eigenvalue of a normalized matrix is that large. */
constexpr float BEYOND_SPECTRUM = 16;

/* A pivot is raised to this, so that the next one stays in the middle of the range. */
template <class R>
constexpr R LEAST_PIVOT = (R)(sizeof(R) == 4 ? 0x1p-100 : 0x1p-900);

/* The eigenvalues up to x, which are the pivots of T - x I that are not positive. */
template <class R>
DEVICE int count_up_to(const tridiagonal<R> &t, R scale, R x)
{
    int count = 0;
    R pivot = 1;
    for (int i = 0; i < t.n; i++) {
        const R e = i > 0 ? t.e[i - 1] * scale : 0;
        pivot = fma(-e * e, reciprocal_of(pivot), fma(t.d[i], scale, -x));
        pivot = fabs(pivot) < LEAST_PIVOT<R> ? -LEAST_PIVOT<R> : pivot;
        count += pivot < 0;
    }
    return count;
}

/* Numbers ascend with their keys: the bits of the magnitude, with the sign. */
template <class R>
DEVICE R number_of(int64_t key)
{
    return negated_if(key < 0, same_bits<R>(key < 0 ? -key : key));
}

template <class R>
DEVICE R eigenvalue_of(const tridiagonal<R> &t, R scale, int index)
{
    int64_t high = sizeof(R) == 4 ? same_bits<int32_t>(BEYOND_SPECTRUM)
                                  : same_bits<int64_t>((double)BEYOND_SPECTRUM);
    int64_t low = -high;
    while (low + 1 < high) {
        const int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        (count_up_to(t, scale, number_of<R>(middle)) > index ? high : low) = middle;
    }
    const R x = number_of<R>(high);
    return fabs(x) > LEAST_PIVOT<R> ? x : 0;
}

template <class R>
static __global__ void __launch_bounds__(256)
    stedc_bisection(ARGUMENT members ms, ARGUMENT tridiagonal_eigenproblem task, int parts)
{
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!__all_sync(ALL_LANES, has_work(w, ms)))
            continue;
        const tridiagonal<R> t = tridiagonal_at<R>(task, w);
        const R scale = normalizing_scale(t);
        const unsigned first = w.part * blockDim.x + threadIdx.x;
        for (unsigned i = first; i < (unsigned)t.n && scale > 0; i += parts * blockDim.x)
            store_eigenvalue(task, w, (int)i, eigenvalue_of(t, scale, (int)i), scale);
        if (first == 0)
            report_at(ms, w, {scale == 0, 0});
    }
}

template <class R>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    const int parts = smaller(pieces(p->problem.order, threads), MOST_PARTS);
    launch_over_members(c, stedc_bisection<R>, {threads, threads, larger(parts, 1)},
                        *(const tridiagonal_eigenproblem *)task);
}

static bool has_no_vectors(const device *, const plan *p)
{
    return p->problem.breadth == 0;
}

C_LINKAGE const kernel stedc_by_bisection = {OP_STEDC,       "bisection", {2},
                                             has_no_vectors, nullptr,     BY_REAL_TYPE(run)};
