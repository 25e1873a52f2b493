/* Numerical edges that one routine's suite has, for the other routines that can meet them. */
#include "tests/harness/examples.h"
#include "tests/routines/front.h"
#include "tests/routines/routines.h"

#include <float.h>

/* A scale whose reciprocal overflows, and one whose reciprocal is subnormal. */
enum { ENDS = 2 };

static double end_of_range(const trial *t, int end)
{
    return end ? topmost_scale(t->type) : subnormal_scale(t->type);
}

/* Solves s [4 2; 2 3] x = s [6; 5], given that matrix as the routine takes it. */
static void check_solution(trial *t, double s, matrix a)
{
    const int b = operand_count(t->routine) - 1;
    matrix *in = give(t, 1)->in;
    in[0] = a;
    in[1] = MATRIX(2, 1, 1, 2); /* the pivots, unless B takes their place */
    in[b] = scaled(s, MATRIX(2, 1, 6, 5));
    run_trial(t);
    expect_info(t, 0, 0);
    expect_output(t, 0, b, filled(2, 1, 1));
}

Test(edges, factors_at_the_ends_of_the_range_solve)
{
    for (int end = 0; end < ENDS; end++) {
        for (int pivoted = 0; pivoted < 2; pivoted++)
            EVERY_SETTING(t, pivoted ? &getrs : &getrs_nopiv) {
                const double s = end_of_range(&t, end);
                check_solution(&t, s, MATRIX(2, 2, 4 * s, 2 * s, 0.5, 2 * s));
            }
        EVERY_SETTING(t, &potrs) {
            const double s = end_of_range(&t, end), root = sqrt(s);
            check_solution(&t, s, MATRIX(2, 2, 2 * root, OFF_LIMITS, root, M_SQRT2 * root));
        }
    }
}

/* R is s times the root of 2, which at one end loses digits, and at the other overflows. */
Test(edges, gels_solves_at_the_ends_of_the_range)
{
    for (int end = 0; end < ENDS; end++)
        EVERY_SETTING(t, &gels) {
            const double most = real_type(t.type) == SHOAL_S ? FLT_MAX : DBL_MAX;
            const double s = end ? 0.75 * most : subnormal_scale(t.type);
            matrix *in = give(&t, 1)->in;
            in[0] = scaled(s, MATRIX(2, 2, 1, 1, 1, -1));
            in[1] = scaled(s, MATRIX(2, 1, 1, 0));
            run_trial(&t);
            expect_info(&t, 0, 0);
            expect_output(&t, 0, 1, filled(2, 1, 0.5));
        }
}

Test(edges, gels_reports_a_nan_at_its_column)
{
    EVERY_SETTING(t, &gels) {
        sample *s = give(&t, 1);
        s->in[0] = MATRIX(3, 3, 4, 2, 0, 2, 3, 0, 0, NAN, 1);
        s->in[1] = filled(3, 1, 1);
        s->expected_info = 2;
        check_trial(&t);
    }
}

/* Runs a frontal routine on one front of order 2 with one pivot. */
static void check_front(trial *t, matrix f, matrix b, matrix want_f, matrix want_b)
{
    matrix *in = give(t, 1)->in, blocks[SLOTS] = {0};
    t->size.n = 1;
    set_front(t, in, f, 1);
    set_front(t, blocks, want_f, 1);
    if (t->routine == &front_lu)
        in[FRONT_IPIV] = filled(1, 1, UNSET);
    in[FRONT_B] = b;
    run_trial(t);
    expect_info(t, 0, 0);
    for (int o = F11; o <= F22; o++)
        expect_output(t, 0, o, blocks[o]);
    expect_output(t, 0, FRONT_B, want_b);
}

Test(edges, fronts_are_factored_and_solved_at_the_ends_of_the_range)
{
    for (int end = 0; end < ENDS; end++) {
        EVERY_SETTING(t, &front_lu) {
            const double s = end_of_range(&t, end);
            const matrix f = scaled(s, MATRIX(2, 2, 4, 2, 2, 3)), b = MATRIX(2, 1, 6 * s, 5 * s);
            const matrix lu = MATRIX(2, 2, 4 * s, 2 * s, 0.5, 2 * s);
            t.front = t.setting % 3;
            t.form = SHOAL_SOLVED;
            check_front(&t, f, b, op_of(SHOAL_TRANS, lu), MATRIX(2, 1, 1.5, 2 * s));
            t.form = SHOAL_FACTORED;
            check_front(&t, f, b, lu, MATRIX(2, 1, 6 * s, 2 * s));
            t.routine = &front_lu_backward;
            check_front(&t, lu, MATRIX(2, 1, 6 * s, 1), lu, filled(2, 1, 1));
        }
        EVERY_SETTING(t, &front_cholesky) {
            const double s = end_of_range(&t, end), root = sqrt(s);
            t.front = t.setting % 3;
            check_front(&t, MATRIX(2, 2, 4 * s, OFF_LIMITS, 2 * s, 3 * s),
                        MATRIX(2, 1, 6 * s, 5 * s), MATRIX(2, 2, 2 * root, OFF_LIMITS, root, 2 * s),
                        MATRIX(2, 1, 3 * root, 2 * s));
        }
    }
}

Test(edges, the_schur_complement_of_a_hermitian_front_has_a_real_diagonal)
{
    EVERY_SETTING(t, &front_cholesky) {
        if (!is_complex(t.type))
            continue;
        t.count = 2;
        t.ragged = 0;
        t.size = (sizes){.m = 30, .n = 10, .rhs = 1};
        set_layouts(&t, (layout){PACKED, 0});
        check_trial(&t);
        for (int i = 0; i < t.count; i++)
            expect_in(&t, has_real_diagonal(t.samples[i].out[F22]), "that of member %d is not", i);
    }
}

/* Its last operand is tau. */
static void check_reflector(trial *t, matrix a, matrix want)
{
    const int tau = operand_count(t->routine) - 1;
    matrix *in = give(t, 1)->in;
    in[0] = a;
    for (int o = 1; o <= tau; o++)
        in[o] = filled(a.m, 1, NAN);
    run_trial(t);
    expect_output(t, 0, 0, want);
    expect_output(t, 0, tau, MATRIX(1, 1, 1.6));
}

Test(edges, every_reduction_makes_the_same_reflector_at_the_ends_of_the_range)
{
    for (int end = 0; end < ENDS; end++) {
        EVERY_SETTING(t, &geqlf) {
            const double s = end_of_range(&t, end);
            check_reflector(&t, MATRIX(2, 1, 4 * s, 3 * s), MATRIX(2, 1, 0.5, -5 * s));
        }
        EVERY_SETTING(t, &gelqf) {
            const double s = end_of_range(&t, end);
            check_reflector(&t, MATRIX(1, 2, 3 * s, 4 * s), MATRIX(1, 2, -5 * s, 0.5));
        }
        EVERY_SETTING(t, &hetrd) {
            /* LAPACK takes large members, and overflows at the very top. */
            const double s = end ? topmost_scale(t.type) / 4 : subnormal_scale(t.type);
            const matrix a = scaled(s, MATRIX(3, 3, 1, 0, 0, 3, 0, 0, 4, 0, 0));
            check_reflector(&t, part_of(SHOAL_LOWER, a, OFF_LIMITS), MATRIX(3, 1, s, -5 * s, 0.5));
        }
    }
}

/* By |re| + |im|, rows 7 and 39 tie; by the modulus, a complex row 7 would lose. */
static matrix with_a_tie(shoal_type type)
{
    const matrix a = identity(40);
    AT(a, 6, 0) = is_complex(type) ? CMPLX(-1, 1) : -2;
    AT(a, 38, 0) = 2;
    return a;
}

Test(edges, a_solver_and_a_front_take_the_first_of_the_largest_pivots)
{
    EVERY_SETTING(t, &gesv) {
        matrix *in = give(&t, 1)->in;
        in[0] = with_a_tie(t.type);
        in[1] = filled(40, 1, UNSET);
        in[2] = filled(40, 1, 1);
        check_trial(&t);
        expect_output(&t, 0, 1, MATRIX(1, 1, 7));
    }
    EVERY_SETTING(t, &front_lu) {
        matrix *in = give(&t, 1)->in;
        t.size.n = 39;
        set_front(&t, in, with_a_tie(t.type), t.size.n);
        in[FRONT_IPIV] = filled(t.size.n, 1, UNSET);
        in[FRONT_B] = filled(40, 1, 1);
        check_trial(&t);
        expect_output(&t, 0, FRONT_IPIV, MATRIX(1, 1, 7));
    }
}

/* As in LAPACK, what is divided by it becomes 0. */
Test(edges, an_infinite_pivot_leaves_a_finite_solution)
{
    const routine *const list[] = {&gesv, &gesv_nopiv, &getrs};
    for (int r = 0; r < LENGTH(list); r++)
        EVERY_SETTING(t, list[r]) {
            const int b = operand_count(t.routine) - 1;
            matrix *in = give(&t, 1)->in;
            in[0] = MATRIX(2, 2, INFINITY, 2, t.routine == &getrs ? 0 : 2, 3);
            in[1] = MATRIX(2, 1, 1, 2); /* the pivots, unless B takes their place */
            in[b] = MATRIX(2, 1, 5, 6);
            run_trial(&t);
            expect_info(&t, 0, 0);
            expect_output(&t, 0, b, MATRIX(2, 1, 0, 2));
        }
}
