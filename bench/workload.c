#include "bench/workload.h"

#include "bench/entries.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256, PADDING = 1 };

/* Where members lie. */

shape shape_of_member(const workload *w, int member)
{
    return w->orders ? shape_of_order(&w->c, w->orders[member]) : w->c.shape;
}

static placement layout_of(const workload *w, const storage *s, shape sizes)
{
    placement p = {.m = extent(sizes, s->rows), .n = extent(sizes, s->columns)};
    p.ld = larger(1, p.m + (w->c.variants & VARIANT_PADDED ? PADDING : 0));
    p.bytes = p.m > 0 ? (size_t)p.ld * (size_t)p.n * bytes_of(s->type) : 0;
    return p;
}

placement place_of(const workload *w, int x, int member)
{
    const storage *s = &w->x[x];
    placement p = layout_of(w, s, shape_of_member(w, member));
    p.data = s->data + (s->offsets ? s->offsets[member] : (size_t)member * p.bytes);
    return p;
}

static size_t index_of(const storage *s, int ld, int i, int j)
{
    return s->swapped ? (size_t)i * (size_t)ld + (size_t)j : (size_t)j * (size_t)ld + (size_t)i;
}

static void pack(const storage *s, matrix a, int ld, void *bytes)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            store_element(s->type, bytes, index_of(s, ld, i, j),
                          s->conjugated ? conj(*entry(a, i, j)) : *entry(a, i, j));
}

matrix unpacked(const workload *w, int x, int member, const void *bytes)
{
    const storage *s = &w->x[x];
    const placement p = place_of(w, x, member);
    const matrix a = s->swapped ? zero_matrix(p.n, p.m) : zero_matrix(p.m, p.n);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++) {
            const double complex value = load_element(s->type, bytes, index_of(s, p.ld, i, j));
            *entry(a, i, j) = s->conjugated ? conj(value) : value;
        }
    return a;
}

/* Sharing out the device's memory. */

static void describe_operand(workload *w, int x)
{
    const role *r = &w->c.routine->roles[x];
    const bool adjoint = w->c.variants & r->adjoint_in;
    const bool swapped = adjoint != ((w->c.variants & VARIANT_ROW_MAJOR) != 0);
    const size_t count = (size_t)w->c.count;
    storage *s = &w->x[x];
    *s = (storage){.present = true,
                   .type = operand_type(&w->c, x),
                   .rows = swapped ? r->columns : r->rows,
                   .columns = swapped ? r->rows : r->columns,
                   .swapped = swapped,
                   .conjugated = adjoint};
    if (!w->orders) {
        s->bytes = count * layout_of(w, s, w->c.shape).bytes;
        return;
    }
    s->offsets = host_array(count, sizeof(size_t));
    for (int b = 0; b < w->c.count; b++) {
        s->offsets[b] = s->bytes;
        s->bytes += layout_of(w, s, shape_of_member(w, b)).bytes;
    }
}

/* Without a base, it only adds up the bytes, in a double that no case overflows. */
typedef struct {
    char *base;
    double used;
} arena;

static void *take(arena *a, size_t bytes)
{
    char *piece = a->base ? a->base + (size_t)a->used : NULL;
    a->used += ceil((double)bytes / ALIGNMENT) * ALIGNMENT;
    return piece;
}

static double share_memory(workload *w, arena a, bool with_pointers)
{
    const size_t count = (size_t)w->c.count;
    size_t pool_bytes = 0;
    w->arguments.info = take(&a, count * sizeof(int));
    for (int x = 0; x < MAX_ROLES; x++) {
        storage *s = &w->x[x];
        if (!s->present)
            continue;
        s->data = take(&a, s->bytes);
        s->original = w->c.routine->roles[x].flow != INPUT ? take(&a, s->bytes) : NULL;
        s->pointers = with_pointers ? take(&a, count * sizeof(void *)) : NULL;
        s->ld = w->orders ? take(&a, count * sizeof(int)) : NULL;
        const size_t bytes = (size_t)pool_size(&w->c) * layout_of(w, s, w->c.shape).bytes;
        pool_bytes = bytes > pool_bytes ? bytes : pool_bytes;
    }
    if (w->orders) {
        w->device_orders = take(&a, count * sizeof(int));
        w->pool = take(&a, pool_bytes);
        w->pool_pointers = take(&a, count * sizeof(void *));
        w->pool_ld = take(&a, count * sizeof(int));
    }
    return a.used;
}

/* Filling it. */

static void record(workload *w, shoal_status status)
{
    if (status != SHOAL_OK && !*w->fault)
        snprintf(w->fault, sizeof w->fault, "%s", shoal_queue_error(w->machine->queue));
}

static void upload(workload *w, void *to, const void *from, size_t count, size_t size)
{
    record(w, shoal_queue_copy(w->machine->queue, to, from, count * size));
    record(w, shoal_queue_sync(w->machine->queue));
}

static void copy_on_device(const workload *w, void *to, const void *from, size_t bytes)
{
    w->machine->platform->copy(w->machine->queue, to, from, bytes);
}

/* Repeats the first `filled` bytes up to `total`, doubling them each time. */
static void repeat(const workload *w, char *data, size_t filled, size_t total)
{
    for (; filled < total; filled *= 2)
        copy_on_device(w, data + filled, data, total - filled < filled ? total - filled : filled);
}

/* The pool's members have the case's full shape, and NaN in their padding. Returns its bytes. */
static size_t upload_pool(workload *w, int x, char *to)
{
    const placement p = layout_of(w, &w->x[x], w->c.shape);
    const int members = pool_size(&w->c);
    char *pool = host_resize(NULL, (size_t)members, p.bytes);
#pragma omp parallel for if (p.bytes > 1 << 16)
    for (int b = 0; b < members; b++) {
        const matrix a = input_matrix(&w->c, x, b, w->c.shape);
        pack(&w->x[x], a, p.ld, memset(pool + (size_t)b * p.bytes, 0xFF, p.bytes));
        free_matrix(a);
    }
    upload(w, to, pool, (size_t)members, p.bytes);
    free(pool);
    return (size_t)members * p.bytes;
}

/* Writes each member's address and leading dimension: in the pool, or in the operand itself. */
static void upload_places(workload *w, int x, bool in_pool)
{
    const storage *s = &w->x[x];
    const size_t count = (size_t)w->c.count;
    const int pool_members = pool_size(&w->c);
    void **pointers = host_array(count, sizeof(void *));
    int *ld = host_array(count, sizeof(int));
    for (int b = 0; b < w->c.count; b++) {
        const placement p = in_pool ? layout_of(w, s, w->c.shape) : place_of(w, x, b);
        pointers[b] = in_pool ? w->pool + (size_t)(b % pool_members) * p.bytes : p.data;
        ld[b] = p.ld;
    }
    upload(w, in_pool ? w->pool_pointers : s->pointers, pointers, count, sizeof(void *));
    if (s->ld)
        upload(w, in_pool ? w->pool_ld : s->ld, ld, count, sizeof(int));
    free(pointers);
    free(ld);
}

static shoal_batch variable_batch(const workload *w, const storage *s, void **pointers,
                                  const int *ld)
{
    const routine *r = w->c.routine;
    return shoal_variable(s->type, pointers, follows_order(r, s->rows) ? w->device_orders : NULL,
                          follows_order(r, s->columns) ? w->device_orders : NULL, ld,
                          extent(w->c.shape, s->rows), extent(w->c.shape, s->columns), w->c.count);
}

static shoal_batch stored_batch(const workload *w, const storage *s)
{
    const placement p = layout_of(w, s, w->c.shape);
    if (w->orders)
        return variable_batch(w, s, s->pointers, s->ld);
    if (w->c.variants & VARIANT_POINTERS)
        return shoal_pointers(s->type, s->pointers, p.m, p.n, p.ld, w->c.count);
    return shoal_strided(s->type, s->data, p.m, p.n, p.ld, (int64_t)p.ld * p.n, w->c.count);
}

static void fill_operand(workload *w, int x)
{
    const storage *s = &w->x[x];
    const shoal_batch stored = stored_batch(w, s);
    w->arguments.x[x] = w->c.variants & VARIANT_ROW_MAJOR ? shoal_transpose(stored) : stored;
    if (s->pointers)
        upload_places(w, x, false);
    if (w->orders) {
        upload_pool(w, x, w->pool);
        upload_places(w, x, true);
        record(w, shoal_lacpy(w->machine->queue, SHOAL_FULL,
                              variable_batch(w, s, w->pool_pointers, w->pool_ld), stored));
    } else {
        repeat(w, s->data, upload_pool(w, x, s->data), s->bytes);
    }
    if (s->original)
        copy_on_device(w, s->original, s->data, s->bytes);
}

bool set_up_workload(workload *w, machine *m, const bench_case *c, bool with_peer)
{
    *w = (workload){.machine = m, .c = *c, .arguments = {m->queue, .is = options_of(c->variants)}};
    w->orders = member_orders(c->sizes, c->shape.n, w->c.count);
    for (int x = 0; x < MAX_ROLES; x++) {
        const role *r = &c->routine->roles[x];
        w->arguments.x[x] = shoal_none();
        if (r->flow != UNUSED && (r->only_in & ~(c->variants | (with_peer ? WITH_PEER : 0))) == 0)
            describe_operand(w, x);
    }

    const bool with_pointers = w->orders || (c->variants & VARIANT_POINTERS) ||
                               (with_peer && m->platform->peer_takes_pointers);
    const double bytes = share_memory(w, (arena){0}, with_pointers);
    if (!reserve_memory(m, bytes + ALIGNMENT)) {
        snprintf(w->fault, sizeof w->fault, "the device cannot spare the %.1f GB that it takes",
                 bytes / 1e9);
        return false;
    }
    share_memory(w, (arena){(char *)m->memory + -(uintptr_t)m->memory % ALIGNMENT, 0},
                 with_pointers);

    if (w->orders)
        upload(w, w->device_orders, w->orders, (size_t)w->c.count, sizeof(int));
    for (int x = 0; x < MAX_ROLES; x++)
        if (w->x[x].present)
            fill_operand(w, x);
    record(w, shoal_queue_sync(m->queue));
    return !*w->fault;
}

void free_workload(workload *w)
{
    free(w->orders);
    for (int x = 0; x < MAX_ROLES; x++)
        free(w->x[x].offsets);
}

/* Using it. */

void restore_workload(const workload *w)
{
    for (int x = 0; x < MAX_ROLES; x++)
        if (w->x[x].original)
            copy_on_device(w, w->x[x].data, w->x[x].original, w->x[x].bytes);
}

void spoil_info(const workload *w)
{
    static const int spoiled = SPOILED_INFO;
    (void)shoal_queue_copy(w->machine->queue, w->arguments.info, &spoiled, sizeof spoiled);
    repeat(w, (char *)w->arguments.info, sizeof spoiled, (size_t)w->c.count * sizeof spoiled);
}

peer_call peer_call_for(const workload *w, const peer_library *library, bool by_trsm)
{
    return (peer_call){.library = library,
                       .type = w->c.type,
                       .is = w->arguments.is,
                       .by_trsm = by_trsm,
                       .by_pointers = w->c.variants & VARIANT_POINTERS,
                       .count = w->c.count};
}

void aim_peer_call(peer_call *p, const workload *w, int member)
{
    for (int x = 0; x < MAX_ROLES; x++) {
        if (!w->x[x].present)
            continue;
        const placement at = place_of(w, x, member);
        p->x[x] =
            (peer_matrix){at.data, at.m, at.n, at.ld, (long long)at.ld * at.n, w->x[x].pointers};
    }
}
