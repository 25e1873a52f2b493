#include "tests/harness/stage.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

#ifdef SHOAL_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum { MAIN_SIZE = 208 << 20, ALIGNMENT = 256, GUARD_SIZE = 256, WORD = 4 };

/* A NaN as a float and as either half of a double; as a size or a pointer, far out of range. */
static const uint32_t guard_word = 0x7ff4a5a5;

static bool is_set_to(const char *variable, const char *value)
{
    const char *setting = getenv(variable);
    return setting && strcmp(setting, value) == 0;
}

shoal_backend backend_under_test(void)
{
    if (is_set_to("SHOAL_TEST_BACKEND", "cuda"))
        return SHOAL_CUDA;
    cr_assert(is_set_to("SHOAL_TEST_BACKEND", "cpu") || !getenv("SHOAL_TEST_BACKEND"),
              "SHOAL_TEST_BACKEND must be cpu or cuda");
    return SHOAL_CPU;
}

static bool is_emulated(void)
{
    return strstr(shoal_queue_device(main_stage()->queue), "emulated") != NULL;
}

bool on_real_gpu(void)
{
    return backend_under_test() == SHOAL_CUDA && !is_emulated();
}

bool reaches_host_memory(void)
{
    int reaches = backend_under_test() == SHOAL_CPU;
#ifdef SHOAL_WITH_CUDA
    if (on_real_gpu())
        cr_assert_eq(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, 0),
                     cudaSuccess);
#endif
    return reaches;
}

int by_scale(int full, int small)
{
    if (is_set_to("SHOAL_TEST_SCALE", "full"))
        return full;
    return is_set_to("SHOAL_TEST_SCALE", "small") || is_emulated() ? small : full;
}

void open_stage(stage *s, size_t capacity)
{
    /* Tests run side by side, so the oracle gains nothing from threads. */
    if (backend_under_test() == SHOAL_CUDA)
        omp_set_num_threads(1);
    *s = (stage){.before = malloc(capacity),
                 .after = malloc(capacity),
                 .permissions = malloc(capacity / WORD),
                 .capacity = capacity};
    cr_assert(s->before && s->after && s->permissions);
    const shoal_status status = shoal_queue_create(&s->queue, backend_under_test());
    cr_assert_eq(status, SHOAL_OK, "no queue: %s", shoal_status_string(status));
    cr_assert_eq(shoal_queue_alloc(s->queue, &s->allocation, capacity + ALIGNMENT), SHOAL_OK);
    s->slab = (char *)s->allocation + -(uintptr_t)s->allocation % ALIGNMENT;
}

static void free_images(stage *s)
{
    free(s->before);
    free(s->after);
    free(s->permissions);
}

void close_stage(stage *s)
{
    cr_expect_eq(shoal_queue_free(s->queue, s->allocation), SHOAL_OK);
    shoal_queue_destroy(s->queue);
    free_images(s);
}

/* The leak check would read through them, which takes longer than most tests. */
static void free_main_images(void)
{
    free_images(main_stage());
}

stage *main_stage(void)
{
    static stage s;
    if (!s.queue) {
        open_stage(&s, MAIN_SIZE);
        cr_assert_eq(atexit(free_main_images), 0);
    }
    return &s;
}

void clear_stage(stage *s)
{
    ASAN_UNPOISON_MEMORY_REGION(s->slab, s->used);
    s->used = 0;
}

char *reserve(stage *s, size_t bytes)
{
    const size_t start = s->used;
    s->used += GUARD_SIZE + bytes + -bytes % ALIGNMENT + GUARD_SIZE;
    cr_assert_leq(s->used, s->capacity, "the operands do not fit the stage");
    for (size_t at = start; at < s->used; at += WORD)
        memcpy(s->before + at, &guard_word, WORD);
    memset(s->permissions + start / WORD, GUARDED, (s->used - start) / WORD);
    return s->slab + start + GUARD_SIZE;
}

void *permit(stage *s, const void *address, size_t bytes, permission p)
{
    const size_t at = (size_t)((const char *)address - s->slab);
    for (size_t word = at / WORD; word < (at + bytes) / WORD; word++)
        s->permissions[word] = (char)p;
    return s->before + at;
}

void *put(stage *s, const void *data, size_t bytes, permission p)
{
    char *address = reserve(s, bytes);
    memcpy(permit(s, address, bytes, p), data, bytes);
    return address;
}

void overwrite(stage *s, const int *address, int value)
{
    *(int *)permit(s, address, sizeof(int), READ_ONLY) = value;
}

static void poison_guards(const stage *s)
{
    const size_t words = s->used / WORD;
    for (size_t first = 0, end = 0; first < words; first = end) {
        while (end < words && s->permissions[end] == s->permissions[first])
            end++;
        if (s->permissions[first] == GUARDED)
            ASAN_POISON_MEMORY_REGION(s->slab + first * WORD, (end - first) * WORD);
    }
}

void upload(stage *s)
{
    ASAN_UNPOISON_MEMORY_REGION(s->slab, s->used);
    cr_assert_eq(shoal_queue_copy(s->queue, s->slab, s->before, s->used), SHOAL_OK, "%s",
                 shoal_queue_error(s->queue));
    poison_guards(s);
}

shoal_status download(stage *s)
{
    ASAN_UNPOISON_MEMORY_REGION(s->slab, s->used);
    const shoal_status status = shoal_queue_copy(s->queue, s->after, s->slab, s->used);
    return status == SHOAL_OK ? shoal_queue_sync(s->queue) : status;
}

const void *downloaded(const stage *s, const void *address)
{
    return s->after + ((const char *)address - s->slab);
}

const char *first_trespass(const stage *s)
{
    const uint32_t *before = (const uint32_t *)s->before;
    const uint32_t *after = (const uint32_t *)s->after;
    for (size_t word = 0; word < s->used / WORD; word++)
        if (before[word] != after[word] && s->permissions[word] != WRITABLE)
            return s->slab + word * WORD;
    return NULL;
}

bool is_unchanged(const stage *s)
{
    return memcmp(s->before, s->after, s->used) == 0;
}
