/* The routines of shoal/householder.h. */
#include "tests/harness/difficult.h"
#include "tests/harness/examples.h"
#include "tests/routines/reflectors.h"
#include "tests/routines/routines.h"

#include <stdio.h>
#include <string.h>

Test(geqrf, is_accurate_in_every_shape)
{
    check_every_shape(&geqrf);
    check_every_shape(&geqlf);
    check_every_shape(&gelqf);
}

Test(geqrf, is_accurate_with_every_kernel)
{
    check_every_kernel(&geqrf);
}

Test(unmqr, is_accurate_in_every_shape)
{
    check_every_shape(&unmqr);
    check_every_shape(&unmql);
    check_every_shape(&unmlq);
}

Test(unmqr, is_accurate_with_every_kernel)
{
    check_every_kernel(&unmqr);
}

Test(ungqr, is_accurate_in_every_shape)
{
    check_every_shape(&ungqr);
    check_every_shape(&ungtr);
}

Test(ungqr, is_accurate_with_every_kernel)
{
    check_every_kernel(&ungqr);
}

/* There Q lies a column beside the reflectors. */
Test(ungqr, forms_the_q_of_a_reduction_with_every_kernel)
{
    EVERY_SETTING(t, &ungtr) {
        choose_variant(&t, random_below(1 << 20));
        fit_order(&t, by_scale(100, 48));
        check_trial(&t);
    }
}

Test(unmtr, is_accurate_in_every_shape)
{
    check_every_shape(&unmtr);
}

Test(larfb, is_accurate_in_every_shape)
{
    check_every_shape(&larfb);
}

Test(larfb, is_accurate_with_every_kernel)
{
    check_every_kernel(&larfb);
}

Test(larft, is_accurate_in_every_shape)
{
    check_every_shape(&larft);
}

Test(larft, is_accurate_with_every_kernel)
{
    check_every_kernel(&larft);
}

Test(larft, is_accurate_from_inner_products_with_every_kernel)
{
    routine in_steps = larft;
    in_steps.op = OP_LARFT;
    EVERY_SETTING(t, &in_steps) {
        choose_variant(&t, random_below(1 << 20));
        fit_order(&t, 32);
        t.size.k = t.size.n;
        const size_t used = strlen(t.rules);
        (void)snprintf(t.rules + used, sizeof t.rules - used, "\nform_t * * * * split 1");
        check_trial(&t);
    }
}

/* Several warps may then share each column. */
Test(unmqr, takes_a_few_tall_columns_with_every_kernel)
{
    EVERY_SETTING(t, &unmqr) {
        choose_variant(&t, random_below(1 << 20));
        t.size = (sizes){.m = 130 + random_below(by_scale(400, 170)),
                         .n = 1 + random_below(40),
                         .rhs = 1 + random_below(by_scale(100, 40))};
        t.count = 2;
        check_trial(&t);
    }
}

Test(gels, is_accurate_in_every_shape)
{
    check_every_shape(&gels);
}

Test(gels, is_accurate_with_every_kernel)
{
    check_every_kernel(&gels);
}

Test(hetrd, is_accurate_in_every_shape)
{
    check_every_shape(&hetrd);
}

Test(hetrd, is_accurate_with_every_kernel)
{
    check_every_kernel(&hetrd);
}

Test(householder, every_variant_is_accurate_in_the_recursion)
{
    static const routine *const routines[] = {&geqlf, &gelqf, &unmql, &unmlq, &unmtr, &ungtr};
    for (int n = 0; n < LENGTH(routines); n++)
        check_recursion(routines[n]);
}

/* Squares of it underflow. */
static double small_scale(shoal_type type)
{
    return real_type(type) == SHOAL_S ? 0x1p-80 : 0x1p-600;
}

Test(geqrf, finds_the_known_reflectors_of_a_tiny_matrix_and_none_for_a_zero_column)
{
    EVERY_SETTING(t, &geqrf) {
        const double s = small_scale(t.type);
        sample *given = give(&t, 2);
        given[0].in[0] = scaled(s, MATRIX(2, 2, 3, 1, 4, 2));
        given[1].in[0] = MATRIX(2, 2, 0, 1, 0, 2);
        given[0].in[1] = given[1].in[1] = filled(2, 1, NAN);
        check_trial(&t);
        expect_output(&t, 0, 0, MATRIX(2, 2, -5 * s, -2.2 * s, 0.5, 0.4 * s));
        expect_output(&t, 0, 1, MATRIX(2, 1, 1.6, 0));
        expect_output(&t, 1, 0, MATRIX(2, 2, 0, 1, 0, 2));
        expect_output(&t, 1, 1, MATRIX(2, 1, 0, 0));
    }
}

Test(unmqr, turns_that_tiny_matrix_into_its_r)
{
    EVERY_SETTING(t, &unmqr) {
        const double s = small_scale(t.type);
        matrix *in = give(&t, 1)->in;
        t.trans = SHOAL_CONJ_TRANS;
        in[0] = MATRIX(2, 2, OFF_LIMITS, OFF_LIMITS, 0.5, OFF_LIMITS);
        in[1] = MATRIX(2, 1, 1.6, 0);
        in[2] = scaled(s, MATRIX(2, 2, 3, 1, 4, 2));
        check_trial(&t);
        expect_output(&t, 0, 2, MATRIX(2, 2, -5 * s, -2.2 * s, OFF_LIMITS, 0.4 * s));
    }
}

/* The reflector does not depend on the scale, even where the column has few digits or little room.
 * Kernels change their method at scales in between. */
Test(geqrf, makes_the_same_reflector_at_every_scale)
{
    enum { STEPS = 64 };
    EVERY_SETTING(t, &geqrf) {
        const int least = ilogb(subnormal_scale(t.type)), most = ilogb(topmost_scale(t.type));
        double scales[STEPS + 1];
        sample *given = give(&t, LENGTH(scales));
        for (int i = 0; i < LENGTH(scales); i++) {
            scales[i] = ldexp(1, least + (most - least) * i / STEPS);
            given[i].in[0] = scaled(scales[i], MATRIX(2, 1, 3, 4));
            given[i].in[1] = filled(1, 1, NAN);
        }
        run_trial(&t);
        for (int i = 0; i < LENGTH(scales); i++) {
            expect_output(&t, i, 0, MATRIX(2, 1, -5 * scales[i], 0.5));
            expect_output(&t, i, 1, MATRIX(1, 1, 1.6));
        }
    }
}

static matrix rank_deficient(shoal_type type, int n, int rank)
{
    return times(random_matrix(type, n, rank), random_matrix(type, rank, n));
}

Test(householder, is_accurate_on_graded_rank_deficient_and_badly_scaled_matrices)
{
    static const routine *const routines[] = {&geqrf, &geqlf, &gelqf, &hetrd};
    for (int r = 0; r < LENGTH(routines); r++)
        EVERY_SETTING(t, routines[r]) {
            t.ragged = 0;
            fit_order(&t, by_scale(60, 20));
            const int n = t.size.n = t.size.m = larger(t.size.m, t.size.n);
            t.count = DIFFICULTY_COUNT + 3;
            pose(&t);
            for (int i = 0; i < t.count; i++)
                t.samples[i].in[0] =
                    i < DIFFICULTY_COUNT
                        ? difficult_matrix(t.type, n, i, 1)
                        : rank_deficient(t.type, n, (i - DIFFICULTY_COUNT) * n / 3);
            check_trial(&t);
        }
}

/* Kahan's triangle has no small diagonal element, however ill-conditioned it is. */
Test(geqrf, is_as_orthogonal_as_lapack_where_columns_come_close_by_degrees)
{
    routine strict = geqrf;
    strict.threshold = 4;
    EVERY_SETTING(t, &strict) {
        const int n = 12, m = 16;
        sample *given = give(&t, 6);
        for (int b = 0; b < t.count; b++) {
            const double cosine = 0.25 + 0.1 * b, sine = sqrt(1 - cosine * cosine);
            const matrix kahan = filled(m, n, 0);
            for (int j = 0; j < n; j++)
                for (int i = 0; i <= j; i++)
                    AT(kahan, i, j) = pow(sine, i) * (i == j ? 1 : -cosine);
            given[b].in[0] = times(random_unitary(t.type, m), kahan);
            given[b].in[1] = filled(n, 1, NAN);
        }
        check_trial(&t);
    }
}

Test(geqrf, finds_the_reflector_of_what_little_is_left_of_a_column)
{
    EVERY_SETTING(t, &geqrf) {
        const double s = small_scale(t.type);
        matrix *in = give(&t, 1)->in;
        in[0] = MATRIX(3, 2, 1, 1, 0, 3 * s, 0, 4 * s);
        in[1] = filled(2, 1, NAN);
        check_trial(&t);
        expect_output(&t, 0, 0, MATRIX(3, 2, 1, 1, 0, -5 * s, 0, 0.5));
        expect_output(&t, 0, 1, MATRIX(2, 1, 0, 1.6));
    }
}

/* Where several blocks share a panel, only one of them has the element that decides. */
Test(geqrf, scales_and_magnifies_a_column_by_an_element_far_down)
{
    EVERY_SETTING(t, &geqrf) {
        const int m = 150, far = 40 + random_below(m - 40);
        const double scales[] = {small_scale(t.type), huge_scale(t.type)};
        sample *given = give(&t, LENGTH(scales));
        for (int i = 0; i < t.count; i++) {
            const matrix a = given[i].in[0] = filled(m, 2, 0);
            AT(a, 0, 0) = AT(a, 0, 1) = 1;
            AT(a, far, 1) = scales[i];
            given[i].in[1] = filled(2, 1, NAN);
        }
        run_trial(&t);
        for (int i = 0; i < t.count; i++) {
            expect_output(&t, i, 0, MATRIX(2, 2, 1, 1, 0, -scales[i]));
            expect_output(&t, i, 1, MATRIX(2, 1, 0, 1));
        }
    }
}

Test(gels, reports_a_column_that_is_zero_or_a_multiple_of_another)
{
    EVERY_SETTING(t, &gels) {
        sample *given = give(&t, 2);
        given[0].in[0] = MATRIX(3, 2, 1, 0, 2, 0, 2, 0);
        given[0].in[1] = MATRIX(3, 1, 1, 2, 2);
        given[1].in[0] = MATRIX(3, 2, 1, 3, 2, 6, 3, 9);
        given[1].in[1] = MATRIX(3, 1, 1, 0, 0);
        given[0].expected_info = given[1].expected_info = 2;
        check_trial(&t);
    }
}

Test(gels, reports_every_dependent_column_and_row)
{
    EVERY_SETTING(t, &gels) {
        choose_variant(&t, random_below(1 << 20));
        t.count = by_scale(300, 20);
        t.size.rhs = 1;
        t.ragged = RAGGED_ORDER;
        t.size.m = t.size.n = 12;
        pose(&t);
        for (int i = 0; i < t.count; i++)
            spoil_member(&t, i);
        check_trial(&t);
    }
}

Test(gels, takes_columns_of_any_scale_for_independent)
{
    EVERY_SETTING(t, &gels) {
        const double s = small_scale(t.type);
        matrix *in = give(&t, 1)->in;
        in[0] = MATRIX(3, 2, 3 / s, 0, 4 / s, 0, 0, 2 * s);
        in[1] = MATRIX(3, 1, 3, 4, 6);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_output(&t, 0, 1, MATRIX(2, 1, s, 3 / s));
    }
}

/* Their lengths follow from each member's sizes, so the sort into classes cannot check them. */
Test(householder, a_member_whose_last_operand_is_a_row_short_is_skipped)
{
    static const routine *const routines[] = {&gels, &hetrd, &ungtr};
    for (int r = 0; r < LENGTH(routines); r++)
        for (int n = 0; n < 8; n++) {
            trial t = draw_on_path(routines[r], n % 2 ? BY_CLASSES : RECURSIVE_BY_CLASSES);
            const int last = operand_count(t.routine) - 1;
            t.ipiv = EXACT_IPIV;
            t.ragged = 0;
            pose(&t);
            matrix *a = &t.samples[3].in[last];
            *a = submatrix(*a, 0, 0, a->m - 1, a->n);
            t.samples[3].expected_info = -t.routine->operands[last].argument;
            check_trial(&t);
        }
}
