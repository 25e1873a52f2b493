/* One member of an operand, as a kernel sees it, and the walk of a grid over the members. */
#ifndef KERNELS_CUDA_MATRIX_CUH
#define KERNELS_CUDA_MATRIX_CUH

#include "aux/members.h"
#include "kernels/cuda/pivot.cuh"
#include "kernels/tasks.h"

template <class T>
struct matrix : member {
    bool conjugated;
};

template <class T>
DEVICE matrix<T> submatrix(matrix<T> a, int i, int j, int m = INT32_MAX, int n = INT32_MAX)
{
    return {member_block(a, i, j, m, n), a.conjugated};
}

template <class T>
DEVICE matrix<T> transposed(matrix<T> a)
{
    return {member_transpose(a), a.conjugated};
}

template <class T>
DEVICE matrix<T> conjugate_of(matrix<T> a)
{
    a.conjugated = !a.conjugated;
    return a;
}

/* One of `parts` shares of the columns, which are cut at multiples of `grain`. */
DEVICE member share_of_columns(member a, int part, int parts, int grain)
{
    const int64_t size = (int64_t)pieces(pieces(a.n, grain), parts) * grain, first = part * size;
    return member_block(a, 0, first < a.n ? (int)first : a.n, a.m, size < a.n ? (int)size : a.n);
}

/* A lower triangular system T X = B. */
template <class T>
struct lower_system {
    matrix<T> t, b;
    bool unit;
};

/* Reversing the unknowns and the equations turns an upper system into a lower one. */
template <class T>
DEVICE lower_system<T> as_lower(matrix<T> t, bool upper, bool unit, matrix<T> b)
{
    t.m = t.n = b.m;
    if (!upper)
        return {t, b, unit};
    return {{member_reverse(t), t.conjugated}, {member_reverse_rows(b), b.conjugated}, unit};
}

DEVICE char *address_of(const member &a, int i, int j)
{
    return advanced(a.data, i * a.row_stride + j * a.column_stride);
}

/* Whether neighbours in a row lie closer than neighbours in a column. */
PORTABLE bool is_row_major(int64_t row_stride, int64_t column_stride)
{
    return (column_stride < 0 ? -column_stride : column_stride) <
           (row_stride < 0 ? -row_stride : row_stride);
}

DEVICE bool is_row_major(const member &a)
{
    return is_row_major(a.row_stride, a.column_stride);
}

/* Strides are whole elements, so this holds for all of them or for none. */
template <class T>
DEVICE bool is_aligned(const matrix<T> &a)
{
    return !IS_COMPLEX<T> || (uintptr_t)a.data % sizeof(T) == 0;
}

/* The element of `a` at `address`, or 0 if it is not wanted. */
template <class T>
DEVICE T load(const matrix<T> &a, const char *address, bool wanted = true)
{
    T x = {};
    load_if(wanted, address, is_aligned(a), x);
    return conjugated_if(a.conjugated, x);
}

template <class T>
DEVICE void store(const matrix<T> &a, char *address, T x, bool wanted = true)
{
    store_if(wanted, address, is_aligned(a), conjugated_if(a.conjugated, x));
}

/* A factor of 1 is skipped: a complex one would turn an infinite part into NaN. */
template <class T>
DEVICE T times(shoal_scalar alpha, T x)
{
    return is_one(alpha) ? x : from_scalar<T>(alpha) * x;
}

DEVICE int lane_index()
{
    return (int)(threadIdx.x % WARP);
}

/* The shuffle tells the compiler that branches on the result do not divide a warp. */
DEVICE int warp_index()
{
    return shuffled((int)threadIdx.x / WARP, 0);
}

DEVICE int warp_maximum(int x)
{
    return __reduce_max_sync(ALL_LANES, x);
}

/* Into the second cache, by one warp, for a matrix of at most a warp's rows and columns. */
template <class T>
DEVICE void prefetch_all(const matrix<T> &given)
{
    constexpr int LINE_ROWS = 128 / sizeof(T);
    const matrix<T> a = is_row_major(given) ? transposed(given) : given;
    if (lane_index() >= a.n || a.m == 0)
        return;
    ROLLED
    for (int i = 0; i < a.m + LINE_ROWS - 1; i += LINE_ROWS)
        prefetch(address_of(a, smaller(i, a.m - 1), lane_index()));
}

/* Combines the values of `lanes` neighbours, a power of 2. */
template <class X, class Combine>
DEVICE X across_lanes(X x, int lanes, const Combine &combine)
{
    for (int distance = 1; distance < lanes; distance *= 2)
        x = combine(x, shuffled(x, lane_index() ^ distance));
    return x;
}

/* A grid walks over a call's members in steps, since only the device knows how many a size class
 * has. `first` is the same in all lanes of a warp, and the compiler can tell; so it knows that the
 * warp stays together, and keeps what the warp shares in uniform registers. */
struct walk {
    unsigned first, end, step;
    int part; /* which of the blocks that share a member this is */
    int slot; /* how many members the earlier lanes of the warp take */
};

/* A member has `threads` threads in each of `parts` blocks. A kernel starts its walk before it
 * touches global memory. */
DEVICE walk walk_over(const members &ms, unsigned threads, unsigned parts = 1)
{
    await_earlier_kernels();
    const unsigned per_block = blockDim.x / threads, start = first_position(&ms);
    return {start + blockIdx.x / parts * per_block + warp_index() * WARP / threads,
            start + population(&ms), gridDim.x / parts * per_block, (int)(blockIdx.x % parts),
            threads < WARP ? (int)(lane_index() / threads) : 0};
}

DEVICE walk walk_by_blocks(const members &ms, unsigned parts = 1)
{
    await_earlier_kernels();
    const unsigned start = first_position(&ms);
    return {start + blockIdx.x / parts, start + population(&ms), gridDim.x / parts,
            (int)(blockIdx.x % parts), 0};
}

DEVICE bool goes_on(const walk &w)
{
    return w.first < w.end;
}

DEVICE void advance(walk &w)
{
    w.first += w.step;
}

DEVICE int position_of(const walk &w)
{
    return (int)(w.first + w.slot);
}

DEVICE bool has_work(const walk &w, const members &ms)
{
    return w.first + w.slot < w.end && !is_skipped(&ms, position_of(w));
}

/* The member that the walk has reached, or an empty one if it is not `wanted`. */
template <class T>
DEVICE matrix<T> matrix_at(const view &a, const walk &w, bool wanted = true)
{
    return {wanted ? member_at(&a, position_of(w)) : member{}, a.conjugated};
}

DEVICE void report_at(const members &ms, const walk &w, pivot_record record = {},
                      int first_column = 0)
{
    report(&ms, index_at(&ms, position_of(w)), record.failure ? first_column + record.failure : 0,
           record.replaced);
}

#endif
