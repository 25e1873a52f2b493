/* No hidden limits on the members of a batch, their right-hand sides, or their shapes. */
#include "tests/routines/routines.h"

#include <string.h>

/* Member j solves [4 2; 2 2 + r] x = b for x = [j; 1], where r = j mod 7. */
static void check_many_members(int count, bool pivoting)
{
    stage *s = main_stage();
    const size_t total = (size_t)count;
    clear_stage(s);
    char *a = reserve(s, total * sizeof(double[4]));
    char *b = reserve(s, total * sizeof(double[2]));
    int *info = (int *)reserve(s, total * sizeof(int));
    char *ipiv = reserve(s, total * sizeof(int[2]));
    permit(s, ipiv, total * sizeof(int[2]), WRITABLE);
    double (*a_image)[4] = permit(s, a, total * sizeof(double[4]), WRITABLE);
    double (*b_image)[2] = permit(s, b, total * sizeof(double[2]), WRITABLE);
    permit(s, info, total * sizeof(int), WRITABLE);
    for (int j = 0; j < count; j++) {
        memcpy(a_image[j], (double[]){4, 2, 2, 2 + j % 7}, sizeof a_image[j]);
        memcpy(b_image[j], (double[]){4 * j + 2, 2 * j + 2 + j % 7}, sizeof b_image[j]);
    }
    upload(s);
    const shoal_batch A = shoal_strided(SHOAL_D, a, 2, 2, 2, 4, count);
    const shoal_batch B = shoal_strided(SHOAL_D, b, 2, 1, 2, 2, count);
    const shoal_batch pivots = shoal_strided(SHOAL_INT, ipiv, 2, 1, 2, 2, count);
    cr_assert_eq(pivoting ? shoal_gesv(s->queue, A, pivots, B, info)
                          : shoal_gesv_nopiv(s->queue, A, B, NULL, info),
                 SHOAL_OK);
    cr_assert_eq(download(s), SHOAL_OK);
    cr_expect_null(first_trespass(s));
    const double *x = downloaded(s, b);
    const int *infos = downloaded(s, info);
    for (int j = 0; j < count; j++, x += 2)
        if (infos[j] != 0 || !(fabs(x[0] - j) <= 0x1p-50 * (j + 1) && fabs(x[1] - 1) <= 0x1p-50))
            cr_assert_fail("member %d of %d: info = %d, x = [%g; %g]", j, count, infos[j], x[0],
                           x[1]);
}

Test(limits, a_batch_may_outnumber_a_grids_rows)
{
    static const int counts[] = {65537, 65536, 65535, 600000, 3000000};
    for (int i = 0; i < by_scale(LENGTH(counts), 1); i++) {
        check_many_members(counts[i], false);
        check_many_members(counts[i], true);
    }
}

Test(limits, every_routine_takes_thousands_of_members)
{
    EVERY_ROUTINE(r) {
        trial t = draw_trial(r);
        t.size = (sizes){2, 2, 2, 1};
        t.count = on_real_gpu() ? by_scale(66000, 700) : by_scale(3000, 700);
        if (r->traits & FRONTAL && t.front == IN_BLOCKS)
            t.front = COUNTED; /* the stage has no room for so many guards */
        check_trial(&t);
    }
}

/* One for each kernel in which a block takes a member. */
static const routine *const by_blocks[] = {&gemm,           &trsm,      &posv,  &gesv_nopiv,
                                           &gesv,           &cov_solve, &trtri, &front_lu,
                                           &front_cholesky, &hesv,      &hetrs, &front_ldl};

/* A size class has a grid of limited size, so its blocks take one member after another. */
Test(limits, a_size_class_may_outnumber_its_blocks)
{
    for (int r = 0; r < LENGTH(by_blocks); r++)
        EVERY_SETTING(t, by_blocks[r]) {
            if (t.setting < 8 || t.setting % 5 != 0) /* one type for most kernels */
                continue;
            t.size.k = smaller(t.size.k, 9);
            t.size.rhs = smaller(t.size.rhs, 3);
            t.ragged = RAGGED_ORDER;
            set_layouts(&t, (layout){VARIABLE, 0});
            fit_order(&t, 48);
            t.count = by_blocks[r] == &gemm ? 160 : 30; /* which has larger grids */
            check_trial(&t);
        }
}

/* Orders 65 and 80 share a bin of the sort, but take different amounts of shared memory. */
Test(limits, a_block_may_take_a_larger_member_after_a_smaller)
{
    for (int r = 0; r < LENGTH(by_blocks); r++)
        EVERY_SETTING(t, by_blocks[r]) {
            if (t.type != SHOAL_S || !strstr(t.rules, "resident 4"))
                continue;
            set_layouts(&t, (layout){VARIABLE, 0});
            for (sample *s = give(&t, 40); s < t.samples + t.count; s++) {
                const int n = random_below(2) ? 80 : 65;
                const bool frontal = t.routine->traits & FRONTAL;
                t.routine->pose(&t, (sizes){frontal ? 20 : n, frontal ? n - 20 : n, 9, 2}, s->in);
            }
            check_trial(&t);
        }
}

Test(limits, a_large_member_may_stand_among_many_tiny_ones)
{
    EVERY_ROUTINE(r) {
        trial t = draw_trial(r);
        const int order = by_scale(140, 70);
        t.count = by_scale(500, 100);
        t.size = (sizes){5, 5, 3, 2};
        t.ragged = RAGGED;
        pose(&t);
        r->pose(&t, (sizes){order, order, 20, 3}, t.samples[t.count / 2].in);
        check_trial(&t);
    }
}

static void check_wide_solution(trial *t, int rhs)
{
    const int b = operand_count(t->routine) - 1;
    const matrix x = filled(2, rhs, 1);
    for (int j = 0; j < rhs; j++)
        AT(x, 0, j) = j;
    sample *s = give(t, 2);
    s[0].in[0] = s[1].in[0] = MATRIX(2, 2, 1, 2, 4, 2);
    if (t->routine->traits & HAS_IPIV)
        s[0].in[1] = s[1].in[1] = filled(2, 1, UNSET);
    s[0].in[b] = s[1].in[b] = times(s->in[0], x);
    check_trial(t);
    for (int i = 0; i < t->count; i++)
        expect_in(t,
                  elementwise_ratio(t->type, s[i].out[b], x, plus(x, filled(2, rhs, 2))) <
                      BLAS_THRESHOLD,
                  "member %d has a wrong solution", i);
}

Test(limits, any_number_of_right_hand_sides_is_solved)
{
    static const int counts[] = {1025, 1024, 4096};
    const int cases = by_scale(true, false) ? LENGTH(counts) : 1;
    EVERY_SETTING(t, &gesv_nopiv)
        check_wide_solution(&t, counts[t.setting % cases]);
    EVERY_SETTING(t, &gesv)
        check_wide_solution(&t, counts[t.setting % cases]);
    EVERY_ROUTINE(r)
        for (int i = 0; r->traits & HAS_RHS && i < cases; i++) {
            trial t = draw_trial(r);
            t.count = 2;
            t.size.k = smaller(t.size.k, 9);
            t.size.rhs = counts[i];
            t.without_rhs = false;
            check_trial(&t);
        }
}

Test(limits, panels_may_be_very_tall_or_very_wide)
{
    EVERY_ROUTINE(r)
        for (int wide = 0; r->traits & RECTANGULAR && wide < 2; wide++) {
            trial t = draw_trial(r);
            const int length = by_scale(5000, 600);
            t.count = 2;
            t.size = (sizes){.m = wide ? 3 : length, .n = wide ? length : 3, .k = 4};
            check_trial(&t);
        }
}
