/* What every routine promises of a batch's members: that they are independent, that no failure is
 * silent, and that empty and invalid ones do no harm. */
#include "tests/harness/examples.h"
#include "tests/routines/front.h"
#include "tests/routines/routines.h"

#include <criterion/redirect.h>
#include <stdio.h>
#include <string.h>

static bool same_outputs(const sample *a, const sample *b)
{
    for (int o = 0; o < SLOTS; o++)
        if (!same_bits(a->out[o], b->out[o]))
            return false;
    return a->info == b->info && a->replaced == b->replaced;
}

/* A routine that can fail meets failures with two of the types, and NaN with the others. */
static bool is_to_fail(const trial *t)
{
    return t->routine->spoil && (t->setting + t->setting / 4) % 2 == 0;
}

/* Makes a member fail, or else fills it with NaN. */
static void ruin(trial *t, int index)
{
    sample *s = &t->samples[index];
    if (is_to_fail(t))
        spoil_member(t, index);
    else
        for (int o = 0; o < operand_count(t->routine); o++)
            if (s->in[o].data && t->routine->operands[o].type != INT_TYPE)
                s->in[o] = scaled(NAN, s->in[o]);
}

static void check_independence(trial *t)
{
    for (int o = 0; o < SLOTS; o++)
        if (t->layouts[o].storage == SHARED)
            t->layouts[o].storage = PADDED;
    run_trial(t);
    sample *healthy = transient((size_t)t->count, sizeof(sample));
    memcpy(healthy, t->samples, (size_t)t->count * sizeof(sample));
    for (int i = 0; i < t->count; i++)
        if (i % 3 == 1)
            ruin(t, i);
    run_trial(t);
    if (is_to_fail(t))
        judge(t);
    for (int i = 0; i < t->count; i++)
        expect_in(t, i % 3 == 1 || same_outputs(&t->samples[i], &healthy[i]),
                  "member %d changed when its neighbours were ruined", i);
}

Test(members, one_that_fails_changes_no_bit_of_another)
{
    EVERY_ROUTINE(r)
        EVERY_SETTING(t, r) {
            t.count = 5 + random_below(by_scale(30, 6));
            choose_variant(&t, random_below(1 << 20));
            t.size.k = smaller(t.size.k, 20);
            t.size.rhs = smaller(t.size.rhs, 9);
            fit_order(&t, by_scale(40, 12));
            check_independence(&t);
        }
}

/* The power of a system's scale that the routine's matrix has; or 0 if its parts differ in that. */
static double power_of_scale(const routine *r)
{
    if (r == &potrs || r == &potri)
        return 0.5;
    const bool takes_factors = !r->spoil || r == &getri;
    return takes_factors || r == &cov_solve ? 0 : 1;
}

static void rescale(const trial *t, sample *s, double scale)
{
    for (int o = 0; o < (t->routine->traits & FRONTAL ? FRONT_IPIV : 1); o++)
        if (s->in[o].data)
            s->in[o] = scaled(scale, with_imaginary_diagonal(s->in[o], 0));
}

Test(members, are_solved_at_any_scale)
{
    EVERY_ROUTINE(r) {
        if (power_of_scale(r) == 0)
            continue;
        EVERY_SETTING(t, r) {
            t.count = 2;
            fit_order(&t, by_scale(70, 20));
            pose(&t);
            for (int i = 0; i < t.count; i++)
                rescale(&t, &t.samples[i],
                        pow(huge_scale(t.type), (i ? 1 : -1) * power_of_scale(r)));
            check_trial(&t);
        }
    }
}

Test(members, failures_without_info_reach_the_next_sync_and_only_that)
{
    EVERY_ROUTINE(r)
        for (path p = 0; r->spoil && p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            t.without_info = true;
            t.ragged &= RAGGED_RHS;
            t.size.n = larger(t.size.n, 1);
            t.diag = SHOAL_NON_UNIT;
            pose(&t);
            spoil_member(&t, 2);
            check_trial(&t);
            expect_message(&t, "shoal_%s failed on member 2, at column %d (failures in all: 1)",
                           r->name, t.samples[2].expected_info);

            spoil_member(&t, 4);
            check_trial(&t);
            expect_message(&t, "(failures in all: 2)");

            pose(&t);
            check_trial(&t);
        }
}

static void check_later_panel(trial *t)
{
    enum { EARLIER_FAILURE = 3 };
    t->first_column = 100;
    t->count = 4;
    fit_order(t, 20);
    pose(t);
    for (int i = 0; i < t->count; i++)
        t->samples[i].info = 0;
    spoil_member(t, 0);
    spoil_member(t, 2);
    sample *failed = &t->samples[2];
    failed->info = failed->expected_info = EARLIER_FAILURE;
    check_trial(t);
    expect_in(t, same_bits(failed->in[0], failed->out[0]), "a failed member was factored");
}

Test(members, a_later_panel_adds_its_first_column_and_keeps_an_earlier_failure)
{
    EVERY_SETTING(t, &potf2)
        check_later_panel(&t);
    EVERY_SETTING(t, &getf2_nopiv)
        check_later_panel(&t);
}

typedef enum {
    NEGATIVE_ROWS,
    NEGATIVE_COLUMNS,
    ROWS_ABOVE_MAXIMUM,
    COLUMNS_ABOVE_MAXIMUM,
    SHORT_LD,
    NULL_POINTER,
    MISMATCHED,
    FLAW_COUNT
} flaw;

static void introduce(const trial *t, flaw f, shoal_batch A, int index)
{
    if (f == NEGATIVE_ROWS || f == ROWS_ABOVE_MAXIMUM || f == MISMATCHED)
        overwrite(t->stage, &A.rows[index],
                  f == NEGATIVE_ROWS ? -1
                  : f == MISMATCHED  ? A.m - 1
                                     : A.m + 1);
    if (f == NEGATIVE_COLUMNS || f == COLUMNS_ABOVE_MAXIMUM || f == MISMATCHED)
        overwrite(t->stage, &A.columns[index],
                  f == NEGATIVE_COLUMNS ? -1
                  : f == MISMATCHED     ? A.n - 1
                                        : A.n + 1);
    if (f == SHORT_LD)
        overwrite(t->stage, &A.ld[index], A.m - 1);
    if (f == NULL_POINTER)
        memset(permit(t->stage, (const char *)A.data + index * sizeof(void *), sizeof(void *),
                      READ_ONLY),
               0, sizeof(void *));
}

static void check_flaw(const routine *r, int o, flaw f)
{
    trial t = draw_trial(r);
    set_layouts(&t, (layout){VARIABLE, 0});
    t.count = 4;
    t.ragged = 0;
    t.size.m = larger(t.size.m, 2); /* so that no operand is empty */
    t.size.n = larger(t.size.n, 2);
    t.ipiv = r->traits & HAS_TAU ? EXACT_IPIV : t.ipiv;
    t.weighted = t.with_signal = true;
    t.without_rhs = t.without_rows = t.without_columns = false;
    if (r->traits & FRONTAL && o > F11 && o < FRONT_IPIV)
        t.front = IN_BLOCKS;
    t.without_info = random_below(3) == 0;
    t.size.k = smaller(t.size.k, 9);
    t.size.rhs = smaller(t.size.rhs, 9);
    if (random_below(3) == 0)
        force_recursion(&t, 4);
    const int index = random_below(t.count);
    lay_out(&t);
    if (t.batches[o].form == SHOAL_ABSENT || !is_selected(&t))
        return;
    introduce(&t, f, t.batches[o], index);
    t.samples[index].expected_info = -r->operands[o].argument;
    perform(&t);
    judge(&t);
    if (!t.info)
        expect_message(&t, "shoal_%s skipped member %d, whose sizes or pointer in argument %d",
                       r->name, index, r->operands[o].argument);
}

/* Of two operands that disagree, the later one is blamed. A smaller child disagrees with nothing.
 */
Test(members, one_with_wrong_sizes_on_the_device_is_skipped_and_reported)
{
    EVERY_ROUTINE(r)
        for (int o = 0; o < operand_count(r); o++)
            for (flaw f = 0; f < FLAW_COUNT; f++)
                if (f != MISMATCHED || (o > 0 && o == operand_count(r) - 1 && r->op != OP_EXTEND))
                    check_flaw(r, o, f);
}

static void check_empty_members(const routine *r, sizes size, storage how)
{
    trial t = draw_trial(r);
    set_layouts(&t, (layout){how, 0});
    t.count = 3;
    t.ragged = 0;
    t.size = size;
    if (!(r->traits & (RECTANGULAR | FRONTAL)))
        t.size.m = size.n;
    if (random_below(2))
        force_recursion(&t, how == LOOSE ? 32 : 1); /* loose bounds go beyond 100 */
    check_trial(&t);
}

Test(members, empty_ones_succeed_in_silence, .init = cr_redirect_stdout)
{
    static const sizes empty[] = {
        {0, 0, 0, 0}, {0, 0, 3, 3}, {0, 3, 3, 0}, {3, 0, 3, 3}, {3, 3, 0, 3}};
    static const storage forms[] = {PACKED, POINTERS, VARIABLE, LOOSE};
    EVERY_ROUTINE(r)
        for (int e = 0; e < LENGTH(empty); e++)
            for (int f = 0; f < LENGTH(forms); f++)
                check_empty_members(r, empty[e], forms[f]);
    (void)fclose(stdout);
    cr_expect_eq(fgetc(cr_get_redirected_stdout()), EOF, "something was printed");
}

static shoal_batch without_memory(shoal_batch A, shoal_form form, int count)
{
    const int ld = larger(A.m, 1);
    if (A.form == SHOAL_ABSENT)
        return A;
    if (form == SHOAL_STRIDED)
        return shoal_strided(A.type, NULL, A.m, A.n, ld, (int64_t)ld * A.n, count);
    if (form == SHOAL_POINTERS)
        return shoal_pointers(A.type, NULL, A.m, A.n, ld, count);
    return shoal_variable(A.type, NULL, NULL, NULL, NULL, A.m, A.n, count);
}

Test(members, none_or_only_empty_ones_need_no_arrays)
{
    EVERY_ROUTINE(r)
        for (shoal_form form = SHOAL_STRIDED; form <= SHOAL_VARIABLE; form++) {
            trial t = plain_trial(r);
            lay_out(&t);
            for (int o = 0; o < operand_count(r); o++)
                t.batches[o] = without_memory(t.batches[o], form, 0);
            perform(&t);
            expect_in(&t, is_unchanged(t.stage), "a batch of no members changed something");

            t = plain_trial(r);
            t.size = (sizes){0};
            lay_out(&t);
            for (int o = 0; o < operand_count(r); o++)
                t.batches[o] = without_memory(t.batches[o], form, t.count);
            perform(&t);
            judge(&t);
        }
}
