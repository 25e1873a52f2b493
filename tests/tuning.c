/* The tuning table: its text, and the choice of a kernel. */
#include "tests/harness/trial.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static bool fits_its_parameter(const device *, const plan *p)
{
    return p->problem.order <= p->parameter;
}

static const kernel narrow = {
    .op = OP_POTRF, .name = "narrow", .parameters = {8, 16}, .accepts = fits_its_parameter};
static const kernel general = {.op = OP_POTRF, .name = "general", .parameters = {1, 2, 3}};
static const kernel fused = {.op = OP_COV_SOLVE, .name = "fused", .parameters = {1}};
static const kernel *const kernels[] = {&narrow, &general, &fused, NULL};

static tuning table;
static char message[MESSAGE_SIZE];

static shoal_status prepend(const char *text)
{
    outcome o = {"tuning", SHOAL_OK, message};
    return tuning_prepend(&table, text, kernels, &o);
}

static bool chooses(problem p, const kernel *k, int parameter)
{
    const plan chosen = tuning_plan(&table, NULL, p);
    return chosen.kernel == k && chosen.parameter == parameter;
}

static problem of_order(int order)
{
    return (problem){OP_POTRF, SHOAL_D, order, 0, 1, false, 0};
}

Test(tuning, follows_the_first_rule_whose_limits_all_hold)
{
    cr_assert_eq(prepend("potrf sd 10 4 100 general 1\n"
                         "potrf *  *  * *   general 2"),
                 SHOAL_OK);
    cr_expect(chooses((problem){OP_POTRF, SHOAL_S, 10, 4, 100, false, 0}, &general, 1));
    cr_expect(chooses((problem){OP_POTRF, SHOAL_C, 10, 4, 100, false, 0}, &general, 2));
    cr_expect(chooses((problem){OP_POTRF, SHOAL_D, 11, 4, 100, false, 0}, &general, 2));
    cr_expect(chooses((problem){OP_POTRF, SHOAL_D, 10, 5, 100, false, 0}, &general, 2));
    cr_expect(chooses((problem){OP_POTRF, SHOAL_D, 10, 4, 101, false, 0}, &general, 2));
    cr_expect(
        chooses((problem){OP_POTRF, SHOAL_Z, INT_MAX, INT_MAX, INT_MAX, true, 0}, &general, 2));
}

Test(tuning, passes_over_a_rule_that_cannot_run_the_problem)
{
    cr_assert_eq(prepend("potrf * * * * narrow 8\n"
                         "potrf * * * * split 12\n"
                         "potrf * * * * general 3\n"
                         "cov_solve * * * * split 1\n"
                         "cov_solve * * * * fused 1\n"),
                 SHOAL_OK);
    cr_expect(chooses(of_order(8), &narrow, 8));
    cr_expect(chooses(of_order(12), &general, 3));
    cr_expect(chooses(of_order(13), NULL, 12));
    cr_expect(chooses((problem){OP_COV_SOLVE, SHOAL_Z, 9, 1, 1, false, 0}, NULL, 1));
    cr_expect(chooses((problem){OP_COV_SOLVE, SHOAL_Z, 9, 1, 1, true, 0}, &fused, 1));
}

Test(tuning, puts_new_rules_first_and_skips_comments_and_blank_lines)
{
    cr_assert_eq(prepend("potrf * * * * general 1\n"), SHOAL_OK);
    cr_assert_eq(prepend("# small orders\r\n\r\n \t\n"
                         "\tpotrf * 4 * * general 2 # the smallest\r\n"
                         "potrf * 9 * * general 3"),
                 SHOAL_OK, "%s", message);
    cr_expect(chooses(of_order(4), &general, 2));
    cr_expect(chooses(of_order(9), &general, 3));
    cr_expect(chooses(of_order(10), &general, 1));
}

Test(tuning, finds_the_next_order_down_at_which_a_rule_ends)
{
    cr_assert_eq(prepend("potrf * 8 * * general 1\n"
                         "potrf z 20 * * general 1\n"
                         "potrf * 32 * * general 2\n"
                         "potrf * * * * general 3\n"),
                 SHOAL_OK);
    cr_expect_eq(tuning_next_limit(&table, of_order(33)), 32);
    cr_expect_eq(tuning_next_limit(&table, of_order(32)), 8);
    cr_expect_eq(tuning_next_limit(&table, of_order(8)), 0);
}

Test(tuning, a_rule_may_be_for_variable_sizes_alone_and_hides_the_limits_behind_it)
{
    cr_assert_eq(prepend("potrf v* 16 * * general 1\n"
                         "potrf * 8 * * general 2\n"
                         "potrf * * * * general 3\n"),
                 SHOAL_OK);
    problem p = of_order(12);
    p.variable = false;
    cr_expect_eq(tuning_plan(&table, NULL, p).parameter, 3);
    cr_expect_eq(tuning_next_limit(&table, p), 8);
    p.variable = true;
    cr_expect_eq(tuning_plan(&table, NULL, p).parameter, 1);
    cr_expect_eq(tuning_next_limit(&table, p), 0);
}

Test(tuning, a_rule_for_fixed_sizes_alone_neither_ends_nor_hides_a_size_class)
{
    cr_assert_eq(prepend("potrf fd 10 * * general 1\n"
                         "potrf f* 16 * * general 1\n"
                         "potrf * 8 * * general 2\n"
                         "potrf * * * * general 3\n"),
                 SHOAL_OK);
    problem p = of_order(12);
    cr_expect(chooses(p, &general, 1));
    p.variable = true;
    cr_expect(chooses(p, &general, 3));
    cr_expect_eq(tuning_next_limit(&table, p), 8);
}

Test(tuning, a_rule_for_few_rows_and_columns_ends_a_size_class)
{
    cr_assert_eq(prepend("geqrf * 8 8 * split 1\n"
                         "geqrf * 16 4 * split 2\n"
                         "potrf * 8 8 * general 1\n"),
                 SHOAL_OK);
    problem p = of_order(32);
    p.breadth = 32;
    cr_expect_eq(tuning_next_limit(&table, p), 0, "right-hand sides do not shrink with the order");
    p.op = OP_GEQRF;
    cr_expect_eq(tuning_next_limit(&table, p), 8);
}

Test(tuning, refuses_a_bad_line_by_its_number_and_keeps_the_table)
{
    static const char *const cases[][2] = {
        {"potrf * * * * general", "7 fields"},
        {"potrf * * * * general 1 1", "7 fields"},
        {"potato * * * * general 1", "no such operation"},
        {"potrf sx * * * general 1", "types"},
        {"potrf f * * * general 1", "types"},
        {"potrf v * * * general 1", "types"},
        {"potrf * -1 * * general 1", "limit"},
        {"potrf * * 3x * general 1", "limit"},
        {"potrf * * * 2147483648 general 1", "limit"},
        {"potrf * * * * fused 1", "no such kernel"},
        {"gemm * * * * split 8", "no such kernel"},
        {"potrf * * * * narrow 9", "parameter"},
        {"potrf * * * * narrow 0", "parameter"},
        {"potrf * * * * split 0", "parameter"},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        char text[100];
        snprintf(text, sizeof text, "potrf * * * * general 1\n\n%s\n", cases[i][0]);
        cr_expect_eq(prepend(text), SHOAL_INVALID_ARGUMENT, "\"%s\" is taken", cases[i][0]);
        cr_expect(strstr(message, "line 3") && strstr(message, cases[i][1]), "%s", message);
        cr_expect_eq(table.rule_count[OP_POTRF], 0);
    }
}

Test(tuning, refuses_an_endless_line_and_too_many_rules)
{
    char line[1000] = "";
    memset(line, 'x', sizeof line - 1);
    cr_expect_eq(prepend(line), SHOAL_INVALID_ARGUMENT);
    cr_expect_not_null(strstr(message, "too long"), "%s", message);
    for (int i = 0; i < MAX_RULES; i++)
        cr_assert_eq(prepend("potrf * * * * general 1"), SHOAL_OK);
    cr_expect_eq(prepend("potrf * * * * general 1"), SHOAL_INVALID_ARGUMENT);
    cr_expect_not_null(strstr(message, "too many rules"), "%s", message);
}
