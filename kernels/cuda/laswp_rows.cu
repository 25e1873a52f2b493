/* Row exchanges. A block takes some columns of a member, and as many exchanges at a time as it has
 * threads, which is the parameter. A thread traces where the two rows of its exchange get their
 * final contents from. Then all move at once, so that a column is passed over only once. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int AT_ONCE = 8; /* columns */

/* Exchanges `count` rows from `first` on with their `partners`. */
template <class T>
DEVICE void exchange_rows(const matrix<T> &a, int first, int count, const int *partners,
                          bool backward)
{
    const int e = (int)threadIdx.x;
    const int to[2] = {first + smaller(e, count - 1), partners[smaller(e, count - 1)]};
    int from[2] = {to[0], to[1]};
    UNROLL_TWICE
    for (int step = 0; step < count; step++) {
        const int undone = backward ? step : count - 1 - step, partner = partners[undone];
        from[0] = exchanged(from[0], first + undone, partner);
        from[1] = exchanged(from[1], first + undone, partner);
    }
    const bool is_far = (unsigned)(to[1] - first) >= (unsigned)count;
    const bool moves[2] = {e < count && from[0] != to[0], e < count && is_far && from[1] != to[1]};
    ROLLED
    for (matrix<T> rest = a; rest.n > 0; rest = submatrix(rest, 0, AT_ONCE)) {
        T x[2][AT_ONCE];
        UNROLL
        for (int r = 0; r < 2; r++) {
            const char *source = address_of(rest, anew(from[r]), 0);
            UNROLL
            for (int j = 0; j < AT_ONCE; j++, source = advanced(source, a.column_stride))
                x[r][j] = load(rest, source, moves[r] && j < rest.n);
        }
        __syncthreads();
        UNROLL
        for (int r = 0; r < 2; r++) {
            char *target = address_of(rest, anew(to[r]), 0);
            UNROLL
            for (int j = 0; j < AT_ONCE; j++, target = advanced(target, a.column_stride))
                store(rest, target, x[r][j], moves[r] && j < rest.n);
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(256)
    laswp_rows(ARGUMENT members ms, ARGUMENT exchange task, int parts)
{
    int *partners = (int *)shared_memory();
    const int size = (int)blockDim.x;
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const member whole = matrix_at<T>(task.a, w), ipiv = matrix_at<T>(task.ipiv, w);
        const matrix<T> a = {share_of_columns(whole, w.part, parts, AT_ONCE), false};
        const int total = a.n > 0 ? clipped(smaller(ipiv.m, a.m), task.first, INT32_MAX) : 0;
        ROLLED
        for (int left = total; left > 0; left -= size) {
            const int count = smaller(left, size);
            const int first = task.first + (task.backward ? left - count : total - left);
            if ((int)threadIdx.x < count) {
                const int row = first + (int)threadIdx.x;
                const unsigned partner = (unsigned)*integer_at(&ipiv, row) - 1 - task.origin;
                partners[threadIdx.x] = partner < (unsigned)a.m ? (int)partner : row;
            }
            __syncthreads();
            exchange_rows(a, first, count, partners, task.backward);
        }
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter, n = p->problem.breadth;
    const int parts = parts_to_fill(c, threads, threads, pieces(n, AT_ONCE),
                                    smaller(n, c->order) / (4 * AT_ONCE));
    launch_over_members(c, laswp_rows<T>, {threads, threads, parts, threads * sizeof(int)},
                        *(const exchange *)task);
}

C_LINKAGE const kernel laswp_by_rows = {OP_LASWP, "rows",  {32, 64, 128, 256},
                                        nullptr,  nullptr, BY_TYPE(run)};
