/* The operands of a case, on the device. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench/machine.h"
#include "bench/matrix.h"
#include "bench/peers.h"
#include "bench/roster.h"

/* One operand. Its members are column-major, and lie end to end. */
typedef struct {
    bool present;
    shoal_type type;
    axis rows, columns;                 /* as they lie in memory */
    bool swapped, conjugated, reversed; /* how memory differs from the plain case */
    size_t *offsets;                    /* of a variable batch's members, in bytes; on the host */
    size_t bytes;

    char *data;
    char *original; /* what restores `data`; NULL for an input */
    void **pointers;
    int *ld;
} storage;

/* Where a member lies. */
typedef struct {
    char *data;
    int m, n, ld;
    size_t bytes;
} placement;

typedef struct workload {
    machine *machine;
    bench_case c;
    roster members;
    int peer_omits; /* the peer takes only the members above this order */
    storage x[MAX_ROLES];
    int *info;
    char fault[MESSAGE_SIZE]; /* why it could not be set up */

    /* On the device, for a variable batch: its sizes, and the pool that it is cut from. */
    int *device_orders, *device_orders_less_one, *device_pivots;
    char *pool;
    void **pool_pointers;
    int *pool_ld;
} workload;

/* Overwrites the machine's memory. Whether it succeeds or not, free_workload ends it. */
bool set_up_workload(workload *w, machine *m, const bench_case *c, bool with_peer);
void free_workload(workload *w);

arguments arguments_for(const workload *w, level l);

/* Enqueues the copies that undo a call. */
void restore_level(const workload *w, level l);

/* Sets `info` to a value that no routine gives. */
enum { SPOILED_INFO = -99 };
void spoil_info(const workload *w);

shape shape_of_member(const workload *w, int member);
placement place_of(const workload *w, int x, int member);

/* Only its address and its bytes, which are those of all its members. */
placement place_of_level(const workload *w, int x, level l);

/* Whether operand `x` is there, and not for the peer alone. */
bool is_shoals(const workload *w, int x);

/* Operand `x` as the plain case has it, from a copy of the member's bytes. The caller frees it. */
matrix unpacked(const workload *w, int x, int member, const void *bytes);
void unpack_column(const workload *w, int x, int member, const void *bytes, int j, matrix column);

/* A peer's call without its matrices, and then the matrices that start at a member. */
peer_call peer_call_for(const workload *w, const peer_library *library, peer_way way);
void aim_peer_call(peer_call *p, const workload *w, int member);

#endif
