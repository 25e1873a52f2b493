/* The kernels that do too little arithmetic to gain from lanes: they visit each element once. */
#include "kernels/cpu/elements.h"

#include "kernels/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

static char *address(member a, int i, int j)
{
    return advanced(a.data, i * a.row_stride + j * a.column_stride);
}

/* Part 0 of an element is its real part, and part 1 its imaginary one. */
static double get(shoal_type type, const void *element, int part)
{
    return real_type(type) == SHOAL_S ? ((const float *)element)[part]
                                      : ((const double *)element)[part];
}

static void put(shoal_type type, void *element, int part, double value)
{
    if (real_type(type) == SHOAL_S)
        ((float *)element)[part] = (float)value;
    else
        ((double *)element)[part] = value;
}

static inline void copy_run_of(size_t size, char *to, int64_t to_step, const char *from,
                               int64_t from_step, int count)
{
    for (int i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

/* Copies `count` elements. With a constant size, each memcpy is one move. */
static void copy_run(int size, char *to, int64_t to_step, const char *from, int64_t from_step,
                     int count)
{
    if (to_step == size && from_step == size)
        memcpy(to, from, (size_t)size * (size_t)count);
    else if (size == sizeof(float))
        copy_run_of(sizeof(float), to, to_step, from, from_step, count);
    else if (size == sizeof(double))
        copy_run_of(sizeof(double), to, to_step, from, from_step, count);
    else
        copy_run_of(2 * sizeof(double), to, to_step, from, from_step, count);
}

void copy_member(shoal_type type, shoal_uplo part, member from, bool conjugate, member to)
{
    if (llabs(to.row_stride) > llabs(to.column_stride)) {
        from = member_transpose(from);
        to = member_transpose(to);
        part = transposed_part(part);
    }
    for (int j = 0; j < to.n; j++) {
        const int first = part == SHOAL_LOWER ? j : 0;
        const int end = part == SHOAL_UPPER ? smaller(j + 1, to.m) : to.m;
        if (first >= end)
            return;
        copy_run(element_size(type), address(to, first, j), to.row_stride, address(from, first, j),
                 from.row_stride, end - first);
        if (conjugate && is_complex(type))
            for (int i = first; i < end; i++)
                put(type, address(to, i, j), 1, -get(type, address(to, i, j), 1));
    }
}

void weigh_rows(shoal_type type, member weights, member a)
{
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++) {
            const double weight = get(type, address(weights, i, 0), 0);
            char *x = address(a, i, j);
            put(type, x, 0, weight * get(type, x, 0));
            if (is_complex(type))
                put(type, x, 1, weight * get(type, x, 1));
        }
}

static member diagonal_of(member a)
{
    const int64_t stride = a.row_stride + a.column_stride;
    return (member){a.data, smaller(a.m, a.n), 1, stride, stride};
}

static void fill(shoal_type type, shoal_uplo part, shoal_scalar value, bool conjugate, member a)
{
    union {
        float singles[2];
        double doubles[2];
    } element;
    put(type, &element, 0, value.re);
    put(type, &element, 1, conjugate ? -value.im : value.im);
    copy_member(type, part, (member){.data = (char *)&element}, false, a);
}

void make_diagonal_real(shoal_type type, member a)
{
    if (is_complex(type))
        for (int j = 0; j < smaller(a.m, a.n); j++)
            put(type, address(a, j, j), 1, 0);
}

static void run_copy(call *c, const plan *p, const void *task)
{
    (void)p;
    const copying *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const member to = member_at(&t->to, position);
        if (is_present(&t->from)) {
            copy_member(c->type, t->part, member_at(&t->from, position),
                        t->from.conjugated != t->to.conjugated, to);
        } else {
            fill(c->type, t->part, t->off_diagonal, t->to.conjugated, to);
            fill(c->type, SHOAL_FULL, t->diagonal, t->to.conjugated, diagonal_of(to));
        }
    }
}

static void run_pointers(call *c, const plan *p, const void *task)
{
    (void)p;
    const addressing *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const member a = member_at(&t->a, position);
        t->pointers[index_at(&c->members, position)] = a.m > 0 && a.n > 0 ? a.data : NULL;
    }
}

static void run_load_diagonal(call *c, const plan *p, const void *task)
{
    (void)p;
    const diagonal_loading *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const member a = member_at(&t->a, position);
        double mean = 0; /* summed in shares, since the trace itself may overflow */
        for (int j = 0; j < a.n; j++)
            mean += get(c->type, address(a, j, j), 0) / a.n;
        const double delta = t->loading.relative * mean + t->loading.absolute;
        for (int j = 0; j < a.n; j++)
            put(c->type, address(a, j, j), 0, get(c->type, address(a, j, j), 0) + delta);
    }
}

const kernel cpu_copy = {.op = OP_COPY, .name = "elements", .parameters = {1}, .run = run_copy};

const kernel cpu_pointers = {
    .op = OP_POINTERS, .name = "elements", .parameters = {1}, .run = run_pointers};

const kernel cpu_load_diagonal = {
    .op = OP_LOAD_DIAGONAL, .name = "elements", .parameters = {1}, .run = run_load_diagonal};
