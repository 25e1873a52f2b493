#include "python/native/moves.h"

#include <omp.h>
#include <string.h>

/* Fewer bytes are moved before a team of threads would be awake. */
enum { TEAM_BYTES = 64 << 10 };

void share_out(move *run, const void *task, const operand *written)
{
    const int64_t count = written->batch.count;
    if ((double)count * written->m * written->n * element_size(written->type) < TEAM_BYTES) {
        run(task, 0, (int)count);
        return;
    }
#pragma omp parallel
    {
        const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        run(task, (int)(count * thread / threads), (int)(count * (thread + 1) / threads));
    }
}

/* Whether the piece is one block of memory, in C's order. */
static bool is_packed(const operand *x)
{
    return x->m > 0 && x->n > 0 && x->column_stride == 1 && x->row_stride == x->n &&
           (x->batch.count == 1 || x->member_stride == (int64_t)x->m * x->n) && !x->conjugated;
}

typedef struct {
    const operand *from, *to;
    int shift;
} transfer;

static void copy_packed(const void *task, int first, int end)
{
    const transfer *t = task;
    memcpy(address(t->to, first, 0, 0), address(t->from, first, 0, 0),
           packed_bytes(t->to, end - first));
}

/* Of members that are packed, and have the same columns. */
static void copy_leading_rows(const void *task, int first, int end)
{
    const transfer *t = task;
    const size_t bytes = packed_bytes(t->from->m < t->to->m ? t->from : t->to, 1);
    for (int member = first; member < end; member++)
        memcpy(address(t->to, member, 0, 0), address(t->from, member, 0, 0), bytes);
}

void copy(call *c, const operand *from, const operand *to)
{
    const int m = smaller(from->m, to->m), n = smaller(from->n, to->n);
    if (c->status != SHOAL_OK)
        return;
    const bool by_bytes = from->n == to->n && is_packed(from) && is_packed(to);
    if (by_bytes && c->device == HOST)
        share_out(from->m == to->m ? copy_packed : copy_leading_rows, &(transfer){from, to, 0}, to);
    else if (by_bytes && from->m == to->m)
        check(c, shoal_queue_copy(c->queue, address(to, 0, 0, 0), address(from, 0, 0, 0),
                                  packed_bytes(to, to->batch.count)));
    else
        check(c, shoal_lacpy(c->queue, SHOAL_FULL, shoal_block(from->batch, 0, 0, m, n),
                             shoal_block(to->batch, 0, 0, m, n)));
}

typedef struct {
    const operand *a;
    bool lower;
} triangle;

static void zero_packed(const void *task, int first, int end)
{
    const triangle *t = task;
    const int m = t->a->m, n = t->a->n;
    const size_t size = (size_t)element_size(t->a->type);
    char *row = address(t->a, first, 0, 0);
    for (int member = first; member < end; member++)
        for (int i = 0; i < m; i++, row += n * size)
            if (t->lower && i + 1 < n)
                memset(row + (i + 1) * size, 0, (n - i - 1) * size);
            else if (!t->lower && i > 0)
                memset(row, 0, smaller(i, n) * size);
}

void zero_outside(call *c, shoal_uplo kept, const operand *a)
{
    const bool lower = kept == SHOAL_LOWER;
    if (c->status != SHOAL_OK)
        return;
    if (c->device == HOST && is_packed(a))
        share_out(zero_packed, &(triangle){a, lower}, a);
    else
        check(c, shoal_laset(c->queue, lower ? SHOAL_UPPER : SHOAL_LOWER, shoal_real(0),
                             shoal_real(0), shoal_displace(a->batch, !lower, lower)));
}

static void shift_members(const void *task, int first, int end)
{
    const transfer t = *(const transfer *)task;
    const int m = t.to->m;
    for (int member = first; member < end && m > 0; member++) {
        const unsigned *from = (const unsigned *)address(t.from, member, 0, 0);
        unsigned *to = (unsigned *)address(t.to, member, 0, 0);
        for (int i = 0; i < m; i++)
            to[i * t.to->row_stride] = from[i * t.from->row_stride] + (unsigned)t.shift;
    }
}

void shift_pivots(const operand *from, const operand *to, int shift)
{
    share_out(shift_members, &(transfer){from, to, shift}, to);
}
