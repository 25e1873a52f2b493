/* Assembly. One thread takes a parent with all its children or entries, in their order. */
#include "kernels/children.h"
#include "kernels/cpu/cpu.h"
#include "kernels/cpu/elements.h"

#include <stdlib.h>

/* `to` becomes `from` or its conjugate, or gains it. A sum of floats that is taken in double rounds
 * to the same float. */
static inline void move_element(shoal_type type, const char *from, bool conjugate, bool adds,
                                char *to)
{
    for (int part = 0; part < (is_complex(type) ? 2 : 1); part++) {
        const double x = part == 1 && conjugate ? -get(type, from, part) : get(type, from, part);
        put(type, to, part, adds ? get(type, to, part) + x : x);
    }
}

/* Inlined, so that the loops know the type. */
[[gnu::always_inline]] static inline void move_child_of(shoal_type type, const extension *t,
                                                        shoal_uplo part, child c, member parent)
{
    const bool conjugate = t->children.conjugated != t->parents.conjugated, gathers = t->gathers;
    for (int j = 0; j < c.a.n; j++) {
        const int column = mapped(&c.columns, j);
        const int end = part == SHOAL_UPPER ? smaller(j + 1, c.a.m) : c.a.m;
        for (int i = part == SHOAL_LOWER ? j : 0; i < end; i++) {
            char *own = address(c.a, i, j), *home = address(parent, mapped(&c.rows, i), column);
            if (gathers)
                move_element(type, home, conjugate, false, own);
            else
                move_element(type, own, conjugate, true, home);
        }
    }
}

static void move_child(shoal_type type, const extension *t, child c, member parent)
{
    shoal_uplo part = t->part;
    if (llabs(parent.row_stride) > llabs(parent.column_stride)) {
        c = (child){member_transpose(c.a), c.columns, c.rows};
        parent = member_transpose(parent);
        part = transposed_part(part);
    }
    if (type == SHOAL_S)
        move_child_of(SHOAL_S, t, part, c, parent);
    else if (type == SHOAL_D)
        move_child_of(SHOAL_D, t, part, c, parent);
    else if (type == SHOAL_C)
        move_child_of(SHOAL_C, t, part, c, parent);
    else
        move_child_of(SHOAL_Z, t, part, c, parent);
}

static void run_extend(call *c, const plan *, const void *task)
{
    const extension *t = task;
    for (int position = -1; next_member(&c->members, &position);) {
        const int index = index_at(&c->members, position);
        const member parent = member_at(&t->parents, position);
        const family f = family_of(t, index);
        const bool fits = family_fits(t, f, &parent, 0, 1);
        for (int i = f.first; fits && i < f.end; i++) {
            child one;
            if (find_child(t, i, &one))
                move_child(c->type, t, one, parent);
        }
        report(&c->members, index, fits ? 0 : -WHERE_ARGUMENT, 0);
    }
}

static void run_add_entries(call *c, const plan *, const void *task)
{
    const sparse_entries *t = task;
    const bool conjugate = t->values.conjugated != t->a.conjugated;
    for (int position = -1; next_member(&c->members, &position);) {
        const member a = member_at(&t->a, position), values = member_at(&t->values, position);
        const member rows = member_at(&t->rows, position);
        const member columns = member_at(&t->columns, position);
        const int fault = entries_fault(&rows, &columns, &a, 0, 1);
        for (int e = 0; fault == 0 && e < rows.m; e++)
            move_element(c->type, address(values, e, 0), conjugate, true,
                         address(a, *integer_at(&rows, e), *integer_at(&columns, e)));
        report(&c->members, index_at(&c->members, position), fault, 0);
    }
}

const kernel cpu_extend = {
    .op = OP_EXTEND, .name = "elements", .parameters = {1}, .run = run_extend};

const kernel cpu_add_entries = {
    .op = OP_ADD_ENTRIES, .name = "elements", .parameters = {1}, .run = run_add_entries};
