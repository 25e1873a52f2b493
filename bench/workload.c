#include "bench/workload.h"

#include "bench/entries.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256, PADDING = 1, LARGEST_SMALL_FRONT = 1024 };

/* Where members lie. */

shape shape_of_member(const workload *w, int member)
{
    if (!w->members.orders)
        return w->c.shape;
    shape s = shape_of_order(&w->c, w->members.orders[member]);
    if (w->members.pivots)
        s.k = w->members.pivots[member];
    return s;
}

/* Pivots stay packed columns, which is how the peers take them. */
static bool is_laid_out(const workload *w, shoal_type type, unsigned variant)
{
    return type != SHOAL_INT && (w->c.variants & variant);
}

static placement layout_of(const workload *w, const storage *s, shape sizes)
{
    placement p = {.m = extent(sizes, s->rows), .n = extent(sizes, s->columns)};
    p.ld = larger(1, p.m + (is_laid_out(w, s->type, VARIANT_PADDED) ? PADDING : 0));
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

/* A column at a time: a copy of a large member would cost more in fresh pages than in work. */
static void pack_input(const workload *w, int x, int member, shape sizes, void *bytes)
{
    const storage *s = &w->x[x];
    const placement p = layout_of(w, s, sizes);
    const matrix column = zero_matrix(s->swapped ? p.n : p.m, 1);
    for (int j = 0; j < (s->swapped ? p.m : p.n); j++) {
        input_column(&w->c, x, member, j, column);
        for (int i = 0; i < column.m; i++)
            store_element(s->type, bytes, index_of(s, p.ld, i, j),
                          s->conjugated ? conj(column.entries[i]) : column.entries[i]);
    }
    free_matrix(column);
}

void unpack_column(const workload *w, int x, int member, const void *bytes, int j, matrix column)
{
    const storage *s = &w->x[x];
    const int ld = place_of(w, x, member).ld;
    for (int i = 0; i < column.m; i++) {
        const double complex value = load_element(s->type, bytes, index_of(s, ld, i, j));
        column.entries[i] = s->conjugated ? conj(value) : value;
    }
}

matrix unpacked(const workload *w, int x, int member, const void *bytes)
{
    const placement p = place_of(w, x, member);
    const matrix a = w->x[x].swapped ? zero_matrix(p.n, p.m) : zero_matrix(p.m, p.n);
    for (int j = 0; j < a.n; j++)
        unpack_column(w, x, member, bytes, j, column_of(a, j));
    return a;
}

/* Sharing out the device's memory. */

static void describe_operand(workload *w, int x)
{
    const role *r = &w->c.routine->roles[x];
    const bool adjoint = w->c.variants & r->adjoint_in;
    const shoal_type type = operand_type(&w->c, x);
    const bool swapped = adjoint != is_laid_out(w, type, VARIANT_ROW_MAJOR);
    const size_t count = (size_t)w->c.count;
    storage *s = &w->x[x];
    *s = (storage){.present = true,
                   .type = type,
                   .rows = swapped ? r->columns : r->rows,
                   .columns = swapped ? r->rows : r->columns,
                   .swapped = swapped,
                   .conjugated = adjoint};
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

/* Pivots depend on the member's order, so they cannot be cut from the pool. */
static void upload_each_member(workload *w, int x)
{
    const storage *s = &w->x[x];
    char *bytes = host_array(s->bytes, 1);
    for (int b = 0; b < w->c.count; b++)
        pack_input(w, x, b, shape_of_member(w, b), bytes + s->offsets[b]);
    upload(w, s->data, bytes, s->bytes, 1);
    free(bytes);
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

/* NULL where the members do not differ. */
static const int *device_extents(const workload *w, axis a, level l)
{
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
    if (w->members.orders && s->type == SHOAL_INT) {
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

bool set_up_workload(workload *w, machine *m, const bench_case *c, bool with_peer)
{
    *w = (workload){.machine = m, .c = *c, .members = roster_of(c)};
    if (c->routine->of_fronts && top_level(w->members).bounds.n > LARGEST_SMALL_FRONT)
        w->peer_omits = LARGEST_SMALL_FRONT;
    const unsigned variants = c->variants | (with_peer ? WITH_PEER : 0);
    for (int x = 0; x < MAX_ROLES; x++) {
        const role *r = &c->routine->roles[x];
        if (r->flow != UNUSED && (r->only_in & ~variants) == 0 && extent(c->shape, r->columns) > 0)
            describe_operand(w, x);
    }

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
        upload(w, w->device_orders, w->members.orders, (size_t)w->c.count, sizeof(int));
    if (w->members.pivots)
        upload(w, w->device_pivots, w->members.pivots, (size_t)w->c.count, sizeof(int));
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
        char *start = place_of(w, x, l.first).data;
        const placement last = place_of(w, x, l.first + l.count - 1);
        copy_on_device(w, start, s->original + (start - s->data),
                       (size_t)(last.data - start) + last.bytes);
    }
}

void spoil_info(const workload *w)
{
    static const int spoiled = SPOILED_INFO;
    (void)shoal_queue_copy(w->machine->queue, w->info, &spoiled, sizeof spoiled);
    repeat(w, (char *)w->info, sizeof spoiled, (size_t)w->c.count * sizeof spoiled);
}

peer_call peer_call_for(const workload *w, const peer_library *library, bool second_way)
{
    return (peer_call){.library = library,
                       .type = w->c.type,
                       .is = options_of(w->c.variants),
                       .second_way = second_way,
                       .by_pointers = w->c.variants & VARIANT_POINTERS,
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
