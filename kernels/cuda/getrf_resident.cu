/* LU with partial pivoting in shared memory: of a matrix, with its solve or its inverse, and of a
 * front. A block takes a member, and needs a thread for each row that may be exchanged. */
#include "kernels/cuda/resident_front.cuh"
#include "kernels/cuda/resident_launch.cuh"
#include "kernels/cuda/resident_pivoted.cuh"

template <class T>
static __global__ void __launch_bounds__(RESIDENT_BOUND<T>, 1)
    getrf_resident(ARGUMENT members ms, ARGUMENT front task, int, dealing)
{
    auto &shared = *(pivoted_workspace<T> *)shared_memory();
    const team all = whole_block();
    char *memory = (char *)&shared + pivoted_workspace_bytes<T>(all.size);
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const member a = matrix_at<T>(task.a11, w);
        const front_layout<T> l = lay_out_front<true, T>(memory, task, w);
        const bool goes_beside = l.whole.n > a.n;
        move_parts<LOAD, true>(l, task, w, task.inverts ? 1 << F11 : ALL_PARTS, all);
        if (task.inverts)
            set_identity(resident_block(l.whole, 0, l.sides, a.m, a.m));
        if (goes_beside)
            pad_pivots(l.whole, a.n);
        finish_loads();

        const elimination<T> e = {l.whole,
                                  a.m,
                                  smaller(a.m, a.n),
                                  l.under,
                                  task.inverts || is_present(&task.ipiv),
                                  (real_of<T>)task.pivot_floor,
                                  matrix_at<T>(task.ipiv, w),
                                  task.first_column};
        const pivot_record record = eliminate(e, shared, all);
        if (task.solved && goes_beside)
            substitute_back(e, shared, all);

        const bool good = report_to_all(ms, w, record, task.first_column, shared.failure, all);
        const unsigned kept = (good ? 0 : SIDES) | task.inverts << F11 | task.solved << F21;
        move_parts<STORE, true>(l, task, w, ALL_PARTS & ~kept, all);
        __syncthreads();
    }
}

template <class T>
static residence needs(const device *, const plan *p)
{
    const problem &asked = p->problem;
    if (asked.order > p->parameter * WARP || larger(asked.breadth, asked.beside) > 1 << 16)
        return {SIZE_MAX, {}};
    const size_t matrix =
        asked.op == OP_FRONT_LU
            ? front_bytes<true, T>(asked.order, asked.beside)
            : resident_bytes(
                  lay_out_front<true, T>(nullptr, asked.order, asked.breadth, 0, asked.beside)
                      .whole);
    return {pivoted_workspace_bytes<T>(p->parameter) + matrix, {}};
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    launch_resident(c, getrf_resident<T>, p, needs<T>(c->device, p), *(const front *)task);
}

C_LINKAGE const kernel getrf_by_resident = {OP_GETRF,    "resident", {RESIDENT_WARPS},
                                            FITS(needs), nullptr,    BY_TYPE(run)};
C_LINKAGE const kernel front_lu_by_resident = {OP_FRONT_LU, "resident", {RESIDENT_WARPS},
                                               FITS(needs), nullptr,    BY_TYPE(run)};
