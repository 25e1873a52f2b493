/* QR of a member that fits shared memory, by one block, eight columns at a time. */
#include "kernels/cuda/gram_matrix.cuh"
#include "kernels/cuda/gram_panel.cuh"
#include "kernels/cuda/resident_launch.cuh"

template <class T>
PORTABLE size_t scales_bytes(int n)
{
    return whole_lines(sizeof(real_of<T>) * TILE * pieces(n, TILE));
}

template <class T>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    geqrf_resident(ARGUMENT members ms, ARGUMENT qr_system task, int, dealing)
{
    auto &steps = *(gram_steps<T> *)shared_memory();
    auto *scales = (real_of<T> *)(&steps + 1);
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> given = matrix_at<T>(task.a, w);
        const auto a =
            padded_matrix<T>((char *)scales + scales_bytes<T>(given.n), given.m, given.n);
        move<LOAD_OR_ZERO>(a, given, all);
        finish_loads();
        ROLLED
        for (int J = all.rank; J * TILE < a.n; J += all.size)
            scale_column(a, J, size_of_column(a, J), scales);
        if (threadIdx.x == 0)
            steps.magnification = 1;
        __syncthreads();
        const matrix<T> tau = tau_at<T>(task, w);
        ROLLED
        for (int done = 0; done < smaller(a.m, a.n);) {
            const gram_panel<T> p = panel_after(a, done, all);
            project(p, p.tile + 1, all);
            __syncthreads();
            done = take_run(p, tau, steps, [&] { return size_of_rest(a, done); }, all);
        }
        unscale_r(a, scales);
        move<STORE>(a, matrix_at<T>(task.a, w), all);
        __syncthreads();
    }
}

template <class T>
static residence needs(const device *, const plan *p)
{
    const int m = p->problem.order, n = p->problem.breadth;
    if (p->problem.beside > 0 || n > LARGEST_RESIDENT)
        return {SIZE_MAX, {}};
    return {sizeof(gram_steps<T>) + scales_bytes<T>(n) +
                resident_bytes(padded_matrix<T>(nullptr, m, n)) +
                products_bytes<T>(n, p->parameter),
            {}};
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_resident(c, geqrf_resident<T>, p, needs<T>(c->device, p), *(const qr_system *)task);
}

C_LINKAGE const kernel geqrf_by_resident = {OP_GEQRF,    "resident", {RESIDENT_WARPS},
                                            FITS(needs), nullptr,    BY_TYPE(run)};
