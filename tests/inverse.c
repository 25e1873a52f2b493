/* The routines of shoal/inverse.h. */
#include "tests/harness/difficult.h"
#include "tests/harness/examples.h"
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <lapacke.h>
#include <stdio.h>
#include <string.h>

Test(inverse, is_accurate_in_every_shape)
{
    check_every_shape(&inverse);
    check_every_shape(&inverse_in_place);
}

Test(inverse, is_accurate_with_every_kernel)
{
    check_every_kernel(&inverse);
    check_every_kernel(&inverse_in_place);
}

Test(getri, is_accurate_in_every_shape)
{
    check_every_shape(&getri);
}

Test(getri, is_accurate_with_every_kernel)
{
    check_every_kernel(&getri);
}

Test(potri, is_accurate_in_every_shape)
{
    check_every_shape(&potri);
}

Test(potri, is_accurate_with_every_kernel)
{
    check_every_kernel(&potri);
}

Test(trtri, is_accurate_in_every_shape)
{
    check_every_shape(&trtri);
}

Test(trtri, is_accurate_with_every_kernel)
{
    check_every_kernel(&trtri);
}

Test(inverse, reports_the_zero_pivots_that_getrf_does)
{
    static const routine *const routines[] = {&inverse, &inverse_in_place, &getri};
    for (int n = 0; n < LENGTH(routines); n++)
        EVERY_SETTING(t, routines[n]) {
            const bool factored = t.routine == &getri;
            sample *s = give(&t, 4);
            s[0].in[0] = s[3].in[0] = factored ? LU_OF_P : MATRIX_P;
            s[1].in[0] = factored ? LU_OF_RANK_TWO : RANK_TWO;
            s[2].in[0] = factored ? LU_OF_RANK_ONE : RANK_ONE;
            s[1].expected_info = s[2].expected_info = 2;
            for (int i = 0; t.routine != &inverse_in_place && i < t.count; i++)
                s[i].in[1] = factored ? MATRIX(3, 1, i == 1 ? 3 : 1, 2, 3) : filled(3, 3, NAN);
            check_trial(&t);
            for (int i = 0; i < t.count; i += 3)
                expect_output(&t, i, t.routine == &inverse,
                              scaled(1.0 / 64, MATRIX(3, 3, 21, -6, -4, -6, 20, -8, -4, -8, 16)));
        }
}

Test(inverse, every_check_of_the_diagonal_finds_its_first_zero)
{
    static const routine *const routines[] = {&getri, &potri, &trtri};
    for (int n = 0; n < LENGTH(routines); n++) {
        routine checked = *routines[n];
        checked.op = OP_CHECK_DIAGONAL;
        EVERY_SETTING(t, &checked) {
            t.count = 4;
            fit_order(&t, by_scale(150, 40));
            pose(&t);
            for (int i = 1; i < t.count; i++)
                spoil_member(&t, i);
            check_trial(&t);
        }
    }
}

/* Only the recursion multiplies by a triangle. */
Test(inverse, is_accurate_with_every_kernel_of_trmm)
{
    static const routine *const routines[] = {&getri, &potri, &trtri};
    for (int n = 0; n < LENGTH(routines); n++) {
        routine split = *routines[n];
        split.op = OP_TRMM;
        EVERY_SETTING(t, &split) {
            choose_variant(&t, random_below(1 << 20));
            t.count = smaller(t.count, 5);
            fit_order(&t, by_scale(100, 24));
            const size_t used = strlen(t.rules);
            (void)snprintf(t.rules + used, sizeof t.rules - used, "\ninvert * * * * split %d",
                           t.size.n / 2 + 1);
            check_trial(&t);
        }
    }
}

/* R of A = Q R has A's singular values. Its diagonal is real. */
static matrix triangular_factor(const trial *t, matrix a)
{
    number *tau = transient((size_t)a.n, sizeof(number));
    cr_assert_eq(LAPACKE_zgeqrf(LAPACK_COL_MAJOR, a.n, a.n, a.data, a.n, tau), 0);
    for (int i = 0; i < a.n; i++)
        set_submatrix(a, i, 0, scaled(copysign(1, creal(AT(a, i, i))), submatrix(a, i, 0, 1, a.n)));
    return part_of(t->uplo, op_of(t->uplo == SHOAL_UPPER ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS, a),
                   OFF_LIMITS);
}

static void check_difficult_matrices(const routine *r)
{
    EVERY_SETTING(t, r) {
        t.ragged = 0;
        t.uplo = random_below(2) ? SHOAL_LOWER : SHOAL_UPPER;
        fit_order(&t, by_scale(100, 20));
        t.count = DIFFICULTY_COUNT;
        pose(&t);
        for (difficulty d = 0; d < DIFFICULTY_COUNT; d++) {
            matrix *in = t.samples[d].in;
            in[0] = difficult_matrix(t.type, t.size.n, d, r == &potri ? 2 : 1);
            if (r == &getri)
                in[1] = factor_by_lapack(in[0]);
            else if (r->traits & HAS_TRIANGLE)
                in[0] = triangular_factor(&t, in[0]);
        }
        check_trial(&t);
    }
}

Test(inverse, has_a_small_residual_for_ill_conditioned_and_badly_scaled_matrices)
{
    check_difficult_matrices(&inverse);
    check_difficult_matrices(&inverse_in_place);
}

Test(inverse, from_factors_has_a_small_residual_for_them_too)
{
    check_difficult_matrices(&getri);
    check_difficult_matrices(&potri);
    check_difficult_matrices(&trtri);
}
