/* The routines of shoal/lu.h that do not pivot. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#include <limits.h>

Test(getrf_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&getrf_nopiv);
}

Test(getrf_nopiv, is_accurate_with_every_kernel)
{
    check_every_kernel(&getrf_nopiv);
}

Test(getrs_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&getrs_nopiv);
}

Test(getrs_nopiv, is_accurate_with_every_kernel)
{
    check_every_kernel(&getrs_nopiv);
}

Test(gesv_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&gesv_nopiv);
}

Test(gesv_nopiv, is_accurate_with_every_kernel)
{
    check_every_kernel(&gesv_nopiv);
}

Test(getf2_nopiv, is_accurate_in_every_shape)
{
    check_every_shape(&getf2_nopiv);
}

Test(getrf_nopiv, reports_the_first_pivot_that_is_exactly_zero)
{
    EVERY_SETTING(t, &getrf_nopiv) {
        sample *s = give(&t, 4);
        s[0].in[0] = s[3].in[0] = MATRIX_P;
        s[1].in[0] = MATRIX(3, 3, 4, 8, 16, 2, 4, 6, 1, 2, 3);
        s[2].in[0] = filled(3, 3, 2);
        s[1].expected_info = s[2].expected_info = 2;
        check_trial(&t);
        expect_output(&t, 0, 0, LU_OF_P);
        expect_output(&t, 1, 0, MATRIX(1, 1, 4));
        expect_output(&t, 2, 0, MATRIX(1, 1, 2));
        expect_output(&t, 3, 0, LU_OF_P);
    }
}

Test(getrf_nopiv, exchanges_no_rows_and_takes_nan_for_a_pivot)
{
    EVERY_SETTING(t, &getrf_nopiv) {
        sample *s = give(&t, 2);
        s[0].in[0] = MATRIX(2, 2, 1, 2, 4, 2);
        s[1].in[0] = MATRIX(2, 2, 1, 2, 4, NAN);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_info(&t, 1, 0);
        expect_output(&t, 0, 0, MATRIX(2, 2, 1, 2, 4, -6));
        expect_in(&t, isnan(creal(AT(s[1].out[0], 1, 1))), "the NaN is gone");
    }
}

Test(getrf_nopiv, leaves_the_factors_of_the_block_before_a_failure)
{
    EVERY_SETTING(t, &getrf_nopiv) {
        fit_order(&t, by_scale(70, 40));
        pose(&t);
        for (int i = 0; i < t.count; i++)
            spoil_member(&t, i);
        check_trial(&t);
        for (sample *s = t.samples; s < t.samples + t.count; s++) {
            const int order = larger(s->expected_info - 1, 0);
            const sample leading = {.in = {submatrix(s->in[0], 0, 0, order, order)},
                                    .out = {submatrix(s->out[0], 0, 0, order, order)}};
            expect_in(&t, getrf_nopiv.ratio(&t, &leading) < LAPACK_THRESHOLD,
                      "member %td has a wrong leading block of order %d", s - t.samples, order);
        }
    }
}

Test(gesv_nopiv, solves_at_the_ends_of_the_range)
{
    EVERY_SETTING(t, &gesv_nopiv) {
        const double tiny = subnormal_scale(t.type);
        const number scales[] = {tiny, tiny * slant(t.type), slant(t.type) / huge_scale(t.type),
                                 slant(t.type) * huge_scale(t.type),
                                 slant(t.type) * topmost_scale(t.type)};
        sample *s = give(&t, LENGTH(scales));
        for (int i = 0; i < t.count; i++) {
            s[i].in[0] = scaled(scales[i], MATRIX(2, 2, 4, 2, 2, 3));
            s[i].in[1] = scaled(scales[i], MATRIX(2, 1, 6, 5));
        }
        run_trial(&t);
        for (int i = 0; i < t.count; i++) {
            const number x = scales[i];
            expect_info(&t, i, 0);
            expect_output(&t, i, 0, MATRIX(2, 2, 4 * x, 2 * x, 0.5, 2 * x));
            expect_output(&t, i, 1, filled(2, 1, 1));
        }
    }
}

Test(pivot_floor, raises_a_pivot_as_the_elimination_reaches_it_and_keeps_its_phase)
{
    EVERY_SETTING(t, &getrf_nopiv) {
        const number unit = slant(t.type) / cabs(slant(t.type));
        const struct {
            number pivot, raised;
            int replaced;
        } cases[] = {
            {0, 0.5, 1},
            {-0.25, -0.5, 1},
            {0.5, 0.5, 0},
            {0.375 * unit, 0.5 * unit, 1},  /* though |re| + |im| is above the floor */
            {0.625 * unit, 0.625 * unit, 0} /* though each part is below it */
        };
        t.with_floor = true;
        t.floor = 0.5;
        sample *s = give(&t, LENGTH(cases) + 1);
        for (int i = 0; i < LENGTH(cases); i++)
            s[i].in[0] = MATRIX(2, 2, 1, 0.5, 0.5, 0.25 + cases[i].pivot);
        s[LENGTH(cases)].in[0] = MATRIX(2, 2, -subnormal_scale(t.type) * slant(t.type), 0, 1, -0.0);
        run_trial(&t);
        for (int i = 0; i < LENGTH(cases); i++) {
            expect_info(&t, i, 0);
            expect_replaced(&t, i, cases[i].replaced);
            expect_output(&t, i, 0, MATRIX(2, 2, 1, 0.5, 0.5, cases[i].raised));
        }
        expect_replaced(&t, LENGTH(cases), 2);
        expect_output(&t, LENGTH(cases), 0, MATRIX(2, 2, -0.5 * unit, 0, -2 / unit, 0.5));
    }
}

static const double pivot_floor = 0.125;

/* Makes some pivots tiny, and their columns small enough to be dominated by the floor. Returns the
 * matrix with the floor in their place, and counts them. */
static matrix lower_some_pivots(shoal_type type, matrix a, int *count)
{
    const matrix raised = op_of(SHOAL_NO_TRANS, a);
    for (int j = random_below(6); j < smaller(a.m, a.n); j += 1 + random_below(12), ++*count) {
        const number phase = random_phase(type);
        for (int i = 0; i < a.m; i++)
            AT(raised, i, j) = AT(a, i, j) *= pivot_floor / (2 * a.m);
        for (int column = 0; column < j; column++)
            AT(raised, j, column) = AT(a, j, column) = 0;
        AT(a, j, j) = 0x1p-20 * phase;
        AT(raised, j, j) = pivot_floor * phase;
    }
    return raised;
}

/* The result must be that of the matrices with the floor in place. */
static void check_with_tiny_pivots(trial *t, bool counted)
{
    t->with_floor = true;
    t->floor = pivot_floor;
    pose(t);
    matrix *raised = transient((size_t)t->count, sizeof(matrix));
    int *counts = transient((size_t)t->count, sizeof(int));
    for (int i = 0; i < t->count; i++)
        raised[i] = lower_some_pivots(t->type, t->samples[i].in[0], &counts[i]);
    lay_out(t);
    if (!counted)
        t->replaced = NULL;
    perform(t);
    for (int i = 0; i < t->count; i++) {
        expect_replaced(t, i, counted ? counts[i] : 0);
        t->samples[i].in[0] = raised[i];
        t->samples[i].replaced = 0;
    }
    judge(t);
}

Test(pivot_floor, counts_the_raised_pivots_of_each_member)
{
    EVERY_SETTING(t, &getrf_nopiv) {
        fit_order(&t, by_scale(70, 40));
        t.without_info = random_below(2);
        check_with_tiny_pivots(&t, true);
    }
    EVERY_SETTING(t, &gesv_nopiv) {
        fit_order(&t, by_scale(70, 40));
        check_with_tiny_pivots(&t, random_below(2));
    }
}

static shoal_status factor_by_panels(const trial *t)
{
    enum { WIDTH = 5 };
    const shoal_pivot_floor f = {t->floor, t->replaced};
    const shoal_scalar one = shoal_real(1);
    shoal_status status = SHOAL_OK;
    for (int k = 0; k < t->size.n && status == SHOAL_OK; k += WIDTH) {
        const shoal_batch A = shoal_displace(t->batches[0], k, k);
        const shoal_batch right = shoal_block(A, 0, WIDTH, WIDTH, INT_MAX);
        status = shoal_getf2_nopiv(t->queue, shoal_block(A, 0, 0, INT_MAX, WIDTH), k, &f, t->info);
        if (status == SHOAL_OK)
            status = shoal_trsm(t->queue, SHOAL_LEFT, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_UNIT, one,
                                shoal_block(A, 0, 0, WIDTH, WIDTH), right);
        if (status == SHOAL_OK)
            status = shoal_gemm(t->queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, shoal_real(-1),
                                shoal_block(A, WIDTH, 0, INT_MAX, WIDTH), right, one,
                                shoal_displace(A, WIDTH, WIDTH));
    }
    return status;
}

Test(getf2_nopiv, serves_a_callers_own_blocking)
{
    routine blocked = getrf_nopiv;
    blocked.traits &= ~RECTANGULAR;
    blocked.call = factor_by_panels;
    EVERY_SETTING(t, &blocked) {
        t.count = 5;
        fit_order(&t, 17);
        check_with_tiny_pivots(&t, true);
        pose(&t);
        spoil_member(&t, 1);
        spoil_member(&t, 3);
        check_trial(&t);
    }
}
