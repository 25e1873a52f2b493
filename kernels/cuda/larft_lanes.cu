/* The T of at most WIDTH reflectors, from their Gram matrix. A warp takes a member into shared
 * memory, and a lane finds a row. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/strips.cuh"

template <class T, int WIDTH>
static __global__ void __launch_bounds__(WARP)
    larft_lanes(ARGUMENT members ms, ARGUMENT block_triangle task, int)
{
    auto *gram = (T(*)[WIDTH])shared_memory();
    const int i = lane_index();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> t = matrix_at<T>(task.t, w), tau = matrix_at<T>(task.tau, w);
        const T scalar = load(tau, address_of(tau, i, 0), i < smaller(tau.m, t.n));
        T row[WIDTH];
        UNROLL
        for (int k = 0; k < WIDTH; k++)
            row[k] = load(t, address_of(t, i, k), i < k && k < t.n);
        UNROLL
        for (int k = 0; k < WIDTH; k++)
            if (i <= k)
                gram[k][i] = i < k ? row[k] : scalar;
        __syncwarp();
        find_row_of_t(row, i, [&](int l, int k) { return gram[k][l]; });
        UNROLL
        for (int k = 0; k < WIDTH; k++)
            store(t, address_of(t, i, k), row[k], i <= k && k < t.n);
        __syncwarp();
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_over_members(c, p->parameter == 8 ? larft_lanes<T, 8> : larft_lanes<T, WARP>,
                        {WARP, WARP, 1, sizeof(T) * p->parameter * p->parameter},
                        *(const block_triangle *)task);
}

C_LINKAGE const kernel larft_by_lanes = {OP_LARFT,   "lanes", {8, WARP},
                                         fits_order, nullptr, BY_TYPE(run)};
