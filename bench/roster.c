#include "bench/roster.h"

#include <stdlib.h>

static int compare_keys(const void *a, const void *b)
{
    const int64_t x = *(const int64_t *)a;
    const int64_t y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* The members' places, by level and then as they came: sorting by size is the library's work. */
static int64_t *places_by_level(const member_size *members, int count)
{
    int64_t *keys = host_array((size_t)count, sizeof(int64_t));
    for (int b = 0; b < count; b++)
        keys[b] = (int64_t)members[b].level * count + b;
    qsort(keys, (size_t)count, sizeof(int64_t), compare_keys);
    for (int b = 0; b < count; b++)
        keys[b] %= count;
    return keys;
}

static roster roster_of_fronts(const bench_case *c, const member_size *members)
{
    const size_t count = (size_t)c->count;
    int64_t *places = places_by_level(members, c->count);
    roster r = {host_array(count, sizeof(int)), host_array(count, sizeof(int)),
                host_array(count, sizeof(level)), 0};
    for (int b = 0; b < c->count; b++) {
        const member_size m = members[places[b]];
        r.orders[b] = m.order;
        r.pivots[b] = c->sizes->has_pivots ? m.pivots : pivots_of_order(c, m.order);
        if (b == 0 || m.level != members[places[b - 1]].level)
            r.levels[r.level_count++] = (level){.first = b, .bounds.nrhs = c->shape.nrhs};
        level *l = &r.levels[r.level_count - 1];
        l->count++;
        l->bounds.m = l->bounds.n = larger(l->bounds.n, m.order);
        l->bounds.k = larger(l->bounds.k, r.pivots[b]);
    }
    free(places);
    return r;
}

static roster one_level(const bench_case *c, const member_size *members)
{
    const roster r = {.orders = members ? host_array((size_t)c->count, sizeof(int)) : NULL,
                      .levels = host_array(1, sizeof(level)),
                      .level_count = 1};
    r.levels[0] = (level){0, c->count, c->shape};
    for (int b = 0; members && b < c->count; b++)
        r.orders[b] = members[b].order;
    return r;
}

roster roster_of(const bench_case *c)
{
    if (c->sizes->kind == SIZES_FIXED)
        return one_level(c, NULL);
    member_size *members = drawn_members(c->sizes, c->shape.n, c->count);
    const roster r = c->routine->of_fronts ? roster_of_fronts(c, members) : one_level(c, members);
    free(members);
    return r;
}

void free_roster(roster r)
{
    free(r.orders);
    free(r.pivots);
    free(r.levels);
}

level top_level(roster r)
{
    level top = r.levels[0];
    for (int i = 1; i < r.level_count; i++)
        if (r.levels[i].bounds.n > top.bounds.n)
            top = r.levels[i];
    return top;
}
