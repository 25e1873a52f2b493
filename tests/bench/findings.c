/* From the tuner's findings to a file, and from that to a queue's choices. Nothing is timed. */
#include "api/queue.h"
#include "bench/sizes.h"
#include "bench/tune/output.h"

#include <criterion/criterion.h>

#include <limits.h>
#include <unistd.h>

enum { TRIALS = 60, MOST_FINDINGS = 4, PROBES = 3000 };

static shoal_queue *queue;
static findings found;
static char path[] = "/tmp/shoal-findings-XXXXXX";
static uint64_t seed = 1;

static void set_up(void)
{
    unsetenv("SHOAL_TUNING");
    cr_assert_eq(shoal_queue_create(&queue, SHOAL_CPU), SHOAL_OK);
    cr_assert_eq(close(mkstemp(path)), 0);
    found.device = queue->device;
    found.built_in = queue->tuning;
}

static void tear_down(void)
{
    shoal_queue_destroy(queue);
    unlink(path);
}

TestSuite(findings, .init = set_up, .fini = tear_down);

static int below(int limit)
{
    return (int)(draw(&seed) * limit);
}

static problem any_problem(operation op, bool variable)
{
    const shoal_type type = below(2) ? SHOAL_D : SHOAL_C;
    return (problem){op, type, 1 + below(160), below(40), 1 + below(20), variable, 0};
}

static choice any_choice(operation op)
{
    for (const kernel *const *k = queue->device->backend->kernels; *k; k++)
        if ((*k)->op == op && below(2))
            return (choice){*k, (*k)->parameters[0]};
    return (choice){NULL, can_split(op) ? 4 * below(8) : 0};
}

/* Their orders rise, so the first whose region has a problem decides it. */
static void invent_findings(operation op)
{
    static finding list[MOST_FINDINGS];
    found.list = list;
    found.count = 1 + below(MOST_FINDINGS);
    for (int i = 0, order = 0; i < found.count; i++) {
        problem p = any_problem(op, below(4) == 0);
        p.order = order += 1 + below(40);
        const region r = {p,
                          {order / 2, p.breadth / 2 - 1, p.count / 2},
                          {order, p.breadth, below(2) ? p.count : INT_MAX}};
        list[i] = (finding){within_built_in_limits(&found, r), any_choice(op)};
        cr_assert(contains(&list[i].region, p));
    }
}

static void save_and_load(operation op)
{
    static tuning table;
    table = found.built_in;
    cr_assert(apply_findings(&found, op, &table));
    write_output(path, &found, &table);
    cr_assert_eq(shoal_queue_load_tuning(queue, path), SHOAL_OK, "%s", shoal_queue_error(queue));
}

static choice expected_for(problem p)
{
    for (int i = 0; i < found.count; i++)
        if (contains(&found.list[i].region, p))
            return choice_that_runs(&found, found.list[i].choice, p);
    return choice_of(&found, &found.built_in, p);
}

Test(findings, decide_their_regions_and_nothing_else)
{
    static const operation operations[] = {OP_POTRF, OP_GEMM, OP_GETRF, OP_TRSM, OP_FRONT_LU};
    int changed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const operation op = operations[trial % LENGTH(operations)];
        invent_findings(op);
        save_and_load(op);
        for (int i = 0; i < PROBES; i++) {
            const problem p = any_problem(op, below(4) == 0);
            const choice chosen = choice_of(&found, &queue->tuning, p);
            if (!same_choice(chosen, expected_for(p)))
                cr_assert_fail("trial %d: order %d, breadth %d, count %d", trial, p.order,
                               p.breadth, p.count);
            changed += !same_choice(chosen, choice_of(&found, &found.built_in, p));
        }
    }
    cr_expect_gt(changed, TRIALS);
}

Test(findings, for_variable_sizes_leave_fixed_sizes_and_the_size_classes_alone)
{
    problem p = {OP_POTRF, SHOAL_D, 128, 0, 2000, true, 0};
    const int class_below = tuning_next_limit(&found.built_in, p);
    finding win = {{p, {class_below, -1, 1024}, {128, 0, INT_MAX}}, {NULL, 5}};
    found.list = &win;
    found.count = 1;
    save_and_load(p.op);
    cr_expect(same_choice(choice_of(&found, &queue->tuning, p), win.choice));
    for (; p.order > 0; p.order--)
        cr_assert_eq(tuning_next_limit(&queue->tuning, p), tuning_next_limit(&found.built_in, p));
    p.order = 128;
    p.variable = false;
    cr_expect_not(same_choice(choice_of(&found, &queue->tuning, p), win.choice));
}

Test(findings, that_need_more_rules_than_a_file_may_have_are_turned_down)
{
    static finding list[MAX_RULES];
    for (int i = 0; i < LENGTH(list); i++) {
        const problem p = {OP_POTRF, SHOAL_D, 1000 + i, 0, 1, false, 0};
        list[i] = (finding){{p, {p.order - 1, -1, 0}, {p.order, 0, 1}}, {NULL, 1 + i}};
    }
    found.list = list;
    found.count = LENGTH(list);
    cr_expect_not(apply_findings(&found, OP_POTRF, &queue->tuning));
}
