/* Calls keep no memory. In the emulator the device's memory, streams and events are on the heap
 * too. On a real GPU the queue's pool is added, since CUDA's other counts are of all processes. */
#include "tests/routines/routines.h"

#ifdef SHOAL_WITH_CUDA
#include "kernels/cuda/device.h"
#endif

#ifdef __SANITIZE_ADDRESS__

// NOLINTNEXTLINE(bugprone-reserved-identifier): GCC has the function, but not its header
size_t __sanitizer_get_current_allocated_bytes(void);
enum { CALLS = 2000 };

static int64_t bytes_in_use(void)
{
    return (int64_t)__sanitizer_get_current_allocated_bytes();
}

#else

#include <malloc.h>
enum { CALLS = 100000 };

static int64_t bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    uint64_t in_pool = 0;
#ifdef SHOAL_WITH_CUDA
    if (backend_under_test() == SHOAL_CUDA) {
        const cuda_device *gpu = (cuda_device *)main_stage()->queue->device;
        cr_assert_eq(cudaMemPoolGetAttribute(gpu->pool, cudaMemPoolAttrUsedMemCurrent, &in_pool),
                     cudaSuccess);
    }
#endif
    return (int64_t)(heap.uordblks + heap.hblkhd + in_pool);
}

#endif

/* Each call works on what the last one left, so members may well fail. */
static int64_t growth_over(const trial *t, int calls)
{
    const int64_t before = bytes_in_use();
    int refused = 0;
    for (int i = 0; i < calls; i++)
        refused += t->routine->call(t) != SHOAL_OK;
    const shoal_status status = shoal_queue_sync(t->queue);
    const int64_t growth = bytes_in_use() - before;
    expect_in(t, refused == 0 && (status == SHOAL_OK || status == SHOAL_MEMBER_FAILED),
              "a call failed: %s", shoal_queue_error(t->queue));
    return growth;
}

/* Threads and caches take their memory once, and a GPU's driver over its first thousands of
 * launches, whereas a leak shows in every round. */
Test(growth, a_hundred_thousand_calls_keep_no_memory)
{
    enum { ROUNDS = 3, MOST_ROUNDS = 60 };
    const int calls = pieces(by_scale(CALLS, 1), ROUNDS * PATH_COUNT * (LENGTH(all_routines) - 1));
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            t.without_info = random_below(2);
            t.count = 2;
            t.size = (sizes){4, 4, 2, 2};
            lay_out(&t);
            upload(t.stage);
            bool settled = false;
            for (int round = 0; round < (settled ? ROUNDS : MOST_ROUNDS); round++)
                settled |= growth_over(&t, calls) < calls;
            expect_in(&t, settled, "the heap grows by a byte or more a call");
        }
}
