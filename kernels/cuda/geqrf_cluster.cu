/* QR of a panel that is too tall for one block, by a cluster. The parameter is the warps of a
 * block.
 *
 * Each block keeps the top rows, which hold R, over its share of the others, and factors that as
 * geqrf_resident would. But all use the sum of their products, in which the top counts once. So
 * they take the very same steps, and their tops and their tau stay equal. */
#include "kernels/cuda/gram_matrix.cuh"
#include "kernels/cuda/gram_panel.cuh"
#include "kernels/cuda/memory_needs.cuh"

constexpr int TOP = 32; /* rows, and the most columns */

/* What a block shows the others before a run. */
template <class T>
struct contribution {
    T products[TOP * TILE];
    real_of<T> size_of_rest;
};

template <class T>
struct alignas(128) cluster_workspace {
    gram_steps<T> steps;
    real_of<T> sizes[TOP], scales[TOP];
    contribution<T> shown[2]; /* which take turns, so that one barrier a run is enough */
};

PORTABLE int rows_of_share(int m)
{
    return pieces(larger(m - TOP, 0), CLUSTER * PATCH) * PATCH;
}

template <class R>
DEVICE R largest_in_cluster(const R &own)
{
    R largest = -1;
    UNROLL
    for (int rank = 0; rank < CLUSTER; rank++)
        largest = fmax(largest, in_block(own, rank));
    return largest;
}

/* Ends with a barrier. */
template <class T>
DEVICE void scale_columns(const resident<T> &a, cluster_workspace<T> &shared, team all)
{
    const int J = all.rank, j = J * TILE + lane_row();
    const real_of<T> size = J * TILE < a.n ? size_of_column(a, J) : 0;
    if (j < TOP && lane_term() == 0)
        shared.sizes[j] = size;
    sync_cluster();
    if (J * TILE < a.n)
        scale_column(a, J, largest_in_cluster(shared.sizes[j]), shared.scales);
    __syncthreads();
}

/* Leaves one share under the top tile, which has those of all blocks. Ends with a barrier. */
template <class T>
DEVICE void add_up_products(gram_panel<T> &p, contribution<T> &own)
{
    const int count = pieces(p.products.n, TILE) * TILE * TILE;
    ROLLED
    for (int e = (int)threadIdx.x; e < count; e += (int)blockDim.x) {
        T sum = {};
        for (int share = 1; share < p.shares; share++)
            sum = sum + element(p.products, share * TILE + e % TILE, e / TILE);
        own.products[e] = sum;
    }
    sync_cluster();
    ROLLED
    for (int e = (int)threadIdx.x; e < count; e += (int)blockDim.x) {
        T sum = {};
        UNROLL
        for (int rank = 0; rank < CLUSTER; rank++)
            sum = sum + in_block(own, rank).products[e];
        element(p.products, TILE + e % TILE, e / TILE) = sum;
    }
    p.shares = 2;
    __syncthreads();
}

template <class T>
static __global__ void __launch_bounds__(512, 1)
    geqrf_cluster(ARGUMENT members ms, ARGUMENT qr_system task, int)
{
    auto &shared = *(cluster_workspace<T> *)shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms, CLUSTER); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> given = matrix_at<T>(task.a, w), top = submatrix(given, 0, 0, TOP);
        const int each = rows_of_share(given.m);
        const matrix<T> own = submatrix(given, TOP + w.part * each, 0, each);
        const auto a = padded_matrix<T>((char *)(&shared + 1), top.m + own.m, given.n);
        move<LOAD_OR_ZERO>(resident_block(a, 0, 0, top.m, a.n), top, all);
        move<LOAD_OR_ZERO>(resident_block(a, TOP, 0, own.m, a.n), own, all);
        if (threadIdx.x == 0)
            shared.steps.magnification = 1;
        finish_loads();
        scale_columns(a, shared, all);
        ROLLED
        for (int done = 0, turn = 0; done < smaller(a.m, a.n); turn ^= 1) {
            gram_panel<T> p = panel_after(a, done, all);
            contribution<T> &shown = shared.shown[turn];
            project(p, w.part == 0 ? p.tile + 1 : TOP / TILE, all);
            const real_of<T> size = all.rank == 0 ? size_of_rest(a, done) : 0;
            if (all.rank == 0 && lane_index() == 0)
                shown.size_of_rest = size;
            __syncthreads();
            add_up_products(p, shown);
            done = take_run(
                p, tau_at<T>(task, w), shared.steps,
                [&] { return largest_in_cluster(shown.size_of_rest); }, all);
        }
        unscale_r(a, shared.scales);
        move<STORE>(resident_block(a, 0, 0, w.part == 0 ? top.m : 0, a.n), top, all);
        move<STORE>(resident_block(a, TOP, 0, own.m, a.n), own, all);
        sync_cluster();
    }
}

template <class T>
static size_t bytes_for(const plan *p)
{
    const int rows = TOP + rows_of_share(p->problem.order), n = p->problem.breadth;
    return sizeof(cluster_workspace<T>) + resident_bytes(padded_matrix<T>(nullptr, rows, n)) +
           products_bytes<T>(n, p->parameter);
}

static bool accepts(const device *d, const plan *p)
{
    return d->has_clusters && p->problem.beside == 0 && p->problem.breadth <= TOP &&
           fits_shared<BYTES_BY_TYPE(bytes_for)>(d, p);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP;
    launch_over_members<CLUSTER>(c, geqrf_cluster<T>, {threads, threads, CLUSTER, bytes_for<T>(p)},
                                 *(const qr_system *)task);
}

C_LINKAGE const kernel geqrf_by_cluster = {OP_GEQRF, "cluster", {4, 8, 16},
                                           accepts,  nullptr,   BY_TYPE(run)};
