/* The T of one chunk of reflectors, straight from V: it is what the chunk makes of the identity,
 * when it weighs a projection. The parameter is the warps of a block. */
#include "kernels/cuda/chunk.cuh"

/* The strip of T from column `first` on. Beyond the chunk's reflectors it is 0. */
template <class T>
DEVICE void form_strip(const resident<wide<T>> &gram, const matrix<T> &t, int first)
{
    constexpr int EACH = 2 * PAIR_ROWS<T>; /* the lane's elements in a tile */
    const auto row = [](int e) { return e / EACH * TILE + lane_column(e % 2); };
    const auto column = [=](int e) { return first + e % EACH / 2 * TILE + lane_row(); };
    sums y[PANELS];
    UNROLL
    for (int e = 0; e < PANELS * EACH; e++)
        set_in_panel(y[e / EACH], e % EACH / 2, e % 2,
                     from_parts<wide<T>>(row(e) == column(e) && row(e) < gram.n ? -1 : 0));
    weigh<false>(y, gram);
    UNROLL
    for (int e = 0; e < PANELS * EACH; e++)
        store(t, address_of(t, row(e), column(e)),
              convert<T>(in_panel<T>(y[e / EACH], e % EACH / 2, e % 2)),
              row(e) <= column(e) && column(e) < t.n);
}

template <class T>
static __global__ void __launch_bounds__(512, 1)
    form_t_strips(ARGUMENT members ms, ARGUMENT block_reflector task, int)
{
    char *memory = shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> v = matrix_at<T>(task.v, w), t = matrix_at<T>(task.t, w);
        const auto q = chunk_at<wide<T>>(memory, v.m, smaller(v.m, v.n));
        load_vectors(q.v, submatrix(v, 0, 0, q.v.m, q.v.n), all);
        __syncthreads();
        form_gram(q, matrix_at<T>(task.tau, w), all);
        __syncthreads();
        ROLLED
        for (int first = all.rank * STRIP<T>; first < t.n; first += all.size * STRIP<T>)
            form_strip(q.gram, t, first);
        __syncthreads();
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    const size_t bytes = chunk_bytes(p->problem, chunk_width(c->device, p->problem));
    launch_over_members(c, form_t_strips<T>, {threads, threads, 1, bytes},
                        *(const block_reflector *)task);
}

C_LINKAGE const kernel form_t_by_strips = {OP_FORM_T,      "strips", {1, 2, 4, 8, 16},
                                           fits_one_chunk, nullptr,  BY_TYPE(run)};
