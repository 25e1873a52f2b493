/* The instructions that involve a whole warp, and the asynchronous copies. */
#include "scheduler.h"

#include <algorithm>

namespace emulator
{
static void check_mask(unsigned mask, site at)
{
    if (mask != ~0U)
        fault("the mask 0x%08x is not the full warp (%s:%d)", mask, at.file, at.line);
}

word meet(collective kind, unsigned mask, uint64_t value, site at)
{
    check_mask(mask, at);
    running->given.low = value;
    return wait_for_others(kind, at);
}

word shuffle(unsigned mask, word value, route from, site at)
{
    check_mask(mask, at);
    running->given = value;
    running->source = ((threadIdx.x & from.kept) ^ from.flipped) % WARP;
    return wait_for_others(collective::shuffle, at);
}

/* What a finished lane holds is undefined. */
static void resolve_shuffle(fiber lanes[WARP])
{
    for (int lane = 0; lane < WARP; lane++) {
        const fiber &source = lanes[lanes[lane].source];
        lanes[lane].result = source.finished ? word{UINT64_MAX, UINT64_MAX} : source.given;
    }
}

static unsigned lanes_that_gave(uint64_t value, const fiber lanes[WARP])
{
    unsigned mask = 0;
    for (int lane = 0; lane < WARP; lane++)
        mask |= unsigned(!lanes[lane].finished && lanes[lane].given.low == value) << lane;
    return mask;
}

static int64_t largest_given(const fiber lanes[WARP])
{
    int64_t largest = INT64_MIN;
    for (int lane = 0; lane < WARP; lane++)
        if (!lanes[lane].finished)
            largest = std::max(largest, int64_t(lanes[lane].given.low));
    return largest;
}

static void give_to_all(uint64_t result, fiber lanes[WARP])
{
    for (int lane = 0; lane < WARP; lane++)
        lanes[lane].result.low = result;
}

static void resolve_mma(fiber lanes[WARP])
{
    double a[16][4], b[4][8], c[16][8];
    for (int lane = 0; lane < WARP; lane++) {
        const fiber &f = lanes[lane];
        const int g = lane / 4, t = lane % 4;
        if (f.finished)
            fault("an mma needs the whole warp, but thread %u has returned", f.thread);
        for (int i = 0; i < 4; i++)
            c[g + i / 2 * 8][2 * t + i % 2] = f.c[i];
        a[g][t] = f.a[0];
        a[g + 8][t] = f.a[1];
        b[t][g] = *f.b;
    }
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < 16; i++)
            for (int j = 0; j < 8; j++)
                c[i][j] = fma(a[i][k], b[k][j], c[i][j]);
    for (int lane = 0; lane < WARP; lane++)
        for (int i = 0; i < 4; i++)
            lanes[lane].c[i] = c[lane / 4 + i / 2 * 8][lane % 4 * 2 + i % 2];
}

void resolve(collective kind, fiber lanes[WARP])
{
    switch (kind) {
    case collective::shuffle:
        return resolve_shuffle(lanes);
    case collective::ballot:
        return give_to_all(lanes_that_gave(1, lanes), lanes);
    case collective::maximum:
        return give_to_all(largest_given(lanes), lanes);
    case collective::mma:
        return resolve_mma(lanes);
    case collective::match:
        for (int lane = 0; lane < WARP; lane++)
            lanes[lane].result.low = lanes_that_gave(lanes[lane].given.low, lanes);
        return;
    case collective::cluster_barrier:
    case collective::barrier:
    case collective::warp_barrier:
        return;
    }
}

/* Words of a constant size, since ASan's memcpy costs more than all the rest of a copy. */
static void write_shared(void *to, word data, int bytes)
{
    if (bytes == 4)
        memcpy(to, &data, 4);
    else if (bytes == 8)
        memcpy(to, &data, 8);
    else
        memcpy(to, &data, 16);
}
} // namespace emulator

using namespace emulator;

char *emulated_shared_memory()
{
    return shared_memory;
}

void emulated_mma(double c[4], const double a[2], const double *b)
{
    running->a = a;
    running->b = b;
    running->c = c;
    wait_for_others(collective::mma, {__FILE__, __LINE__});
}

void emulated_copy_async(void *shared, const void *global, int bytes, bool valid)
{
    const uintptr_t offset = uintptr_t(shared) - uintptr_t(shared_memory);
    if (bytes != 4 && bytes != 8 && bytes != 16)
        fault("thread %u copies %d bytes, not 4, 8 or 16", threadIdx.x, bytes);
    if ((offset | (valid ? uintptr_t(global) : 0)) & (bytes - 1))
        fault("thread %u copies %d bytes from %p to %p, which is misaligned", threadIdx.x, bytes,
              global, shared);
    if (offset >= shared_size || offset + bytes > shared_size)
        fault("thread %u copies to byte %td of shared memory, which has %zu", threadIdx.x,
              ptrdiff_t(offset), shared_size);

    running->copies.push_back({shared, bytes, running->committed_groups, {}});
    if (valid)
        memmove(&running->copies.back().data, global, bytes); /* a call, which ASan checks */
    write_shared(shared, {UINT64_MAX, UINT64_MAX}, bytes);
}

void emulated_commit_copies()
{
    running->committed_groups++;
}

void emulated_wait_copies(int pending_groups)
{
    std::vector<pending_copy> &copies = running->copies;
    const int complete_groups = running->committed_groups - pending_groups;
    auto copy = copies.begin();
    for (; copy != copies.end() && copy->group < complete_groups; ++copy)
        write_shared(copy->to, copy->data, copy->bytes);
    copies.erase(copies.begin(), copy);
}
