/* A panel of the reduction to tridiagonal form, for few members or any order. Each column takes two
 * launches: a block a member works on its vectors, and then many blocks share the product with the
 * rest of the matrix, by stripes of rows. The parameter is the warps of those. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/panel_step.cuh"

constexpr int VECTOR_THREADS = 1024;

/* v and y lie where they will end up, and z in scratch. */
template <class T>
DEVICE step_vectors<T> vectors_of(const panel_step &s, T *spare, int64_t position)
{
    return {column_of<T>(s.l, 2 * s.j) + 1, column_of<T>(s.l, 2 * s.j + 1) + 1,
            spare + position * s.l.n};
}

/* Finishes the step before j, and begins that one, where the panel has them. */
template <class T>
static __global__ void __launch_bounds__(VECTOR_THREADS)
    latrd_vectors(ARGUMENT members ms, ARGUMENT reduction_panel task, int, int j, T *spare)
{
    const crew g = crew_of_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (j >= matrix_at<T>(task.lower.a, w, has_work(w, ms)).n)
            continue;
        if (j > 0) {
            const panel_step s = step_at(task, w, j - 1);
            finish_step(g, s, vectors_of(s, spare, position_of(w) - ms.first), task.r, w);
            __syncthreads();
        }
        if (2 * j < task.l.n) {
            const panel_step s = step_at(task, w, j);
            begin_step(g, s, vectors_of(s, spare, position_of(w) - ms.first), task.lower, w);
        }
    }
}

/* The rows that a warp takes at once. They fill whole sectors of a column. */
template <class T>
constexpr int STRIPE = sizeof(T) == 4 ? 8 : 4;

/* Row i of the Hermitian A times v, in the lanes that are a multiple of STRIPE apart. Under A come
 * the rows of L^H. */
template <class T>
DEVICE T row_times(const member &a, const member &l, int i, const T *v)
{
    constexpr int SPREAD = WARP / STRIPE<T>, AT_ONCE = sizeof(T) == 16 ? 4 : 8;
    const bool in_a = i < a.m;
    const int diagonal = in_a ? i : -1, terms = i < a.m + l.n ? a.m : 0;
    const T *column = in_a ? column_of<T>(a, i) : column_of<T>(l, i - a.m);
    const char *row = advanced(a.data, i * (int64_t)sizeof(T));
    T sum = {};
    ROLLED
    for (int first = lane_index() / STRIPE<T>; first < terms; first += AT_ONCE * SPREAD) {
        T x[AT_ONCE] = {}, factor[AT_ONCE] = {};
        UNROLL
        for (int e = 0; e < AT_ONCE; e++) {
            const int k = first + e * SPREAD;
            const char *from =
                k < diagonal ? advanced(row, k * a.column_stride) : (const char *)(column + k);
            if (k < terms) {
                x[e] = *(const T *)from;
                factor[e] = v[k];
            }
        }
        UNROLL
        for (int e = 0; e < AT_ONCE; e++) {
            const int k = first + e * SPREAD;
            const T element = conjugated_if(k > diagonal, x[e]);
            sum = plus_product(sum, k == diagonal ? from_parts<T>(real_part(element)) : element,
                               factor[e]);
        }
    }
    UNROLL
    for (int distance = STRIPE<T>; distance < WARP; distance *= 2)
        sum = sum + shuffled(sum, lane_index() ^ distance);
    return sum;
}

template <class T>
static __global__ void __launch_bounds__(256, 4)
    latrd_stripes(ARGUMENT members ms, ARGUMENT reduction_panel task, int parts, int j, T *spare)
{
    const crew g = crew_of_block();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (j + 1 >= matrix_at<T>(task.lower.a, w, has_work(w, ms)).n)
            continue;
        const panel_step s = step_at(task, w, j);
        const step_vectors<T> x = vectors_of(s, spare, position_of(w) - ms.first);
        const member rest = member_block(s.a, 1, 1, s.a.m, s.a.n);
        const member l = member_block(s.l, 1, 0, rest.m, 2 * j);
        ROLLED
        for (int top = (w.part * g.warps + g.warp) * STRIPE<T>; top < rest.m + l.n;
             top += parts * g.warps * STRIPE<T>) {
            const int i = top + g.lane % STRIPE<T>;
            const T sum = row_times(rest, l, i, x.v);
            if (g.lane < STRIPE<T> && i < rest.m + l.n)
                *(i < rest.m ? x.y + i : x.z + (i - rest.m)) = sum;
        }
    }
}

static size_t scratch_bytes(const device *, const plan *p)
{
    scratch s = {};
    scratch_take(&s, 2 * (size_t)p->problem.breadth,
                 (size_t)p->at_once * element_size(p->problem.type));
    return s.peak;
}

template <class T>
static void run(call *c, const plan *p, const void *work)
{
    const reduction_panel &task = *(const reduction_panel *)work;
    const int order = p->problem.order, columns = smaller(p->problem.breadth, order);
    const int threads = p->parameter * WARP;
    const int most = pieces(order + 2 * columns, p->parameter * STRIPE<T>);
    const int parts = parts_to_fill(c, threads, threads, most, most);
    const int together = smaller(pieces(order, WARP) * WARP, VECTOR_THREADS);
    for (int j = 0; j <= columns; j++) {
        launch_over_members(c, latrd_vectors<T>, {together, together, 1, WARP * sizeof(double)},
                            task, j, (T *)p->scratch);
        if (j < columns)
            launch_over_members(c, latrd_stripes<T>, {threads, threads, parts}, task, j,
                                (T *)p->scratch);
    }
}

C_LINKAGE const kernel latrd_by_stripes = {OP_LATRD, "stripes",     {2, 8},
                                           nullptr,  scratch_bytes, BY_TYPE(run)};
