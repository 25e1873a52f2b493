/* Views that depend on each member's own sizes, and matrices in scratch that have them. */
#include "batched/drivers.h"

#include "kernels/description.h"

static view describe_equal(const description *t)
{
    view a = t->a;
    const member any = {advanced(NULL, a.offset), a.m, a.n, a.row_stride, a.column_stride};
    const member result = described(t->kind, any, t->guide.m);
    a.offset = (intptr_t)result.data;
    a.m = result.m;
    a.n = result.n;
    a.row_stride = result.row_stride;
    a.column_stride = result.column_stride;
    return a;
}

static view describe_each(call *c, description t)
{
    const void *memory = scratch_take(&c->scratch, (size_t)c->members.count, sizeof(member));
    t.to = (member *)advanced(memory, -(int64_t)sizeof(member) * c->members.first);
    c->chained = true;
    /* Members that have failed get theirs too: a kernel may read it before it skips the member. */
    const bool persisted = c->members.persists;
    c->members.persists = true;
    launch(c, plan_for(c, OP_DESCRIBE, 0, 0), &t);
    c->members.persists = persisted;

    const bool tall = t.kind == UNLESS_WIDE || t.kind == ONLY_IF_TALL;
    return (view){.form = SHOAL_VARIABLE,
                  .m = t.kind == ROWS_BESIDE_GUIDE ? smaller(t.a.m, t.guide.m) : t.a.m,
                  .n = tall ? smaller(t.a.m, t.a.n) : t.a.n,
                  .conjugated = t.a.conjugated,
                  .base = t.to,
                  .row_stride = t.a.row_stride,
                  .column_stride = t.a.column_stride};
}

static view describe_view(call *c, description t)
{
    return c->variable ? describe_each(c, t) : describe_equal(&t);
}

view reversed(call *c, view a)
{
    return describe_view(c, (description){.a = a, .kind = REVERSE_BOTH});
}

view upside_down(call *c, view a)
{
    return describe_view(c, (description){.a = a, .kind = REVERSE_ROWS});
}

view rows_beside(call *c, view a, view guide, int argument)
{
    return describe_view(
        c, (description){.a = a, .guide = guide, .kind = ROWS_BESIDE_GUIDE, .argument = argument});
}

view rows_below(call *c, view a, view guide)
{
    return describe_view(c, (description){.a = a, .guide = guide, .kind = ROWS_BELOW_GUIDE});
}

view tall_members(call *c, view a, bool or_square)
{
    return describe_view(c, (description){.a = a, .kind = or_square ? UNLESS_WIDE : ONLY_IF_TALL});
}

view take_packed(call *c, shoal_type type, int m, int n)
{
    void *memory = scratch_take(&c->scratch, (size_t)m * (size_t)n,
                                (size_t)c->members.count * (size_t)element_size(type));
    return view_of_packed(type, memory, m, n, c->members.first);
}

view take_matrix(call *c, view rows, view columns)
{
    const view fitting = rows_beside(c, take_packed(c, c->type, rows.m, columns.n), rows, 0);
    return transpose(rows_beside(c, transpose(fitting), transpose(columns), 0));
}
