/* The host's side of a kernel. */
#ifndef KERNELS_CUDA_LAUNCH_CUH
#define KERNELS_CUDA_LAUNCH_CUH

#include "kernels/cuda/device.h"
#include "kernels/cuda/matrix.cuh"

/* A kernel's argument that it reads in place. */
#define ARGUMENT const __grid_constant__

template <auto S, auto D, auto C, auto Z>
static auto instance_for(shoal_type type)
{
    return type == SHOAL_D ? D : type == SHOAL_C ? C : type == SHOAL_Z ? Z : S;
}

/* A function template's instances for the four types; and the one for a type. */
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name takes none
#define INSTANCES(of) of<float>, of<double>, of<complex<float>>, of<complex<double>>
// NOLINTEND(bugprone-macro-parentheses)
#define FOR_TYPE(of, type) instance_for<INSTANCES(of)>(type)

using runner = void(call *, const plan *, const void *task);

template <runner... RUN>
static void run_by_type(call *c, const plan *p, const void *task)
{
    instance_for<RUN...>(c->type)(c, p, task);
}

/* The runner that calls the instance of a template for the call's type. */
#define BY_TYPE(run) run_by_type<INSTANCES(run)>

static inline const cuda_device *cuda_of(const device *d)
{
    return (const cuda_device *)d;
}

/* Accepts the problems of a kernel whose parameter is its largest order. */
static inline bool fits_order(const device *, const plan *p)
{
    return p->problem.order <= p->parameter;
}

/* Warps that keep a multiprocessor busy for a few rounds. More would only be blocks that start and
 * find no member. */
constexpr int WARPS_TO_FILL = 48;

static inline int blocks_to_fill(const call *c, int threads)
{
    return cuda_of(c->device)->multiprocessors * pieces(WARPS_TO_FILL * WARP, threads);
}

/* How the threads of a launch are dealt out; `walk` is the device's side of this. */
struct geometry {
    int threads;       /* in a block */
    int per_member;    /* threads of a block that share a member */
    int parts;         /* blocks that share a member */
    size_t shared = 0; /* bytes a block */
    int fills = 1;     /* how often the grid of a size class may fill the GPU */
};

constexpr int MOST_PARTS = 1 << 20;

/* Into how many of `most` parts to cut each member so that a small batch still fills the GPU. Any
 * size class may be one, so its members get the parts that they are `likely` to keep busy. */
static inline int parts_to_fill(const call *c, int threads, int per_member, int most, int likely)
{
    const int blocks = pieces(c->members.count, threads / per_member);
    const int wanted = larger(blocks_to_fill(c, threads) / blocks, c->variable ? likely : 1);
    return larger(1, smaller(smaller(most, MOST_PARTS), wanted));
}

/* So many neighbouring blocks are TOGETHER in a cluster. */
template <int TOGETHER = 1, class... Parameters, class... Arguments>
static void launch_grid(call *c, void (*function)(Parameters...), int blocks, int threads,
                        size_t shared, const Arguments &...arguments)
{
    constexpr size_t WITHOUT_ASKING = 48 << 10;
    /* The limit is shared by all queues, so it is only ever set to the maximum. */
    if (shared > WITHOUT_ASKING &&
        !cuda_check(c->outcome,
                    cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         (int)cuda_of(c->device)->shared_memory)))
        return;
    cudaLaunchConfig_t config = {};
    config.gridDim.x = blocks;
    config.blockDim.x = threads;
    config.gridDim.y = config.gridDim.z = config.blockDim.y = config.blockDim.z = 1;
    config.dynamicSmemBytes = shared;
    config.stream = (cudaStream_t)c->stream;
    cudaLaunchAttribute attributes[2] = {};
    config.attrs = attributes;
    if (TOGETHER > 1) {
        attributes[config.numAttrs].id = cudaLaunchAttributeClusterDimension;
        attributes[config.numAttrs++].val.clusterDim = {TOGETHER, 1, 1};
    }
    /* With await_earlier_kernels, this closes the gap of a microsecond between two kernels. */
    if (c->follows_kernel && cuda_of(c->device)->capability >= 90) {
        attributes[config.numAttrs].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[config.numAttrs++].val.programmaticStreamSerializationAllowed = 1;
    }
    c->follows_kernel = true;
    cuda_check(c->outcome, cudaLaunchKernelEx(&config, function, arguments...));
}

/* Launches function(members, task, parts, more...). */
template <int TOGETHER = 1, class Task, class... More>
static void launch_over_members(call *c, void (*function)(members, Task, int, More...), geometry g,
                                const Task &task, More... more)
{
    constexpr int LONGEST_STEP = 1 << 30; /* so that a walk's position cannot wrap */
    const int per_block = g.threads / g.per_member;
    const int most =
        c->variable ? g.fills * blocks_to_fill(c, g.threads) : LONGEST_STEP / per_block;
    const int groups = smaller(pieces(c->members.count, per_block), pieces(most, g.parts));
    launch_grid<TOGETHER>(c, function, groups * g.parts, g.threads, g.shared, c->members, task,
                          g.parts, more...);
}

#endif
