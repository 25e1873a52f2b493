/* A queue says where calls run, and in what order. Use a queue from one thread at a time; threads
 * with a queue each do not interfere. */
#ifndef SHOAL_QUEUE_H
#define SHOAL_QUEUE_H

#include <shoal/batch.h>

#include <stddef.h>

typedef struct shoal_queue shoal_queue;

typedef enum { SHOAL_AUTO, SHOAL_CPU, SHOAL_CUDA } shoal_backend;

/* Makes a queue. A CUDA queue stays on the device that is current now, and starts with a stream of
 * its own. SHOAL_AUTO takes the GPU where one can be used, and else the CPU, where each call
 * returns when it is done. On failure *queue is NULL, and shoal_status_string says why.
 *
 * The new queue then loads the tuning file that the environment variable SHOAL_TUNING names, if
 * any, and passes over one for another device. A file that is unreadable or malformed is the one
 * failure that leaves a queue, on the built-in table: shoal_queue_error gives the cause and the
 * line. So destroy *queue whatever the status. */
SHOAL_API shoal_status shoal_queue_create(shoal_queue **queue, shoal_backend kind);

/* Waits for the queue's work and frees it. NULL is allowed. */
SHOAL_API void shoal_queue_destroy(shoal_queue *queue);

/* SHOAL_CPU or SHOAL_CUDA. */
SHOAL_API shoal_backend shoal_queue_backend(const shoal_queue *queue);

/* The name of the queue's device, such as "NVIDIA H200" or "CPU". It lasts as long as the queue. */
SHOAL_API const char *shoal_queue_device(const shoal_queue *queue);

/* Puts the rules of a tuning file, as `shoal-bench tune` writes it, before the built-in ones, in
 * place of those of any earlier file; NULL leaves only the built-in ones. Returns SHOAL_UNSUPPORTED
 * if the file is for other devices only, and SHOAL_INVALID_ARGUMENT if it is unreadable, malformed
 * or of a newer format. The queue then stays as it was. Rules can change the rounding of results,
 * and the scratch that a call takes. */
SHOAL_API shoal_status shoal_queue_load_tuning(shoal_queue *queue, const char *path);

/* Waits for the work on the queue's current stream. Returns SHOAL_MEMBER_FAILED if, since the last
 * sync, a member failed or was skipped in a call that had no `info` to say so. */
SHOAL_API shoal_status shoal_queue_sync(shoal_queue *queue);

/* The message of the queue's latest error, or "". The next error overwrites it. */
SHOAL_API const char *shoal_queue_error(const shoal_queue *queue);

/* Sends later calls to `stream`, a cudaStream_t of the queue's device that stays the caller's and
 * lives until the queue leaves it; NULL is CUDA's default stream. A CPU queue ignores it. */
SHOAL_API shoal_status shoal_queue_set_stream(shoal_queue *queue, void *stream);

/* The current cudaStream_t; NULL for a CPU queue. */
SHOAL_API void *shoal_queue_stream(const shoal_queue *queue);

/* A source of scratch memory on the queue's device, of any alignment and content. A call allocates
 * at most once, before it changes anything, and releases before it returns, when the work that
 * uses the memory may still be waiting in `stream`. `allocate` returns NULL when it cannot. */
typedef struct {
    void *(*allocate)(void *context, size_t bytes, void *stream);
    void (*release)(void *context, void *memory, void *stream);
    void *context;
} shoal_allocator;

/* Takes scratch from a copy of `allocator`; with NULL, from the queue's own pool again. */
SHOAL_API shoal_status shoal_queue_set_allocator(shoal_queue *queue,
                                                 const shoal_allocator *allocator);

/* Enters query mode, and sets *bytes to 0; NULL leaves the mode. In it, routines check their sizes
 * but not their pointers, run nothing, and raise *bytes to the scratch that they would allocate. */
SHOAL_API shoal_status shoal_queue_query(shoal_queue *queue, size_t *bytes);

/* Memory on the queue's device, for programs that include no CUDA header. Zero bytes give NULL.
 * shoal_queue_free waits for work that may use the memory, and allows NULL. */
SHOAL_API shoal_status shoal_queue_alloc(shoal_queue *queue, void **memory, size_t bytes);
SHOAL_API shoal_status shoal_queue_free(shoal_queue *queue, void *memory);

/* Copies between any two of host and device memory, in order with the queue's other work. Call
 * shoal_queue_sync before reading the destination or changing the source on the host. */
SHOAL_API shoal_status shoal_queue_copy(shoal_queue *queue, void *to, const void *from,
                                        size_t bytes);

/* Writes the address of each member's element (0, 0) to `pointers`, a T *[count] on the queue's
 * device, as cuBLAS and cuSOLVER take it. An empty member gets NULL. */
SHOAL_API shoal_status shoal_displace_pointers(shoal_queue *queue, shoal_batch A, void *pointers);

#endif
