/* Products of any size. A block takes a piece of C, of which each warp sums a part, and the factors
 * pass through stages. The parameter is the mean of a piece's rows and columns; or for a thin C,
 * the columns.
 *
 * A few long sums would leave most of the GPU idle. So a cluster may take a piece, and each of its
 * blocks some of the terms. The parameter is then the fewest terms that it accepts. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/product.cuh"
#include "kernels/cuda/stages.cuh"

/* The warps stand DOWN x ACROSS, and each has HEIGHT x WIDTH blocks. A TRANSPOSED B is staged with
 * a row for each term, so that it moves in whole pairs if its terms are adjacent. */
template <class Scalar, int DOWN_, int ACROSS_, int HEIGHT_, int WIDTH_, bool TRANSPOSED_,
          int BLOCKS_ = 1>
struct shape {
    using T = Scalar;
    static constexpr int DOWN = DOWN_, ACROSS = ACROSS_, HEIGHT = HEIGHT_, WIDTH = WIDTH_;
    static constexpr bool TRANSPOSED = TRANSPOSED_;
    static constexpr int BLOCKS = BLOCKS_; /* that share a piece */
    static constexpr int WARPS = DOWN * ACROSS;
    static constexpr int ROWS = DOWN * HEIGHT * SLAB_ROWS<T>, COLUMNS = ACROSS * WIDTH * TILE;
    static constexpr int STAGED_COLUMNS = COLUMNS < PATCH ? PATCH : COLUMNS;
    static constexpr int A_BYTES = ROWS * PATCH * sizeof(T);
    static constexpr int B_BYTES = STAGED_COLUMNS * PATCH * sizeof(T);
    static constexpr int STAGE_BYTES = A_BYTES + B_BYTES + WEIGHTS_BYTES;
    /* The threads that the registers are to have room for. Complex sums need more of them. */
    static constexpr int BOUND = IS_COMPLEX<T> && WARPS <= 4 ? 384 : 512;
};

template <class S>
DEVICE resident<typename S::T> staged_b(char *stage)
{
    return S::TRANSPOSED ? staged<typename S::T>(stage + S::A_BYTES, PATCH, S::STAGED_COLUMNS)
                         : staged<typename S::T>(stage + S::A_BYTES, S::STAGED_COLUMNS, PATCH);
}

/* What the warps know of a piece. They read it from shared memory at each stage, since the sums
 * need the registers. */
template <class T>
struct alignas(128) piece {
    source<T> a, b;
    matrix<real_of<T>> weights;
    matrix<T> c;
};

/* Stages the factor from (i, j) on. */
template <int WARPS, class T>
DEVICE void stage_factor(const resident<T> &to, const source<T> &shared, int i, int j,
                         unsigned warp)
{
    const source<T> from = shared;
    const unsigned across = to.n / PATCH, patches = slab_count(to) * across;
    UNROLL
    for (unsigned first = 0; first < patches; first += WARPS) {
        const unsigned slab = (first + warp) / across, column = (first + warp) % across * PATCH;
        if (first + WARPS <= patches || first + warp < patches)
            stage_patch(block_at(to, slab, column / TILE), from, i + slab * SLAB_ROWS<T>,
                        j + column);
    }
}

template <class S, class T>
DEVICE void fill_stage(char *stage, const piece<T> &p, int term, bool weighted, unsigned warp)
{
    stage_factor<S::WARPS>(staged<T>(stage, S::ROWS, PATCH), p.a, 0, term, warp);
    stage_factor<S::WARPS>(staged_b<S>(stage), p.b, S::TRANSPOSED ? term : 0,
                           S::TRANSPOSED ? 0 : term, warp);
    if (weighted && warp == 0)
        stage_weights(stage + S::A_BYTES + S::B_BYTES, p.weights, term);
}

/* One stage of the sums of the warp whose part starts at block (slab, tile). */
template <class S>
DEVICE void multiply_stage(sums (&c)[S::HEIGHT][S::WIDTH], char *stage, bool conjugate_a,
                           bool weighted, int slab, int tile)
{
    using T = typename S::T;
    const resident<T> a = staged<T>(stage, S::ROWS, PATCH);
    const auto *weights = (const real_of<T> *)(stage + S::A_BYTES + S::B_BYTES);
    UNROLL
    for (int step = 0; step < PATCH / STEP; step++) {
        const int K = step / 2, half = step % 2;
        pair<wide<T>> left[S::HEIGHT];
        UNROLL
        for (int s = 0; s < S::HEIGHT; s++)
            left[s] = convert_pair<wide<T>>(
                pair_in<T>(block_at(a, slab + s, K), own_place<T>(half)), conjugate_a);
        if (weighted) {
            const double weight = weights[K * TILE + lane_column(half)];
            UNROLL
            for (int e = 0; e < S::HEIGHT * PAIR_ROWS<T>; e++) {
                wide<T> &x = left[e % S::HEIGHT].x[e / S::HEIGHT];
                x = x * weight;
            }
        }
        UNROLL
        for (int j = 0; j < S::WIDTH; j++) {
            const wide<T> right = convert<wide<T>>(
                right_operand<S::TRANSPOSED>(staged_b<S>(stage), tile + j, K, half));
            UNROLL
            for (int s = 0; s < S::HEIGHT; s++)
                multiply(c[s][j], left[s], right);
        }
    }
}

/* B is never conjugated here: A conj(B) is taken as conj(conj(A) B). */
template <class S, class T>
DEVICE void sum_part(sums (&c)[S::HEIGHT][S::WIDTH], const piece<T> &p, char *stages, unsigned warp,
                     bool wanted)
{
    const bool conjugate_a = p.a.a.conjugated != p.b.a.conjugated;
    const bool weighted = shuffled(p.weights.m, 0) > 0;
    ROLLED
    for (turn t = first_turn(shuffled(p.a.a.n, 0)); goes_on(t); advance(t)) {
        await_stage(t);
        if (fills(t))
            fill_stage<S>(stages + t.filled * S::STAGE_BYTES, p, (int)t.term, weighted,
                          anew((int)warp) % (unsigned)S::WARPS);
        commit_copies();
        if (uses(t) && wanted)
            multiply_stage<S>(c, stages + t.full * S::STAGE_BYTES, conjugate_a, weighted,
                              warp % S::DOWN * S::HEIGHT, warp / S::DOWN * S::WIDTH);
    }
    if (IS_COMPLEX<T> && p.b.a.conjugated) {
        UNROLL
        for (int e = 0; e < S::HEIGHT * S::WIDTH * 2; e++) {
            double &imaginary = c[e / 2 / S::WIDTH][e / 2 % S::WIDTH].x[2 + e % 2];
            imaginary = 0 - imaginary;
        }
    }
}

template <class T>
DEVICE factors<T> share_of_terms(factors<T> f, int rank)
{
    const int each = pieces(f.a.n, CLUSTER * PATCH) * PATCH;
    f = after_terms(f, rank * each);
    f.a.n = f.b.n = smaller(f.a.n, each);
    f.weights.m = smaller(f.weights.m, each);
    return f;
}

/* The first block of the cluster gains the sums of the others, by way of their stages. */
template <class S>
DEVICE void gather_sums(sums (&c)[S::HEIGHT][S::WIDTH], char *stages, int rank)
{
    constexpr int COUNT = S::HEIGHT * S::WIDTH * 4, THREADS = S::WARPS * WARP;
    static_assert(COUNT * THREADS * sizeof(double) <= STAGES * S::STAGE_BYTES);
    auto &own = *(double (*)[COUNT][THREADS])stages;
    __syncthreads();
    UNROLL
    for (int e = 0; e < COUNT; e++)
        own[e][threadIdx.x] = c[e / 4 / S::WIDTH][e / 4 % S::WIDTH].x[e % 4];
    sync_cluster();
    UNROLL
    for (int other = 1; other < CLUSTER && rank == 0; other++) {
        UNROLL
        for (int e = 0; e < COUNT; e++)
            c[e / 4 / S::WIDTH][e / 4 % S::WIDTH].x[e % 4] += in_block(own, other)[e][threadIdx.x];
    }
    sync_cluster();
}

/* Only the device knows whether a size class has few members, which need a part for each piece, or
 * many, of which most would leave such parts idle. */
DEVICE int parts_in_class(const members &ms, int most, int available)
{
    constexpr int MOST_TURNS = 4;
    await_earlier_kernels();
    const int even = available / larger(population(&ms), 1);
    return smaller(larger(even, pieces(most, MOST_TURNS)), most);
}

template <class S>
static __global__ void __launch_bounds__(S::BOUND, 1)
    gemm_staged(ARGUMENT members ms, ARGUMENT product task, int blocks)
{
    using T = typename S::T;
    constexpr int HEIGHT = S::HEIGHT * SLAB_ROWS<T>, WIDTH = S::WIDTH * TILE;
    auto &shared = *(piece<T> *)shared_memory();
    const unsigned warp = warp_index();
    const int top = warp % S::DOWN * HEIGHT, left = warp / S::DOWN * WIDTH;
    const int rank = (int)(blockIdx.x % S::BLOCKS);
    if (ms.begin)
        blocks = S::BLOCKS * parts_in_class(ms, blocks / S::BLOCKS, (int)gridDim.x / S::BLOCKS);
    if (blockIdx.x >= gridDim.x / blocks * blocks)
        return;
    for (walk w = walk_by_blocks(ms, blocks); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        ROLLED
        for (unsigned number = w.part / S::BLOCKS;; number += blocks / S::BLOCKS) {
            const matrix<T> c = matrix_at<T>(task.c, w);
            const unsigned down = pieces(c.m, S::ROWS);
            if (number >= down * pieces(c.n, S::COLUMNS))
                break;
            const int i = (int)(number % down) * S::ROWS, j = (int)(number / down) * S::COLUMNS;
            const int offset = diagonal_at(i, j) + top - left;
            if (task.part == SHOAL_LOWER && j - i >= S::ROWS)
                continue;
            if (warp == 0) {
                factors<T> f = factors_at<T>(task, w, c);
                if (S::BLOCKS > 1)
                    f = share_of_terms(f, rank);
                const matrix<T> b = submatrix(f.b, j, 0, S::COLUMNS);
                if (lane_index() == 0)
                    shared = {source_of(submatrix(f.a, i, 0, S::ROWS)),
                              source_of(S::TRANSPOSED ? transposed(b) : b), f.weights,
                              submatrix(c, i, j)};
            }
            const bool wanted =
                top < c.m - i && left < c.n - j && (task.part == SHOAL_FULL || offset > -HEIGHT);
            __syncthreads();
            if (wanted && !is_zero(task.beta))
                prefetch_all(submatrix(shared.c, top, left, HEIGHT, WIDTH));
            sums sum[S::HEIGHT][S::WIDTH] = {};
            sum_part<S>(sum, shared, (char *)(&shared + 1), warp, wanted);
            if constexpr (S::BLOCKS > 1)
                gather_sums<S>(sum, (char *)(&shared + 1), rank);
            if (wanted && rank == 0)
                store_product(sum, shared.a.a.n, task, submatrix(shared.c, top, left), offset);
            __syncthreads();
        }
    }
}

template <class S>
static void run_shape(call *c, const product &task)
{
    const int64_t all = (int64_t)pieces(task.c.m, S::ROWS) * pieces(task.c.n, S::COLUMNS);
    const int parts = all < MOST_PARTS ? (int)all : MOST_PARTS, threads = S::WARPS * WARP;
    const size_t shared = sizeof(piece<typename S::T>) + STAGES * S::STAGE_BYTES;
    constexpr int FILLS = 3; /* pieces differ in their work, and many blocks even that out */
    launch_over_members<S::BLOCKS>(c, gemm_staged<S>,
                                   {threads, threads, parts * S::BLOCKS, shared, FILLS}, task);
}

template <class T, bool TRANSPOSED>
static void run_size(call *c, int size, const product &task)
{
    constexpr int TALL = 4 / PAIR_ROWS<T>; /* the warps that 64 rows take */
    (size == 8    ? run_shape<shape<T, 2, 1, 1 + IS_COMPLEX<T>, 1, TRANSPOSED>>
     : size == 32 ? run_shape<shape<T, 2, 1, 1 + IS_COMPLEX<T>, 4, TRANSPOSED>>
     : size == 48 ? run_shape<shape<T, TALL, 1, 2, 4, TRANSPOSED>>
                  : run_shape<shape<T, TALL, 2, 2, 4, TRANSPOSED>>)(c, task);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const product t = with_lower_or_full(*(const product *)task);
    (is_row_major(t.b.row_stride, t.b.column_stride) ? run_size<T, false>
                                                     : run_size<T, true>)(c, p->parameter, t);
}

C_LINKAGE const kernel gemm_by_staged = {OP_GEMM, "staged", {8, 32, 48, 64},
                                         nullptr, nullptr,  BY_TYPE(run)};

template <class T>
static void run_clusters(call *c, const plan *, const void *task)
{
    constexpr int HEIGHT = 1 + IS_COMPLEX<T>;
    const product t = with_lower_or_full(*(const product *)task);
    (is_row_major(t.b.row_stride, t.b.column_stride)
         ? run_shape<shape<T, 2, 1, HEIGHT, 4, false, CLUSTER>>
         : run_shape<shape<T, 2, 1, HEIGHT, 4, true, CLUSTER>>)(c, t);
}

static bool has_long_sums(const device *d, const plan *p)
{
    return d->has_clusters && p->problem.beside >= p->parameter;
}

C_LINKAGE const kernel gemm_by_cluster = {OP_GEMM,       "cluster", {256, 1024},
                                          has_long_sums, nullptr,   BY_TYPE(run_clusters)};
