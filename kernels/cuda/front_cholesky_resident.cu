/* Partial Cholesky of a front in shared memory, by one block: the pivots' columns are factored as a
 * tall panel, and then the rest loses their whole product at once. */
#include "kernels/cuda/resident_factor.cuh"
#include "kernels/cuda/resident_front.cuh"
#include "kernels/cuda/resident_launch.cuh"

template <class T>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    front_cholesky_resident(ARGUMENT members ms, ARGUMENT front task, int, dealing)
{
    auto &shared = *(workspace<T, false> *)shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const int p = matrix_at<T>(task.a11, w).n, tiles = pieces(p, TILE);
        const front_layout<T> l = lay_out_front<false, T>((char *)(&shared + 1), task, w);
        move_parts<LOAD, false>(l, task, w, ALL_PARTS, all);
        finish_loads();
        pad_pivots(l.whole, p);
        __syncthreads();
        for (int j = p + (int)threadIdx.x; j < tiles * TILE; j += (int)blockDim.x)
            element(l.whole, j, j) = from_parts<T>(1);
        __syncthreads();

        const pivot_record record = factor_resident<false>(
            resident_block(l.whole, 0, 0, l.whole.m, tiles * TILE), 0, shared, all);
        ROLLED
        for (int J = l.beside / TILE; J * TILE < l.whole.n && p > 0; J++)
            update_column<false>(l.whole, J / PAIR_ROWS<T>, J, l.whole, true, {0, tiles},
                                 {all.size, (all.rank + J) % all.size});
        __syncthreads();
        make_diagonal_real(l.whole, l.beside);

        const bool good = report_to_all(ms, w, record, 0, shared.failure, all);
        move_parts<STORE, false>(l, task, w, good ? ALL_PARTS : ALL_PARTS & ~SIDES, all);
        __syncthreads();
    }
}

template <class T>
static residence needs(const device *, const plan *p)
{
    if (p->problem.beside > LARGEST_RESIDENT)
        return {SIZE_MAX, {}};
    return {sizeof(workspace<T, false>) +
                front_bytes<false, T>(p->problem.order, p->problem.beside),
            {}};
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_resident(c, front_cholesky_resident<T>, p, needs<T>(c->device, p), *(const front *)task);
}

C_LINKAGE const kernel front_cholesky_by_resident = {
    OP_FRONT_CHOLESKY, "resident", {RESIDENT_WARPS}, FITS(needs), nullptr, BY_TYPE(run)};
