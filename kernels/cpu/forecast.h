/* The memory of the members that come next. Every loop that computes asks for a few lines of it, so
 * that it streams in meanwhile: the processor by itself would wait, and then compute, in turn. */
#ifndef KERNELS_CPU_FORECAST_H
#define KERNELS_CPU_FORECAST_H

#include "kernels/cpu/cpu.h"

enum { FORECAST_OPERANDS = 5, FORECAST_MEMBERS = CACHE_LINE / sizeof(float) };

/* A stretch is fetched if at least one part in so many is wanted. */
enum { SPARSEST = 3 };

typedef struct {
    uintptr_t next, end;
} stretch;

typedef struct {
    stretch stretches[FORECAST_OPERANDS * FORECAST_MEMBERS]; /* the last is fetched first */
    int count;
} forecast;

/* Makes the forecast empty. Returns it, or NULL if the call is not to have one. */
static inline forecast *forecast_for(const call *c, forecast *f)
{
    f->count = 0;
    return ((const cpu_device *)c->device)->streams ? f : NULL;
}

/* The blocks of one front give nearly the same stretch, and are merged. */
static inline void add_stretch(forecast *f, const char *start, int64_t bytes)
{
    stretch s = {(uintptr_t)start & -(uintptr_t)CACHE_LINE, (uintptr_t)start + (uintptr_t)bytes};
    if (f->count > 0) {
        const stretch last = f->stretches[f->count - 1];
        if (s.next <= last.end && last.next <= s.end) {
            s = (stretch){s.next < last.next ? s.next : last.next,
                          s.end > last.end ? s.end : last.end};
            f->count--;
        }
    }
    f->stretches[f->count++] = s;
}

/* From a member's first element to beyond its last; 0 if little of that is the member's. */
static inline int64_t dense_bytes(int64_t size, member a)
{
    const int64_t bytes = (a.m - 1) * a.row_stride + (a.n - 1) * a.column_stride + size;
    return a.m > 0 && a.n > 0 && a.row_stride > 0 && a.column_stride > 0 &&
                   (double)bytes <= (double)(SPARSEST * size * a.m) * a.n
               ? bytes
               : 0;
}

/* Strided members may well lie beyond the end of the batch, since a prefetch cannot fault. */
static inline void add_members(forecast *f, const members *ms, int size, const view *v,
                               int position, int count)
{
    if (v->form == SHOAL_STRIDED) {
        const member first = member_at(v, position);
        if (v->member_stride > 0 && v->member_stride / SPARSEST <= dense_bytes(size, first))
            add_stretch(f, first.data, count * v->member_stride);
        return;
    }
    for (int l = smaller(count, ms->first + ms->count - position) - 1; l >= 0; l--) {
        if (is_skipped(ms, position + l)) /* it may have no descriptor */
            continue;
        const member a = member_at(v, position + l);
        add_stretch(f, a.data, dense_bytes(size, a));
    }
}

/* Makes the forecast `count` members from a position on, of each view in turn. Their elements have
 * that size. */
static inline void foresee(forecast *f, const members *ms, int size, const view *const *views,
                           int view_count, int position, int count)
{
    f->count = 0;
    for (int i = view_count - 1; i >= 0; i--)
        if (views[i]->m > 0 && views[i]->n > 0)
            add_members(f, ms, size, views[i], position, count);
}

/* Callers ask for about as many lines as memory delivers until their next call: one for every dozen
 * multiplications of vectors. */
[[gnu::always_inline]] static inline void fetch_ahead(forecast *f, int64_t lines)
{
    for (uintptr_t bytes = (uintptr_t)lines * CACHE_LINE; f && f->count > 0; f->count--) {
        stretch *s = &f->stretches[f->count - 1];
        const uintptr_t first = s->next, end = first + bytes < s->end ? first + bytes : s->end;
        uintptr_t next = first;
        for (; next < end; next += CACHE_LINE)
            __builtin_prefetch(advanced(NULL, (int64_t)next), 0, 2);
        s->next = next;
        if (next < s->end)
            return;
        bytes -= next - first;
    }
}

#endif
