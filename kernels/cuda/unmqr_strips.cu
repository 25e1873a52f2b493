/* Q C or Q^H C, for reflectors whose rows fit shared memory. They come a chunk at a time, and the
 * warps take the strips of C through the chunk: a strip is read once to project it, and again, from
 * the cache, to update it. A few tall strips get a team of warps each. The parameter is the most
 * warps of a block.
 *
 * That also serves a block of reflectors with a given T, and forms Q, from the identity. */
#include "kernels/cuda/passes.cuh"

/* The columns of the identity from `first` on, by a whole block. */
template <class T>
DEVICE void start_columns(const matrix<T> &columns, int first, team all)
{
    const bool flip = is_row_major(columns);
    const matrix<T> a = flip ? transposed(columns) : columns;
    ROLLED
    for (int j = all.rank; j < a.n; j += all.size) {
        ROLLED
        for (int i = lane_index(); i < a.m; i += WARP)
            store(a, address_of(a, i, j), from_parts<T>((flip ? j - i : i - j) == first));
    }
}

/* Where the warps of a block leave their sums for one panel. */
using pool = complex<double>[2][WARP];

/* Each warp gets the total of its team's projections. All of the block's take part, once a chunk.
 */
DEVICE void add_up(sums (&y)[PANELS], int panels, pool *pools, team own, team all)
{
    pool *ours = pools + (all.rank - own.rank) * panels;
    UNROLL
    for (int P = 0; P < PANELS; P++) {
        UNROLL
        for (int e = 0; e < 2 && P < panels; e++)
            ours[own.rank * panels + P][e][lane_index()] = {y[P].x[2 * e], y[P].x[2 * e + 1]};
        y[P] = {};
    }
    __syncthreads();
    ROLLED
    for (int rank = 0; rank < own.size; rank++) {
        UNROLL
        for (int e = 0; e < 2 * PANELS && e < 2 * panels; e++) {
            const complex<double> more = ours[rank * panels + e / 2][e % 2][lane_index()];
            y[e / 2].x[e % 2 * 2] += more.re;
            y[e / 2].x[e % 2 * 2 + 1] += more.im;
        }
    }
}

/* How a launch goes about its task. */
struct method {
    int width;     /* of a chunk */
    int team_size; /* warps that have some rows of a strip each */
    bool has_t, forms;
};

PORTABLE size_t pools_bytes(method how, int warps)
{
    return how.team_size > 1 ? sizeof(pool) * warps * (how.width / TILE) : 0;
}

/* Rows of a strip. */
struct stint {
    int top, end;
};

DEVICE stint stint_of(team own, int rows)
{
    const int each = pieces(rows, own.size * RUN) * RUN;
    return own.size == 1 ? stint{0, rows}
                         : stint{own.rank * each, smaller((own.rank + 1) * each, rows)};
}

/* C lies in shared memory, and is read anew for each pass, since the sums need the registers. */
template <class T>
DEVICE void reflect_strip(const chunk<wide<T>> &q, const matrix<T> &c, int s, bool adjoint,
                          bool has_t, pool *pools, team own, team all)
{
    const stint rows = stint_of(own, q.v.m);
    sums y[PANELS] = {};
    pass_strip<false>(q.v, submatrix(c, 0, s * STRIP<T>, q.v.m, STRIP<T>), rows.top, rows.end, y);
    if (own.size > 1)
        add_up(y, pieces(q.v.n, TILE), pools, own, all);
    if (has_t)
        adjoint ? weigh_by_t<true>(y, q.gram) : weigh_by_t<false>(y, q.gram);
    else
        adjoint ? weigh<true>(y, q.gram) : weigh<false>(y, q.gram);
    pass_strip<true>(q.v, submatrix(c, 0, s * STRIP<T>, q.v.m, STRIP<T>), rows.top, rows.end, y);
}

/* Where it forms Q, a chunk leaves the columns before its own as the identity has them. So those
 * can hold the earlier reflectors until their turn. The most common method has a PLAIN instance,
 * which is quicker. */
template <class T, bool PLAIN>
static __global__ void __launch_bounds__(512, 1)
    unmqr_strips(ARGUMENT members ms, ARGUMENT block_reflector task, int parts, method given)
{
    const method how = PLAIN ? method{given.width, 1, false, false} : given;
    const team all = whole_block(), own = {how.team_size, all.rank % how.team_size};
    const team teams = {all.size / own.size, all.rank / own.size};
    auto &rest = *(matrix<T> *)shared_memory();
    char *pools = shared_memory() + SPARE_BYTES, *memory = pools + pools_bytes(how, all.size);
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> whole = matrix_at<T>(task.c, w),
                        tau = matrix_at<T>(how.has_t ? task.t : task.tau, w);
        const matrix<T> c = {share_of_columns(whole, w.part, parts, STRIP<T>), whole.conjugated};
        const matrix<T> v = submatrix(matrix_at<T>(task.v, w), 0, 0, c.m, tau.m);
        const int count = c.n > 0 ? smaller(v.m, v.n) : 0;
        const int chunks = larger(pieces(count, how.width), how.forms);
        ROLLED
        for (int step = 0; step < chunks; step++) {
            const int j = (task.adjoint ? step : chunks - 1 - step) * how.width;
            const int first = how.forms ? j : 0; /* of the columns that change */
            const auto q = chunk_at<wide<T>>(memory, shuffled(c.m - j, 0),
                                             shuffled(smaller(how.width, count - j), 0));
            if (threadIdx.x == 0)
                rest = submatrix(c, j, first);
            load_vectors(q.v, submatrix(v, j, j, q.v.m, q.v.n), all);
            for (int i = 0; i < AHEAD && !how.forms; i += RUN)
                prefetch_all(submatrix(c, j + stint_of(own, q.v.m).top + i, teams.rank * STRIP<T>,
                                       RUN, STRIP<T>));
            __syncthreads();
            if (how.forms)
                start_columns(submatrix(c, 0, j, c.m, step == 0 ? c.n : how.width), j, all);
            if (how.has_t)
                load_negated_t(q.gram, tau, all);
            else
                form_gram(q, submatrix(tau, j, 0), all);
            __syncthreads();
            /* A team without a strip takes an empty one, for the sake of the barriers. */
            const int strips = larger(pieces(c.n - first, STRIP<T>), own.size > 1 ? teams.size : 0);
            ROLLED
            for (int s = teams.rank; s < strips; s += teams.size)
                reflect_strip(q, rest, s, task.adjoint, how.has_t, (pool *)pools, own, all);
            __syncthreads();
        }
    }
}

static bool accepts(const device *d, const plan *p)
{
    return chunk_width(d, p->problem) > 0;
}

/* If there are too few strips for the warps, each gets a team. That pays only with many rows. */
static int team_size_for(const device *d, const plan *p, int width, int strips)
{
    constexpr int FEWEST_ROWS = 4 * RUN;
    const int size =
        smaller(p->parameter / larger(strips, 1), pieces(p->problem.order, FEWEST_ROWS));
    const size_t bytes = SPARE_BYTES + chunk_bytes(p->problem, width) +
                         pools_bytes({width, size, false, false}, size * strips);
    return size > 1 && strips > 0 && bytes <= cuda_of(d)->shared_memory ? size : 1;
}

/* Warps beyond those that the strips or the panels can use would only wait. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const operation op = p->problem.op;
    const auto *r = (const reflection *)task;
    const block_reflector t = op == OP_LARFB
                                  ? *(const block_reflector *)task
                                  : block_reflector{r->v, r->tau, {}, r->c, false, r->adjoint};
    const int width = chunk_width(c->device, p->problem), strips = pieces(t.c.n, STRIP<T>);
    const method how = {width, team_size_for(c->device, p, width, strips), op == OP_LARFB,
                        op == OP_UNGQR};
    const bool in_teams = how.team_size > 1;
    const int warps = in_teams ? how.team_size * strips
                               : smaller(p->parameter, larger(strips, pieces(width, STRIP<T>)));
    const int threads = warps * WARP;
    const int parts = how.forms ? 1 : parts_to_fill(c, threads, threads, pieces(strips, warps), 1);
    launch_over_members(
        c, op == OP_UNMQR && !in_teams ? unmqr_strips<T, true> : unmqr_strips<T, false>,
        {threads, threads, parts,
         SPARE_BYTES + pools_bytes(how, warps) + chunk_bytes(p->problem, width)},
        t, how);
}

C_LINKAGE const kernel unmqr_by_strips = {OP_UNMQR, "strips", {1, 2, 4, 8, 16},
                                          accepts,  nullptr,  BY_TYPE(run)};
C_LINKAGE const kernel ungqr_by_strips = {OP_UNGQR, "strips", {1, 2, 4, 8, 16},
                                          accepts,  nullptr,  BY_TYPE(run)};
C_LINKAGE const kernel larfb_by_strips = {OP_LARFB,       "strips", {1, 2, 4, 8, 16},
                                          fits_one_chunk, nullptr,  BY_TYPE(run)};
