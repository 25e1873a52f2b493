/* A stage is a queue on the back end under test, with a slab of its device's memory. A test lays
 * its operands out in a host image of the slab, uploads that, makes its calls, and downloads it.
 * Whatever the test has not permitted is a guard: it holds NaN and must come back unchanged, and
 * under AddressSanitizer even reading it is an error. */
#ifndef TESTS_HARNESS_STAGE_H
#define TESTS_HARNESS_STAGE_H

#include <shoal.h>

typedef enum { GUARDED, READ_ONLY, WRITABLE } permission;

typedef struct {
    shoal_queue *queue;
    void *allocation;
    char *slab;
    char *before, *after; /* host images */
    char *permissions;    /* one for each word of 4 bytes */
    size_t used, capacity;
} stage;

/* SHOAL_TEST_BACKEND is "cpu", the default, or "cuda". */
shoal_backend backend_under_test(void);

/* Whether the back end is neither the CPU nor the emulator, whose memory is the host's. */
bool on_real_gpu(void);

/* Whether the device can use ordinary host memory, as the CPU and some GPUs can. */
bool reaches_host_memory(void);

/* Chooses between a long list of cases and the short one that the emulator gets.
 * SHOAL_TEST_SCALE, "full" or "small", overrides the choice. */
int by_scale(int full, int small);

void open_stage(stage *s, size_t capacity);
void close_stage(stage *s);

/* The stage that a test uses unless it needs several. */
stage *main_stage(void);

void clear_stage(stage *s);

/* The device address of `bytes` more of the slab, aligned to 256 and between guards. */
char *reserve(stage *s, size_t bytes);

/* Permits the use of reserved memory, and returns its place in the image that is uploaded. */
void *permit(stage *s, const void *address, size_t bytes, permission p);

/* Reserves, permits and fills. */
void *put(stage *s, const void *data, size_t bytes, permission p);

/* Changes a read-only int that is already in the image. */
void overwrite(stage *s, const int *address, int value);

void upload(stage *s);

/* Returns the status of shoal_queue_sync. */
shoal_status download(stage *s);

/* The place of a device address in the downloaded image. */
const void *downloaded(const stage *s, const void *address);

/* The device address of the first word that changed without permission, or NULL. */
const char *first_trespass(const stage *s);

/* Whether the download is the upload, bit for bit. */
bool is_unchanged(const stage *s);

#endif
