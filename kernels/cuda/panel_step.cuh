/* A step of a `reduction_panel`, by a block, but for its product with the rest of the matrix. R is
 * only written: its columns are those of L, exchanged in pairs. */
#ifndef KERNELS_CUDA_PANEL_STEP_CUH
#define KERNELS_CUDA_PANEL_STEP_CUH

#include "kernels/cuda/two_sided.cuh"

/* A member from row j on, where step j is due. A starts at column j as well. */
struct panel_step {
    member a, l;
    int j;
};

/* What passes between the parts of a step. v and y are the rows under the diagonal, and v has room
 * for one more before them. */
template <class T>
struct step_vectors {
    T *v, *y; /* y is A v */
    T *z;     /* L^H v, and after that tau */
};

DEVICE panel_step step_at(const reduction_panel &task, const walk &w, int j)
{
    return {member_block(member_at(&task.lower.a, position_of(w)), j, j, INT32_MAX, INT32_MAX),
            member_block(member_at(&task.l, position_of(w)), j, 0, INT32_MAX, INT32_MAX), j};
}

template <class T>
DEVICE T *column_of(const member &a, int j)
{
    return (T *)advanced(a.data, j * a.column_stride);
}

/* x less row i of L's earlier columns times weights that lie `stride` bytes apart, are exchanged in
 * pairs, and perhaps conjugated. */
template <class T>
DEVICE T less_earlier(T x, const panel_step &s, int i, const T *weights, int64_t stride,
                      bool conjugate)
{
    const matrix<T> l = {s.l, false};
    constexpr int AT_ONCE = sizeof(T) == 16 ? 4 : 8;
    ROLLED
    for (int first = 0; first < 2 * s.j; first += AT_ONCE) {
        T own[AT_ONCE];
        UNROLL
        for (int e = 0; e < AT_ONCE; e++) {
            own[e] = {};
            load_if(first + e < 2 * s.j, address_of(l, i, first + e), true, own[e]);
        }
        UNROLL
        for (int e = 0; e < AT_ONCE; e++) {
            const int k = smaller(first + (e ^ 1), 2 * s.j - 1);
            const T weight = *(const T *)((const char *)weights + k * stride);
            x = minus_product(x, own[e], conjugate ? conjugated(weight) : weight);
        }
    }
    return x;
}

/* Brings the column up to date, and makes v, unless it is the last. */
template <class T>
DEVICE void begin_step(crew g, const panel_step &s, const step_vectors<T> &x, const reduction &to,
                       const walk &w)
{
    using R = real_of<T>;
    T *own = column_of<T>(s.a, 0);
    for (int i = rank_in(g); i < s.a.m; i += size_of(g))
        x.v[i - 1] = less_earlier(own[i], s, i, column_of<T>(s.l, 0), s.l.column_stride, true);
    __syncthreads();
    const bool leads = rank_in(g) == 0;
    if (leads) {
        const matrix<R> d = matrix_at<R>(to.d, w);
        own[0] = from_parts<T>(real_part(x.v[-1]));
        store(d, address_of(d, s.j, 0), real_part(x.v[-1]));
    }
    if (s.a.m == 1)
        return;
    const reflector<T> h = reflect_column(g, x.v[0], x.v + 1, s.a.m - 2, own + 2);
    __syncthreads();
    if (leads) {
        const matrix<R> e = matrix_at<R>(to.e, w);
        const matrix<T> tau = matrix_at<T>(to.tau, w);
        store(e, address_of(e, s.j, 0), h.beta);
        store(tau, address_of(tau, s.j, 0), h.tau);
        own[1] = from_parts<T>(h.beta);
        x.v[0] = from_parts<T>(1);
        x.z[2 * s.j] = h.tau;
    }
}

/* Makes w of y, and gives L and R their two columns. */
template <class T>
DEVICE void finish_step(crew g, const panel_step &s, const step_vectors<T> &x, const view &right,
                        const walk &w)
{
    const int m = s.a.m - 1;
    for (int i = rank_in(g); i < m; i += size_of(g))
        x.y[i] = less_earlier(x.y[i], s, 1 + i, x.z, sizeof(T), false);
    finish_partner(g, x.y, x.v, m, x.z[2 * s.j]);
    const member r = submatrix(matrix_at<T>(right, w), s.j, 0);
    for (int i = rank_in(g); i < m; i += size_of(g)) {
        column_of<T>(s.l, 2 * s.j)[1 + i] = column_of<T>(r, 2 * s.j + 1)[1 + i] = x.v[i];
        column_of<T>(s.l, 2 * s.j + 1)[1 + i] = column_of<T>(r, 2 * s.j)[1 + i] = x.y[i];
    }
}

#endif
