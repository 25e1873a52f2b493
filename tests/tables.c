/* The built-in tuning tables. */
#include "tests/harness/trial.h"

#include <limits.h>

static int any_size(void)
{
    return random_below(16) == 0 ? INT_MAX : random_below(2 << random_below(14));
}

static bool can_be_split(problem p, int block_size)
{
    if (p.op == OP_FRONT_LU || p.op == OP_FRONT_CHOLESKY || p.op == OP_UNMQR || p.op == OP_SOLVE ||
        p.op == OP_UNGQR || p.op == OP_LARFB || p.op == OP_FORM_T)
        return true;
    if (p.op == OP_GETRF || p.op == OP_GEQRF)
        return p.beside > 0 || (p.order > 0 && p.breadth > block_size);
    return p.order > block_size && !(p.op == OP_COV_SOLVE && p.variable);
}

static void check_table(const tuning *t, const device *d)
{
    for (unsigned seed = 0; seed < 20000; seed++) {
        seed_random(seed);
        problem p = {.op = seed % OP_COUNT, .type = SHOAL_S + random_below(4)};
        p.order = any_size();
        p.breadth = any_size();
        p.count = larger(any_size(), 1);
        p.variable = random_below(2);
        p.beside = random_below(2) ? any_size() : 0;
        if (p.op == OP_STEDC) /* beyond that order, heev has to do without it if need be */
            p.order = smaller(p.order, 46000);
        const plan chosen = tuning_plan(t, d, p);
        const bool runs = chosen.kernel
                              ? !chosen.kernel->accepts || chosen.kernel->accepts(d, &chosen)
                              : chosen.parameter > 0 && can_be_split(p, chosen.parameter);
        cr_assert(runs, "no plan for %c %s of order %d, breadth %d, count %d%s", "?sdcz"[p.type],
                  operation_name(p.op), p.order, p.breadth, p.count,
                  p.variable ? ", variable" : "");
    }
}

Test(tuning, the_built_in_tables_have_a_plan_for_every_problem)
{
    static tuning table;
    char message[MESSAGE_SIZE];
    const shoal_queue *q = main_stage()->queue;
    const backend *b = q->device->backend;
    outcome o = {"tuning", SHOAL_OK, message};
    check_table(&q->tuning, q->device);
    cr_assert_eq(tuning_prepend(&table, b->table, b->kernels, &o), SHOAL_OK, "%s", message);
    check_table(&table, q->device);
}
