/* On a GPU, calls only enqueue: streams, graphs, and the kinds of memory that a GPU reaches. */
#include "tests/harness/arena.h"
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#ifndef SHOAL_WITH_CUDA

Test(streams, need_real_cuda)
{
    cr_skip_test("streams and graphs need a build with CUDA=1, and a GPU");
}

#else

#include <cuda_runtime_api.h>
#include <semaphore.h>
#include <time.h>

static void must(cudaError_t error)
{
    cr_assert_eq(error, cudaSuccess, "%s", cudaGetErrorString(error));
}

/* Moves the main stage's queue to a new stream that does not wait for the default one. */
static cudaStream_t take_new_stream(void)
{
    if (!on_real_gpu())
        cr_skip_test("streams and graphs need a GPU");
    cudaStream_t stream = NULL;
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    cr_assert_eq(shoal_queue_set_stream(main_stage()->queue, stream), SHOAL_OK);
    cr_assert_eq(shoal_queue_stream(main_stage()->queue), stream);
    return stream;
}

/* In this mode CUDA refuses any call that allocates or waits. */
static cudaGraph_t capture(const trial *t, cudaStream_t stream)
{
    cudaGraph_t graph = NULL;
    cr_assert_eq(shoal_queue_set_stream(t->queue, stream), SHOAL_OK);
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const shoal_status status = t->routine->call(t);
    expect_in(t, status == SHOAL_OK, "the call failed: %s", shoal_queue_error(t->queue));
    must(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph)
{
    cudaGraphExec_t replayable = NULL;
    must(cudaGraphInstantiate(&replayable, graph, 0));
    must(cudaGraphDestroy(graph));
    return replayable;
}

static void replay(trial *t, cudaGraphExec_t replayable, cudaStream_t stream, shoal_status status)
{
    cr_assert_eq(shoal_queue_set_stream(t->queue, stream), SHOAL_OK);
    upload(t->stage);
    must(cudaGraphLaunch(replayable, stream));
    collect(t, status);
    judge(t);
}

Test(graphs, every_routine_is_captured_on_its_first_call_and_replayed_elsewhere)
{
    cudaStream_t streams[] = {take_new_stream(), take_new_stream()};
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            t.without_info = random_below(2);
            pose(&t);
            if (r->spoil)
                spoil_member(&t, 1);
            lay_out(&t);
            const bool logs = t.samples[1].expected_info != 0 && !t.info;
            cudaGraphExec_t replayable = instantiate(capture(&t, streams[0]));
            for (int i = 0; i < 2; i++)
                replay(&t, replayable, streams[1], logs ? SHOAL_MEMBER_FAILED : SHOAL_OK);
            must(cudaGraphExecDestroy(replayable));
        }
}

Test(graphs, a_replay_solves_the_new_system_and_rewrites_info)
{
    cudaStream_t streams[] = {take_new_stream(), take_new_stream()};
    trial t = plain_trial(&posv);
    sample *s = give(&t, 1);
    s->in[0] = MATRIX_G;
    s->in[1] = MATRIX(2, 1, 6, 4);
    lay_out(&t);
    cudaGraphExec_t replayable = instantiate(capture(&t, streams[0]));
    replay(&t, replayable, streams[1], SHOAL_OK);
    expect_output(&t, 0, 1, MATRIX(2, 1, 1, 1));

    s->in[0] = MATRIX(2, 2, 4, 2, 2, 1);
    s->expected_info = 2;
    lay_out(&t);
    replay(&t, replayable, streams[1], SHOAL_OK);

    s->in[0] = MATRIX_G;
    s->in[1] = MATRIX(2, 1, 8, 6);
    s->expected_info = 0;
    lay_out(&t);
    replay(&t, replayable, streams[1], SHOAL_OK);
    expect_output(&t, 0, 1, MATRIX(2, 1, 1, 2));
    must(cudaGraphExecDestroy(replayable));
}

static bool only_computes(cudaGraph_t graph)
{
    size_t count = 0;
    must(cudaGraphGetNodes(graph, NULL, &count));
    cudaGraphNode_t *nodes = transient(count, sizeof(void *));
    must(cudaGraphGetNodes(graph, nodes, &count));
    for (size_t i = 0; i < count; i++) {
        enum cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
        must(cudaGraphNodeGetType(nodes[i], &type));
        if (type != cudaGraphNodeTypeKernel && type != cudaGraphNodeTypeMemset &&
            type != cudaGraphNodeTypeEmpty)
            return false;
    }
    return true;
}

Test(graphs, with_a_callers_allocator_nothing_else_is_allocated_or_copied)
{
    cudaStream_t stream = take_new_stream();
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            t.without_info = random_below(2);
            arena a;
            lay_out_with_arena(&t, &a);
            cudaGraph_t graph = capture(&t, stream);
            expect_in(&t, only_computes(graph), "the graph has more than kernels and memsets");
            cudaGraphExec_t replayable = instantiate(graph);
            replay(&t, replayable, stream, SHOAL_OK);
            must(cudaGraphExecDestroy(replayable));
        }
}

/* Holds a stream until the semaphore is posted; or, so that a call which waits fails the test
 * instead of hanging it, for ten seconds. */
static void hold(void *semaphore)
{
    const struct timespec deadline = {.tv_sec = time(NULL) + 10};
    sem_timedwait(semaphore, &deadline);
}

/* The inputs arrive over NaN only after the stream is let go, and the call has returned by then. */
static void check_behind_a_held_stream(trial *t, cudaStream_t stream, void *inputs)
{
    stage *s = t->stage;
    sem_t released;
    cr_assert_eq(sem_init(&released, 0, 0), 0);
    run_trial(t); /* CUDA may wait while it loads a kernel */
    must(cudaMemcpyAsync(inputs, s->before, s->used, cudaMemcpyDefault, stream));
    must(cudaMemsetAsync(s->slab, 0xff, s->used, stream));
    must(cudaStreamSynchronize(stream));

    must(cudaLaunchHostFunc(stream, hold, &released));
    must(cudaMemcpyAsync(s->slab, inputs, s->used, cudaMemcpyDefault, stream));
    const shoal_status status = t->routine->call(t);
    const bool still_held = cudaStreamQuery(stream) == cudaErrorNotReady;
    sem_post(&released);
    expect_in(t, status == SHOAL_OK && still_held, "the call failed, or waited for the stream");
    collect(t, SHOAL_OK);
    judge(t);
    sem_destroy(&released);
}

Test(streams, a_call_returns_while_earlier_work_holds_its_stream)
{
    cudaStream_t stream = take_new_stream();
    if (by_scale(false, true))
        cr_skip_test("the small scale is for compute-sanitizer, which makes launches wait");
    void *inputs = NULL;
    must(cudaMalloc(&inputs, main_stage()->capacity));
    EVERY_ROUTINE(r)
        for (path p = 0; p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            /* Tiny blocks of loose maxima are more launches than CUDA queues without waiting. */
            for (int o = 0; o < LENGTH(t.layouts) && p == RECURSIVE_BY_CLASSES; o++)
                t.layouts[o].storage = VARIABLE;
            check_behind_a_held_stream(&t, stream, inputs);
        }
    must(cudaFree(inputs));
}

static void check_factor_in(double *a)
{
    shoal_queue *q = main_stage()->queue;
    int *info = (int *)(a + 1);
    *a = 9;
    *info = UNSET;
    cr_expect_eq(shoal_potrf(q, SHOAL_LOWER, shoal_row_major(SHOAL_D, a, 1, 1, 1), info), SHOAL_OK,
                 "%s", shoal_queue_error(q));
    cr_assert_eq(shoal_queue_sync(q), SHOAL_OK);
    cr_expect_float_eq(*a, 3, 0x1p-49);
    cr_expect_eq(*info, 0);
}

Test(streams, pinned_and_managed_memory_serve_on_any_stream)
{
    take_new_stream();
    void *pinned = NULL;
    void *managed = NULL;
    must(cudaMallocHost(&pinned, 2 * sizeof(double)));
    must(cudaMallocManaged(&managed, 2 * sizeof(double), cudaMemAttachGlobal));
    check_factor_in(pinned);
    cr_assert_eq(shoal_queue_set_stream(main_stage()->queue, NULL), SHOAL_OK);
    check_factor_in(managed);
    must(cudaFreeHost(pinned));
    must(cudaFree(managed));
}

#endif
