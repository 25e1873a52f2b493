/* LU with partial pivoting in shared memory: of a matrix, with its solve or its inverse, and of a
 * front. A block takes a member, and needs enough warps to hold a panel. */
#include "kernels/cuda/resident_front.cuh"
#include "kernels/cuda/resident_launch.cuh"
#include "kernels/cuda/resident_pivoted.cuh"

/* More threads than a block has: this leaves each 80 registers in single precision, and else 128.
 */
template <class T>
constexpr int BOUND = sizeof(T) == 4 ? 768 : 512;

template <class T>
static __global__ void __launch_bounds__(BOUND<T>, 1)
    getrf_resident(ARGUMENT members ms, ARGUMENT front task, int, dealing)
{
    char *memory = shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const member a = matrix_at<T>(task.a11, w);
        const front_layout<T> l =
            lay_out_front<true, T>(memory + elimination_bytes<T>(a.m, a.n), task, w);
        const bool goes_beside = l.whole.n > a.n;
        move_parts<LOAD, true>(l, task, w, task.inverts ? 1 << F11 : ALL_PARTS, all);
        if (task.inverts)
            set_identity(resident_block(l.whole, 0, l.sides, a.m, a.m));
        if (goes_beside)
            pad_pivots(l.whole, a.n);
        elimination<T> e = begin_elimination<T>(memory, a.m, a.n, task);
        e.a = l.whole;
        e.under = l.under;
        finish_loads();

        eliminate(e, all);
        if (task.solved && goes_beside)
            substitute_back(e, l.whole.data + resident_bytes(l.whole), all);

        const pivot_record record = e.shared->record;
        const unsigned kept =
            (record.failure ? SIDES : 0) | task.inverts << F11 | task.solved << F21;
        move_parts<STORE, true>(l, task, w, ALL_PARTS & ~kept, all);
        store_pivots(e, matrix_at<T>(task.ipiv, w));
        if (threadIdx.x == 0)
            report_at(ms, w, record);
        __syncthreads();
    }
}

template <class T>
static residence needs(const device *, const plan *p)
{
    const problem &asked = p->problem;
    if (warps_for_panel<T>(asked.order) > p->parameter ||
        larger(asked.breadth, asked.beside) > 1 << 16)
        return {SIZE_MAX, {}};
    const size_t matrix =
        asked.op == OP_FRONT_LU
            ? front_bytes<true, T>(asked.order, asked.beside)
            : resident_bytes(
                  lay_out_front<true, T>(nullptr, asked.order, asked.breadth, 0, asked.beside)
                      .whole);
    const bool may_solve = asked.op == OP_FRONT_LU || asked.beside > 0;
    return {elimination_bytes<T>(asked.order, asked.breadth) + matrix +
                (may_solve ? divisors_bytes<T>(asked.order) : 0),
            {}};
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
