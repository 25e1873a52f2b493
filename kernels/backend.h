/* The seam between the drivers and a back end. */
#ifndef KERNELS_BACKEND_H
#define KERNELS_BACKEND_H

#include "aux/members.h"
#include "aux/scratch.h"
#include "aux/tuning.h"
#include "kernels/sorting.h"
#include "kernels/tasks.h"

#include <shoal/queue.h>

/* What a queue holds of its back end, which extends this with state of its own. */
typedef struct device {
    const struct backend *backend;
    char name[256];
    const char *chip_table; /* rules that go before the back end's own, or NULL */
    void *stream;
    bool has_clusters;
    size_t round_bytes; /* on a GPU, the scratch for a size class's members in flight */
} device;

/* One public call on its way through the drivers. */
typedef struct call {
    device *device;
    const tuning *tuning;
    outcome *outcome;
    shoal_type type;
    int count; /* of the whole batch, so that a member's kernel does not depend on its share */
    int order; /* a bound on the orders in a size class */
    members members;
    scratch scratch;
    size_t product_scratch; /* the most that a product has taken: idle threads help with those */
    void *stream;           /* where kernels go now */
    bool follows_kernel;    /* one of this call has gone there */
    bool variable;          /* the members are a size class */
    bool rehearsal;         /* run nothing: only measure `scratch`, and find out `chained` */
    bool chained;           /* some member passes through more than one kernel */
} call;

/* Runs a task of kernels/tasks.h on the call's members. */
typedef void driver(call *c, const void *task);

/* Functions that return nothing record their errors in the outcome. */
typedef struct backend {
    shoal_backend kind;
    const kernel *const *kernels; /* ends with NULL */
    const char *table;

    shoal_status (*open)(device **d);
    void (*close)(device *d);

    /* Bracket every use of the functions below: `enter` makes the device current, and returns what
     * `leave` needs to restore the thread's own. */
    int (*enter)(device *d, outcome *o);
    void (*leave)(device *d, int previous);

    void (*sync)(device *d, outcome *o);
    bool (*reaches)(const device *d, const void *memory);
    void *(*allocate)(device *d, size_t bytes); /* NULL when it cannot */
    void (*release)(device *d, void *memory, outcome *o);
    shoal_allocator pool; /* its context is the device */

    /* In order with the kernels on the device's stream. */
    void (*copy)(device *d, void *to, const void *from, size_t bytes, outcome *o);
    void (*clear)(device *d, void *memory, size_t bytes, outcome *o);

    /* Sorts members 0 to count - 1, and reports for those that are not skipped. */
    void (*sort)(call *c, const sorting *s);

    /* Runs the driver on the call's members, whose operands take at most `footprint` bytes a
     * member: on all at once, or on a share in each thread. It is called in a rehearsal too. */
    void (*spread)(call *c, driver *run, const void *task, double footprint);

    /* Independent work may run side by side: `branch` sends what follows to the branch-th of them,
     * counting from 0, and `join` makes what follows wait for all. */
    void (*branch)(call *c, int branch);
    void (*join)(call *c, int branches);
} backend;

C_LINKAGE const backend cpu_backend;
C_LINKAGE const backend cuda_backend; /* without CUDA, only `open` is set, and it says so */

#endif
