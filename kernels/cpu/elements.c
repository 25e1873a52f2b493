/* The kernels that do too little arithmetic to gain from lanes: they visit each element once. */
#include "kernels/cpu/elements.h"

#include "kernels/cpu/cpu.h"
#include "kernels/description.h"
#include "kernels/scaling.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void run_copy(call *c, const plan *, const void *task)
{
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

static void run_pointers(call *c, const plan *, const void *task)
{
    const addressing *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const member a = member_at(&t->a, position);
        t->pointers[index_at(&c->members, position)] = a.m > 0 && a.n > 0 ? a.data : NULL;
    }
}

static void run_load_diagonal(call *c, const plan *, const void *task)
{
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

/* With a constant size, each memcpy is one move. A row is exchanged even with itself, which costs
 * less than a mispredicted branch. */
static inline void exchange_strip(size_t size, const exchange *t, member a, member ipiv)
{
    const int count = smaller(a.m, ipiv.m) - t->first, step = t->backward ? -1 : 1;
    const int64_t origin = (int64_t)t->origin + 1;
    for (int done = 0, i = t->backward ? t->first + count - 1 : t->first; done < count;
         done++, i += step) {
        const int64_t other = *integer_at(&ipiv, i) - origin;
        if (other < 0 || other >= a.m)
            continue;
        for (int j = 0; j < a.n; j++) {
            double held[2][2];
            memcpy(held[0], address(a, i, j), size);
            memcpy(held[1], address(a, (int)other, j), size);
            memcpy(address(a, i, j), held[1], size);
            memcpy(address(a, (int)other, j), held[0], size);
        }
    }
}

[[gnu::always_inline]] static inline void exchange_rows_of(size_t size, const members *ms,
                                                           const exchange t)
{
    enum { STRIP = 8 }; /* columns that stay in the cache through all the exchanges */
    for (int position = -1; next_member(ms, &position);) {
        const member a = member_at(&t.a, position), ipiv = member_at(&t.ipiv, position);
        if (a.n == 1) {
            exchange_strip(size, &t, (member){a.data, a.m, 1, a.row_stride, 0}, ipiv);
            continue;
        }
        const int width = llabs(a.row_stride) < llabs(a.column_stride) ? STRIP : a.n;
        for (int j = 0; j < a.n; j += smaller(width, a.n - j))
            exchange_strip(size, &t, member_block(a, 0, j, a.m, width), ipiv);
    }
}

static void run_laswp(call *c, const plan *, const void *task)
{
    const exchange *t = task;
    if (c->type == SHOAL_S)
        exchange_rows_of(sizeof(float), &c->members, *t);
    else if (c->type == SHOAL_Z)
        exchange_rows_of(2 * sizeof(double), &c->members, *t);
    else
        exchange_rows_of(sizeof(double), &c->members, *t);
}

/* Counts from 1; 0 if there is none. */
static int first_zero(shoal_type type, member column)
{
    for (int i = 0; i < column.m; i++) {
        const char *x = address(column, i, 0);
        if (get(type, x, 0) == 0 && (!is_complex(type) || get(type, x, 1) == 0))
            return i + 1;
    }
    return 0;
}

static void run_check_diagonal(call *c, const plan *, const void *task)
{
    const triangle *t = task;
    for (int position = -1; next_member(&c->members, &position);)
        report(&c->members, index_at(&c->members, position),
               first_zero(c->type, diagonal_of(member_at(&t->a, position))), 0);
}

static void invert_element(shoal_type type, const char *from, bool conjugate, char *to)
{
    const double im = is_complex(type) ? get(type, from, 1) : 0;
    const double complex x = CMPLX(get(type, from, 0), conjugate ? -im : im);
    const double complex inverse = x == 0 ? INFINITY : 1 / x;
    put(type, to, 0, creal(inverse));
    if (is_complex(type))
        put(type, to, 1, cimag(inverse));
}

static void run_invert_tau(call *c, const plan *, const void *task)
{
    const block_triangle *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const member tau = member_at(&t->tau, position), to = member_at(&t->t, position);
        for (int i = 0; i < to.n; i++)
            invert_element(c->type, address(tau, i, 0), t->tau.conjugated != t->t.conjugated,
                           address(to, i, i));
    }
}

static double largest_part(shoal_type type, shoal_uplo uplo, member a)
{
    double size = 0;
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            for (int part = 0; in_part(uplo, i, j) && part <= is_complex(type); part++) {
                const double x = fabs(get(type, address(a, i, j), part));
                size = x > size ? x : size;
            }
    return size;
}

static void run_rescale(call *c, const plan *, const void *task)
{
    const rescaling *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const member a = member_at(&t->a, position);
        double *stored = (double *)member_at(&t->factor, position).data;
        if (t->step == FIND_FACTOR)
            *stored = safe_factor(real_type(c->type) == SHOAL_S, largest_part(c->type, t->part, a));
        const double factor = t->step == DIVIDE_BY_FACTOR ? 1 / *stored : *stored;
        for (int j = 0; factor != 1 && j < a.n; j++)
            for (int i = 0; i < a.m; i++)
                for (int part = 0; in_part(t->part, i, j) && part <= is_complex(c->type); part++)
                    put(c->type, address(a, i, j), part,
                        factor * get(c->type, address(a, i, j), part));
    }
}

static void run_describe(call *c, const plan *, const void *task)
{
    for (int position = -1; next_member(&c->members, &position);)
        describe_at(&c->members, task, position);
}

const kernel cpu_copy = {.op = OP_COPY, .name = "elements", .parameters = {1}, .run = run_copy};

const kernel cpu_pointers = {
    .op = OP_POINTERS, .name = "elements", .parameters = {1}, .run = run_pointers};

const kernel cpu_load_diagonal = {
    .op = OP_LOAD_DIAGONAL, .name = "elements", .parameters = {1}, .run = run_load_diagonal};

const kernel cpu_laswp = {.op = OP_LASWP, .name = "elements", .parameters = {1}, .run = run_laswp};

const kernel cpu_check_diagonal = {
    .op = OP_CHECK_DIAGONAL, .name = "elements", .parameters = {1}, .run = run_check_diagonal};

const kernel cpu_invert_tau = {
    .op = OP_INVERT_TAU, .name = "elements", .parameters = {1}, .run = run_invert_tau};

const kernel cpu_describe = {
    .op = OP_DESCRIBE, .name = "elements", .parameters = {1}, .run = run_describe};

const kernel cpu_rescale = {
    .op = OP_RESCALE, .name = "elements", .parameters = {1}, .run = run_rescale};
