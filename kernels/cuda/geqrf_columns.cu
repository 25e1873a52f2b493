/* Unblocked QR in global memory, for panels too tall for the registers of a block. The parameter is
 * the warps of a block. */
#include "kernels/cuda/across_block.cuh"
#include "kernels/cuda/reflector.cuh"

/* A thread has the same rows of every column, so only sums pass between threads. */
template <class T>
DEVICE void reflect_in_place(const matrix<T> &a, int k, const matrix<T> &tau)
{
    using W = wide<T>;
    const unsigned m = a.m, step = blockDim.x;
    const unsigned top = k + (threadIdx.x + step - k % step) % step,
                   under = top + (top == (unsigned)k) * step;
    const auto at = [&](unsigned i, int j) { return convert<W>(load(a, address_of(a, i, j))); };
    double size = 0, squares = 0;
    for (unsigned i = top; i < m; i += step)
        size = larger_part(size, at(i, k));
    const double scale = scale_to_one(block_maximum(size));
    for (unsigned i = under; i < m; i += step)
        squares = plus_square(squares, at(i, k) * scale);
    squares = block_sum(squares);
    const W first = block_sum(top < under ? at(k, k) * scale : W{});
    const reflector<W> r = reflector_of(first, squares, squares != 0);
    for (unsigned i = under; i < m; i += step)
        store(a, address_of(a, i, k), convert<T>(at(i, k) * scale * r.factor));
    store(a, address_of(a, k, k), from_parts<T>(r.beta / scale), top < under);
    store(tau, address_of(tau, k, 0), convert<T>(r.tau), top < under);

    for (int j = k + 1; j < a.n; j++) {
        W dot = top < under ? at(k, j) : W{};
        for (unsigned i = under; i < m; i += step)
            dot = plus_product(dot, conjugated(at(i, k)), at(i, j));
        const W weight = conjugated(r.tau) * block_sum(dot);
        for (unsigned i = top; i < m; i += step)
            store(a, address_of(a, i, j),
                  convert<T>(
                      minus_product(at(i, j), weight, i < under ? from_parts<W>(1) : at(i, k))));
    }
}

template <class T>
static __global__ void __launch_bounds__(512)
    geqrf_columns(ARGUMENT members ms, ARGUMENT qr_system task, int)
{
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        const matrix<T> a = matrix_at<T>(task.a, w, has_work(w, ms));
        for (int k = 0; k < smaller(a.m, a.n); k++)
            reflect_in_place(a, k, matrix_at<T>(task.tau, w));
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_blocks(c, geqrf_columns<T>, p, task);
}

static bool only_factors(const device *, const plan *p)
{
    return p->problem.beside == 0;
}

C_LINKAGE const kernel geqrf_by_columns = {OP_GEQRF,     "columns", {4, 16},
                                           only_factors, nullptr,   BY_TYPE(run)};
