/* The steps of a solve with LDL^H that goes through trsm. A warp takes 32 rows at a time, a row in
 * each lane, and the parameter is the warps of a block. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/ldl_solve.cuh"

constexpr int AT_ONCE = 8; /* columns */

/* Follows row i of the triangle back through the exchanges, to where each column has it. */
template <class T>
DEVICE void unravel_rows(const ldl_factors &f, const matrix<T> &a, const member &ipiv, int top,
                         const matrix<T> &to, const member &exchanges)
{
    const int i = top + lane_index();
    int source = i;
    ROLLED
    for (int first = top; first >= 0; first -= WARP) {
        const int own = first + lane_index();
        const int code = own < a.n ? exchange_before(&f, &ipiv, a.n, own) : own;
        if (first == top && i < a.n) {
            const int earlier = closes_block(&ipiv, i) ? exchange_before(&f, &ipiv, a.n, i - 1) : 0;
            *integer_at(&exchanges, i) = 1 + (earlier < 0 ? ~earlier : code < 0 ? i : code);
        }
        ROLLED
        for (int last = WARP - 1; last > 0; last -= AT_ONCE) {
            T x[AT_ONCE];
            UNROLL
            for (int e = 0; e < AT_ONCE; e++) {
                const int k = first + last - e;
                const column_step s = step_of(shuffled(code, last - e), k);
                x[e] = fetch(a, source, k, i < a.n && k < i && source > s.last);
                source = exchanged(source, s.last, s.other);
            }
            UNROLL
            for (int e = 0, k = first + last; e < AT_ONCE; e++, k--)
                store(to, address_of(to, i, k), x[e], i < a.n && k < i);
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(128)
    unravel(ARGUMENT members ms, ARGUMENT unravelling task, int parts)
{
    for (walk w = walk_over(ms, WARP, parts); goes_on(w); advance(w)) {
        const matrix<T> a = matrix_at<T>(task.factors.a, w, has_work(w, ms));
        ROLLED
        for (int slab = w.part; slab < pieces(a.n, WARP); slab += parts)
            unravel_rows(task.factors, a, matrix_at<T>(task.factors.ipiv, w), slab * WARP,
                         matrix_at<T>(task.triangle, w), matrix_at<T>(task.exchanges, w));
    }
}

/* The lane of a block's first row takes the second too. */
template <class T>
DEVICE void divide_row(const ldl_factors &f, const matrix<T> &a, const member &ipiv, int k,
                       matrix<T> b)
{
    if (closes_block(&ipiv, k))
        return;
    const bool of_two = *integer_at(&ipiv, k) < 0 && k + 1 < b.m;
    const T diagonal = on_diagonal(f.symmetric, fetch(a, k, k));
    const T above = mirrored(f.symmetric, fetch(a, k + 1, k, of_two));
    const divisor<T> single = divisor_of(diagonal);
    const block_divisor<T> both =
        block_divisor_of(f.symmetric, diagonal, above, fetch(a, k + 1, k + 1, of_two));
    ROLLED
    for (; b.n > 0; b = submatrix(b, 0, AT_ONCE)) {
        T x[AT_ONCE], y[AT_ONCE];
        UNROLL
        for (int j = 0; j < AT_ONCE; j++) {
            x[j] = fetch(b, k, j, j < b.n);
            y[j] = fetch(b, k + 1, j, j < b.n && of_two);
        }
        UNROLL
        for (int j = 0; j < AT_ONCE; j++) {
            const T alone = divided(x[j], single);
            divide_by_block(both, x[j], y[j]);
            store(b, address_of(b, k, j), of_two ? x[j] : alone, j < b.n);
            store(b, address_of(b, k + 1, j), y[j], j < b.n && of_two);
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(128)
    divide_by_d(ARGUMENT members ms, ARGUMENT ldl_solve task, int parts)
{
    for (walk w = walk_over(ms, WARP, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> b = {share_of_columns(matrix_at<T>(task.b, w), w.part, parts, AT_ONCE),
                             task.b.conjugated};
        ROLLED
        for (unsigned k = lane_index(); k < (unsigned)b.m && b.n > 0; k += WARP)
            divide_row(task.factors, matrix_at<T>(task.factors.a, w),
                       matrix_at<T>(task.factors.ipiv, w), (int)k, b);
    }
}

template <class T>
static void run_unravel(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP, most = pieces(p->problem.order, WARP);
    launch_over_members(c, unravel<T>, {threads, WARP, parts_to_fill(c, threads, WARP, most, most)},
                        *(const unravelling *)task);
}

template <class T>
static void run_division(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP, most = pieces(p->problem.breadth, AT_ONCE);
    launch_over_members(c, divide_by_d<T>,
                        {threads, WARP, parts_to_fill(c, threads, WARP, most, most / 4)},
                        *(const ldl_solve *)task);
}

C_LINKAGE const kernel unravel_by_rows = {OP_UNRAVEL, "rows",  {4},
                                          nullptr,    nullptr, BY_TYPE(run_unravel)};
C_LINKAGE const kernel divide_by_d_by_rows = {OP_DIVIDE_BY_D, "rows",  {4},
                                              nullptr,        nullptr, BY_TYPE(run_division)};
