/* Tiny square members without gaps, which the CPU keeps in registers. */
#include "tests/harness/sweep.h"
#include "tests/routines/routines.h"

static void check_tiny(trial t, int order)
{
    choose_variant(&t, random_below(1 << 20));
    t.size.m = t.size.n = t.size.k = order;
    t.ragged = 0;
    for (int o = 0; o < SLOTS; o++)
        t.layouts[o] = (layout){random_below(2) ? PACKED : ROW_MAJOR,
                                random_below(VIEW_COMBINATIONS) & ~(DISPLACED | CLIPPED)};
    pose(&t);
    if (t.routine->spoil && random_below(2))
        spoil_member(&t, random_below(t.count));
    check_trial(&t);
}

Test(tiny, members_are_right_in_either_layout_and_behind_any_view)
{
    const routine *const list[] = {&gemm, &herk, &covariance, &potrf, &getrf_nopiv};
    for (int i = 0; i < LENGTH(list); i++)
        for (int round = 0; round < by_scale(24, 3); round++)
            EVERY_SETTING(t, list[i])
                check_tiny(t, 2 + round % 3);
}
