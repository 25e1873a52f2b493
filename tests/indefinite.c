/* The routines of shoal/indefinite.h. */
#include "tests/harness/difficult.h"
#include "tests/harness/examples.h"
#include "tests/routines/ldl.h"
#include "tests/routines/routines.h"

#include <limits.h>
#include <stdio.h>

enum { A, IPIV, B };

/* Each runs a factorization and then a solve. */
static const routine *const solvers[] = {&hesv, &sysv};

Test(indefinite, systems_are_solved_in_every_shape)
{
    check_every_shape(&hesv);
}

Test(indefinite, systems_are_solved_with_every_kernel)
{
    check_every_kernel(&sysv);
    check_recursion(&hesv);
}

Test(indefinite, given_factors_solve_with_every_kernel)
{
    check_every_kernel(&hetrs);
}

static void check_panels(const kernel *k, int parameter)
{
    static const routine *const routines[] = {&hetrf, &sytrf, &front_ldl};
    for (int n = 0; n < by_scale(24, 6); n++) {
        trial t = draw_trial(routines[n % LENGTH(routines)]);
        const int width = 1 + random_below(n % 2 ? 40 : 9);
        t.type = SHOAL_S + n % 4;
        t.count = smaller(t.count, 3);
        (void)snprintf(t.rules, sizeof t.rules, "hetrf * * * * split %d\nlahef * * * * %s %d",
                       width, k->name, parameter);
        set_order(&t, width + 1 + random_below(by_scale(150, 50)));
        check_trial(&t);
    }
}

Test(indefinite, panels_are_accurate_with_every_kernel)
{
    for (const kernel *const *k = main_stage()->queue->device->backend->kernels; *k; k++)
        for (const int *p = (*k)->parameters; (*k)->op == OP_LAHEF && *p; p++)
            check_panels(*k, *p);
}

/* These share their kernels with the two above, so smaller members do. The solves are given
 * LAPACK's factors. */
Test(indefinite, the_other_routines_are_accurate_on_every_path)
{
    static const routine *const routines[] = {&hetrf, &sytrf, &hetrs, &sytrs, &inertia};
    for (int r = 0; r < LENGTH(routines); r++)
        check_every_path(routines[r]);
}

/* In single precision a close call may go the other way. */
static void expect_lapacks_factors(const trial *t, int index)
{
    const sample *s = &t->samples[index];
    const matrix a = from_triangle(t, s->in[A]);
    const matrix x = solved_by_lapack(t, s->out[A], s->out[IPIV], s->in[B]);
    expect_in(t, solution_ratio(t->type, a, x, s->in[B]) < LAPACK_THRESHOLD,
              "LAPACK cannot solve with the factors of member %d", index);
    if (real_type(t->type) == SHOAL_D)
        expect_output(t, index, IPIV, ldl_by_lapack(t, a));
}

Test(indefinite, lapack_chooses_the_same_pivots_and_solves_with_our_factors)
{
    for (int n = 0; n < 8; n++)
        EVERY_SETTING(t, solvers[n % 2]) {
            t.uplo = SHOAL_UPPER + n / 2 % 2;
            t.count = 3;
            fit_order(&t, n < 4 ? 12 : by_scale(70, 30));
            check_trial(&t);
            for (int i = 0; i < t.count; i++)
                expect_lapacks_factors(&t, i);
        }
}

typedef enum { HOLLOW, SADDLE, ANTIDIAGONAL, ARROW, ILL, NEAR_SINGULAR, GRADED, KIND_COUNT } kind;

static matrix hard_matrix(const trial *t, int n, kind k)
{
    if (k == ILL || k == NEAR_SINGULAR) {
        const matrix q = random_unitary(t->type, n);
        const matrix values = graded_diagonal(n, pow(0.1 / spacing(t->type), k == ILL ? 0.5 : 1));
        for (int i = 0; i < n; i += 2)
            AT(values, i, i) *= -1;
        return times(times(q, values),
                     op_of(t->routine == &sysv ? SHOAL_TRANS : SHOAL_CONJ_TRANS, q));
    }
    const matrix a = random_matrix(t->type, n, n), d = graded_diagonal(n, 1 / spacing(t->type));
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if ((k == HOLLOW && i == j) || (k == SADDLE && larger(i, j) < n / 2) ||
                (k == ANTIDIAGONAL && i + j != n - 1) ||
                (k == ARROW && i != j && smaller(i, j) > 0))
                AT(a, i, j) = 0;
    return k == GRADED ? times(times(d, a), d) : a;
}

Test(indefinite, zero_diagonals_and_ill_conditioned_matrices_are_solved)
{
    for (int n = 0; n < 4; n++)
        EVERY_SETTING(t, solvers[n % 2]) {
            t.uplo = SHOAL_UPPER + n / 2 % 2;
            t.ragged = 0;
            fit_order(&t, t.setting % 3 ? 20 : by_scale(70, 30));
            t.size.rhs = 2;
            t.count = KIND_COUNT;
            pose(&t);
            for (kind k = 0; k < KIND_COUNT; k++)
                t.samples[k].in[A] = as_triangle(&t, hard_matrix(&t, t.size.n, k));
            check_trial(&t);
        }
}

static void set_system(const trial *t, sample *s, matrix a, matrix b)
{
    s->in[A] = as_triangle(t, a);
    s->in[IPIV] = filled(a.n, 1, UNSET);
    s->in[B] = b;
}

/* Its blocks are of order 2 and 1, from either end, and every step is exact. */
Test(indefinite, a_known_system_is_solved_near_overflow_and_underflow)
{
    for (int n = 0; n < 4; n++)
        EVERY_SETTING(t, solvers[n % 2]) {
            const double scales[] = {1, huge_scale(t.type), 1 / huge_scale(t.type),
                                     topmost_scale(t.type), subnormal_scale(t.type)};
            const number x = slant(t.type);
            t.uplo = SHOAL_UPPER + n / 2;
            const matrix a = from_triangle(&t, MATRIX(3, 3, 0, 1, 2 * x, 1, 2, x, 2 * x, x, 0));
            sample *given = give(&t, LENGTH(scales));
            for (int i = 0; i < t.count; i++)
                set_system(&t, &given[i], scaled(scales[i], a),
                           scaled(scales[i], times(a, filled(3, 1, 1))));
            run_trial(&t);
            for (int i = 0; i < t.count; i++) {
                expect_info(&t, i, 0);
                expect_output(&t, i, IPIV,
                              t.uplo == SHOAL_UPPER ? MATRIX(3, 1, 1, -1, -1)
                                                    : MATRIX(3, 1, -3, -3, 3));
                expect_output(&t, i, B, filled(3, 1, 1));
            }
        }
}

/* The test that would keep it compares with a square, which underflows. */
Test(indefinite, a_zero_is_no_pivot_beside_a_tiny_element)
{
    EVERY_SETTING(t, &hesv) {
        const double s = 1 / huge_scale(t.type);
        set_system(&t, give(&t, 1), MATRIX(3, 3, 0, s, 0, s, 0, 1, 0, 1, 1), MATRIX(3, 1, s, 1, 2));
        run_trial(&t);
        expect_info(&t, 0, 0);
        expect_output(&t, 0, B, MATRIX(3, 1, 0, 1, 1));
    }
}

Test(indefinite, the_first_zero_pivot_from_its_end_is_reported)
{
    for (int n = 0; n < 4; n++)
        EVERY_SETTING(t, solvers[n % 2]) {
            const matrix singular[] = {filled(3, 3, 0), RANK_ONE, MATRIX_P};
            const int columns[][3] = {{3, 2, 0}, {1, 2, 0}};
            t.uplo = SHOAL_UPPER + n / 2;
            sample *given = give(&t, LENGTH(singular));
            for (int i = 0; i < LENGTH(singular); i++) {
                set_system(&t, &given[i], singular[i], filled(3, 1, 1));
                given[i].expected_info = columns[n / 2][i];
            }
            check_trial(&t);
        }
}

Test(indefinite, a_nan_anywhere_fails_its_member_alone)
{
    enum { ORDER = 5 };
    for (int n = 0; n < 4; n++)
        EVERY_SETTING(t, solvers[n % 2]) {
            t.uplo = SHOAL_UPPER + n / 2;
            sample *given = give(&t, ORDER * ORDER);
            for (int i = 0; i < t.count; i++) {
                const matrix a = hard_matrix(&t, ORDER, HOLLOW);
                a.data[i] = NAN;
                set_system(&t, &given[i], a, filled(ORDER, 1, 1));
            }
            run_trial(&t);
            for (int i = 0; i < t.count; i++) {
                const sample *s = &given[i];
                expect_in(&t,
                          in_part(t.uplo, i % ORDER, i / ORDER)
                              ? s->info > 0 && same_bits(s->in[B], s->out[B])
                              : s->info == 0 && t.routine->ratio(&t, s) < LAPACK_THRESHOLD,
                          "member %d has info %d", i, s->info);
            }
        }
}

Test(indefinite, a_pivot_that_is_no_row_exchanges_nothing)
{
    static const int strays[][4] = {{0, -5, -5, 5}, {INT_MAX, INT_MIN, INT_MIN, 0}};
    for (int n = 0; n < 2 * LENGTH(strays); n++) {
        const int *pivots = strays[n / 2];
        trial t = draw_trial(&hetrs);
        t.uplo = SHOAL_UPPER + n % 2;
        sample *s = give(&t, 1);
        set_system(&t, s, MATRIX(4, 4, 2, 0, 0, 0, 0, 0, 4, 0, 0, 4, 0, 0, 0, 0, 0, 8),
                   MATRIX(4, 1, 2, 12, 8, 32));
        for (int i = 0; i < 4; i++)
            AT(s->in[IPIV], i, 0) = pivots[i];
        run_trial(&t);
        expect_output(&t, 0, B, MATRIX(4, 1, 1, 2, 3, 4));
    }
}

/* The harness finds any use of memory outside the operands. */
Test(indefinite, pivots_that_pair_with_none_do_no_harm)
{
    for (int n = 0; n < 40; n++) {
        trial t = draw_trial(&hetrs);
        t.ipiv = EXACT_IPIV;
        pose(&t);
        for (sample *s = t.samples; s < t.samples + t.count; s++)
            for (int i = 0; i < s->in[A].n; i++)
                AT(s->in[IPIV], i, 0) = random_below(2 * s->in[A].n + 3) - s->in[A].n - 1;
        run_trial(&t);
        expect_info(&t, 0, 0);
    }
}

Test(inertia, counts_zeros_and_no_nan_in_either_triangle)
{
    for (int n = 0; n < 8; n++) {
        trial t = draw_trial(&inertia);
        t.uplo = SHOAL_UPPER + n % 2;
        const matrix factors = filled(6, 6, 0);
        set_submatrix(factors, 0, 0, MATRIX(2, 2, 1, 3, 3, 1));
        set_submatrix(factors, 2, 2, filled(3, 3, -2));
        sample *s = give(&t, 1);
        s->in[IPIV] = ldl_by_lapack(&t, factors);
        AT(factors, 5, 5) = NAN;
        s->in[A] = as_triangle(&t, factors);
        run_trial(&t);
        const int *counts = downloaded(t.stage, t.counts);
        expect_in(&t, counts[0] == 1 && counts[1] == 2 && counts[2] == 2, "it counts %d, %d and %d",
                  counts[0], counts[1], counts[2]);
    }
}

Test(inertia, needs_somewhere_to_count)
{
    trial t = plain_trial(&inertia);
    lay_out(&t);
    t.counts = NULL;
    cr_expect_eq(inertia.call(&t), SHOAL_INVALID_ARGUMENT);
    expect_message(&t, "counts is NULL");
    t.queue = NULL;
    cr_expect_eq(inertia.call(&t), SHOAL_INVALID_ARGUMENT);
}

Test(lascl_2x2, is_accurate_in_every_shape)
{
    check_every_shape(&lascl_2x2);
}

Test(lascl_2x2, is_accurate_with_every_kernel)
{
    check_every_kernel(&lascl_2x2);
}

/* [1 2] D = [1 + 4x, 2x* - 2], where D = [1 2x*; 2x -1]. */
Test(lascl_2x2, divides_where_the_determinant_overflows_or_vanishes)
{
    for (int upper = 0; upper < 2; upper++)
        EVERY_SETTING(t, &lascl_2x2) {
            const double scales[] = {huge_scale(t.type), topmost_scale(t.type) / 2,
                                     subnormal_scale(t.type)};
            const number x = slant(t.type), y = conj(x);
            const matrix w = upper ? MATRIX(3, 2, 1 + 4 * x, 2 * y - 2, 1, 2 * y, OFF_LIMITS, -1)
                                   : MATRIX(3, 2, 1, OFF_LIMITS, 2 * x, -1, 1 + 4 * x, 2 * y - 2);
            t.uplo = upper ? SHOAL_UPPER : SHOAL_LOWER;
            sample *given = give(&t, LENGTH(scales));
            for (int i = 0; i < LENGTH(scales); i++) {
                given[i].in[0] = scaled(scales[i], w);
                given[i].in[1] = filled(1, 2, NAN);
            }
            run_trial(&t);
            for (int i = 0; i < t.count; i++)
                expect_output(&t, i, 1, MATRIX(1, 2, 1, 2));
        }
}

Test(lascl_2x2, takes_only_two_columns)
{
    trial t = plain_trial(&lascl_2x2);
    t.count = 2;
    pose(&t);
    t.samples[1].in[0] = filled(5, 3, 1);
    t.samples[1].in[1] = filled(3, 3, 1);
    t.samples[1].expected_info = -2;
    check_trial(&t);
    expect_message(&t, "skipped member 1, whose sizes or pointer in argument 2");

    t.batches[0] = shoal_row_major(t.type, t.stage->slab, 5, 3, 2);
    cr_expect_eq(lascl_2x2.call(&t), SHOAL_INVALID_ARGUMENT);
    expect_message(&t, "W has 3 columns, but must have 2");
}
