/* The two passes of the counting sort in kernels/sorting.h. A thread takes a member. Members of one
 * bin come in no fixed order, on which no result depends. */
#include "kernels/cuda/launch.cuh"

constexpr int THREADS = 256;
static_assert(THREADS > BIN_COUNT, "a thread a bin");

DEVICE int64_t member_index()
{
    return (int64_t)blockIdx.x * THREADS + threadIdx.x;
}

/* Counts in shared memory first, so that a block adds to each global count once. */
static __global__ void __launch_bounds__(THREADS)
    count_bins(ARGUMENT members ms, ARGUMENT sorting s)
{
    int *counts = (int *)shared_memory();
    const int thread = (int)threadIdx.x;
    if (thread < BIN_COUNT)
        counts[thread] = 0;
    __syncthreads();

    const bool exists = member_index() < ms.count;
    const int index = (int)member_index();
    const int bin = exists ? classify(&s, index) : -1;
    const int rank = bin >= 0 ? atomicAdd(&counts[bin], 1) : 0;
    if (exists && bin < 0 && !is_skipped(&ms, index))
        report(&ms, index, bin, 0);
    __syncthreads();

    if (thread < BIN_COUNT && counts[thread] > 0)
        counts[thread] = atomicAdd(&s.bin_size[thread], counts[thread]);
    __syncthreads();

    if (exists) {
        s.bin[index] = larger(bin, -1);
        s.rank[index] = bin >= 0 ? counts[bin] + rank : 0;
    }
}

/* Every block sums the counts for itself, which is quicker than a launch in between. */
static __global__ void __launch_bounds__(THREADS) place_members(int count, ARGUMENT sorting s)
{
    constexpr int PER_LANE = BIN_COUNT / WARP;
    int *ends = (int *)shared_memory();
    const int thread = (int)threadIdx.x;
    const bool exists = member_index() < count;
    const int index = (int)member_index();
    const int bin = exists ? s.bin[index] : -1;
    const int rank = exists ? s.rank[index] : 0;

    if (thread < WARP) {
        int sums[PER_LANE + 1] = {};
        UNROLL
        for (int i = PER_LANE - 1; i >= 0; i--)
            sums[i] = sums[i + 1] + s.bin_size[thread * PER_LANE + i];
        int total = sums[0];
        UNROLL
        for (int distance = 1; distance < WARP; distance *= 2) {
            const int above = shuffled(total, (thread + distance) % WARP);
            total += thread + distance < WARP ? above : 0;
        }
        UNROLL
        for (int i = 0; i < PER_LANE; i++)
            ends[thread * PER_LANE + i] = total - sums[0] + sums[i];
    }
    if (thread == BIN_COUNT)
        ends[BIN_COUNT] = 0;
    __syncthreads();

    if (blockIdx.x == 0 && thread <= BIN_COUNT)
        s.bin_end[thread] = ends[thread];
    if (bin >= 0)
        place(&s, index, ends[bin + 1] + rank);
}

void cuda_sort(call *c, const sorting *s)
{
    const int blocks = pieces(c->members.count, THREADS);
    const size_t shared = (BIN_COUNT + 1) * sizeof(int);
    launch_grid(c, count_bins, blocks, THREADS, shared, c->members, *s);
    if (c->outcome->status == SHOAL_OK)
        launch_grid(c, place_members, blocks, THREADS, shared, c->members.count, *s);
}

bool cuda_has_kernels(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, count_bins) == cudaSuccess;
}
