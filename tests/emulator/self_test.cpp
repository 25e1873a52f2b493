/* The emulator computes what a GPU would, and shows the mistakes that it is there to show. */
#include <cuda_runtime.h>

#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr unsigned ALL = ~0U;

template <typename Kernel, typename... Arguments>
static cudaError_t run(Kernel kernel, int blocks, int threads, size_t shared,
                       Arguments... arguments)
{
    const cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), shared, nullptr, nullptr, 0};
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

static double *shared_doubles()
{
    return reinterpret_cast<double *>(emulated_shared_memory());
}

/* Runs two warps with 64 bytes of shared memory, in a process of their own. */
static void expect_death(void (*kernel)(), const char *message)
{
    FILE *log = tmpfile();
    cr_assert(log);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(log), STDERR_FILENO);
        run(kernel, 1, 64, 64);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    char text[1024] = "";
    cr_assert_eq(fseek(log, 0, SEEK_SET), 0);
    cr_expect(status != 0 && fread(text, 1, sizeof text - 1, log) > 0 && strstr(text, message),
              "expected \"%s\", got \"%s\"", message, text);
    fclose(log);
}

enum fence { NO_FENCE, WARP_FENCE, BLOCK_FENCE };

/* Thread 0 reads what thread `writer` writes. */
__global__ static void pass_on(unsigned writer, fence between, int *received)
{
    if (threadIdx.x == writer)
        *shared_doubles() = 1;
    if (between == WARP_FENCE)
        __syncwarp();
    if (between == BLOCK_FENCE)
        __syncthreads();
    if (threadIdx.x == 0 && *shared_doubles() == 1)
        atomicAdd(received, 1);
}

static int received_of_100(unsigned writer, fence between)
{
    int received = 0;
    run(pass_on, 100, 96, sizeof(double), writer, between, &received);
    return received;
}

Test(emulator, shows_a_missing_barrier)
{
    cr_expect_eq(received_of_100(32, BLOCK_FENCE), 100);
    const int by_luck = received_of_100(32, WARP_FENCE);
    cr_expect(by_luck > 0 && by_luck < 100);
}

Test(emulator, shows_a_missing_warp_barrier)
{
    cr_expect_eq(received_of_100(1, WARP_FENCE), 100);
    const int by_luck = received_of_100(1, NO_FENCE);
    cr_expect(by_luck > 0 && by_luck < 100);
}

struct tiles {
    double a[16][4], b[4][8], c[16][8];
};

__global__ static void multiply_add(tiles *x)
{
    const unsigned g = threadIdx.x / 4, t = threadIdx.x % 4;
    const double a[] = {x->a[g][t], x->a[g + 8][t]};
    double *top = &x->c[g][2 * t], *bottom = &x->c[g + 8][2 * t];
    double c[] = {top[0], top[1], bottom[0], bottom[1]};
    emulated_mma(c, a, &x->b[t][g]);
    memcpy(top, &c[0], 2 * sizeof(double));
    memcpy(bottom, &c[2], 2 * sizeof(double));
}

Test(emulator, mma_is_a_matrix_product)
{
    tiles before;
    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 8; j++) {
            before.a[i][j % 4] = 8 * i + j;
            before.b[i % 4][j] = i * i - 17 * j;
            before.c[i][j] = 100 * i - j;
        }
    tiles after = before;
    run(multiply_add, 1, 32, 0, &after);
    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 8; j++) {
            double sum = before.c[i][j];
            for (int k = 0; k < 4; k++)
                sum += before.a[i][k] * before.b[k][j];
            cr_assert_eq(after.c[i][j], sum, "at (%d, %d)", i, j);
        }
}

__global__ static void use_collectives()
{
    const int lane = threadIdx.x % 32;
    const struct {
        double re, im;
    } z = {1.0 * lane, -1.0 * lane};
    cr_expect_eq(__shfl_sync(ALL, lane, 11, 8), lane - lane % 8 + 3);
    cr_expect_eq(__shfl_xor_sync(ALL, z, 5).im, -(lane ^ 5));
    cr_expect_eq(__ballot_sync(ALL, lane % 4 == 1), 0x22222222U);
    cr_expect(__any_sync(ALL, lane == 7) && !__all_sync(ALL, lane != 7));
    cr_expect_eq(__match_any_sync(ALL, lane / 8), 0xFFU << (lane - lane % 8));
    cr_expect_eq(__reduce_max_sync(ALL, 3 - lane), 3);
    cr_expect_eq(__reduce_max_sync(ALL, 3U - lane), ~0U);
}

Test(emulator, collectives_give_cudas_results)
{
    cr_expect_eq(run(use_collectives, 1, 64, 0), cudaSuccess);
}

__global__ static void copy_in_two_groups()
{
    const double source = 7;
    double *s = shared_doubles();
    s[0] = s[1] = 1;
    emulated_copy_async(&s[0], &source, sizeof source, true);
    emulated_commit_copies();
    emulated_copy_async(&s[1], nullptr, sizeof source, false);
    emulated_commit_copies();
    cr_expect(isnan(s[0]) && isnan(s[1]));
    emulated_wait_copies(1);
    cr_expect(s[0] == 7 && isnan(s[1]));
    emulated_wait_copies(0);
    cr_expect(s[0] == 7 && s[1] == 0);
}

Test(emulator, copies_land_only_at_their_wait)
{
    cr_expect_eq(run(copy_in_two_groups, 1, 1, 2 * sizeof(double)), cudaSuccess);
}

__global__ static void do_nothing()
{
}

Test(emulator, refuses_launches_beyond_the_limits)
{
    const cudaFuncAttribute limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cr_expect_eq(run(do_nothing, 0, 32, 0), cudaErrorInvalidConfiguration);
    cr_expect_eq(run(do_nothing, 1, 1025, 0), cudaErrorInvalidConfiguration);
    cr_expect_eq(run(do_nothing, 1, 32, 49 << 10), cudaErrorInvalidValue);
    cr_expect_eq(cudaFuncSetAttribute(do_nothing, limit, 228 << 10), cudaErrorInvalidValue);
    cr_expect_eq(cudaFuncSetAttribute(do_nothing, limit, 227 << 10), cudaSuccess);
    cr_expect_eq(run(do_nothing, 1, 1024, 227 << 10), cudaSuccess);
}

__global__ static void shuffle_in_half_a_warp()
{
    if (threadIdx.x < 16)
        __shfl_sync(ALL, 0, 0);
    __syncthreads();
}

__global__ static void wait_at_two_barriers()
{
    if (threadIdx.x < 32)
        __syncthreads();
    __syncthreads();
}

Test(emulator, reports_threads_that_wait_in_different_places)
{
    expect_death(shuffle_in_half_a_warp, "deadlock");
    expect_death(wait_at_two_barriers, "deadlock");
}

/* Block b reads what block 1 - b has written, with that many of the two barriers that it needs. */
__global__ static void swap_in_cluster(double *seen, int barriers)
{
    *shared_doubles() = blockIdx.x;
    if (barriers > 0)
        emulated_sync_cluster();
    seen[blockIdx.x] = *static_cast<double *>(emulated_in_block(shared_doubles(), 1 - blockIdx.x));
    if (barriers > 1)
        emulated_sync_cluster();
}

Test(emulator, blocks_see_each_others_memory_only_between_their_clusters_barriers)
{
    cudaLaunchAttribute pair = {cudaLaunchAttributeClusterDimension, {.clusterDim = {2, 1, 1}}};
    const cudaLaunchConfig_t config = {dim3(2), dim3(1), sizeof(double), nullptr, &pair, 1};
    for (int barriers = 0; barriers <= 2; barriers++) {
        double seen[2] = {};
        if (cudaLaunchKernelEx(&config, swap_in_cluster, &seen[0], barriers) != cudaSuccess)
            cr_skip_test("this chip has no clusters");
        cr_expect_eq(seen[0] == 1 && seen[1] == 0, barriers == 2);
    }
}

__global__ static void write_past_shared_memory()
{
    shared_doubles()[8] = 0;
}

__global__ static void copy_from_past_an_array()
{
    static const double array[2] = {};
    emulated_copy_async(shared_doubles(), &array[2], sizeof(double), true);
}

__global__ static void copy_misaligned()
{
    emulated_copy_async(shared_doubles() + 1, nullptr, 16, false);
}

Test(emulator, reports_bad_addresses)
{
    expect_death(write_past_shared_memory, "heap-buffer-overflow");
    expect_death(copy_from_past_an_array, "global-buffer-overflow");
    expect_death(copy_misaligned, "misaligned");
}
