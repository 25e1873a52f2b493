/* The reduction to tridiagonal form in shared memory. The parameter is the threads a member. */
#include "kernels/cuda/crew_launch.cuh"
#include "kernels/cuda/packed_reduction.cuh"

constexpr int MOST_THREADS = 512;

template <class T>
DEVICE void store_diagonals(crew g, const hermitian<T> &p, const reduction &task, const walk &w)
{
    using R = real_of<T>;
    const matrix<R> d = matrix_at<R>(task.d, w, p.n > 0), e = matrix_at<R>(task.e, w, p.n > 0);
    matrix<T> tau = matrix_at<T>(task.tau, w, p.n > 0);
    tau.conjugated ^= task.a.conjugated;
    for (int j = rank_in(g); j < p.n; j += size_of(g)) {
        const int i = p.n - 1 - j;
        store(d, address_of(d, i, 0), real_part(upper(p, j, j)));
        if (j > 0) {
            store(e, address_of(e, i, 0), real_part(upper(p, j - 1, j)));
            store(tau, address_of(tau, i, 0), p.tau[j - 1]);
        }
    }
}

template <class T>
static __global__ void __launch_bounds__(MOST_THREADS, sizeof(T) == 16 ? 1 : 2)
    hetrd_packed(ARGUMENT members ms, ARGUMENT reduction task, int, int threads, int pitch)
{
    const crew g = threads > WARP ? crew_of_block() : crew_of_lanes(threads);
    char *memory = shared_memory() + threadIdx.x / threads * pitch;
    hermitian<T> p = carve_hermitian<T>(memory, task.a.n, threads);
    for (walk w = walk_over(ms, threads); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        load_triangle(g, p, matrix_at<T>(task.a, w, active));
        tridiagonalize(g, p);
        drop_imaginary_diagonal(g, p);
        pass_triangle<COPY_OUT>(g, p, matrix_at<T>(task.a, w, active));
        store_diagonals(g, p, task, w);
    }
}

template <class T>
static size_t member_bytes(const plan *p)
{
    char *end = nullptr;
    carve_hermitian<T>(end, p->problem.order, p->parameter);
    return crew_pitch<T>((uintptr_t)end, p->parameter);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const size_t pitch = member_bytes<T>(p);
    launch_over_members(c, hetrd_packed<T>, crew_geometry(p->parameter, pitch),
                        *(const reduction *)task, p->parameter, (int)pitch);
}

C_LINKAGE const kernel hetrd_by_packed = {OP_HETRD,
                                          "packed",
                                          {4, 8, 16, 32, 64, 128, 256, MOST_THREADS},
                                          crews_fit<BYTES_BY_TYPE(member_bytes), LARGEST_PACKED>,
                                          nullptr,
                                          BY_TYPE(run)};
