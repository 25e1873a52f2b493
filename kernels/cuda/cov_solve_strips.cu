/* cov_solve for any number of channels, a block a member. Each block has one slot of scratch for
 * the covariance, which it uses for member after member, so that it stays in the L2 cache. */
#include "kernels/cuda/loading.cuh"
#include "kernels/cuda/strips.cuh"

struct slots {
    char *memory;
    size_t bytes; /* of one */
};

/* Slots for as many blocks as can run at once, but fewer where they are large. */
static int slot_count(const device *d, const plan *p, size_t bytes)
{
    constexpr size_t BUDGET = 256 << 20;
    const int resident = cuda_of(d)->multiprocessors * (STRIPS_BOUND / WARP / p->parameter);
    return larger(1, smaller(smaller(p->problem.count, resident), (int)(BUDGET / bytes)));
}

static size_t slot_bytes(const plan *p)
{
    const size_t n = larger(1, smaller(p->problem.order, 1 << 28)); /* more fails to allocate too */
    return n * n * element_size(p->problem.type);
}

static size_t scratch_bytes(const device *d, const plan *p)
{
    return slot_count(d, p, slot_bytes(p)) * slot_bytes(p);
}

/* A part of C becomes A W B^T. */
template <class T>
DEVICE void correlate(factors<T> f, matrix<T> c, shoal_uplo part, warp_grid grid, char *memory)
{
    product task = {};
    task.alpha.re = 1;
    task.part = part;
    ROLLED
    for (int j = 0; j < c.n; j += smaller(STRIP_COLUMNS<T>, c.n - j)) {
        ROLLED
        for (int i = part == SHOAL_LOWER ? j : 0; i < c.m; i += grid.down * STRIP_ROWS)
            multiply_block(task, f, c, i, j, grid, memory);
    }
    __syncthreads();
}

template <class T>
static __global__ void __launch_bounds__(STRIPS_BOUND, 1)
    cov_solve_strips(ARGUMENT members ms, ARGUMENT covariance_system task, slots room)
{
    auto &shared = *(workspace<T, 1> *)shared_memory();
    char *stages = (char *)(&shared + 1);
    const warp_grid grid = warp_column();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        const matrix<T> x = matrix_at<T>(task.x, w);
        const auto weights = matrix_at<real_of<T>>(task.weights, w);
        const matrix<T> r = {{room.memory + blockIdx.x * room.bytes, x.m, x.m, sizeof(T),
                              (int64_t)sizeof(T) * x.m},
                             false};
        correlate<T>({x, conjugate_of(x), weights}, r, SHOAL_LOWER, grid, stages);
        if (grid.row == 0)
            load_diagonal(r, task.loading);
        __syncthreads();
        const pivot_record record = factor_by_strips<false>(r, 0, grid, shared);
        if (threadIdx.x == 0)
            report_at(ms, w, record);
        if (record.failure)
            continue;
        const matrix<T> b = matrix_at<T>(task.b, w);
        if (is_present(&task.d))
            correlate<T>({x, conjugate_of(matrix_at<T>(task.d, w)), weights}, b, SHOAL_FULL, grid,
                         stages);
        solve_by_strips(triangles_of<false>(r), b, {1, 0}, grid, shared);
        __syncthreads();
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const slots room = {(char *)p->scratch, slot_bytes(p)};
    launch_grid(c, cov_solve_strips<T>, slot_count(c->device, p, room.bytes),
                p->parameter * WARP, workspace_bytes<T, 1>(p->parameter, INT32_MAX), c->members,
                *(const covariance_system *)task, room);
}

const kernel cov_solve_by_strips = {OP_COV_SOLVE,  "strips",      {STRIPS_WARPS},
                                    strips_fit<1>, scratch_bytes, BY_TYPE(run)};
