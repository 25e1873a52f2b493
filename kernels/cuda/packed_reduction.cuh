/* A Hermitian matrix packed in shared memory, and its reduction to tridiagonal form by a crew.
 *
 * The lower triangle is reversed into an upper one, whose columns lie end to end. So what is left
 * to reduce is always at the start. Elements are kept as they are stored, whether the view
 * conjugates them or not. */
#ifndef KERNELS_CUDA_PACKED_REDUCTION_CUH
#define KERNELS_CUDA_PACKED_REDUCTION_CUH

#include "kernels/cuda/two_sided.cuh"

constexpr int HANDFUL = 4;

/* Elements of a vector that all lanes read at once. */
template <class T>
struct alignas(16) handful {
    T x[HANDFUL];
};

template <class T>
struct hermitian {
    T *a, *v, *w, *tau;
    int n;
};

/* With room for that order, and as yet empty. */
template <class T>
PORTABLE hermitian<T> carve_hermitian(char *&memory, int order, int threads)
{
    const int length = pieces(order, HANDFUL) * HANDFUL;
    return {carve<T>(memory, (int)triangular(order)), carve<T>(memory, length),
            carve<T>(memory, larger(length, threads)), carve<T>(memory, order), 0};
}

template <class T>
DEVICE T &upper(const hermitian<T> &p, int i, int j)
{
    return p.a[triangular(j) + i];
}

template <passage PASSAGE, class T>
DEVICE void pass_triangle(crew g, const hermitian<T> &p, const member &lower)
{
    pass_part<PASSAGE>(packed<T>{p.a, 0, 0},
                       matrix<T>{member_transpose(member_reverse(lower)), false}, true, g);
}

template <class T>
DEVICE void drop_imaginary_diagonal(crew g, const hermitian<T> &p)
{
    for (int j = rank_in(g); j < p.n && IS_COMPLEX<T>; j += size_of(g))
        upper(p, j, j) = from_parts<T>(real_part(upper(p, j, j)));
    meet(g);
}

template <class T>
DEVICE void load_triangle(crew g, hermitian<T> &p, const member &lower)
{
    p.n = lower.n;
    meet(g);
    pass_triangle<COPY_IN>(g, p, lower);
    await_copies();
    meet(g);
    drop_imaginary_diagonal(g, p);
}

/* Where a handful of a row lies: all left of the diagonal, all right of it, or anywhere, even
 * beyond the matrix. */
enum side { LEFT, RIGHT, ANYWHERE };

/* Adds the handful of row i from column `first` on, times v. */
template <side SIDE, class T>
DEVICE void add_handful(T &sum, const hermitian<T> &p, int m, int i, int first)
{
    const handful<T> v = (const handful<T> &)p.v[first];
    const T *mirrored = &upper(p, first, i), *own = &upper(p, i, first);
    UNROLL
    for (int e = 0; e < HANDFUL; e++, own += first + e) {
        const bool left = SIDE == LEFT || (SIDE == ANYWHERE && first + e < i);
        if (SIDE != ANYWHERE || first + e < m) {
            const T x = *(left ? mirrored + e : own);
            sum = plus_product(sum, SIDE == LEFT ? conjugated(x) : conjugated_if(left, x), v.x[e]);
        }
    }
}

/* A v of order m is left in w, as 2^cuts terms one after another: a thread takes such a slice of a
 * row. The slices are dealt out by handfuls. */
template <class T>
DEVICE void multiply_packed(crew g, const hermitian<T> &p, int m, int cuts)
{
    const int slice = g.warp & ((1 << cuts) - 1), step = HANDFUL << cuts;
    ROLLED
    for (int top = (g.warp >> cuts) * g.lanes; top + g.lane < m; top += size_of(g)) {
        const int i = top + g.lane;
        int first = slice * HANDFUL;
        T sum = {};
        ROLLED
        for (; first + HANDFUL <= top; first += step)
            add_handful<LEFT>(sum, p, m, i, first);
        ROLLED
        for (; first < smaller(top + g.lanes, m); first += step)
            add_handful<ANYWHERE>(sum, p, m, i, first);
        ROLLED
        for (; first + HANDFUL <= m; first += step)
            add_handful<RIGHT>(sum, p, m, i, first);
        if (first < m)
            add_handful<ANYWHERE>(sum, p, m, i, first);
        p.w[slice * m + i] = sum;
    }
}

/* Of column j from row `first` on. Unless it is WHOLE, it ends at the diagonal. */
template <bool WHOLE, class T>
DEVICE void update_handful(const hermitian<T> &p, int first, int j, T v_j, T w_j)
{
    const handful<T> v = (const handful<T> &)p.v[first], w = (const handful<T> &)p.w[first];
    T *column = &upper(p, first, j), x[HANDFUL];
    UNROLL
    for (int e = 0; e < HANDFUL; e++)
        x[e] = WHOLE || first + e <= j ? column[e] : T{};
    UNROLL
    for (int e = 0; e < HANDFUL; e++) {
        x[e] = minus_product(minus_product(x[e], v.x[e], w_j), w.x[e], v_j);
        if (WHOLE || first + e <= j)
            column[e] = x[e];
    }
}

/* The matrix of order m loses v w^H + w v^H. A lane takes a column, and the warps share its rows.
 */
template <class T>
DEVICE void update_packed(crew g, const hermitian<T> &p, int m)
{
    const int step = g.warps * HANDFUL;
    ROLLED
    for (int j = g.lane; j < m; j += g.lanes) {
        const T v_j = conjugated(p.v[j]), w_j = conjugated(p.w[j]);
        int first = g.warp * HANDFUL;
        ROLLED
        for (; first + HANDFUL <= j - g.lane; first += step)
            update_handful<true>(p, first, j, v_j, w_j);
        ROLLED
        for (; first <= j; first += step)
            update_handful<false>(p, first, j, v_j, w_j);
    }
}

/* Step m leaves its reflector in column m and in tau(m - 1). The first warp alone works on vectors,
 * which spares the barriers of sums. A smaller member sits out the first steps of its warp. */
template <class T>
DEVICE void tridiagonalize(crew g, const hermitian<T> &p)
{
    const crew first = crew_of_lanes(g.lanes);
    int cuts = 0;
    ROLLED
    for (int step = warp_maximum(p.n) - 1; step > 0; step--) {
        const int m = step < p.n ? step : 0;
        while (g.warps > 1 && pieces(step, WARP) << (cuts + 1) <= g.warps)
            cuts++;
        const bool leads = m > 0 && g.lane == 0;
        T *column = &upper(p, 0, m);
        reflector<T> h = {};
        if (g.warp == 0) {
            h = reflect_column(first, m > 0 ? column[m - 1] : from_parts<T>(1), column, m - 1, p.v);
            if (leads)
                p.v[m - 1] = from_parts<T>(1);
        }
        meet(g);
        multiply_packed(g, p, m, cuts);
        meet(g);
        if (g.warp == 0) {
            for (int i = g.lane; i < m && cuts > 0; i += g.lanes) {
                T sum = p.w[i];
                ROLLED
                for (int slice = 1; slice < 1 << cuts; slice++)
                    sum = sum + p.w[slice * m + i];
                p.w[i] = sum;
            }
            finish_partner(first, p.w, p.v, m, h.tau);
            if (leads) {
                column[m - 1] = from_parts<T>(h.beta);
                p.tau[m - 1] = h.tau;
            }
        }
        meet(g);
        update_packed(g, p, m);
        meet(g);
    }
}

#endif
