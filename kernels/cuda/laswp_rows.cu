/* Row exchanges. A block takes some columns of a member, and as many exchanges at a time as it has
 * threads, which is the parameter. A thread traces where the two rows of its exchange get their
 * final contents from. Then all move at once, so that a column is passed over only once. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int AT_ONCE = 8, AHEAD = 2 * AT_ONCE; /* columns */

/* Row `from` goes to row `to`. Where they are the same, nothing is touched. */
struct alignas(8) row_move {
    int from, to;
};

/* The moves of the thread's exchange, of `count` from row `first` on. */
DEVICE void trace(row_move (&moves)[2], int first, int count, const int *partners, bool backward)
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
    moves[0] = {e < count ? from[0] : to[0], to[0]};
    moves[1] = {e < count && is_far ? from[1] : to[1], to[1]};
}

/* A thread makes its own moves in all columns. */
template <class T>
DEVICE void move_in_columns(const matrix<T> &a, const row_move (&own)[2])
{
    const bool moves[2] = {own[0].from != own[0].to, own[1].from != own[1].to};
    ROLLED
    for (matrix<T> rest = a; rest.n > 0; rest = submatrix(rest, 0, AT_ONCE)) {
        T x[2][AT_ONCE];
        UNROLL
        for (int r = 0; r < 2; r++) {
            const char *source = address_of(rest, anew(own[r].from), 0);
            UNROLL
            for (int j = 0; j < AT_ONCE; j++, source = advanced(source, a.column_stride))
                x[r][j] = load(rest, source, moves[r] && j < rest.n);
        }
        __syncthreads();
        UNROLL
        for (int r = 0; r < 2; r++) {
            char *target = address_of(rest, anew(own[r].to), 0);
            UNROLL
            for (int j = 0; j < AT_ONCE; j++, target = advanced(target, a.column_stride))
                store(rest, target, x[r][j], moves[r] && j < rest.n);
        }
    }
}

/* In a row-major member, neighbouring threads pool their moves, and take a column each. */
template <class T>
DEVICE void move_along_rows(const matrix<T> &a, const row_move (&own)[2], row_move *pool)
{
    pool[2 * threadIdx.x] = own[0];
    pool[2 * threadIdx.x + 1] = own[1];
    __syncwarp();
    const int j = (int)threadIdx.x % AT_ONCE;
    const row_move *ours = pool + 2 * (threadIdx.x - j);
    ROLLED
    for (matrix<T> rest = a; rest.n > 0; rest = submatrix(rest, 0, AT_ONCE)) {
        if (rest.n > AHEAD && own[0].from != own[0].to)
            prefetch(address_of(rest, own[0].from, AHEAD));
        T x[2 * AT_ONCE];
        UNROLL
        for (int e = 0; e < 2 * AT_ONCE; e++)
            x[e] = load(rest, address_of(rest, ours[e].from, j),
                        ours[e].from != ours[e].to && j < rest.n);
        __syncthreads();
        UNROLL
        for (int e = 0; e < 2 * AT_ONCE; e++)
            store(rest, address_of(rest, ours[e].to, j), x[e],
                  ours[e].from != ours[e].to && j < rest.n);
    }
}

template <class T, bool ROW_MAJOR>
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
            row_move moves[2];
            trace(moves, first, count, partners, task.backward);
            if constexpr (ROW_MAJOR)
                move_along_rows(a, moves, (row_move *)(partners + size));
            else
                move_in_columns(a, moves);
        }
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter, n = p->problem.breadth;
    const int parts = parts_to_fill(c, threads, threads, pieces(n, AT_ONCE),
                                    smaller(n, c->order) / (4 * AT_ONCE));
    const exchange &t = *(const exchange *)task;
    launch_over_members(c,
                        is_row_major(t.a.row_stride, t.a.column_stride) ? laswp_rows<T, true>
                                                                        : laswp_rows<T, false>,
                        {threads, threads, parts, threads * (sizeof(int) + 2 * sizeof(row_move))},
                        t);
}

C_LINKAGE const kernel laswp_by_rows = {OP_LASWP, "rows",  {32, 64, 128, 256},
                                        nullptr,  nullptr, BY_TYPE(run)};
