/* The routines of shoal/covariance.h. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

Test(covariance, is_accurate_in_every_shape)
{
    check_every_shape(&covariance);
}

Test(covariance, is_accurate_with_every_kernel)
{
    check_every_kernel(&covariance);
}

Test(cross_covariance, is_accurate_in_every_shape)
{
    check_every_shape(&cross_covariance);
}

Test(cross_covariance, is_accurate_with_every_kernel)
{
    check_every_kernel(&cross_covariance);
}

Test(cov_solve, is_accurate_in_every_shape)
{
    check_every_shape(&cov_solve);
}

Test(cov_solve, is_accurate_with_every_kernel)
{
    check_every_kernel(&cov_solve);
}

enum { X, W, D, B };

Test(cov_solve, loads_the_diagonal_by_its_mean_and_a_constant)
{
    EVERY_SETTING(t, &cov_solve) {
        t.relative = 0.5;
        t.absolute = 1;
        sample *s = give(&t, 1);
        s->in[X] = MATRIX(2, 3, 1, 1, 0, 1, 0, 1);
        s->in[W] = MATRIX(3, 1, 2, 1, 3); /* R = [3 2; 2 5], so delta = 3 */
        s->in[B] = MATRIX(2, 1, 10, 18);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_output(&t, 0, B, MATRIX(2, 1, 1, 2));
    }
}

Test(cov_solve, solves_silence_only_with_an_absolute_loading)
{
    EVERY_SETTING(t, &cov_solve) {
        t.relative = 0.5;
        t.absolute = 4;
        sample *s = give(&t, 1);
        s->in[X] = filled(3, 5, 0);
        s->in[B] = filled(3, 2, 8);
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_output(&t, 0, B, filled(3, 2, 2));

        t.absolute = 0;
        s->expected_info = 1;
        check_trial(&t);
    }
}

Test(cov_solve, reports_a_dead_channel_and_keeps_its_right_hand_sides)
{
    EVERY_SETTING(t, &cov_solve) {
        t.with_signal = random_below(2);
        t.absolute = 0;
        t.ragged &= ~RAGGED_K;
        t.count = 4;
        fit_order(&t, 24);
        t.size.k = 2 * t.size.n + 3;
        pose(&t);
        sample *s = &t.samples[1];
        s->in[X] = op_of(SHOAL_NO_TRANS, s->in[X]);
        s->expected_info = s->in[X].m > 0 ? 1 + random_below(s->in[X].m) : 0;
        for (int j = 0; s->expected_info && j < t.size.k; j++)
            AT(s->in[X], s->expected_info - 1, j) = 0;
        check_trial(&t);
    }
}

Test(cov_solve, takes_any_number_of_snapshots)
{
    EVERY_SETTING(t, &cov_solve) {
        choose_variant(&t, random_below(8));
        t.count = 2;
        t.size.k = t.setting % 3 ? by_scale(600, 150) + t.setting : 0;
        t.size.rhs = smaller(t.size.rhs, 4);
        fit_order(&t, 12);
        check_trial(&t);
    }
}

Test(cov_solve, solves_wherever_the_covariance_is_within_range)
{
    EVERY_SETTING(t, &cov_solve) {
        t.with_signal = true;
        t.relative = 0.125;
        t.absolute = 0;
        t.ragged &= ~RAGGED_K;
        fit_order(&t, 20);
        pose(&t);
        for (int i = 0; i < t.count; i++) {
            const double scale = pow(huge_scale(t.type), i % 2 ? 0.5 : -0.5);
            t.samples[i].in[X] = scaled(scale, t.samples[i].in[X]);
            t.samples[i].in[D] = scaled(scale, t.samples[i].in[D]);
        }
        check_trial(&t);
    }
}
