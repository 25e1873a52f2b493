/* Solves with LDL^H. L is a product of exchanges and of the columns of one block each, which are
 * applied in turn. */
#ifndef KERNELS_CUDA_LDL_SOLVE_CUH
#define KERNELS_CUDA_LDL_SOLVE_CUH

#include "kernels/cuda/ldl_pivot.cuh"
#include "kernels/cuda/packed.cuh"

/* A solve's memory: an exchange for each column, and then `width` right-hand sides for each of some
 * crews. A crew of several warps needs a row more for each. */
template <class T>
PORTABLE size_t solve_bytes(int n, int width, int crews, int warps = 0)
{
    return whole_pieces(n * sizeof(int)) +
           whole_pieces(sizeof(T) * width * crews * ((size_t)n + warps));
}

/* How many right-hand sides each of the crews takes at a time: a power of two up to `most`, or 0 if
 * there are none. */
static inline int width_for(int sides, int most, int crews)
{
    int width = 1;
    while (width < most && width * crews < sides)
        width *= 2;
    return sides > 0 ? width : 0;
}

DEVICE void find_exchanges(int *exchanges, const ldl_factors &f, const member &ipiv, int n, crew c)
{
    ROLLED
    for (int k = c.warp * c.lanes + c.lane; k < n; k += c.warps * c.lanes)
        exchanges[k] = exchange_before(&f, &ipiv, n, k);
}

/* The unknowns of a few right-hand sides, row by row. A thread keeps to one of them, in every
 * `step`-th row. */
template <class T>
struct unknowns {
    T *own;
    const int *exchanges;
    int n, longest; /* the order, and the largest in the warp */
    int width, first, step;
    bool symmetric;
    crew all;
};

template <class T>
DEVICE T &unknown(const unknowns<T> &x, int i)
{
    return x.own[(size_t)i * x.width];
}

template <class T>
DEVICE column_step step_at(const unknowns<T> &x, int k)
{
    return step_of(k < x.n ? x.exchanges[k] : k, k);
}

template <class T>
DEVICE void exchange_unknowns(const unknowns<T> &x, column_step s)
{
    if (x.first == 0 && s.last != s.other) {
        const T held = unknown(x, s.last);
        unknown(x, s.last) = unknown(x, s.other);
        unknown(x, s.other) = held;
    }
    meet(x.all);
}

/* The thread's next rows of column k, from row i on. */
template <int AT_ONCE, class T, class Factors>
DEVICE void fetch_rows(T (&l)[AT_ONCE], const Factors &a, const unknowns<T> &x, int i, int k)
{
    UNROLL
    for (int e = 0; e < AT_ONCE; e++)
        l[e] = fetch(a, i + e * x.step, k, i + e * x.step < x.n);
}

template <int AT_ONCE, class T, class Factors>
DEVICE void solve_with_l(const Factors &a, const unknowns<T> &x)
{
    ROLLED
    for (int k = 0; k < x.longest; k++) {
        const column_step s = step_at(x, k);
        exchange_unknowns(x, s);
        ROLLED
        for (int i = s.last + 1 + x.first; i < x.n; i += AT_ONCE * x.step) {
            T l[AT_ONCE], old[AT_ONCE];
            fetch_rows(l, a, x, i, k);
            const T known = unknown(x, k);
            UNROLL
            for (int e = 0; e < AT_ONCE; e++)
                old[e] = i + e * x.step < x.n ? unknown(x, i + e * x.step) : T{};
            UNROLL
            for (int e = 0; e < AT_ONCE; e++)
                if (i + e * x.step < x.n)
                    unknown(x, i + e * x.step) = minus_product(old[e], l[e], known);
        }
        meet(x.all);
    }
}

/* A column is divided by D as a row is by its transpose. */
template <class T, class Factors>
DEVICE void solve_with_d(const Factors &a, const unknowns<T> &x)
{
    ROLLED
    for (int k = x.first; k < x.n; k += x.step) {
        const T diagonal = on_diagonal(x.symmetric, fetch(a, k, k));
        if (x.exchanges[k] < 0) {
            const T above = mirrored(x.symmetric, fetch(a, k + 1, k));
            divide_by_block(block_divisor_of(x.symmetric, diagonal, above, fetch(a, k + 1, k + 1)),
                            unknown(x, k), unknown(x, k + 1));
        } else if (k == 0 || x.exchanges[k - 1] >= 0) {
            unknown(x, k) = divided(unknown(x, k), divisor_of(diagonal));
        }
    }
    meet(x.all);
}

/* Over the threads that share a right-hand side. It is right in the first of them. */
template <class T>
DEVICE T sum_over_rows(const unknowns<T> &x, T sum)
{
    ROLLED
    for (int distance = x.width; distance < x.all.lanes; distance *= 2)
        sum = sum + shuffled(sum, lane_index() ^ distance);
    if (x.all.warps > 1 && x.all.lane < x.width)
        unknown(x, x.n + x.all.warp) = sum;
    meet(x.all);
    for (int warp = 1; warp < x.all.warps && x.first == 0; warp++)
        sum = sum + unknown(x, x.n + warp);
    return sum;
}

template <int AT_ONCE, class T, class Factors>
DEVICE void solve_with_adjoint(const Factors &a, const unknowns<T> &x)
{
    ROLLED
    for (int k = x.longest - 1; k >= 0; k--) {
        const column_step s = step_at(x, k);
        T sum = {};
        ROLLED
        for (int i = s.last + 1 + x.first; i < x.n; i += AT_ONCE * x.step) {
            T l[AT_ONCE];
            fetch_rows(l, a, x, i, k);
            UNROLL
            for (int e = 0; e < AT_ONCE; e++)
                if (i + e * x.step < x.n)
                    sum =
                        minus_product(sum, mirrored(x.symmetric, l[e]), unknown(x, i + e * x.step));
        }
        sum = sum_over_rows(x, sum);
        if (x.first == 0 && k < x.n)
            unknown(x, k) = unknown(x, k) + sum;
        exchange_unknowns(x, s);
    }
}

/* Takes B through the `steps` of an ldl_solve, where `memory` starts with the exchanges. This crew
 * is one of some that take turns, and each of its threads has AT_ONCE elements of L in flight. */
template <int AT_ONCE, class T, class Factors>
DEVICE void solve_ldl(const Factors &a, bool symmetric, const matrix<T> &b, unsigned steps,
                      char *memory, int width, crew c, int turn = 0, int crews = 1)
{
    T *start = (T *)(memory + solve_bytes<T>(b.m, 0, 0)) + (size_t)b.m * width * turn;
    const int side = c.lane & (width - 1), shift = __popc(width - 1);
    const unknowns<T> x = {.own = start + side,
                           .exchanges = (const int *)memory,
                           .n = b.m,
                           .longest = warp_maximum(b.m),
                           .width = width,
                           .first = (c.warp * c.lanes + c.lane) >> shift,
                           .step = c.warps * c.lanes >> shift,
                           .symmetric = symmetric,
                           .all = c};
    const unsigned sides = warp_maximum(b.n);
    ROLLED
    for (unsigned first = turn * width; first < sides; first += crews * width) {
        const int j = (int)(first + side);
        ROLLED
        for (int i = x.first; i < x.n; i += AT_ONCE * x.step) {
            T given[AT_ONCE];
            fetch_rows(given, b, x, j < b.n ? i : x.n, j);
            UNROLL
            for (int e = 0; e < AT_ONCE; e++)
                if (i + e * x.step < x.n)
                    unknown(x, i + e * x.step) = given[e];
        }
        meet(c);
        if (steps & SOLVE_L)
            solve_with_l<AT_ONCE>(a, x);
        if (steps & SOLVE_D)
            solve_with_d(a, x);
        if (steps & SOLVE_ADJOINT)
            solve_with_adjoint<AT_ONCE>(a, x);
        ROLLED
        for (int i = x.first; i < x.n && j < b.n; i += x.step)
            put(b, i, j, unknown(x, i));
    }
}

/* The same with factors in shared memory. Each warp has right-hand sides of its own, and so needs
 * no barrier but the first. */
template <class T>
DEVICE void solve_packed(T *whole, const ldl_factors &f, const member &ipiv, const matrix<T> &b,
                         unsigned steps, char *memory, int width, crew c)
{
    find_exchanges((int *)memory, f, ipiv, b.m, c);
    meet(c);
    solve_ldl<2>(packed<T>{whole, 0, 0}, f.symmetric, b, steps, memory, width,
                 {c.lanes, c.lane, 1, 0}, c.warp, c.warps);
}

#endif
