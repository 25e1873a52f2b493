#include "bench/workload.h"

#include "bench/entries.h"
#include "bench/storage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256, LARGEST_SMALL_FRONT = 1024 };

/* Sharing out the device's memory. */

static void describe_operand(workload *w, int x)
{
    const role *r = &w->c.routine->roles[x];
    const bool adjoint = all_variants(&w->c) & r->adjoint_in;
    const shoal_type type = operand_type(&w->c, x);
    const bool swapped = adjoint != is_laid_out(w, type, VARIANT_ROW_MAJOR);
    const size_t count = (size_t)w->c.count;
    storage *s = &w->x[x];
    *s = (storage){.present = true,
                   .type = type,
                   .rows = swapped ? r->columns : r->rows,
                   .columns = swapped ? r->rows : r->columns,
                   .swapped = swapped,
                   .conjugated = adjoint,
                   .reversed = all_variants(&w->c) & r->reversed_in};
    if (!w->members.orders) {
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
    w->info = take(&a, count * sizeof(int));
    for (int x = 0; x < MAX_ROLES; x++) {
        storage *s = &w->x[x];
        if (!s->present)
            continue;
        const role *r = &w->c.routine->roles[x];
        s->data = take(&a, s->bytes);
        s->original = r->flow != INPUT || r->spoiled_by_peer ? take(&a, s->bytes) : NULL;
        s->pointers = with_pointers ? take(&a, count * sizeof(void *)) : NULL;
        s->ld = w->members.orders ? take(&a, count * sizeof(int)) : NULL;
        const size_t bytes = (size_t)pool_size(&w->c) * layout_of(w, s, w->c.shape).bytes;
        pool_bytes = bytes > pool_bytes ? bytes : pool_bytes;
    }
    if (w->members.orders) {
        w->device_orders = take(&a, count * sizeof(int));
        w->device_orders_less_one = take(&a, count * sizeof(int));
        w->device_pivots = w->members.pivots ? take(&a, count * sizeof(int)) : NULL;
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
    for (int b = 0; b < members; b++)
        pack_input(w, x, b, w->c.shape, memset(pool + (size_t)b * p.bytes, 0xFF, p.bytes));
    upload(w, to, pool, (size_t)members, p.bytes);
    free(pool);
    return (size_t)members * p.bytes;
}

/* For an operand that depends on the member's order, and so cannot be cut from the pool. */
static void upload_each_member(workload *w, int x)
{
    const storage *s = &w->x[x];
    char *bytes = host_array(s->bytes, 1);
#pragma omp parallel for schedule(guided)
    for (int b = 0; b < w->c.count; b++)
        pack_input(w, x, b, shape_of_member(w, b), bytes + s->offsets[b]);
    upload(w, s->data, bytes, s->bytes, 1);
    free(bytes);
}

/* Only copies of one member of the pool change places, so the input of each place stays the same,
 * and so does its output. */
static void shuffle(void **pointers, int count, int pool_members)
{
    uint64_t state = 1;
    for (int b = count - 1; b >= pool_members; b--) {
        const int copies = b / pool_members + 1;
        const int other = b - pool_members * (int)(draw(&state) * copies);
        void *kept = pointers[b];
        pointers[b] = pointers[other];
        pointers[other] = kept;
    }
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
    if (!w->members.orders && (w->c.variants & VARIANT_POINTERS))
        shuffle(pointers, w->c.count, pool_members);
    upload(w, in_pool ? w->pool_pointers : s->pointers, pointers, count, sizeof(void *));
    if (s->ld)
        upload(w, in_pool ? w->pool_ld : s->ld, ld, count, sizeof(int));
    free(pointers);
    free(ld);
}

/* NULL where the members do not differ. */
static const int *device_extents(const workload *w, axis a, level l)
{
    if (a == AXIS_M_LESS_ONE)
        return w->device_orders_less_one + l.first;
    if (follows_order(w->c.routine, a))
        return w->device_orders + l.first;
    return a == AXIS_K && w->device_pivots ? w->device_pivots + l.first : NULL;
}

static shoal_batch variable_batch(const workload *w, const storage *s, void **pointers,
                                  const int *ld, level l)
{
    return shoal_variable(s->type, pointers + l.first, device_extents(w, s->rows, l),
                          device_extents(w, s->columns, l), ld + l.first, extent(l.bounds, s->rows),
                          extent(l.bounds, s->columns), l.count);
}

static shoal_batch stored_batch(const workload *w, const storage *s, level l)
{
    if (w->members.orders)
        return variable_batch(w, s, s->pointers, s->ld, l);
    const placement p = layout_of(w, s, w->c.shape);
    if (w->c.variants & VARIANT_POINTERS)
        return shoal_pointers(s->type, s->pointers, p.m, p.n, p.ld, w->c.count);
    return shoal_strided(s->type, s->data, p.m, p.n, p.ld, (int64_t)p.ld * p.n, w->c.count);
}

static void fill_operand(workload *w, int x)
{
    const storage *s = &w->x[x];
    if (s->pointers)
        upload_places(w, x, false);
    if (w->members.orders &&
        (s->type == SHOAL_INT || s->reversed || is_derived(&w->c.routine->roles[x]))) {
        upload_each_member(w, x);
    } else if (w->members.orders) {
        const level all = {0, w->c.count, w->c.shape};
        upload_pool(w, x, w->pool);
        upload_places(w, x, true);
        record(w, shoal_lacpy(w->machine->queue, SHOAL_FULL,
                              variable_batch(w, s, w->pool_pointers, w->pool_ld, all),
                              stored_batch(w, s, all)));
    } else {
        repeat(w, s->data, upload_pool(w, x, s->data), s->bytes);
    }
    if (s->original)
        copy_on_device(w, s->original, s->data, s->bytes);
}

static void upload_sizes(workload *w)
{
    const size_t count = (size_t)w->c.count;
    int *less_one = host_array(count, sizeof(int));
    for (int b = 0; b < w->c.count; b++)
        less_one[b] = extent(shape_of_member(w, b), AXIS_M_LESS_ONE);
    upload(w, w->device_orders, w->members.orders, count, sizeof(int));
    upload(w, w->device_orders_less_one, less_one, count, sizeof(int));
    if (w->members.pivots)
        upload(w, w->device_pivots, w->members.pivots, count, sizeof(int));
    free(less_one);
}

bool set_up_workload(workload *w, machine *m, const bench_case *c, bool with_peer)
{
    *w = (workload){.machine = m, .c = *c, .members = roster_of(c)};
    if (c->routine->of_fronts && top_level(w->members).bounds.n > LARGEST_SMALL_FRONT)
        w->peer_omits = LARGEST_SMALL_FRONT;
    for (int x = 0; x < MAX_ROLES; x++)
        if (has_operand(c, x, with_peer ? WITH_PEER : 0))
            describe_operand(w, x);

    const bool with_pointers = w->members.orders || (c->variants & VARIANT_POINTERS) ||
                               (with_peer && m->platform->peer_takes_pointers);
    const double bytes = share_memory(w, (arena){0}, with_pointers);
    if (!reserve_memory(m, bytes + ALIGNMENT)) {
        snprintf(w->fault, sizeof w->fault, "the device cannot spare the %.1f GB that it takes",
                 bytes / 1e9);
        return false;
    }
    share_memory(w, (arena){(char *)m->memory + -(uintptr_t)m->memory % ALIGNMENT, 0},
                 with_pointers);

    if (w->members.orders)
        upload_sizes(w);
    for (int x = 0; x < MAX_ROLES; x++)
        if (w->x[x].present)
            fill_operand(w, x);
    record(w, shoal_queue_sync(m->queue));
    return !*w->fault;
}

void free_workload(workload *w)
{
    free_roster(w->members);
    for (int x = 0; x < MAX_ROLES; x++)
        free(w->x[x].offsets);
}

/* Using it. */

arguments arguments_for(const workload *w, level l)
{
    arguments a = {.queue = w->machine->queue,
                   .variants = all_variants(&w->c),
                   .is = options_of(w->c.variants),
                   .pivots = w->device_pivots ? w->device_pivots + l.first : NULL,
                   .max_pivots = l.bounds.k,
                   .info = w->info + l.first};
    for (int x = 0; x < MAX_ROLES; x++) {
        const storage *s = &w->x[x];
        a.x[x] = s->present ? stored_batch(w, s, l) : shoal_none();
        if (s->present && is_laid_out(w, s->type, VARIANT_ROW_MAJOR))
            a.x[x] = shoal_transpose(a.x[x]);
    }
    return a;
}

void restore_level(const workload *w, level l)
{
    for (int x = 0; x < MAX_ROLES; x++) {
        const storage *s = &w->x[x];
        if (!s->original)
            continue;
        const placement all = place_of_level(w, x, l);
        copy_on_device(w, all.data, s->original + (all.data - s->data), all.bytes);
    }
}

void spoil_info(const workload *w)
{
    static const int spoiled = SPOILED_INFO;
    (void)shoal_queue_copy(w->machine->queue, w->info, &spoiled, sizeof spoiled);
    repeat(w, (char *)w->info, sizeof spoiled, (size_t)w->c.count * sizeof spoiled);
}

peer_call peer_call_for(const workload *w, const peer_library *library, peer_way way)
{
    return (peer_call){.library = library,
                       .type = w->c.type,
                       .is = options_of(w->c.variants),
                       .variants = all_variants(&w->c),
                       .second_way = way.second,
                       .count = w->c.count};
}

void aim_peer_call(peer_call *p, const workload *w, int member)
{
    p->pivots = shape_of_member(w, member).k;
    for (int x = 0; x < MAX_ROLES; x++) {
        if (!w->x[x].present)
            continue;
        const placement at = place_of(w, x, member);
        p->x[x] =
            (peer_matrix){at.data, at.m, at.n, at.ld, (long long)at.ld * at.n, w->x[x].pointers};
    }
}
