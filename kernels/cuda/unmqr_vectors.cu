/* Q C or Q^H C for a few columns, which would leave the tensor cores idle. Some lanes of a warp
 * keep a member's columns in shared memory, and its reflectors pass by a few at a time; the
 * parameter is the most columns. A lane keeps to its own rows. */
#include "kernels/cuda/crew.cuh"
#include "kernels/cuda/crew_launch.cuh"

constexpr int CHUNK = 8; /* reflectors */

/* Those from the j-th on, without what they imply; with tau in the place of each leading 1. */
template <passage PASSAGE, class T>
DEVICE void pass_reflectors(const rectangle<T> &to, const matrix<T> &v, const matrix<T> &tau, int j,
                            crew c)
{
    const int count = clipped(v.n, j, CHUNK);
    pass_part<PASSAGE>(from_element(to, j + 1, 0), submatrix(v, j + 1, j, v.m, count), true, c);
    pass_part<PASSAGE>(rectangle<T>{to.data + j, to.across + 1, 0}, submatrix(tau, j, 0, count),
                       false, c);
}

/* By reflector k. A member that lacks it takes part with an m of 0. */
template <class T>
DEVICE void reflect(T *x, const T *v, int k, int m, bool adjoint, crew c)
{
    const int top = k + ((c.lane - k) & (c.lanes - 1));
    const auto of_v = [&](int i) { return i == k ? from_parts<T>(1) : v[i]; };
    T dot = {};
    for (int i = top; i < m; i += c.lanes)
        dot = plus_product(dot, conjugated(of_v(i)), x[i]);
    dot = across_lanes(dot, c.lanes, [](T p, T q) { return p + q; });
    const T multiple = m > 0 ? conjugated_if(adjoint, v[k]) * dot : T{};
    for (int i = top; i < m; i += c.lanes)
        x[i] = minus_product(x[i], multiple, of_v(i));
}

template <class T>
static __global__ void __launch_bounds__(WARP, 32)
    unmqr_vectors(ARGUMENT members ms, ARGUMENT reflection task, int, int lanes, int pitch)
{
    T *memory = (T *)(shared_memory() + threadIdx.x / lanes * pitch);
    const crew c = crew_of_lanes(lanes);
    for (walk w = walk_over(ms, lanes); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> b = matrix_at<T>(task.c, w, active);
        const matrix<T> tau = matrix_at<T>(task.tau, w, active && b.n > 0);
        const matrix<T> v =
            submatrix(matrix_at<T>(task.v, w, active), 0, 0, b.m, smaller(b.m, tau.m));
        const rectangle<T> chunk = {memory, 1, b.m | 1}, x = from_element(chunk, 0, CHUNK);
        const int count = warp_maximum(v.n), chunks = pieces(count, CHUNK);
        const int sides = warp_maximum(b.n);
        pass_part<COPY_IN>(x, b, false, c);
        ROLLED
        for (int step = 0; step < chunks; step++) {
            const int j = (task.adjoint ? step : chunks - 1 - step) * CHUNK;
            pass_reflectors<COPY_IN>(chunk, v, tau, j, c);
            await_copies();
            pass_reflectors<CONJUGATE>(chunk, v, tau, j, c);
            if (step == 0)
                pass_part<CONJUGATE>(x, b, false, c);
            __syncwarp();
            ROLLED
            for (int side = 0; side < sides; side++) {
                ROLLED
                for (int e = 0, here = smaller(count - j, CHUNK); e < here; e++) {
                    const int k = task.adjoint ? e : here - 1 - e;
                    reflect(&element(x, 0, side), &element(chunk, 0, k), j + k,
                            j + k < v.n && side < b.n ? b.m : 0, task.adjoint, c);
                }
            }
            __syncwarp();
        }
        await_copies();
        pass_part<COPY_OUT>(x, submatrix(b, 0, 0, v.n > 0 ? b.m : 0), false, c);
        __syncwarp();
    }
}

/* With a few rows in each, the sums across lanes do not take most of the time. */
static int lanes_for_order(int order)
{
    constexpr int ROWS_A_LANE = 4;
    int lanes = 4;
    while (lanes < WARP && lanes * ROWS_A_LANE < order)
        lanes *= 2;
    return lanes;
}

static geometry geometry_for(const problem &p)
{
    const int lanes = lanes_for_order(p.order);
    const size_t elements = (p.order | 1) * ((size_t)CHUNK + p.beside);
    return crew_geometry(
        lanes, crew_pitch<char>(elements * element_size(p.type), lanes * element_size(p.type)));
}

static bool accepts(const device *d, const plan *p)
{
    return p->problem.beside <= p->parameter &&
           geometry_for(p->problem).shared <= cuda_of(d)->shared_memory;
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const geometry g = geometry_for(p->problem);
    launch_over_members(c, unmqr_vectors<T>, g, *(const reflection *)task, g.per_member,
                        (int)g.shared / (WARP / g.per_member));
}

C_LINKAGE const kernel unmqr_by_vectors = {OP_UNMQR, "vectors", {1, 2, 4, 8},
                                           accepts,  nullptr,   BY_TYPE(run)};
