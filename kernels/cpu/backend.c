/* The CPU back end: its device, its memory, and its list of kernels. Every step is done by the time
 * it returns, so there is nothing to order or to wait for. */
#include "kernels/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long cache_size(int name, long usual_bytes)
{
    const long bytes = sysconf(name);
    return bytes > 0 ? bytes : usual_bytes;
}

static shoal_status open_device(device **d)
{
    cpu_device *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return SHOAL_OUT_OF_MEMORY;
    *cpu = (cpu_device){.device = {.backend = &cpu_backend, .name = "CPU"},
                        .cache_bytes = cache_size(_SC_LEVEL1_DCACHE_SIZE, 32 << 10),
                        .second_cache_bytes = cache_size(_SC_LEVEL2_CACHE_SIZE, 512 << 10)};
    *d = &cpu->device;
    return SHOAL_OK;
}

static void close_device(device *d)
{
    free(d);
}

static int enter(device *, outcome *)
{
    return 0;
}

static void leave(device *, int)
{
}

static void wait_for_nothing(device *, outcome *)
{
}

static void stay_in_order(call *, int)
{
}

static bool reaches(const device *, const void *)
{
    return true;
}

static void *allocate(device *, size_t bytes)
{
    void *memory = NULL;
    return bytes <= PTRDIFF_MAX && posix_memalign(&memory, CACHE_LINE, bytes) == 0 ? memory : NULL;
}

static void release(device *, void *memory, outcome *)
{
    free(memory);
}

static void *allocate_scratch(void *, size_t bytes, void *)
{
    return bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
}

static void release_scratch(void *, void *memory, void *)
{
    free(memory);
}

static void copy(device *, void *to, const void *from, size_t bytes, outcome *)
{
    memmove(to, from, bytes);
}

static void clear(device *, void *memory, size_t bytes, outcome *)
{
    memset(memory, 0, bytes);
}

static void sort(call *c, const sorting *s)
{
    const members *ms = &c->members;
    memset(s->bin_size, 0, BIN_COUNT * sizeof(int));
    for (int index = 0; index < ms->count; index++) {
        const int bin = classify_and_report(ms, s, index);
        s->bin[index] = larger(bin, -1);
        if (bin >= 0)
            s->rank[index] = s->bin_size[bin]++;
    }
    s->bin_end[BIN_COUNT] = 0;
    for (int bin = BIN_COUNT - 1; bin >= 0; bin--)
        s->bin_end[bin] = s->bin_end[bin + 1] + s->bin_size[bin];
    for (int index = 0; index < ms->count; index++)
        if (s->bin[index] >= 0)
            place(s, index, s->bin_end[s->bin[index] + 1] + s->rank[index]);
}

static const kernel *const kernels[] = {
    &cpu_copy,
    &cpu_pointers,
    &cpu_load_diagonal,
    &cpu_laswp,
    &cpu_check_diagonal,
    &cpu_invert_tau,
    &cpu_describe,
    &cpu_rescale,
    &cpu_extend,
    &cpu_add_entries,
    &cpu_blas_gemm,
    &cpu_columns_gemm,
    &cpu_columns_trsm,
    &cpu_columns_potrf,
    &cpu_columns_getrf_nopiv,
    &cpu_columns_getrf,
    &cpu_lanes_gemm,
    &cpu_lanes_trsm,
    &cpu_lanes_trmm,
    &cpu_lanes_potrf,
    &cpu_lanes_getrf_nopiv,
    &cpu_lanes_cov_solve,
    &cpu_lanes_getrf,
    &cpu_lanes_front_lu,
    &cpu_lanes_front_cholesky,
    &cpu_lanes_invert,
    &cpu_lanes_geqrf,
    &cpu_lanes_check_rank,
    &cpu_lanes_larft,
    &cpu_lanes_unmqr,
    &cpu_lanes_hetrd,
    &cpu_lanes_heev,
    &cpu_columns_latrd,
    &cpu_lapack_stedc,
    &cpu_hetrf,
    &cpu_lahef,
    &cpu_hetrs,
    &cpu_unravel,
    &cpu_divide_by_d,
    &cpu_inertia,
    &cpu_lascl_2x2,
    NULL,
};

const backend cpu_backend = {
    .kind = SHOAL_CPU,
    .kernels = kernels,
    .table = cpu_table,
    .open = open_device,
    .close = close_device,
    .enter = enter,
    .leave = leave,
    .sync = wait_for_nothing,
    .reaches = reaches,
    .allocate = allocate,
    .release = release,
    .pool = {.allocate = allocate_scratch, .release = release_scratch},
    .copy = copy,
    .clear = clear,
    .sort = sort,
    .spread = spread_over_threads,
    .branch = stay_in_order,
    .join = stay_in_order,
};
