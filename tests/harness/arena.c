#include "tests/harness/arena.h"

static void *allocate(void *context, size_t bytes, void *)
{
    arena *a = context;
    a->allocations++;
    a->largest_request = bytes > a->largest_request ? bytes : a->largest_request;
    return bytes <= a->capacity ? a->memory : NULL;
}

static void release(void *context, void *memory, void *)
{
    arena *a = context;
    a->releases++;
    cr_expect_eq(memory, a->memory, "what is released is not what was allocated");
}

size_t scratch_needed(const trial *t)
{
    size_t bytes = 0;
    cr_assert_eq(shoal_queue_query(t->queue, &bytes), SHOAL_OK);
    const shoal_status status = t->routine->call(t);
    expect_in(t, status == SHOAL_OK, "the query failed: %s", shoal_queue_error(t->queue));
    cr_assert_eq(shoal_queue_query(t->queue, NULL), SHOAL_OK);
    return bytes;
}

void lay_out_with_arena(trial *t, arena *a)
{
    lay_out(t);
    const size_t bytes = scratch_needed(t);
    char *aligned = reserve(t->stage, bytes + sizeof(int));
    char *image = permit(t->stage, aligned, bytes + sizeof(int), WRITABLE);
    *a = (arena){.memory = aligned + 1, .image = image + 1, .capacity = bytes};
    cr_assert_eq(shoal_queue_set_allocator(t->queue, &(shoal_allocator){allocate, release, a}),
                 SHOAL_OK);
}
