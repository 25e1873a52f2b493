/* The two passes of the counting sort in kernels/sorting.h. A thread takes a member. Members of one
 * bin come in no fixed order, on which no result depends. */
#include "kernels/cuda/launch.cuh"

constexpr int THREADS = 256;
static_assert(THREADS > BIN_COUNT, "a thread a bin");

/* A member's place in a bin, or a negative bin if it has none. */
struct standing {
    int bin, rank;
};

DEVICE int64_t member_index()
{
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

/* Among the block's own members. Ends with a barrier. */
DEVICE standing count_in_block(const members &ms, const sorting &s, int *counts)
{
    if (threadIdx.x < BIN_COUNT)
        counts[threadIdx.x] = 0;
    __syncthreads();
    await_earlier_kernels();
    const int bin =
        member_index() < ms.count ? classify_and_report(&ms, &s, (int)member_index()) : -1;
    const int rank = bin >= 0 ? atomicAdd(&counts[bin], 1) : 0;
    __syncthreads();
    return {bin, rank};
}

/* Every block sums the counts for itself, which is quicker than a launch in between. */
DEVICE void place_in_block(const sorting &s, const int *counts, int *ends, standing own)
{
    constexpr int PER_LANE = BIN_COUNT / WARP;
    const int thread = (int)threadIdx.x;
    if (thread < WARP) {
        int sums[PER_LANE + 1] = {};
        UNROLL
        for (int i = PER_LANE - 1; i >= 0; i--)
            sums[i] = sums[i + 1] + counts[thread * PER_LANE + i];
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
    if (own.bin >= 0)
        place(&s, (int)member_index(), ends[own.bin + 1] + own.rank);
}

/* A block adds to each global count once. */
static __global__ void __launch_bounds__(THREADS)
    count_bins(ARGUMENT members ms, ARGUMENT sorting s)
{
    int *counts = (int *)shared_memory();
    const int thread = (int)threadIdx.x;
    const standing own = count_in_block(ms, s, counts);
    if (thread < BIN_COUNT && counts[thread] > 0)
        counts[thread] = atomicAdd(&s.bin_size[thread], counts[thread]);
    __syncthreads();
    if (member_index() < ms.count) {
        s.bin[member_index()] = own.bin;
        s.rank[member_index()] = own.bin >= 0 ? counts[own.bin] + own.rank : 0;
    }
}

static __global__ void __launch_bounds__(THREADS) place_members(int count, ARGUMENT sorting s)
{
    await_earlier_kernels();
    const int64_t index = member_index();
    place_in_block(s, s.bin_size, (int *)shared_memory(),
                   index < count ? standing{s.bin[index], s.rank[index]} : standing{-1, 0});
}

constexpr int MOST_IN_ONE_BLOCK = 2 * THREADS;

static __global__ void __launch_bounds__(MOST_IN_ONE_BLOCK)
    sort_in_one_block(ARGUMENT members ms, ARGUMENT sorting s)
{
    int *counts = (int *)shared_memory();
    place_in_block(s, counts, counts + BIN_COUNT, count_in_block(ms, s, counts));
}

void cuda_sort(call *c, const sorting *s)
{
    const int count = c->members.count, blocks = pieces(count, THREADS);
    const size_t shared = (2 * BIN_COUNT + 1) * sizeof(int);
    if (count <= MOST_IN_ONE_BLOCK) {
        launch_grid(c, sort_in_one_block, 1, blocks * THREADS, shared, c->members, *s);
        return;
    }
    cuda_backend.clear(c->device, s->bin_size, BIN_COUNT * sizeof(int), c->outcome);
    if (c->outcome->status == SHOAL_OK)
        launch_grid(c, count_bins, blocks, THREADS, shared, c->members, *s);
    if (c->outcome->status == SHOAL_OK)
        launch_grid(c, place_members, blocks, THREADS, shared, count, *s);
}

bool cuda_has_kernels(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, count_bins) == cudaSuccess;
}
