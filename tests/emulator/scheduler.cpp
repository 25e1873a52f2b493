/* Runs a grid's threads in the most hostile order that CUDA allows: a lane runs alone until its
 * next collective, a warp alone until its next barrier, and a block until its cluster's. Who goes
 * first is drawn anew each time, from the seed in SHOAL_EMULATOR_SEED. */
#include "scheduler.h"

#include <span>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

extern "C" emulator::word emulated_switch(void **from, void *to, emulator::word result);
extern "C" void *emulated_prepare(char *top, void (*entry)());

__thread uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator
{
__thread fiber *running;
__thread char *shared_memory;
__thread size_t shared_size;

/* Only the pages that are touched cost anything. A sanitizer's report needs most of this. */
constexpr size_t STACK_BYTES = 256 << 10;
constexpr size_t GUARD_BYTES = 64 << 10;

static uint64_t seed()
{
    const char *text = getenv("SHOAL_EMULATOR_SEED");
    return text ? strtoull(text, nullptr, 0) : 1;
}

/* Each host thread has one, whose stacks serve all its launches. */
struct multiprocessor {
    std::vector<fiber> fibers;
    unsigned cluster = 1;
    char *memories[MAX_CLUSTER] = {}; /* the shared memory of each block */
    fiber host = {};                  /* the scheduler itself */
    uint64_t random = seed();
    void (*thread)(const void *) = nullptr;
    const void *arguments = nullptr;

    ~multiprocessor()
    {
        for (const fiber &f : fibers)
            if (f.stack)
                munmap(f.stack, STACK_BYTES);
    }
};
static thread_local multiprocessor processor;

void fault(const char *format, ...) // NOLINT(cert-dcl50-cpp): the compiler checks the format
{
    fprintf(stderr, "emulator: block %u of %u, %u threads, SHOAL_EMULATOR_SEED=%llu: ", blockIdx.x,
            gridDim.x, blockDim.x, static_cast<unsigned long long>(seed()));
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    abort();
}

/* Visits 0 to count - 1 round a circle, from a random start and in a random direction, so that
 * either of any two comes first half of the time. */
template <typename Visit>
static void in_random_order(unsigned count, Visit visit)
{
    uint64_t &random = processor.random;
    random = random * 6364136223846793005U + 1442695040888963407U;
    const unsigned step = random >> 63 ? 1 : count - 1;
    unsigned i = (random >> 31 & UINT32_MAX) * count >> 32;
    for (unsigned left = count; left > 0; left--) {
        visit(i);
        i = i + step < count ? i + step : i + step - count;
    }
}

static word hand_on(fiber *from)
{
    running = from->next;
    threadIdx.x = running->thread;
    return emulated_switch(&from->stack_pointer, running->stack_pointer, running->result);
}

word wait_for_others(collective kind, site at)
{
    running->kind = kind;
    running->at = at;
    return hand_on(running);
}

static void run_thread()
{
    processor.thread(processor.arguments);
    running->finished = true;
    hand_on(running);
}

static char *new_stack()
{
    void *stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED || mprotect(stack, GUARD_BYTES, PROT_NONE) != 0)
        fault("there is no memory for a thread's stack");
    return static_cast<char *>(stack);
}

/* Lanes past the end of the block are finished from the start. */
static void start(fiber &f, unsigned thread)
{
    f.thread = thread;
    f.finished = thread >= blockDim.x;
    if (f.finished)
        return;
    f.copies.clear();
    f.committed_groups = 0;
    if (!f.stack)
        f.stack = new_stack();
    const size_t stagger = thread % WARP * 128; /* or a warp's frames would share one cache set */
    f.stack_pointer = emulated_prepare(f.stack + STACK_BYTES - stagger, run_thread);
}

/* Threads that have returned hold nobody up, as on the GPU. All others must be in one place. */
static const fiber *check_together(const fiber *first, const fiber *f)
{
    static const char *const names[] = {"a cluster's barrier", "__syncthreads", "__syncwarp",
                                        "a shuffle",           "a vote",        "a match",
                                        "a reduction",         "an mma"};
    if (!f || f->finished)
        return first;
    if (first && (f->kind != first->kind || f->at.line != first->at.line))
        fault("deadlock: thread %u waits in %s (%s:%d), but thread %u in %s (%s:%d)", first->thread,
              names[int(first->kind)], first->at.file, first->at.line, f->thread,
              names[int(f->kind)], f->at.file, f->at.line);
    return first ? first : f;
}

/* Lets each lane run to its next collective. Returns one that waits there, or null if none does. */
static const fiber *run_lanes(fiber lanes[WARP])
{
    fiber *const host = &processor.host;
    fiber *last = host;
    in_random_order(WARP, [&](unsigned lane) {
        if (!lanes[lane].finished)
            last = last->next = &lanes[lane];
    });
    if (last == host)
        return nullptr;
    last->next = host;
    hand_on(host);

    const fiber *waiting = nullptr;
    for (int lane = 0; lane < WARP; lane++)
        waiting = check_together(waiting, &lanes[lane]);
    return waiting;
}

/* Runs a warp to its next barrier. Returns a lane that waits there, or null if none does. */
static const fiber *run_warp(fiber lanes[WARP])
{
    for (;;) {
        const fiber *waiting = run_lanes(lanes);
        if (!waiting || waiting->kind <= collective::barrier)
            return waiting;
        resolve(waiting->kind, lanes);
    }
}

/* Runs a block to its cluster's next barrier. Returns a lane that waits there, or null. */
static const fiber *run_block(unsigned block, bool starts)
{
    const unsigned rank = block % processor.cluster, warps = (blockDim.x + WARP - 1) / WARP;
    fiber *const fibers = &processor.fibers[rank * warps * WARP];
    blockIdx.x = block;
    shared_memory = processor.memories[rank];
    if (starts) {
        memset(shared_memory, POISON, shared_size);
        for (unsigned thread = 0; thread < warps * WARP; thread++)
            start(fibers[thread], thread);
    }
    const fiber *waiting = nullptr;
    do {
        waiting = nullptr;
        in_random_order(warps, [&](unsigned warp) {
            waiting = check_together(waiting, run_warp(&fibers[warp * WARP]));
        });
    } while (waiting && waiting->kind == collective::barrier);
    if (!waiting && processor.cluster > 1)
        memset(shared_memory, POISON, shared_size);
    return waiting;
}

static void run_cluster(unsigned number)
{
    const fiber *waiting = nullptr;
    do {
        const bool starts = !waiting;
        waiting = nullptr;
        in_random_order(processor.cluster, [&](unsigned rank) {
            waiting = check_together(waiting, run_block(number * processor.cluster + rank, starts));
        });
    } while (waiting);
}

void run_grid(unsigned blocks, unsigned cluster, unsigned threads, size_t shared_bytes,
              void (*thread)(const void *), const void *arguments)
{
    gridDim = dim3(blocks);
    blockDim = dim3(threads);
    processor.cluster = cluster;
    processor.thread = thread;
    processor.arguments = arguments;
    processor.fibers.resize(std::max(processor.fibers.size(), size_t{cluster} * (threads + WARP)));

    /* Allocations of their own, which ASan puts between red zones. */
    const std::span memories(processor.memories, cluster);
    for (char *&memory : memories)
        if (posix_memalign(reinterpret_cast<void **>(&memory), 128, shared_bytes) != 0)
            fault("there is no memory for a block to share");
    shared_size = shared_bytes;
    in_random_order(blocks / cluster, run_cluster);
    for (char *memory : memories)
        free(memory);
}
} // namespace emulator

void *emulated_in_block(const void *shared, int rank)
{
    using namespace emulator;
    if (unsigned(rank) >= processor.cluster)
        fault("thread %u asks for block %d of a cluster of %u", threadIdx.x, rank,
              processor.cluster);
    return processor.memories[rank] + (static_cast<const char *>(shared) - shared_memory);
}
