/* LU with partial pivoting of a tall panel, by a cluster. The parameter is the rows that a thread
 * holds in registers.
 *
 * Rows never move: each thread tracks their positions. Columns do, by one a step, so that the loop
 * over them need not be unrolled; finished elements wait in shared memory. Each block offers its
 * best row to all, and they choose again among the offers. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int MOST_THREADS = 512;

/* As many columns as 64 registers hold. */
constexpr int width_for(int height, int element_bytes)
{
    return 256 / height / element_bytes < WARP ? 256 / height / element_bytes : WARP;
}

template <class T, int WIDTH>
struct alignas(16) offered_row {
    T x[WIDTH];
    int position; /* negative for none */
    int slot;     /* in its block's finished elements */
};

/* The finished elements follow, a column after another. */
template <class T, int WIDTH>
struct panel_memory {
    offered_row<T, WIDTH> own;
    offered_row<T, WIDTH> offers[2][CLUSTER]; /* which take turns, for one barrier a column */
    candidate_row<T> candidates[MOST_THREADS / WARP];
};

template <class T, int HEIGHT, int WIDTH = width_for(HEIGHT, sizeof(T))>
struct thread_rows {
    T x[HEIGHT][WIDTH]; /* from the present column on */
    int positions[HEIGHT], partners[HEIGHT];
};

DEVICE int slot_of_row(int r)
{
    return (int)(r * blockDim.x + threadIdx.x);
}

/* Of the rows from k to m. Ends with the cluster's barrier. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void offer_best(const thread_rows<T, HEIGHT, WIDTH> &own, int k, int m, int rank,
                       panel_memory<T, WIDTH> &shared)
{
    candidate_row<T> best = {{}, -1};
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        const int i = own.positions[r];
        const real_of<T> size = pivot_magnitude(own.x[r][0]), held = pivot_magnitude(best.pivot);
        if (i >= k && i < m && (best.row < 0 || size > held || (size == held && i < best.row)))
            best = {own.x[r][0], i};
    }
    const int row = best_in_block(best, shared.candidates).row;
    bool offers = false;
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        if (row < 0 ? slot_of_row(r) != 0 : own.positions[r] != row)
            continue;
        offers = true;
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            shared.own.x[j] = own.x[r][j];
        shared.own.position = row;
        shared.own.slot = slot_of_row(r);
    }
    __syncwarp();
    if (__any_sync(ALL_LANES, offers) && lane_index() * sizeof(sixteen_bytes) < sizeof shared.own) {
        const sixteen_bytes piece = ((const sixteen_bytes *)&shared.own)[lane_index()];
        UNROLL
        for (int to = 0; to < CLUSTER; to++)
            in_block(((sixteen_bytes *)&shared.offers[k % 2][rank])[lane_index()], to) = piece;
    }
    sync_cluster();
}

/* `finished` is at column k, and so many `columns` are left. */
template <class T, int HEIGHT, int WIDTH>
DEVICE void eliminate(thread_rows<T, HEIGHT, WIDTH> &own, int k, int columns,
                      const offered_row<T, WIDTH> &pivot_row, divisor<T> d, T *finished)
{
    const int chosen = pivot_row.position;
    T l[HEIGHT];
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        own.partners[r] = own.positions[r] == chosen ? chosen : own.partners[r];
        own.positions[r] = exchanged(own.positions[r], k, chosen);
        l[r] = divided(own.x[r][0], d);
        if (own.positions[r] > k)
            finished[slot_of_row(r)] = l[r];
    }
    UNROLL
    for (int j = 1; j < WIDTH; j++) {
        if (j % 8 == 0 && j >= columns)
            break;
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            own.x[r][j - 1] = minus_product(own.x[r][j], l[r], pivot_row.x[j]);
    }
}

template <class T, int HEIGHT, int WIDTH = width_for(HEIGHT, sizeof(T))>
static __global__ void __launch_bounds__(MOST_THREADS, 1)
    getrf_cluster(ARGUMENT members ms, ARGUMENT front task, int)
{
    auto &shared = *(panel_memory<T, WIDTH> *)shared_memory();
    T *finished = (T *)(&shared + 1);
    const int thread = (int)threadIdx.x, slots = HEIGHT * (int)blockDim.x;
    for (walk w = walk_by_blocks(ms, CLUSTER); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a11, w);
        const int pivots = smaller(a.m, a.n);
        pivot_record record = {};
        thread_rows<T, HEIGHT> own = {};
        UNROLL
        for (int r = 0; r < HEIGHT; r++) {
            const int i = own.positions[r] = w.part * slots + slot_of_row(r);
            UNROLL
            for (int j = 0; j < WIDTH; j++)
                own.x[r][j] = load(a, address_of(a, i, j), i < a.m && j < a.n);
        }
        sync_cluster();
        ROLLED
        for (int k = 0; k < pivots; k++) {
            offer_best(own, k, a.m, w.part, shared);
            const auto &one = shared.offers[k % 2][lane_index() % CLUSTER];
            const int winner = best_lane(pivot_magnitude(one.x[0]), one.position,
                                         one.position >= 0 && lane_index() < CLUSTER);
            const auto &row = shared.offers[k % 2][winner];
            T pivot = row.x[0];
            divisor<T> d = divisor_of(pivot);
            settle_pivot(pivot, d, (real_of<T>)task.pivot_floor, k, pivots, record);
            if (winner == w.part && thread < a.n - k)
                finished[(k + thread) * slots + row.slot] = thread == 0 ? pivot : row.x[thread];
            eliminate(own, k, a.n - k, row, d, finished + k * slots);
        }
        __syncthreads();
        const member ipiv = matrix_at<T>(task.ipiv, w);
        UNROLL
        for (int r = 0; r < HEIGHT; r++) {
            const int i = own.positions[r];
            for (int j = 0; j < a.n && i < a.m; j++)
                store(a, address_of(a, i, j), finished[j * slots + slot_of_row(r)]);
            if (i < pivots)
                *integer_at(&ipiv, i) = task.first_column + own.partners[r] + 1;
        }
        if (w.part == 0 && thread == 0)
            report_at(ms, w, record, task.first_column);
    }
}

static int threads_for(const plan *p)
{
    return larger(pieces(p->problem.order, CLUSTER * WARP * p->parameter), 1) * WARP;
}

/* No other panel_memory is larger than this one. */
static size_t bytes_for(const plan *p)
{
    return sizeof(panel_memory<complex<double>, WARP / 2>) + (size_t)threads_for(p) * p->parameter *
                                                                 p->problem.breadth *
                                                                 element_size(p->problem.type);
}

static bool accepts(const device *d, const plan *p)
{
    const problem &q = p->problem;
    return d->has_clusters && q.beside == 0 &&
           q.breadth <= width_for(p->parameter, element_size(q.type)) &&
           threads_for(p) <= MOST_THREADS && bytes_for(p) <= cuda_of(d)->shared_memory;
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = threads_for(p);
    const auto function = p->parameter == 1   ? getrf_cluster<T, 1>
                          : p->parameter == 2 ? getrf_cluster<T, 2>
                                              : getrf_cluster<T, 4>;
    launch_over_members<CLUSTER>(c, function, {threads, threads, CLUSTER, bytes_for(p)},
                                 *(const front *)task);
}

C_LINKAGE const kernel getrf_by_cluster = {OP_GETRF, "cluster", {1, 2, 4},
                                           accepts,  nullptr,   BY_TYPE(run)};
