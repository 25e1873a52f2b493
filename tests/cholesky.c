/* The routines of shoal/cholesky.h. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

#include <lapacke.h>
#include <limits.h>

Test(potrf, is_accurate_in_every_shape)
{
    check_every_shape(&potrf);
}

Test(potrf, is_accurate_with_every_kernel)
{
    check_every_kernel(&potrf);
}

Test(potf2, is_accurate_in_every_shape)
{
    check_every_shape(&potf2);
}

Test(potf2, is_accurate_with_every_kernel)
{
    check_every_kernel(&potf2);
}

Test(potrs, is_accurate_in_every_shape)
{
    check_every_shape(&potrs);
}

Test(potrs, is_accurate_with_every_kernel)
{
    check_every_kernel(&potrs);
}

Test(posv, is_accurate_in_every_shape)
{
    check_every_shape(&posv);
}

Test(posv, is_accurate_with_every_kernel)
{
    check_every_kernel(&posv);
}

static shoal_uplo random_triangle(void)
{
    return random_below(2) ? SHOAL_LOWER : SHOAL_UPPER;
}

/* The trial's triangle of a symmetric matrix. */
static matrix stored(const trial *t, matrix a)
{
    return part_of(t->uplo, a, OFF_LIMITS);
}

Test(potrf, reports_a_nan_at_the_pivot_that_it_reaches)
{
    EVERY_SETTING(t, &potrf)
        for (t.uplo = SHOAL_UPPER; t.uplo <= SHOAL_LOWER; t.uplo++) {
            sample *s = give(&t, 3);
            s[0].in[0] = stored(&t, MATRIX(3, 3, 4, 2, 0, 2, NAN, 0, 0, 0, 1));
            s[1].in[0] = stored(&t, MATRIX(3, 3, 4, 2, NAN, 2, 2, 0, NAN, 0, 1));
            s[2].in[0] = stored(&t, MATRIX_P);
            run_trial(&t);
            expect_info(&t, 0, 2);
            expect_info(&t, 1, 3);
            expect_info(&t, 2, 0);
            expect_output(&t, 2, 0, mirrored_if_upper(&t, CHOLESKY_OF_P));
        }
}

Test(potrf, refuses_a_pivot_of_zero)
{
    EVERY_SETTING(t, &potrf) {
        sample *s = give(&t, 2);
        s[0].in[0] = stored(&t, filled(3, 3, 0));
        s[1].in[0] = stored(&t, filled(3, 3, 4));
        run_trial(&t);
        expect_info(&t, 0, 1);
        expect_info(&t, 1, 2);
    }
}

Test(potrf, leaves_the_factor_of_the_block_before_a_failure)
{
    EVERY_SETTING(t, &potrf) {
        t.uplo = random_triangle();
        fit_order(&t, by_scale(70, 40));
        pose(&t);
        for (int i = 0; i < t.count; i++)
            spoil_member(&t, i);
        check_trial(&t);
        for (sample *s = t.samples; s < t.samples + t.count; s++) {
            const int order = larger(s->expected_info - 1, 0);
            const sample leading = {.in = {submatrix(s->in[0], 0, 0, order, order)},
                                    .out = {submatrix(s->out[0], 0, 0, order, order)}};
            expect_in(&t, potrf.ratio(&t, &leading) < LAPACK_THRESHOLD,
                      "member %td has a wrong leading block of order %d", s - t.samples, order);
        }
    }
}

Test(potrf, leaves_the_other_triangle_alone)
{
    EVERY_SETTING(t, &potrf) {
        sample *s = give(&t, 1);
        s->in[0] = stored(&t, MATRIX_P);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_output(&t, 0, 0, CHOLESKY_OF_P);

        const int n = t.setting % 3 ? 33 : 64;
        const matrix factor = part_of(SHOAL_LOWER, filled(n, n, 2), -7);
        s->in[0] = part_of(SHOAL_LOWER, matrix_k(n), -7);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_output(&t, 0, 0, factor);
        expect_in(&t,
                  same_bits(with_diagonal(part_of(SHOAL_UPPER, s->out[0], 0), 0),
                            with_diagonal(part_of(SHOAL_UPPER, factor, 0), 0)),
                  "the upper triangle changed");
    }
}

Test(potrf, passes_over_empty_members_with_null_pointers)
{
    EVERY_SETTING(t, &potrf) {
        set_layouts(&t, (layout){VARIABLE, 0});
        sample *s = give(&t, 4);
        s[0].in[0] = stored(&t, MATRIX_G);
        s[1].in[0] = s[3].in[0] = filled(0, 0, 0);
        s[2].in[0] = MATRIX(1, 1, 9);
        check_trial(&t);
        expect_output(&t, 0, 0, CHOLESKY_OF_G);
        expect_output(&t, 2, 0, MATRIX(1, 1, 3));

        s = give(&t, 2);
        s[0].in[0] = s[1].in[0] = filled(0, 0, 0);
        check_trial(&t);
    }
}

Test(potrf, gives_factors_that_lapack_solves_with)
{
    EVERY_SETTING(t, &potrf) {
        t.uplo = random_triangle();
        t.count = 1;
        fit_order(&t, 20);
        run_trial(&t);
        const matrix a = hermitian_from_lower(mirrored_if_upper(&t, t.samples->in[0]));
        const matrix b = random_matrix(t.type, a.n, 1);
        const matrix x = op_of(SHOAL_NO_TRANS, b);
        cr_assert_eq(LAPACKE_zpotrs_work(LAPACK_COL_MAJOR, t.uplo == SHOAL_LOWER ? 'L' : 'U', a.n,
                                         1, t.samples->out[0].data, a.n, x.data, a.n),
                     0);
        expect_in(&t, solution_ratio(t.type, a, x, b) < LAPACK_THRESHOLD, "LAPACK's x is wrong");
    }
}

Test(posv, solves_at_the_ends_of_the_range)
{
    EVERY_SETTING(t, &posv) {
        const double subnormal = real_type(t.type) == SHOAL_S ? 0x1p-136 : 0x1p-1030; /* squares */
        const double scales[] = {subnormal, 1 / huge_scale(t.type), huge_scale(t.type),
                                 topmost_scale(t.type) / 2};
        sample *s = give(&t, LENGTH(scales));
        for (int i = 0; i < t.count; i++) {
            s[i].in[0] = scaled(scales[i], stored(&t, MATRIX_G));
            s[i].in[1] = scaled(scales[i], MATRIX(2, 1, 4, 1.5));
        }
        run_trial(&t);
        for (int i = 0; i < t.count; i++) {
            expect_info(&t, i, 0);
            expect_output(&t, i, 0, scaled(sqrt(scales[i]), CHOLESKY_OF_G));
            expect_output(&t, i, 1, MATRIX(2, 1, 1.25, -0.5));
        }
    }
}

static shoal_status factor_by_panels(const trial *t)
{
    enum { WIDTH = 5 };
    const shoal_batch A = t->batches[0];
    shoal_status status = SHOAL_OK;
    for (int k = 0; k < t->size.n && status == SHOAL_OK; k += WIDTH) {
        const shoal_batch panel = shoal_block(A, k, k, INT_MAX, WIDTH);
        status = shoal_potf2(t->queue, SHOAL_LOWER, panel, k, t->info);
        if (status == SHOAL_OK)
            status = shoal_herk(t->queue, SHOAL_LOWER, SHOAL_NO_TRANS, shoal_real(-1),
                                shoal_displace(panel, WIDTH, 0), shoal_real(1),
                                shoal_displace(A, k + WIDTH, k + WIDTH));
    }
    return status;
}

Test(potf2, serves_a_callers_own_blocking)
{
    routine blocked = potrf;
    blocked.call = factor_by_panels;
    EVERY_SETTING(t, &blocked) {
        t.count = 5;
        fit_order(&t, 17);
        pose(&t);
        spoil_member(&t, 1);
        spoil_member(&t, 3);
        check_trial(&t);
    }
}
