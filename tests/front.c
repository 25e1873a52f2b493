/* The routines of shoal/front.h. */
#include "tests/routines/front.h"
#include "tests/harness/examples.h"
#include "tests/routines/ldl.h"
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <limits.h>

Test(front_lu, is_accurate_in_every_shape)
{
    check_every_shape(&front_lu);
}

Test(front_lu, is_accurate_with_every_kernel)
{
    check_every_kernel(&front_lu);
}

Test(front_cholesky, is_accurate_in_every_shape)
{
    check_every_shape(&front_cholesky);
}

Test(front_cholesky, is_accurate_with_every_kernel)
{
    check_every_kernel(&front_cholesky);
}

Test(front_steps, are_accurate_with_every_kernel_for_a_whole_step)
{
    static const routine *const steps[] = {&getrs, &front_lu_forward, &front_lu_backward,
                                           &front_cholesky_forward, &front_cholesky_backward};
    for (int r = 0; r < LENGTH(steps); r++)
        for (int n = 0;; n++) {
            trial t = draw_trial(steps[r]);
            if (!force_step(&t, 8, OP_SOLVE, n / 4) && n > 0) /* the CPU only splits */
                break;
            t.size.rhs = 1 + random_below(3);
            set_order(&t, 1 + random_below(n % 2 ? 70 : 16 >> n % 3));
            check_trial(&t);
        }
}

Test(front_steps, is_accurate_in_every_shape)
{
    check_every_shape(&front_lu_forward);
    check_every_shape(&front_lu_backward);
    check_every_shape(&front_cholesky_forward);
    check_every_shape(&front_cholesky_backward);
}

Test(front_steps, is_accurate_with_every_kernel)
{
    check_every_kernel(&front_lu_forward);
    check_every_kernel(&front_lu_backward);
    check_every_kernel(&front_cholesky_forward);
    check_every_kernel(&front_cholesky_backward);
}

/* Runs the routine, with the options and layouts of `like`, on one front. */
static trial run_on(const trial *like, const routine *r, matrix f, int p, matrix ipiv, matrix b)
{
    trial t = *like;
    t.routine = r;
    t.size.n = p;
    sample *s = give(&t, 1);
    set_front(&t, s->in, f, p);
    s->in[FRONT_IPIV] = ipiv;
    s->in[FRONT_B] = b;
    check_trial(&t);
    return t;
}

static void expect_front(const trial *t, matrix want)
{
    matrix blocks[SLOTS] = {0};
    set_front(t, blocks, want, pivots_in(t->samples->in));
    for (int o = F11; o <= F22; o++)
        expect_output(t, 0, o, blocks[o]);
}

/* The solution is all 1, and the largest element of the first column is not for the taking. */
static void check_lu_example(const trial *like)
{
    const bool solved = like->form == SHOAL_SOLVED;
    const matrix b = MATRIX(3, 1, 9, 8, 13);
    const matrix factors = solved ? MATRIX(3, 3, 2, 2, 0.5, 0.5, 2, 1.5, 8, 4, -9)
                                  : MATRIX(3, 3, 2, 2, 4, 0.5, 2, 3, 4, -2, -9);
    const matrix ipiv = filled(2, 1, 2);
    const matrix y = solved ? MATRIX(3, 1, 1.5, 2.5, -9) : MATRIX(3, 1, 8, 5, -9);

    trial t =
        run_on(like, &front_lu, MATRIX(3, 3, 1, 3, 5, 2, 2, 4, 8, 4, 1), 2, filled(2, 1, UNSET), b);
    expect_front(&t, factors);
    expect_output(&t, 0, FRONT_IPIV, ipiv);
    expect_output(&t, 0, FRONT_B, y);
    t = run_on(like, &front_lu_forward, factors, 2, ipiv, b);
    expect_output(&t, 0, FRONT_B, y);
    AT(y, 2, 0) = 1;
    t = run_on(like, &front_lu_backward, factors, 2, (matrix){0}, y);
    expect_output(&t, 0, FRONT_B, filled(3, 1, 1));
}

Test(front_lu, and_its_steps_solve_a_known_system_in_both_forms)
{
    EVERY_SETTING(t, &front_lu) {
        t.front = t.setting % 3;
        for (t.form = SHOAL_FACTORED; t.form <= SHOAL_SOLVED; t.form++)
            check_lu_example(&t);
    }
}

static void check_cholesky_example(const trial *like)
{
    const matrix none = {0};
    const matrix b = MATRIX(3, 1, 8, 10, 11);
    const matrix factors = part_of(like->uplo, MATRIX(3, 3, 2, 1, 1, 1, 4, 2, 1, 2, 5), OFF_LIMITS);

    trial t = run_on(like, &front_cholesky, part_of(like->uplo, MATRIX_P, OFF_LIMITS), 1, none, b);
    expect_front(&t, factors);
    expect_output(&t, 0, FRONT_B, MATRIX(3, 1, 4, 6, 7));
    t = run_on(like, &front_cholesky_forward, factors, 1, none, b);
    expect_output(&t, 0, FRONT_B, MATRIX(3, 1, 4, 6, 7));
    t = run_on(like, &front_cholesky_backward, factors, 1, none, MATRIX(3, 1, 4, 1, 1));
    expect_output(&t, 0, FRONT_B, filled(3, 1, 1));
}

Test(front_cholesky, and_its_steps_solve_a_known_system_in_both_triangles)
{
    EVERY_SETTING(t, &front_cholesky) {
        t.front = t.setting % 3;
        for (t.uplo = SHOAL_UPPER; t.uplo <= SHOAL_LOWER; t.uplo++)
            check_cholesky_example(&t);
    }
}

/* F11 is one block of order 2, and the solution is all 1. */
static void check_ldl_example(const trial *like)
{
    const matrix b = MATRIX(3, 1, 10, 6, 13), y = MATRIX(3, 1, 10, 6, -31);
    const matrix f = part_of(like->uplo, MATRIX(3, 3, 0, 2, 8, 2, 0, 4, 8, 4, 1), OFF_LIMITS);
    const matrix factors =
        part_of(like->uplo, MATRIX(3, 3, 0, 2, 2, 2, 0, 4, 2, 4, -31), OFF_LIMITS);
    const matrix ipiv = filled(2, 1, like->uplo == SHOAL_UPPER ? -1 : -2);

    trial t = run_on(like, &front_ldl, f, 2, filled(2, 1, UNSET), b);
    expect_front(&t, factors);
    expect_output(&t, 0, FRONT_IPIV, ipiv);
    expect_output(&t, 0, FRONT_B, y);
    t = run_on(like, &front_ldl_forward, factors, 2, ipiv, b);
    expect_output(&t, 0, FRONT_B, y);
    t = run_on(like, &front_ldl_backward, factors, 2, ipiv, MATRIX(3, 1, 10, 6, 1));
    expect_output(&t, 0, FRONT_B, filled(3, 1, 1));
}

Test(front_ldl, and_its_steps_solve_a_known_system_in_both_triangles)
{
    EVERY_SETTING(t, &front_ldl) {
        t.front = t.setting % 3;
        for (t.uplo = SHOAL_UPPER; t.uplo <= SHOAL_LOWER; t.uplo++)
            check_ldl_example(&t);
    }
}

Test(fronts, may_have_no_pivots_or_nothing_else)
{
    EVERY_ROUTINE(r)
        for (int all = 0; r->traits & FRONTAL && all < 2; all++)
            EVERY_SETTING(t, r) {
                choose_variant(&t, random_below(1 << 20));
                t.count = smaller(t.count, 3);
                t.size.rhs = smaller(t.size.rhs, 9);
                fit_order(&t, by_scale(70, 12));
                const int order = t.size.m + t.size.n;
                t.size.n = all ? order : 0;
                t.size.m = order - t.size.n;
                check_trial(&t);
            }
}

Test(fronts, without_counts_have_no_more_pivots_than_their_order)
{
    EVERY_ROUTINE(r)
        for (path p = 0; r->traits & FRONTAL && p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            t.front = UNCOUNTED;
            t.size = (sizes){.n = t.size.m + t.size.n, .rhs = t.size.rhs};
            lay_out(&t);
            t.max_pivots = INT_MAX;
            perform(&t);
            judge(&t);
        }
}

Test(fronts, one_with_a_wrong_count_of_pivots_is_skipped_and_reported)
{
    EVERY_ROUTINE(r)
        for (path p = 0; r->traits & FRONTAL && p < PATH_COUNT; p++) {
            trial t = draw_on_path(r, p);
            t.front = COUNTED;
            t.without_info = random_below(2);
            lay_out(&t);
            const int above = t.samples[3].in[F11].n + 1;
            if (p % 2) /* then only the order is exceeded */
                t.max_pivots = larger(t.max_pivots, above);
            const int counts[] = {-1, t.max_pivots + 1, INT_MAX, above, INT_MIN};
            for (int i = 0; i < LENGTH(counts); i++) {
                overwrite(t.stage, &t.pivots[i], counts[i]);
                t.samples[i].expected_info = -2;
            }
            perform(&t);
            judge(&t);
            if (!t.info)
                expect_message(&t, "in argument 2 are wrong (failures in all: %d)", LENGTH(counts));
        }
}

static const double pivot_floor = 0.5;

Test(front_lu, raises_the_pivot_that_it_has_chosen_and_keeps_its_phase)
{
    EVERY_SETTING(t, &front_lu) {
        const number unit = slant(t.type) / cabs(slant(t.type));
        t.front = t.setting % 3;
        t.size.n = 2;
        t.with_floor = true;
        t.floor = pivot_floor;
        sample *s = give(&t, 1);
        set_front(&t, s->in, MATRIX(3, 3, 0, 0, 1, -0.25 * unit, 0, 0, 0, 2, 1), 2);
        s->in[FRONT_IPIV] = filled(2, 1, UNSET);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_replaced(&t, 0, 2);
        expect_output(&t, 0, FRONT_IPIV, filled(2, 1, 2));
        expect_front(&t, MATRIX(3, 3, -0.5 * unit, 0, 0, 0, 0.5, 1, 0, 4, -3));
    }
}

/* Makes some columns of F11 negligible, which changes no choice of a pivot. Marks them with 1. */
static matrix shrink_some_columns(sample *s)
{
    const int p = pivots_in(s->in);
    const matrix marks = filled(p, 1, 0);
    for (int j = random_below(4); j < p; j += 1 + random_below(12)) {
        set_submatrix(s->in[F11], 0, j, scaled(0x1p-70, submatrix(s->in[F11], 0, j, p, 1)));
        AT(marks, j, 0) = 1;
    }
    return marks;
}

/* The result must be that of the front with the raised pivots in it. */
static void put_raised_pivots_in(const trial *t, int index, matrix marks)
{
    sample *s = &t->samples[index];
    const int p = marks.m;
    const matrix raised = filled(p, p, 0);
    int count = 0;
    for (int j = 0; j < p; j++) {
        if (!integer_in(marks, j))
            continue;
        const number pivot = AT(s->out[F11], j, j);
        AT(raised, j, j) = pivot_floor * pivot / cabs(pivot);
        count++;
    }
    set_submatrix(
        s->in[F11], 0, 0,
        plus(submatrix(s->in[F11], 0, 0, p, p), unpivoted(raised, s->out[FRONT_IPIV], p)));
    expect_replaced(t, index, count);
    s->replaced = 0;
}

Test(front_lu, counts_the_raised_pivots_of_each_member)
{
    for (int pivoting = 0; pivoting < 2; pivoting++)
        EVERY_SETTING(t, &front_lu) {
            choose_variant(&t, random_below(1 << 20));
            t.ipiv = pivoting ? EXACT_IPIV : NO_IPIV;
            t.with_floor = true;
            t.floor = pivot_floor;
            t.without_info = random_below(2);
            t.count = smaller(t.count, 5);
            fit_order(&t, by_scale(100, 30));
            pose(&t);
            matrix *marks = transient((size_t)t.count, sizeof(matrix));
            for (int i = 0; i < t.count; i++)
                marks[i] = shrink_some_columns(&t.samples[i]);
            run_trial(&t);
            for (int i = 0; i < t.count; i++)
                put_raised_pivots_in(&t, i, marks[i]);
            judge(&t);
        }
}

/* A block of order 2 stands if its elements are above the floor, and falls apart if they are not.
 */
Test(front_ldl, raises_single_pivots_and_keeps_their_signs)
{
    EVERY_SETTING(t, &front_ldl) {
        const matrix fronts[][2] = {
            {MATRIX(3, 3, -0.25, 0, 0, 0, 0, 0, 1, 2, 0),
             MATRIX(3, 3, -0.5, 0, 0, 0, 0.5, 0, -2, 4, -6)},
            {MATRIX(3, 3, 0, 0, 0, 0.25, 0, 0, 0, 1, 0),
             MATRIX(3, 3, 0.5, 0, 0, 0.5, -0.5, 0, 0, -2, 2)},
            {MATRIX(3, 3, 0, 0, 0, 1, 0, 0, 1, 2, 0), MATRIX(3, 3, 0, 0, 0, 1, 0, 0, 2, 1, -4)}};
        t.front = t.setting % 3;
        t.size.n = 2;
        t.with_floor = true;
        t.floor = pivot_floor;
        for (int i = 0; i < LENGTH(fronts); i++) {
            sample *s = give(&t, 1);
            set_front(&t, s->in, as_triangle(&t, fronts[i][0]), 2);
            s->in[FRONT_IPIV] = filled(2, 1, UNSET);
            run_trial(&t);
            expect_info(&t, 0, 0);
            expect_replaced(&t, 0, i < 2 ? 2 : 0);
            expect_front(&t, part_of(SHOAL_LOWER, fronts[i][1], OFF_LIMITS));
        }
    }
}
