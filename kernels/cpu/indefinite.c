/* The kernels of LDL^H, which are named "single". */
#include "kernels/cpu/indefinite.h"

static void run(call *c, const plan *p, const void *task)
{
    static ldl_leaves *const instances[] = {&ldl_s, &ldl_d, &ldl_c, &ldl_z};
    ldl_leaf *leaf = (*instances[c->type - SHOAL_S])[p->problem.op];
    for (int position = -1; next_member(&c->members, &position);)
        leaf(&c->members, position, task, p->scratch);
}

/* A factorization holds its columns of L and of L D, and one on trial; a solve holds a slab, and a
 * column of L. */
static size_t scratch_bytes(const device *, const plan *p)
{
    const problem *asked = &p->problem;
    const size_t pivots = asked->op == OP_HETRF   ? (size_t)asked->order
                          : asked->op == OP_LAHEF ? (size_t)asked->breadth
                                                  : 0;
    const size_t columns = 2 * pivots + 1 + (size_t)smaller(asked->breadth, LDL_SLAB);
    scratch s = {0};
    scratch_take(&s, columns, (size_t)larger(asked->order, 1) * (size_t)element_size(asked->type));
    return s.peak;
}

const kernel cpu_hetrf = {OP_HETRF, "single", {1}, NULL, scratch_bytes, run};
const kernel cpu_lahef = {OP_LAHEF, "single", {1}, NULL, scratch_bytes, run};
const kernel cpu_hetrs = {OP_HETRS, "single", {1}, NULL, scratch_bytes, run};
const kernel cpu_unravel = {OP_UNRAVEL, "single", {1}, NULL, scratch_bytes, run};
const kernel cpu_divide_by_d = {OP_DIVIDE_BY_D, "single", {1}, NULL, scratch_bytes, run};
const kernel cpu_inertia = {OP_INERTIA, "single", {1}, NULL, NULL, run};
const kernel cpu_lascl_2x2 = {OP_LASCL_2X2, "single", {1}, NULL, NULL, run};
