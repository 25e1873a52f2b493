/* A panel of the reduction to tridiagonal form, by a block a member. Most of the time goes into
 * multiplying the rest of the matrix, in global memory, by each reflector. That takes one pass over
 * the triangle: a warp goes down a strip of columns, and sums both its rows and its columns into a
 * vector of its own in shared memory. The parameter is the warps a block. */
#include "kernels/cuda/memory_needs.cuh"
#include "kernels/cuda/panel_step.cuh"

/* The columns of a strip, and the rows that a lane has in flight. */
template <class T>
constexpr int BREADTH = sizeof(T) == 4 ? 8 : 4;

template <class T>
constexpr int DEPTH = sizeof(T) == 16 ? 1 : 2;

/* Each lane gets the warp's sum of the element whose index is its own modulo BREADTH. */
template <class T>
DEVICE T transposed_sum(T (&x)[BREADTH<T>])
{
    UNROLL
    for (int half = BREADTH<T> / 2; half > 0; half /= 2) {
        const bool second = lane_index() & half;
        UNROLL
        for (int e = 0; e < half; e++)
            x[e] = either(second, x[e + half], x[e]) +
                   shuffled(either(second, x[e], x[e + half]), lane_index() ^ half);
    }
    UNROLL
    for (int distance = BREADTH<T>; distance < WARP; distance *= 2)
        x[0] = x[0] + shuffled(x[0], lane_index() ^ distance);
    return x[0];
}

/* The adjoint of the strip of A at column j, times v, as a transposed_sum. Of a TRIANGLE only what
 * lies under the diagonal counts, and y also gains that times v. */
template <bool TRIANGLE, class T>
DEVICE T multiply_strip(const member &a, int j, const T *v, T *y)
{
    T dots[BREADTH<T>] = {};
    ROLLED
    for (int top = (TRIANGLE ? j : 0) + lane_index(); top < a.m; top += DEPTH<T> * WARP) {
        T x[DEPTH<T>][BREADTH<T>] = {};
        const char *from = (const char *)(column_of<T>(a, j) + top);
        UNROLL
        for (int e = 0; e < BREADTH<T>; e++, from = advanced(from, a.column_stride)) {
            UNROLL
            for (int r = 0, i = top; r < DEPTH<T>; r++, i += WARP)
                load_if(i < a.m && j + e < (TRIANGLE ? i : a.n), from + r * WARP * sizeof(T), true,
                        x[r][e]);
        }
        UNROLL
        for (int r = 0, i = top; r < DEPTH<T> && i < a.m; r++, i += WARP) {
            const T own = v[i];
            T sum = TRIANGLE ? y[i] : T{};
            UNROLL
            for (int e = 0; e < BREADTH<T>; e++) {
                dots[e] = plus_product(dots[e], conjugated(x[r][e]), own);
                if (TRIANGLE)
                    sum = plus_product(sum, x[r][e], v[j + e]);
            }
            if (TRIANGLE)
                y[i] = sum;
        }
    }
    __syncwarp();
    return transposed_sum(dots);
}

/* The warps' vectors lie `pitch` apart, from y on. */
template <class T>
DEVICE void multiply(crew g, const panel_step &s, const step_vectors<T> &x, int pitch)
{
    const member rest = member_block(s.a, 1, 1, s.a.m, s.a.n);
    const member l = member_block(s.l, 1, 0, rest.m, 2 * s.j);
    T *own = x.y + g.warp * pitch;
    for (int i = g.lane; i < rest.m; i += WARP)
        own[i] = {};
    if (rank_in(g) < BREADTH<T>) /* for the last strip */
        x.v[rest.m + g.lane] = {};
    __syncthreads();
    ROLLED
    for (int j = g.warp * BREADTH<T>; j < rest.m; j += g.warps * BREADTH<T>) {
        const T sum = multiply_strip<true>(rest, j, x.v, own);
        if (g.lane < BREADTH<T> && j + g.lane < rest.m)
            own[j + g.lane] = own[j + g.lane] + sum;
    }
    ROLLED
    for (int k = (g.warps - 1 - g.warp) * BREADTH<T>; k < l.n; k += g.warps * BREADTH<T>) {
        const T sum = multiply_strip<false>(l, k, x.v, own);
        if (g.lane < BREADTH<T> && k + g.lane < l.n)
            x.z[k + g.lane] = sum;
    }
    __syncthreads();
    for (int i = rank_in(g); i < rest.m; i += size_of(g)) {
        T sum = x.v[i] * real_part(column_of<T>(rest, i)[i]);
        for (int warp = 0; warp < g.warps; warp++)
            sum = sum + x.y[warp * pitch + i];
        x.y[i] = sum;
    }
}

template <class T>
PORTABLE step_vectors<T> carve_vectors(char *&memory, int order, int columns, int warps)
{
    carve<double>(memory, WARP); /* for sums */
    carve<T>(memory, 1);
    return {carve<T>(memory, order + BREADTH<T>), carve<T>(memory, warps * order),
            carve<T>(memory, 2 * columns)};
}

template <class T>
static __global__ void __launch_bounds__(512, 2)
    latrd_columns(ARGUMENT members ms, ARGUMENT reduction_panel task, int, int columns)
{
    char *memory = shared_memory();
    const crew g = crew_of_block();
    const step_vectors<T> x = carve_vectors<T>(memory, task.lower.a.n, columns, g.warps);
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        const int order = matrix_at<T>(task.lower.a, w, has_work(w, ms)).n;
        ROLLED
        for (int j = 0; j < smaller(columns, order); j++) {
            const panel_step s = step_at(task, w, j);
            __syncthreads();
            begin_step(g, s, x, task.lower, w);
            if (s.a.m > 1) {
                multiply(g, s, x, task.lower.a.n);
                finish_step(g, s, x, task.r, w);
            }
        }
    }
}

template <class T>
static size_t shared_bytes(const plan *p)
{
    char *end = nullptr;
    carve_vectors<T>(end, p->problem.order, smaller(p->problem.breadth, p->problem.order),
                     p->parameter);
    return (uintptr_t)end;
}

static bool accepts(const device *d, const plan *p)
{
    constexpr int BEYOND_ANY_CHIP = 1 << 16;
    return p->problem.order < BEYOND_ANY_CHIP && fits_shared<BYTES_BY_TYPE(shared_bytes)>(d, p);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    launch_over_members(c, latrd_columns<T>, {threads, threads, 1, shared_bytes<T>(p)},
                        *(const reduction_panel *)task,
                        smaller(p->problem.breadth, p->problem.order));
}

C_LINKAGE const kernel latrd_by_columns = {OP_LATRD, "columns", {4, 8, 16},
                                           accepts,  nullptr,   BY_TYPE(run)};
