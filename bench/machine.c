#include "bench/machine.h"

#include "api/queue.h"
#include "bench/entries.h"

#include <cblas.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

enum { CHECKING_THREADS = 8, KEPT_HOST_BYTES = 1 << 30, LARGEST_HEAP_BLOCK = 32 << 20 };

static void prepare_host(bool on_gpu)
{
    /* BLAS is called inside parallel loops, where only its OpenMP build knows not to spread. */
    if (openblas_get_parallel() == OPENBLAS_THREAD)
        openblas_set_num_threads(1);
    if (on_gpu)
        omp_set_num_threads(smaller(omp_get_max_threads(), CHECKING_THREADS));
    /* Fresh pages for every checked matrix would cost more than the arithmetic on it. */
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, KEPT_HOST_BYTES);
    mallopt(M_ARENA_MAX, 1);
}

machine open_machine(shoal_backend kind)
{
    machine m = {.platform = &cpu_platform};
#ifdef SHOAL_WITH_CUDA
    if (kind != SHOAL_CPU)
        start_cuda();
#endif
    const double start = omp_get_wtime();
    const shoal_status status = shoal_queue_create(&m.queue, kind);
    m.creation_us = (omp_get_wtime() - start) * 1e6;
    if (status != SHOAL_OK) {
        note("cannot open the back end: %s",
             m.queue ? shoal_queue_error(m.queue) : shoal_status_string(status));
        shoal_queue_destroy(m.queue);
        exit(EXIT_REFUSED);
    }
#ifdef SHOAL_WITH_CUDA
    if (shoal_queue_backend(m.queue) == SHOAL_CUDA)
        m.platform = &cuda_platform;
#endif
    prepare_host(m.platform != &cpu_platform);
    return m;
}

void close_machine(machine *m)
{
    (void)shoal_queue_free(m->queue, m->memory);
    shoal_queue_destroy(m->queue);
}

bool reserve_memory(machine *m, double bytes)
{
    if (bytes <= (double)m->capacity)
        return true;
    /* The host grants more than it has, and then kills the process that uses it. */
    const double host_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes > (m->platform == &cpu_platform ? 0.75 * host_bytes : 0x1p60))
        return false;
    (void)shoal_queue_free(m->queue, m->memory);
    m->memory = NULL;
    const bool granted = shoal_queue_alloc(m->queue, &m->memory, (size_t)bytes) == SHOAL_OK;
    m->capacity = granted ? (size_t)bytes : 0;
    return granted;
}

static double mean_member_bytes(const bench_case *c)
{
    enum { SAMPLE = 4096 };
    if (c->sizes->kind == SIZES_FIXED)
        return member_bytes(c, c->shape);
    const int count = c->sizes->kind == SIZES_LISTED ? count_within(c->sizes, c->shape.n) : SAMPLE;
    member_size *drawn = drawn_members(c->sizes, c->shape.n, count);
    double bytes = 0;
    for (int b = 0; b < count; b++)
        bytes += member_bytes(c, shape_of_order(c, drawn[b].order));
    free(drawn);
    return bytes / count;
}

int default_count(const machine *m, const bench_case *c)
{
    const double most = c->sizes->kind == SIZES_FIXED ? INT_MAX : MAX_VARIABLE_COUNT;
    if (c->footprint_kib > 0)
        return (int)fmax(1, fmin(1024.0 * c->footprint_kib / mean_member_bytes(c), most));
    const int count = (int)(m->platform->batch_entries / largest_operand(c));
    return larger(1, smaller(count, m->platform->batch_members));
}
