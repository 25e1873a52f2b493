/* The Hermitian eigenproblem in shared memory: the reduction, QL sweeps, and the reflectors once
 * more, on the vectors. The parameter is the lanes a member. All works on the reversed matrix, so
 * that sweeps start from the large elements that a reduction leaves at the top. */
#include "kernels/cuda/crew_launch.cuh"
#include "kernels/cuda/packed_reduction.cuh"
#include "kernels/cuda/ql.cuh"

/* The vectors are real until the end, so their imaginary parts have a plane of their own. */
template <class T>
struct eigenspace {
    hermitian<T> reduced;
    spectrum<real_of<T>> s;
    real_of<T> *imaginary;
};

template <class T>
PORTABLE eigenspace<T> carve_eigenspace(char *&memory, int order, int lanes, bool vectors)
{
    const hermitian<T> reduced = carve_hermitian<T>(memory, order, lanes);
    const auto s = carve_spectrum<real_of<T>>(memory, order, vectors);
    return {reduced, s, carve<real_of<T>>(memory, IS_COMPLEX<T> ? order * s.pitch : 0)};
}

template <class T>
DEVICE T vector_element(const eigenspace<T> &x, int i, int j)
{
    const int at = i * x.s.pitch + j;
    return from_parts<T>(x.s.z[at], IS_COMPLEX<T> ? x.imaginary[at] : 0);
}

template <class T>
DEVICE void set_vector_element(const eigenspace<T> &x, int i, int j, T value)
{
    x.s.z[i * x.s.pitch + j] = real_part(value);
    if constexpr (IS_COMPLEX<T>)
        x.imaginary[i * x.s.pitch + j] = imaginary_part(value);
}

/* Brings the matrix to the size of 1, and returns the factor: 0 if it is not finite. */
template <class T>
DEVICE real_of<T> normalize(crew g, const hermitian<T> &p)
{
    real_of<T> size = 0;
    for (int i = g.lane; i < (int)triangular(p.n); i += g.lanes)
        size = greater_part(size, p.a[i]);
    size = combined<GREATEST>(g, size);
    const real_of<T> scale = scale_to_one(size);
    for (int i = g.lane; i < (int)triangular(p.n); i += g.lanes)
        p.a[i] = p.a[i] * scale;
    __syncwarp();
    return isfinite(size) ? scale : 0;
}

/* Vector j, from row i on, loses COUNT elements of v times `share`. */
template <int COUNT, class T>
DEVICE void subtract_some(const eigenspace<T> &x, int i, int j, const T *v, T share)
{
    T rest[COUNT];
    UNROLL
    for (int e = 0; e < COUNT; e++)
        rest[e] = minus_product(vector_element(x, i + e, j), v[i + e], share);
    UNROLL
    for (int e = 0; e < COUNT; e++)
        set_vector_element(x, i + e, j, rest[e]);
}

/* Multiplies vector j by the reduction's Q, whose reflectors have their ones spelled out. */
template <class T>
DEVICE void reflect_back(const eigenspace<T> &x, int j)
{
    for (int i = 0; i < x.s.n && IS_COMPLEX<T>; i++)
        x.imaginary[i * x.s.pitch + j] = 0;
    ROLLED
    for (int m = 1; m < x.s.n; m++) {
        const T *v = &upper(x.reduced, 0, m);
        T share = {};
        for (int i = 0; i < m; i++)
            share = plus_product(share, conjugated(v[i]), vector_element(x, i, j));
        share = x.reduced.tau[m - 1] * share;
        int i = 0;
        ROLLED
        for (; i + HANDFUL <= m; i += HANDFUL)
            subtract_some<HANDFUL>(x, i, j, v, share);
        ROLLED
        for (; i < m; i++)
            subtract_some<1>(x, i, j, v, share);
    }
}

template <class T>
DEVICE void store_vectors(crew g, const eigenspace<T> &x, const matrix<T> &to)
{
    const bool by_rows = is_row_major(to);
    ROLLED
    for (int k = g.lane; k < to.n; k += g.lanes) {
        UNROLL_TWICE
        for (int line = 0; line < to.n; line++) {
            const int i = by_rows ? line : k, j = by_rows ? k : line;
            store(to, address_of(to, to.n - 1 - i, x.s.ranks[j]), vector_element(x, i, j));
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(WARP, sizeof(T) == 16 ? 16 : 24)
    heev_packed(ARGUMENT members ms, ARGUMENT eigenproblem task, int, int lanes, int pitch)
{
    using R = real_of<T>;
    const crew g = crew_of_lanes(lanes);
    char *memory = shared_memory() + threadIdx.x / lanes * pitch;
    eigenspace<T> x = carve_eigenspace<T>(memory, task.a.n, lanes, task.vectors.n > 0);
    hermitian<T> &p = x.reduced;
    for (walk w = walk_over(ms, lanes); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        load_triangle(g, p, matrix_at<T>(task.a, w, active));
        const R scale = normalize(g, p);
        x.s.n = p.n = scale > 0 ? p.n : 0;
        tridiagonalize(g, p);
        for (int i = g.lane; i < p.n; i += lanes) {
            x.s.t[i] = {real_part(upper(p, i, i)), i + 1 < p.n ? real_part(upper(p, i, i + 1)) : 0};
            if (i + 1 < p.n)
                upper(p, i, i + 1) = from_parts<T>(1);
        }
        const bool solved = diagonalize(g, x.s) && scale > 0;
        if (active && g.lane == 0)
            report_at(ms, w, {!solved, 0});

        const matrix<R> values = matrix_at<R>(task.values, w, active);
        for (int i = g.lane; i < p.n; i += lanes)
            store(values, address_of(values, x.s.ranks[i], 0), x.s.t[i].d / scale);
        matrix<T> vectors = matrix_at<T>(task.vectors, w, active && solved);
        vectors.conjugated ^= task.a.conjugated;
        ROLLED
        for (int j = g.lane; j < vectors.n; j += lanes)
            reflect_back(x, j);
        __syncwarp();
        store_vectors(g, x, vectors);
    }
}

template <class T>
static size_t member_bytes(const plan *p)
{
    char *end = nullptr;
    carve_eigenspace<T>(end, p->problem.order, p->parameter, p->problem.breadth > 0);
    return crew_pitch<real_of<T>>((uintptr_t)end, p->parameter);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const size_t pitch = member_bytes<T>(p);
    launch_over_members(c, heev_packed<T>, crew_geometry(p->parameter, pitch),
                        *(const eigenproblem *)task, p->parameter, (int)pitch);
}

static bool accepts(const device *d, const plan *p)
{
    return p->problem.order <= ROWS_A_LANE * p->parameter &&
           crews_fit<BYTES_BY_TYPE(member_bytes), LARGEST_QL>(d, p);
}

C_LINKAGE const kernel heev_by_packed = {OP_HEEV, "packed", {2, 4, 8, 16, 32},
                                         accepts, nullptr,  BY_TYPE(run)};
