/* The steps of an inversion, for members that fit shared memory twice. A block takes a member. */
#include "kernels/cuda/resident_launch.cuh"

/* The lower triangle of X becomes that of W^H W. */
template <class T>
DEVICE void multiply_by_adjoint(const resident<T> &x, const resident<T> &w)
{
    ROLLED
    for (int j = (int)(threadIdx.x / WARP); j < x.n; j += (int)(blockDim.x / WARP))
        for (int i = j + lane_index(); i < x.n; i += WARP) {
            T sum = {};
            for (int k = i; k < x.n; k++)
                sum = plus_product(sum, conjugated(element(w, k, i)), element(w, k, j));
            element(x, i, j) = i == j ? from_parts<T>(real_part(sum)) : sum;
        }
}

template <class T>
DEVICE void copy_upper_triangle(const resident<T> &to, const resident<T> &from)
{
    ROLLED
    for (int j = (int)(threadIdx.x / WARP); j < to.n; j += (int)(blockDim.x / WARP))
        for (int i = lane_index(); i < to.n; i += WARP)
            element(to, i, j) = i <= j ? element(from, i, j) : T{};
}

template <class T>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    invert_resident(ARGUMENT members ms, ARGUMENT inversion task, int, dealing)
{
    char *memory = shared_memory();
    const team all = whole_block();
    const bool divides = task.step == DIVIDE_BY_LOWER, unit = task.t.unit;
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const member given = matrix_at<T>(task.t.a, w);
        const matrix<T> a = {task.t.upper ? member_reverse(given) : given, false};
        resident<T> l = resident_rectangle<T>(memory, a.n, a.n);
        resident<T> x = resident_rectangle<T>(l.data + resident_bytes(l), a.n, a.n);
        l.lower = x.lower = !divides;
        move<LOAD>(l, a, all, unit);
        finish_loads();

        if (task.step == MULTIPLY_BY_ADJOINT) {
            multiply_by_adjoint(x, l);
            __syncthreads();
        } else { /* X L is the identity, or the upper triangle */
            if (divides)
                copy_upper_triangle(x, l);
            else
                set_identity(x);
            auto *divisors = (divisor<T> *)(x.data + resident_bytes(x));
            take_divisors(divisors, l, unit);
            clear_padding<false>(x);
            clear_padding<true>(l);
            __syncthreads();
            ROLLED
            for (int group = all.rank; group * WARP < x.m; group += all.size)
                solve_rows<true, true>(own_rows(x, WARP, group), l, divisors, false);
            __syncthreads();
        }
        move<STORE>(x, a, all, unit);
        __syncthreads();
    }
}

template <class T>
static residence needs(const device *, const plan *p)
{
    const int n = p->problem.order;
    return {divisors_bytes<T>(n) + 2 * resident_bytes(resident_rectangle<T>(nullptr, n, n)), {}};
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_resident(c, invert_resident<T>, p, needs<T>(c->device, p), *(const inversion *)task);
}

C_LINKAGE const kernel invert_by_resident = {OP_INVERT,   "resident", {1, 2, 4},
                                             FITS(needs), nullptr,    BY_TYPE(run)};
