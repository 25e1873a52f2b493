/* The eigenproblem of a tridiagonal matrix, by divide and conquer. Each member is halved until its
 * pieces are no larger than the parameter; those are solved by QL sweeps, and merged level by
 * level. A level is two launches over all its nodes: the mergers, and the products of the halves'
 * vectors with the mergers' own, on the tensor cores. */
#include "kernels/cuda/crew_launch.cuh"
#include "kernels/cuda/merger.cuh"
#include "kernels/cuda/pairs.cuh"
#include "kernels/cuda/tridiagonal.cuh"

constexpr int MOST_MERGING_THREADS = 512, MIXING_WARPS = 4;

/* A warp's piece of a product is that many slabs high and tiles wide. */
constexpr int HEIGHT = 4, WIDTH = 2;

struct member_state {
    double scale;
    bool failed;
};

/* Scratch, in which every member has `order` rows. */
struct conquest {
    merger mergers;
    member_state *states;
    char *vectors;
    int order, leaf;
    bool complex; /* the task's vectors are */
};

/* The levels under the root. */
PORTABLE int depth_of(int n, int leaf)
{
    int depth = 0;
    while ((int64_t)leaf << depth < n)
        depth++;
    return depth;
}

/* Rows `first` to `end`, of which the second half starts at `middle`. */
struct node {
    int first, middle, end;
};

DEVICE node node_at(int n, int level, int64_t index)
{
    return {(int)(index * n >> level), (int)((2 * index + 1) * n >> (level + 1)),
            (int)((index + 1) * n >> level)};
}

DEVICE merger merger_at(const conquest &s, const members &ms, const walk &w, int row)
{
    return merger_from(s.mergers, (int64_t)(position_of(w) - ms.first) * s.order + row);
}

DEVICE member_state &state_at(const conquest &s, const members &ms, const walk &w)
{
    return s.states[position_of(w) - ms.first];
}

/* A level's vectors are blocks on the diagonal. They lie by turns in the real parts of the task's,
 * and in scratch. */
template <class R>
DEVICE matrix<R> vectors_at(const tridiagonal_eigenproblem &task, const conquest &s,
                            const members &ms, const walk &w, int level)
{
    const member own = matrix_at<R>(task.vectors, w);
    const int64_t column = (int64_t)sizeof(R) * s.order;
    char *other = s.vectors + column * s.order * (position_of(w) - ms.first);
    return {level % 2 == 0 ? own : member{other, own.m, own.n, sizeof(R), column}, false};
}

template <class R>
DEVICE void store_real(char *address, R x, bool complex, bool wanted = true)
{
    store_if(wanted, address, true, x);
    store_if(wanted && complex, advanced(address, sizeof x), true, (R)0);
}

/* Brings the matrix to the size of 1. One that is not finite goes on as zeros. */
template <class R>
static __global__ void __launch_bounds__(WARP)
    stedc_start(ARGUMENT members ms, ARGUMENT tridiagonal_eigenproblem task, int, conquest s)
{
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const tridiagonal<R> t = tridiagonal_at<R>(task, w);
        const R scale = normalizing_scale(t);
        for (int i = lane_index(); i < t.n; i += WARP) {
            t.d[i] = scale > 0 ? t.d[i] * scale : 0;
            if (i + 1 < t.n)
                t.e[i] = scale > 0 ? t.e[i] * scale : 0;
        }
        if (lane_index() == 0)
            state_at(s, ms, w) = {scale, scale == 0};
    }
}

/* A cut at e leaves two matrices, with |e| less on the diagonal beside it, and one of rank one. */
template <class R>
DEVICE void load_leaf(crew g, const spectrum<R> &leaf, const tridiagonal<R> &t, int first)
{
    for (int k = g.lane; k < leaf.n; k += g.lanes) {
        const int i = first + k;
        const R e = i + 1 < t.n ? t.e[i] : 0, above = k == 0 && i > 0 ? fabs(t.e[i - 1]) : 0;
        leaf.t[k] = {t.d[i] - above - (k == leaf.n - 1 ? fabs(e) : 0), e};
    }
}

template <class R>
static __global__ void __launch_bounds__(WARP)
    stedc_leaves(ARGUMENT members ms, ARGUMENT tridiagonal_eigenproblem task, int parts, conquest s,
                 int lanes, int pitch)
{
    const crew g = crew_of_lanes(lanes);
    const int crews = WARP / lanes, own = lane_index() / lanes;
    char *memory = shared_memory() + own * pitch;
    spectrum<R> leaf = carve_spectrum<R>(memory, s.leaf, true);
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const tridiagonal<R> t = tridiagonal_at<R>(task, w);
        const int level = depth_of(t.n, s.leaf);
        for (int index = w.part * crews; index < 1 << level; index += parts * crews) {
            const node b = index + own < 1 << level ? node_at(t.n, level, index + own) : node{};
            leaf.n = b.end - b.first;
            load_leaf(g, leaf, t, b.first);
            if (!diagonalize(g, leaf))
                state_at(s, ms, w).failed = true;
            const matrix<R> to = submatrix(vectors_at<R>(task, s, ms, w, level), b.first, b.first);
            for (int i = g.lane; i < leaf.n; i += lanes) {
                merger_at(s, ms, w, b.first).values[leaf.ranks[i]] = leaf.t[i].d;
                for (int j = 0; j < leaf.n; j++)
                    store_real(address_of(to, i, leaf.ranks[j]), leaf.z[i * leaf.pitch + j],
                               s.complex && level == 0);
            }
            __syncwarp();
        }
    }
}

/* z is the last row of the first half's vectors, and the first row of the second's. */
template <class R>
static __global__ void __launch_bounds__(MOST_MERGING_THREADS, 2)
    stedc_mergers(ARGUMENT members ms, ARGUMENT tridiagonal_eigenproblem task, int parts,
                  conquest s, int level)
{
    clustering &found = *(clustering *)shared_memory();
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        const tridiagonal<R> t = tridiagonal_at<R>(task, w);
        if (!has_work(w, ms) || level >= depth_of(t.n, s.leaf))
            continue;
        for (int index = w.part; index < 1 << level; index += parts) {
            const node b = node_at(t.n, level, index);
            const merger m = merger_at(s, ms, w, b.first);
            const matrix<R> halves = vectors_at<R>(task, s, ms, w, level + 1);
            const R e = t.e[b.middle - 1];
            for (int j = b.first + (int)threadIdx.x; j < b.end; j += (int)blockDim.x) {
                const R z = load(halves, address_of(halves, b.middle - (j < b.middle), j));
                m.rows[j - b.first].z = negated_if(e < 0 && j >= b.middle, z);
            }
            merge(m, b.end - b.first, fabs(e), 4 * UNIT_ROUNDOFF<R>, found);
        }
    }
}

/* What a lane has of a step of Q U: a column of Q, at every eighth row, and a row of U. */
template <class R>
struct terms {
    R left[2 * HEIGHT];
    mixing_row right;
};

/* Beyond Q's last column, that one is repeated. */
template <class R>
DEVICE terms<R> load_terms(const matrix<R> &q, const mixing_row *rows, int step)
{
    const int k = smaller(step + lane_term(), q.n - 1);
    terms<R> x = {{}, rows[k]};
    const char *from = address_of(q, lane_row(), k);
    UNROLL
    for (int r = 0; r < 2 * HEIGHT; r++, from = advanced(from, TILE * q.row_stride))
        load_if(r * TILE + lane_row() < q.m, from, true, x.left[r]);
    return x;
}

/* The piece in the corner of `to` becomes Q times those `rows` of U, from column `first` on. */
template <class R>
DEVICE void mix(const matrix<R> &to, const matrix<R> &q, const mixing_row *rows, const merger &m,
                int first, bool complex)
{
    terms<R> next = load_terms(q, rows, 0);
    mixing_column columns[WIDTH];
    root roots[WIDTH];
    UNROLL
    for (int t = 0; t < WIDTH; t++) {
        const int j = m.order[first + smaller(t * TILE + lane_row(), to.n - 1)];
        columns[t] = m.columns[j];
        roots[t] = m.roots[j];
    }
    double piece[HEIGHT][WIDTH][4] = {};
    ROLLED
    for (int k = 0; k < q.n; k += STEP) {
        const terms<R> x = next;
        next = load_terms(q, rows, k + STEP);
        double right[WIDTH];
        UNROLL
        for (int t = 0; t < WIDTH; t++)
            right[t] =
                either(k + lane_term() < q.n, mixing_element(x.right, columns[t], roots[t]), 0.0);
        UNROLL
        for (int s = 0; s < HEIGHT; s++) {
            UNROLL
            for (int t = 0; t < WIDTH && 2 * s * TILE < q.m; t++)
                mma(piece[s][t], x.left[2 * s], x.left[2 * s + 1], right[t]);
        }
    }
    UNROLL
    for (int e = 0; e < 2 * WIDTH; e++) {
        const int j = e / 2 * TILE + lane_column(e % 2);
        char *address = address_of(to, lane_row(), j);
        UNROLL
        for (int r = 0; r < 2 * HEIGHT; r++, address = advanced(address, TILE * to.row_stride))
            store_real(address, (R)piece[r / 2][e / 2][r % 2 * 2 + e % 2], complex,
                       j < to.n && r * TILE + lane_row() < q.m);
    }
}

/* The pieces of one half of a node at that level: how many lie one above the other, and in all. */
struct cutting {
    int down, count;
};

PORTABLE cutting cutting_of(int n, int level)
{
    const int size = pieces(n, 1 << level);
    const int down = pieces(pieces(size, 2), HEIGHT * SLAB_ROWS<double>);
    return {down, down * pieces(size, WIDTH * TILE)};
}

template <class R>
static __global__ void __launch_bounds__(MIXING_WARPS *WARP, 3)
    stedc_products(ARGUMENT members ms, ARGUMENT tridiagonal_eigenproblem task, int parts,
                   conquest s, int level)
{
    for (walk w = walk_by_blocks(ms, parts); goes_on(w); advance(w)) {
        const int n = tridiagonal_at<R>(task, w).n;
        if (!has_work(w, ms) || level >= depth_of(n, s.leaf))
            continue;
        /* A block takes a run of pieces, so that it finds most rows of Q in its cache. */
        const cutting cut = cutting_of(n, level);
        const int total = cut.count << (level + 1);
        const int run = pieces(total, parts * MIXING_WARPS) * MIXING_WARPS;
        ROLLED
        for (int due = w.part * run + warp_index(); due < smaller((w.part + 1) * run, total);
             due += MIXING_WARPS) {
            const int across = cut.count / cut.down, index = due / cut.count, own = due % cut.count;
            const node b = node_at(n, level, index / 2), half = node_at(n, level + 1, index);
            const int i = half.first + own / across * HEIGHT * SLAB_ROWS<R>;
            const int j = b.first + own % across * WIDTH * TILE;
            if (i >= half.end || j >= b.end)
                continue;
            const matrix<R> from = vectors_at<R>(task, s, ms, w, level + 1);
            const matrix<R> to = vectors_at<R>(task, s, ms, w, level);
            mix(submatrix(to, i, j, half.end - i, b.end - j),
                submatrix(from, i, half.first, half.end - i, half.end - half.first),
                merger_at(s, ms, w, half.first).rows, merger_at(s, ms, w, b.first), j - b.first,
                s.complex && level == 0);
        }
    }
}

template <class R>
static __global__ void __launch_bounds__(WARP)
    stedc_finish(ARGUMENT members ms, ARGUMENT tridiagonal_eigenproblem task, int, conquest s)
{
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!__all_sync(ALL_LANES, has_work(w, ms)))
            continue;
        const member_state state = state_at(s, ms, w);
        for (int i = lane_index(); i < tridiagonal_at<R>(task, w).n && !state.failed; i += WARP)
            store_eigenvalue(task, w, i, merger_at(s, ms, w, 0).values[i], (R)state.scale);
        if (lane_index() == 0)
            report_at(ms, w, {state.failed, 0});
    }
}

template <class T>
static T *take(scratch *s, size_t count)
{
    return (T *)scratch_take(s, count, sizeof(T));
}

static conquest take_conquest(scratch *s, const plan *p)
{
    const problem &asked = p->problem;
    const size_t rows = (size_t)p->at_once * asked.order;
    const size_t column = (size_t)asked.order * element_size(real_type(asked.type));
    return {{take<double>(s, rows), take<mixing_row>(s, rows), take<mixing_column>(s, rows),
             take<root>(s, rows), take<int>(s, rows), take<pole>(s, rows), take<double>(s, rows)},
            take<member_state>(s, p->at_once),
            (char *)scratch_take(s, rows, column),
            asked.order,
            p->parameter,
            is_complex(asked.type)};
}

static size_t scratch_bytes(const device *, const plan *p)
{
    scratch s = {};
    take_conquest(&s, p);
    return s.peak;
}

template <class R>
static void run_leaves(call *c, const tridiagonal_eigenproblem &task, const conquest &s)
{
    const int lanes = s.leaf / ROWS_A_LANE, leaves = 1 << depth_of(s.order, s.leaf);
    char *end = nullptr;
    carve_spectrum<R>(end, s.leaf, true);
    const size_t pitch = crew_pitch<R>((uintptr_t)end, lanes);
    const int parts = smaller(pieces(leaves, WARP / lanes), MOST_PARTS);
    launch_over_members(c, stedc_leaves<R>, {WARP, WARP, parts, WARP / lanes * pitch}, task, s,
                        lanes, (int)pitch);
}

template <class R>
static void run_level(call *c, const tridiagonal_eigenproblem &task, const conquest &s, int level)
{
    const int nodes = 1 << level, size = pieces(s.order, nodes);
    const int merging = smaller(pieces(size, WARP) * WARP, MOST_MERGING_THREADS);
    launch_over_members(c, stedc_mergers<R>,
                        {merging, merging, smaller(nodes, MOST_PARTS), sizeof(clustering)}, task, s,
                        level);
    constexpr int MIXING = MIXING_WARPS * WARP;
    const int blocks = pieces(cutting_of(s.order, level).count << (level + 1), MIXING_WARPS);
    const int parts = parts_to_fill(c, MIXING, MIXING, blocks, blocks);
    launch_over_members(c, stedc_products<R>, {MIXING, MIXING, parts}, task, s, level);
}

template <class R>
static void run(call *c, const plan *p, const void *work)
{
    const auto &task = *(const tridiagonal_eigenproblem *)work;
    scratch memory = {(char *)p->scratch, 0, 0};
    const conquest s = take_conquest(&memory, p);
    launch_over_members(c, stedc_start<R>, {WARP, WARP, 1}, task, s);
    run_leaves<R>(c, task, s);
    for (int level = depth_of(s.order, s.leaf) - 1; level >= 0; level--)
        run_level<R>(c, task, s, level);
    launch_over_members(c, stedc_finish<R>, {WARP, WARP, 1}, task, s);
}

static bool has_vectors(const device *, const plan *p)
{
    return p->problem.breadth > 0;
}

C_LINKAGE const kernel stedc_by_halves = {OP_STEDC,    "halves",      {4, 8, 16, 32},
                                          has_vectors, scratch_bytes, BY_REAL_TYPE(run)};
