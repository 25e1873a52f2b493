/* The device that the bench runs on, and what differs between a GPU and the CPU. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "bench/peers.h"
#include "bench/roster.h"

struct workload;

typedef struct {
    const char *peer_name;
    bool peer_takes_pointers;
    double launch_us;
    double least_us;         /* quick calls are repeated until they have taken this long in all */
    double enough_us;        /* and slow ones only until they have taken this long */
    bool fastest_run_counts; /* where other programs share the processor, and only ever add time */
    double single_speedup;   /* of the peak rate in single precision over that in double */

    /* Sizes that keep the device busy: a default batch, by its entries and its members, and the
     * batches whose copy and dgemm measure the device's rates. */
    int batch_entries, batch_members;
    int copy_mib, gemm_order, gemm_count;

    /* All in order with the queue's work. `stop_clock` waits, and returns microseconds. */
    void (*copy)(shoal_queue *, void *to, const void *from, size_t bytes);
    void (*start_clock)(shoal_queue *);
    double (*stop_clock)(shoal_queue *);
    bool (*run_peer)(const struct workload *, level, peer_way); /* false where it has none */

    /* NULL where the copy rate holds for every case. Otherwise it moves each operand through the
     * processor as its role says, and does nothing else. */
    void (*pass_over)(const struct workload *, level);

    /* NULL on the CPU. */
    void (*launch_nothing)(shoal_queue *);
} platform;

extern const platform cpu_platform;
extern const platform cuda_platform;

/* Does what the first calls of CUDA and cuBLAS do in any program. */
void start_cuda(void);

typedef struct {
    shoal_queue *queue;
    const platform *platform;
    void *memory; /* one block, which every case reuses */
    size_t capacity;
    double creation_us; /* of the queue, beyond those first calls */
} machine;

machine open_machine(shoal_backend kind);
void close_machine(machine *m);

/* Makes the block at least this large, losing its content. False if the device has too little. */
bool reserve_memory(machine *m, double bytes);

/* The members that make the case's footprint, or without one fill the device. */
int default_count(const machine *m, const bench_case *c);

#endif
