/* LU with partial pivoting of any size, a column at a time, in global memory. It is for narrow
 * panels that are too tall for the chip. A block takes a member, and the parameter is its warps. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int AT_ONCE = 8;

/* Eliminates the first column of `rest`, under its first row. Returns this thread's candidate for
 * the next, which it has just computed. */
template <class T>
DEVICE candidate_row<T> eliminate_column(const matrix<T> &rest, divisor<T> d)
{
    candidate_row<T> best = {{}, -1};
    ROLLED
    for (unsigned i = 1 + threadIdx.x; i < (unsigned)rest.m; i += blockDim.x) {
        const T multiplier = divided(load(rest, address_of(rest, i, 0)), d);
        ROLLED
        for (unsigned j = 1; j < (unsigned)rest.n; j += AT_ONCE) {
            T x[AT_ONCE], above[AT_ONCE];
            UNROLL
            for (int e = 0; e < AT_ONCE; e++) {
                x[e] = load(rest, address_of(rest, i, j + e), j + e < (unsigned)rest.n);
                above[e] = load(rest, address_of(rest, 0, j + e), j + e < (unsigned)rest.n);
            }
            UNROLL
            for (int e = 0; e < AT_ONCE; e++) {
                x[e] = minus_product(x[e], multiplier, above[e]);
                store(rest, address_of(rest, i, j + e), x[e], j + e < (unsigned)rest.n);
            }
            if (j == 1)
                improve(best, x[0], (int)i - 1);
        }
        store(rest, address_of(rest, i, 0), multiplier);
    }
    return best;
}

template <class T>
static __global__ void __launch_bounds__(512)
    getrf_columns(ARGUMENT members ms, ARGUMENT front task, int)
{
    auto *candidates = (candidate_row<T> *)shared_memory();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a11, w);
        const member ipiv = matrix_at<T>(task.ipiv, w);
        const int pivots = smaller(a.m, a.n);
        pivot_record record = {};
        candidate_row<T> own = {{}, -1}; /* rows count from the diagonal */
        for (unsigned i = threadIdx.x; i < (unsigned)a.m && pivots > 0; i += blockDim.x)
            improve(own, load(a, address_of(a, i, 0)), (int)i);
        ROLLED
        for (int k = 0; k < pivots; k++) {
            candidate_row<T> best = best_in_block(own, candidates);
            divisor<T> d = divisor_of(best.pivot);
            settle_pivot(best.pivot, d, (real_of<T>)task.pivot_floor, k, pivots, record);
            for (unsigned j = threadIdx.x; j < (unsigned)a.n; j += blockDim.x) {
                char *top = address_of(a, k, j), *chosen = address_of(a, k + best.row, j);
                const T x = load(a, top), y = load(a, chosen);
                store(a, chosen, x);
                store(a, top, j == (unsigned)k ? best.pivot : y);
            }
            if (threadIdx.x == 0)
                *integer_at(&ipiv, k) = task.first_column + k + best.row + 1;
            __syncthreads();
            own = eliminate_column(submatrix(a, k, k), d);
        }
        if (threadIdx.x == 0)
            report_at(ms, w, record, task.first_column);
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    launch_over_members(c, getrf_columns<T>, {threads, threads, 1, WARP * sizeof(candidate_row<T>)},
                        *(const front *)task);
}

static bool only_factors(const device *, const plan *p)
{
    return p->problem.beside == 0;
}

C_LINKAGE const kernel getrf_by_columns = {OP_GETRF,     "columns", {2, 16},
                                           only_factors, nullptr,   BY_TYPE(run)};
