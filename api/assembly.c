/* The entry points of shoal/assembly.h. */
#include "api/request.h"

#include <shoal/assembly.h>
#include <stdalign.h>

static void check_indices(request *r, const char *name, const shoal_batch *indices,
                          const shoal_batch *children, int needed)
{
    check_batch(r, name, indices, INTEGER | OPTIONAL);
    if (indices->form == SHOAL_ABSENT)
        return;
    REQUIRE(r, indices->count == children->count, "%s has a count of %d, but children has %d", name,
            indices->count, children->count);
    REQUIRE(r, indices->form == SHOAL_VARIABLE || indices->n == 1,
            "%s has %d columns, but must have 1", name, indices->n);
    REQUIRE(r,
            indices->form == SHOAL_VARIABLE || children->form == SHOAL_VARIABLE ||
                indices->m >= needed,
            "%s has %d indices, but the children need %d", name, indices->m, needed);
}

static shoal_status extend(request r, extension t, shoal_batch parents)
{
    check_part(&r, t.part);
    bind_operand(&r, &t.parents, "parents", t.gathers ? 2 : 4, parents, DIM_M, DIM_N,
                 t.gathers ? READ : WRITTEN);
    check_batch(&r, "children", &t.children, t.gathers ? WRITTEN : READ);
    REQUIRE(&r, t.first_child || t.children.count == parents.count,
            "children has a count of %d, but parents has %d, and first_child is NULL",
            t.children.count, parents.count);
    check_array(&r, "first_child", t.first_child, alignof(int));
    check_indices(&r, "rows", &t.rows, &t.children, t.children.m);
    check_indices(&r, "columns", &t.columns, &t.children, t.children.n);
    report_failures(&r, NULL);
    return submit(&r, OP_EXTEND, extension_driver, &t);
}

shoal_status shoal_extend_add(shoal_queue *queue, shoal_uplo uplo, shoal_batch children,
                              shoal_extension where, shoal_batch parents)
{
    return extend(request_for(queue, "extend_add"),
                  (extension){.children = children,
                              .rows = where.rows,
                              .columns = where.columns,
                              .first_child = where.first_child,
                              .part = uplo},
                  parents);
}

shoal_status shoal_gather(shoal_queue *queue, shoal_uplo uplo, shoal_batch parents,
                          shoal_extension where, shoal_batch children)
{
    return extend(request_for(queue, "gather"),
                  (extension){.children = children,
                              .rows = where.rows,
                              .columns = where.columns,
                              .first_child = where.first_child,
                              .part = uplo,
                              .gathers = true},
                  parents);
}

shoal_status shoal_add_entries(shoal_queue *queue, shoal_batch rows, shoal_batch columns,
                               shoal_batch values, shoal_batch A)
{
    request r = request_for(queue, "add_entries");
    sparse_entries t = {0};
    bind_operand(&r, &t.a, "A", 4, A, DIM_M, DIM_N, WRITTEN);
    bind_operand(&r, &t.rows, "rows", 1, rows, DIM_K, DIM_ONE, INTEGER);
    bind_operand(&r, &t.columns, "columns", 2, columns, DIM_K, DIM_ONE, INTEGER);
    bind_operand(&r, &t.values, "values", 3, values, DIM_K, DIM_ONE, READ);
    report_failures(&r, NULL);
    return submit(&r, OP_ADD_ENTRIES, entries_driver, &t);
}
