/* The routines of shoal/blas.h. */
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

Test(displace_pointers, finds_every_member)
{
    check_every_shape(&displace_pointers);
    check_every_kernel(&displace_pointers);
}

Test(laset, is_accurate_in_every_shape)
{
    check_every_shape(&laset);
}

Test(laset, is_accurate_with_every_kernel)
{
    check_every_kernel(&laset);
}

Test(lacpy, is_accurate_in_every_shape)
{
    check_every_shape(&lacpy);
}

Test(lacpy, is_accurate_with_every_kernel)
{
    check_every_kernel(&lacpy);
}

Test(gemm, is_accurate_in_every_shape)
{
    check_every_shape(&gemm);
}

Test(gemm, is_accurate_with_every_kernel)
{
    check_every_kernel(&gemm);
}

Test(herk, is_accurate_in_every_shape)
{
    check_every_shape(&herk);
}

Test(herk, is_accurate_with_every_kernel)
{
    check_every_kernel(&herk);
}

Test(trsm, is_accurate_in_every_shape)
{
    check_every_shape(&trsm);
}

Test(trsm, is_accurate_with_every_kernel)
{
    check_every_kernel(&trsm);
}

Test(gemm, reads_nothing_whose_scalar_is_zero)
{
    EVERY_SETTING(t, &gemm) {
        sample *s = give(&t, 1);
        s->in[0] = MATRIX(2, 2, 1, 2, 3, 4);
        s->in[1] = MATRIX(2, 2, 5, 6, 7, 8);
        s->in[2] = filled(2, 2, NAN);
        run_trial(&t);
        expect_output(&t, 0, 2, MATRIX(2, 2, 19, 22, 43, 50));

        t.alpha = 0;
        t.beta = 2;
        s->in[2] = s->in[0];
        s->in[0] = s->in[1] = filled(2, 2, OFF_LIMITS);
        run_trial(&t);
        expect_output(&t, 0, 2, MATRIX(2, 2, 2, 4, 6, 8));
    }
}

/* As for a covariance that is divided by its number of snapshots. */
Test(gemm, ignores_an_infinite_alpha_where_there_are_no_terms)
{
    EVERY_SETTING(t, &gemm) {
        sample *s = give(&t, 1);
        t.alpha = INFINITY;
        t.beta = 2;
        s->in[0] = filled(2, 0, 0);
        s->in[1] = filled(0, 2, 0);
        s->in[2] = MATRIX(2, 2, 1, 2, 3, 4);
        run_trial(&t);
        expect_output(&t, 0, 2, MATRIX(2, 2, 2, 4, 6, 8));
    }
}

Test(gemm, takes_any_inner_dimension)
{
    EVERY_SETTING(t, &gemm) {
        t.beta = 2;
        t.count = 2;
        t.size.k = t.setting % 3 ? by_scale(1000, 150) + t.setting : 0;
        fit_order(&t, 12);
        check_trial(&t);
    }
}

/* A fast path for aligned tiles would take these sizes. */
Test(gemm, is_accurate_on_whole_aligned_tiles)
{
    EVERY_SETTING(t, &gemm) {
        choose_variant(&t, random_below(9)); /* the transposes */
        set_layouts(&t, (layout){PACKED, 0});
        t.size = (sizes){.m = by_scale(128, 64), .n = 64, .k = 32};
        t.count = 2;
        t.ragged = 0;
        check_trial(&t);
    }
}

Test(trsm, with_alpha_zero_reads_nothing_and_gives_zero)
{
    EVERY_SETTING(t, &trsm) {
        sample *s = give(&t, 1);
        t.alpha = 0;
        s->in[0] = filled(2, 2, OFF_LIMITS);
        s->in[1] = filled(2, 2, NAN);
        run_trial(&t);
        expect_output(&t, 0, 1, filled(2, 2, 0));
    }
}

Test(trsm, solves_at_the_ends_of_the_range)
{
    EVERY_SETTING(t, &trsm) {
        const double scales[] = {subnormal_scale(t.type), 1 / huge_scale(t.type),
                                 huge_scale(t.type), topmost_scale(t.type)};
        sample *s = give(&t, LENGTH(scales));
        for (int i = 0; i < t.count; i++) {
            const number scale = scales[i] * slant(t.type);
            s[i].in[0] = scaled(scale, MATRIX(2, 2, 4, OFF_LIMITS, 1, 2));
            s[i].in[1] = scaled(scale, MATRIX(2, 1, 4, 3));
        }
        run_trial(&t);
        for (int i = 0; i < t.count; i++)
            expect_output(&t, i, 1, filled(2, 1, 1));
    }
}

Test(trsm, lets_a_zero_on_the_diagonal_pass_unreported)
{
    EVERY_SETTING(t, &trsm) {
        sample *s = give(&t, 1);
        s->in[0] = MATRIX(2, 2, 2, OFF_LIMITS, 1, 0);
        s->in[1] = MATRIX(2, 1, 2, 3);
        run_trial(&t);
        expect_output(&t, 0, 1, MATRIX(2, 1, 1, OFF_LIMITS));
        expect_in(&t, !isfinite(cabs(AT(s->out[1], 1, 0))), "2 / 0 is finite");
    }
}
