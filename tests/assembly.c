/* The routines of shoal/assembly.h. */
#include "tests/routines/assembly.h"
#include "tests/routines/routines.h"

#include <limits.h>

Test(assembly, is_accurate_in_every_shape)
{
    check_every_shape(&extend_add);
    check_every_shape(&gather);
    check_every_shape(&add_entries);
}

Test(assembly, is_accurate_with_every_kernel)
{
    check_every_kernel(&extend_add);
    check_every_kernel(&gather);
    check_every_kernel(&add_entries);
}

/* Children of their own number, in place of a trial's one for each parent. */
typedef struct {
    int count;
    int *first;
    sample *children;
    staged_batch staged;
} brood;

/* Parent 1 has many children, parent 2 has none, and the others have a few. */
static brood pose_brood(trial *t)
{
    brood b = {.first = transient((size_t)t->count + 1, sizeof(int))};
    t->with_first_child = true;
    pose(t);
    for (int i = 0; i < t->count; i++) {
        b.count += i == 1 ? by_scale(300, 35) : i == 2 ? 0 : 1 + random_below(4);
        b.first[i + 1] = b.count;
    }
    b.children = transient((size_t)b.count, sizeof(sample));
    for (int i = 0; i < t->count; i++)
        for (sample *c = b.children + b.first[i]; c < b.children + b.first[i + 1]; c++) {
            const matrix parent = c->in[PARENT] = t->samples[i].in[PARENT];
            const matrix one = t->samples[i].in[CHILD];
            pose_child(t, t->ragged ? random_below(parent.m + 1) : one.m,
                       t->ragged ? random_below(parent.n + 1) : one.n, c->in);
        }
    return b;
}

static void lay_out_brood(trial *t, brood *b)
{
    lay_out(t);
    t->first_child = put(t->stage, b->first, ((size_t)t->count + 1) * sizeof(int), READ_ONLY);
    matrix *matrices = transient((size_t)b->count, sizeof(matrix));
    for (int o = ROWS; o <= CHILD; o++) {
        if (t->batches[o].form == SHOAL_ABSENT)
            continue;
        for (int i = 0; i < b->count; i++)
            matrices[i] = b->children[i].in[o];
        b->staged = stage_batch(t->stage, t->layouts[o], t->batches[o].type, matrices, b->count,
                                t->routine->operands[o].permission);
        t->batches[o] = b->staged.batch;
    }
}

static void check_brood(trial *t, const brood *b)
{
    perform(t);
    for (int i = 0; i < t->count; i++) {
        const sample *s = &t->samples[i];
        const matrix sum = op_of(SHOAL_NO_TRANS, s->in[PARENT]);
        for (int c = b->first[i]; c < b->first[i + 1]; c++) {
            const matrix *in = b->children[c].in;
            matrix want = in[CHILD];
            if (s->expected_info == 0 && t->routine == &gather)
                want = gathered_child(t, in, s->in[PARENT]);
            else if (s->expected_info == 0)
                add_child(t, in, sum);
            const matrix got = fetch_member(t->stage, &b->staged, c, in[CHILD]);
            expect_in(t, same_values(got, want), "child %d of parent %d is wrong", c, i);
        }
        expect_in(t, same_values(s->out[PARENT], sum), "parent %d is wrong", i);
    }
}

static const routine *const extensions[] = {&extend_add, &gather};

Test(assembly, a_parent_has_any_number_of_children_which_are_added_in_order)
{
    for (int n = 0; n < LENGTH(extensions); n++)
        EVERY_SETTING(t, extensions[n]) {
            choose_variant(&t, random_below(1 << 20));
            fit_order(&t, by_scale(50, 20));
            t.count = 5;
            brood b = pose_brood(&t);
            lay_out_brood(&t, &b);
            check_brood(&t, &b);
        }
}

typedef enum {
    NEGATIVE_ROW,
    ROW_BEYOND,
    COLUMN_BEYOND,
    COLUMN_FAR_BEYOND,
    TOO_FEW_INDICES,
    TOO_LARGE_WITHOUT_INDICES,
    NEGATIVE_FIRST_CHILD,
    FAMILY_BACKWARDS,
    FAMILY_BEYOND,
    FAULT_COUNT
} fault;

static void spoil_child(const trial *t, fault f, matrix *in)
{
    const matrix parent = in[PARENT];
    if (f == NEGATIVE_ROW || f == ROW_BEYOND)
        AT(in[ROWS], in[ROWS].m - 1, 0) = f == ROW_BEYOND ? parent.m : -1;
    if (f == COLUMN_BEYOND || f == COLUMN_FAR_BEYOND)
        AT(in[COLUMNS], random_below(in[COLUMNS].m), 0) = f == COLUMN_BEYOND ? parent.n : INT_MAX;
    if (f == TOO_FEW_INDICES)
        in[COLUMNS].m--;
    if (f == TOO_LARGE_WITHOUT_INDICES)
        in[CHILD] = rounded_to(t->type, random_matrix(t->type, parent.m + 1, in[CHILD].n));
}

/* A wrong child is the last of many, so that the others would have been added by then. */
static void check_fault(trial *t, fault f)
{
    const int parent = f < NEGATIVE_FIRST_CHILD ? 1 : f == NEGATIVE_FIRST_CHILD ? 0 : t->count - 1;
    t->without_rows = f == TOO_LARGE_WITHOUT_INDICES;
    brood b = pose_brood(t);
    spoil_child(t, f, b.children[b.first[2] - 1].in);
    lay_out_brood(t, &b);
    if (f == NEGATIVE_FIRST_CHILD)
        overwrite(t->stage, t->first_child, -1);
    if (f == FAMILY_BACKWARDS || f == FAMILY_BEYOND)
        overwrite(t->stage, &t->first_child[t->count],
                  f == FAMILY_BEYOND ? b.count + 1 : b.first[parent] - 1);
    t->samples[parent].expected_info = -t->routine->operands[CHILD].argument;
    check_brood(t, &b);
    expect_message(t, "shoal_%s skipped member %d,", t->routine->name, parent);
    expect_message(t, "(failures in all: 1)");
}

Test(assembly, a_wrong_child_or_index_leaves_the_whole_family_as_it_is)
{
    for (int n = 0; n < LENGTH(extensions); n++)
        EVERY_SETTING(t, extensions[n]) {
            t.ragged = 0;
            fit_order(&t, by_scale(40, 6));
            t.count = 4;
            for (fault f = t.setting % by_scale(1, 2); f < FAULT_COUNT; f += by_scale(1, 2))
                check_fault(&t, f);
        }
}

static matrix increasing_indices(int limit)
{
    const matrix list = filled(limit, 1, 0);
    int count = 0;
    for (int i = random_below(2); i < limit; i += 1 + random_below(2))
        AT(list, count++, 0) = i;
    return submatrix(list, 0, 0, count, 1);
}

Test(assembly, one_increasing_list_keeps_to_a_triangle_of_the_parent)
{
    for (int n = 0; n < LENGTH(extensions); n++)
        EVERY_SETTING(t, extensions[n]) {
            const int order = 2 + random_below(by_scale(100, 40));
            t.uplo = random_below(2) ? SHOAL_LOWER : SHOAL_UPPER;
            give(&t, 3);
            for (sample *s = t.samples; s < t.samples + t.count; s++) {
                const matrix list = increasing_indices(order);
                s->in[PARENT] = part_of(t.uplo, random_matrix(t.type, order, order), OFF_LIMITS);
                pose_child(&t, list.m, list.m, s->in);
                s->in[ROWS] = s->in[COLUMNS] = list;
            }
            check_trial(&t);
        }
}

Test(assembly, entries_of_one_element_are_added_in_order)
{
    EVERY_SETTING(t, &add_entries) {
        t.count = 3;
        t.size =
            (sizes){.m = 1 + t.setting % 3, .n = 1 + random_below(40), .k = by_scale(5000, 300)};
        check_trial(&t);
    }
}

Test(assembly, an_entry_out_of_range_leaves_its_member_as_it_is)
{
    EVERY_SETTING(t, &add_entries) {
        t.ragged = 0;
        t.count = 8;
        t.size.k = 1 + random_below(by_scale(1000, 300));
        pose(&t);
        for (int i = 1; i <= 6; i++) {
            sample *s = &t.samples[i];
            const int o = i % 2 ? ROWS : COLUMNS;
            const int strays[] = {-1, o == ROWS ? t.size.m : t.size.n, INT_MIN};
            s->in[o] = op_of(SHOAL_NO_TRANS, s->in[o]);
            AT(s->in[o], i <= 2 ? t.size.k - 1 : random_below(t.size.k), 0) = strays[i % 3];
            s->expected_info = -add_entries.operands[o].argument;
        }
        check_trial(&t);
        expect_message(&t, "(failures in all: 6)");
    }
}
