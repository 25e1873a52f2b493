/* The routines of shoal/lu.h that pivot. */
#include "tests/harness/examples.h"
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <lapacke.h>
#include <limits.h>

enum { A, IPIV, B };

Test(getrf, is_accurate_in_every_shape)
{
    check_every_shape(&getrf);
}

Test(getrf, is_accurate_with_every_kernel)
{
    check_every_kernel(&getrf);
}

Test(gesv, is_accurate_in_every_shape)
{
    check_every_shape(&gesv);
}

Test(gesv, is_accurate_with_every_kernel)
{
    check_every_kernel(&gesv);
}

Test(getrs, is_accurate_in_every_shape)
{
    check_every_shape(&getrs);
}

Test(getrs, is_accurate_with_every_kernel)
{
    check_every_kernel(&getrs);
}

Test(laswp, is_accurate_in_every_shape)
{
    check_every_shape(&laswp);
}

Test(laswp, is_accurate_with_every_kernel)
{
    check_every_kernel(&laswp);
}

static void set_matrix(sample *s, matrix a)
{
    s->in[A] = a;
    s->in[IPIV] = filled(smaller(a.m, a.n), 1, UNSET);
}

Test(getrf, completes_the_factors_of_a_singular_matrix)
{
    EVERY_SETTING(t, &getrf) {
        sample *s = give(&t, 4);
        set_matrix(&s[0], MATRIX_P);
        set_matrix(&s[1], RANK_TWO);
        set_matrix(&s[2], RANK_ONE);
        set_matrix(&s[3], MATRIX_P);
        s[1].expected_info = s[2].expected_info = 2;
        check_trial(&t);
        for (int i = 0; i < t.count; i++) {
            expect_output(&t, i, A, i == 1 ? LU_OF_RANK_TWO : i == 2 ? LU_OF_RANK_ONE : LU_OF_P);
            expect_output(&t, i, IPIV, MATRIX(3, 1, i == 1 ? 3 : 1, 2, 3));
        }
    }
}

Test(getrf, takes_the_first_of_the_largest_by_the_sum_of_their_parts)
{
    EVERY_SETTING(t, &getrf) {
        sample *s = give(&t, 1);
        set_matrix(s, MATRIX(3, 3, 1, 2, 0, -2, 1, 1, 2, 0, 1));
        check_trial(&t);
        expect_output(&t, 0, IPIV, MATRIX(3, 1, 2, 2, 3));

        set_matrix(s, identity(40));
        AT(s->in[A], 6, 0) = -2;
        AT(s->in[A], 38, 0) = 2;
        check_trial(&t);
        expect_output(&t, 0, IPIV, MATRIX(1, 1, 7));

        if (!is_complex(t.type))
            continue;
        set_matrix(s, MATRIX(2, 2, 3, 1, CMPLX(2, 2), 1));
        check_trial(&t);
        expect_output(&t, 0, IPIV, MATRIX(2, 1, 2, 2));
        expect_output(&t, 0, A,
                      MATRIX(2, 2, CMPLX(2, 2), 1, CMPLX(0.75, -0.75), CMPLX(0.25, 0.75)));
    }
}

Test(getrf, tells_pivots_apart_by_their_last_bit)
{
    EVERY_SETTING(t, &getrf) {
        fit_order(&t, by_scale(300, 150));
        const int m = larger(larger(t.size.m, t.size.n), 2), n = smaller(m, 3);
        sample *s = give(&t, 4);
        int rows[4] = {};
        for (int i = 0; i < t.count; i++) {
            rows[i] = random_below(m);
            set_matrix(&s[i], random_matrix(t.type, m, n));
            AT(s[i].in[A], rows[i], 0) = 4 + 4 * spacing(t.type);
            AT(s[i].in[A], (rows[i] + 1 + random_below(m - 1)) % m, 0) = -4;
        }
        check_trial(&t);
        for (int i = 0; i < t.count; i++)
            expect_output(&t, i, IPIV, MATRIX(1, 1, rows[i] + 1));
    }
}

/* Each row is a run of 1 or of -1 among zeros. Such a matrix is totally unimodular: elimination
 * meets only 0, 1 and -1, so it is exact, and nearly every pivot is a tie. */
static matrix random_runs(int m, int n)
{
    const matrix a = filled(m, n, 0);
    for (int i = 0; i < m; i++) {
        const int first = random_below(n);
        set_submatrix(a, i, first, filled(1, 1 + random_below(n - first), random_phase(SHOAL_D)));
    }
    return a;
}

static void check_against_exact_factors(trial *t)
{
    pose(t);
    matrix *factors = transient((size_t)t->count, sizeof(matrix));
    matrix *pivots = transient((size_t)t->count, sizeof(matrix));
    for (int i = 0; i < t->count; i++) {
        sample *s = &t->samples[i];
        if (s->in[A].n > 0)
            s->in[A] = random_runs(s->in[A].m, s->in[A].n);
        factors[i] = op_of(SHOAL_NO_TRANS, s->in[A]);
        pivots[i] = factor_by_lapack(factors[i]);
        for (int j = pivots[i].m; j > 0; j--)
            if (AT(factors[i], j - 1, j - 1) == 0)
                s->expected_info = j;
    }
    check_trial(t);
    for (int i = 0; i < t->count; i++) {
        expect_output(t, i, IPIV, pivots[i]);
        expect_output(t, i, A, factors[i]);
    }
}

Test(getrf, breaks_ties_and_passes_zero_pivots_as_lapack_does)
{
    EVERY_SETTING(t, &getrf) {
        t.count = smaller(t.count, 5);
        fit_order(&t, by_scale(150, 40));
        check_against_exact_factors(&t);
    }
}

Test(getrf, factors_panels_of_more_rows_than_a_block_has_threads)
{
    static const sizes panels[] = {{.m = 513, .n = 5}, {.m = 1101, .n = 3}, {.m = 2500, .n = 37}};
    EVERY_SETTING(t, &getrf) {
        t.count = by_scale(3, 1);
        t.size = panels[(t.setting + t.setting / 4) % (LENGTH(panels) - by_scale(0, 1))];
        for (int o = A; o <= IPIV; o++)
            if (t.layouts[o].storage == LOOSE) /* its slack in columns would rule out the kernel */
                t.layouts[o].storage = VARIABLE;
        check_trial(&t);
        check_against_exact_factors(&t);
    }
}

/* Rounding may decide a near tie either way, and all later pivots with it. Returns how many pivots
 * there were before the first. */
static int expect_lapacks_pivots(const trial *t, int index)
{
    const double near_tie = 1 - 16 * sqrt(spacing(t->type));
    const matrix factors = op_of(SHOAL_NO_TRANS, t->samples[index].in[A]);
    const matrix pivots = factor_by_lapack(factors);
    int clear = 0;
    while (clear < pivots.m && rival_of_pivot(factors, clear) < near_tie)
        clear++;
    expect_output(t, index, IPIV, submatrix(pivots, 0, 0, clear, 1));
    return clear;
}

static matrix solved_by_lapack(matrix factors, matrix ipiv, matrix b)
{
    const int n = factors.n;
    const matrix x = op_of(SHOAL_NO_TRANS, b);
    lapack_int *pivots = transient((size_t)n, sizeof(lapack_int));
    for (int i = 0; i < n; i++) {
        pivots[i] = integer_in(ipiv, i);
        cr_assert(pivots[i] >= 1 && pivots[i] <= n, "a pivot is no row");
    }
    cr_assert_eq(LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, 'N', n, x.n, factors.data, larger(n, 1),
                                     pivots, x.data, larger(n, 1)),
                 0);
    return x;
}

/* The other way round, every trial of getrs and getri is on LAPACK's factors. */
Test(getrf, has_lapacks_pivots_and_factors_that_lapack_solves_with)
{
    routine square = getrf;
    square.traits &= ~RECTANGULAR;
    int compared = 0;
    EVERY_SETTING(t, &square) {
        t.count = smaller(t.count, 5);
        fit_order(&t, by_scale(150, 40));
        check_trial(&t);
        for (int i = 0; i < t.count; i++) {
            const sample *s = &t.samples[i];
            const matrix b = random_matrix(t.type, s->in[A].n, 2);
            const matrix x = solved_by_lapack(s->out[A], s->out[IPIV], b);
            expect_in(&t, solution_ratio(t.type, s->in[A], x, b) < LAPACK_THRESHOLD,
                      "LAPACK cannot solve with member %d", i);
            compared += expect_lapacks_pivots(&t, i);
        }
    }
    cr_expect_gt(compared, 0);
}

Test(getrf, keeps_its_pivots_within_a_matrix_that_is_not_finite)
{
    EVERY_SETTING(t, &getrf) {
        fit_order(&t, 20);
        const int n = larger(t.size.m, t.size.n);
        sample *s = give(&t, 3);
        for (int i = 0; i < t.count; i++)
            set_matrix(&s[i], i == 0 ? filled(n, n, NAN) : random_matrix(t.type, n, n));
        AT(s[1].in[A], random_below(n), 0) = NAN;
        AT(s[2].in[A], random_below(n), 0) = INFINITY;
        run_trial(&t);
        for (int i = 0; i < t.count; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++) {
                const int row = integer_in(s[i].out[IPIV], j);
                expect_in(&t, row > j && row <= n, "member %d has ipiv(%d) = %d", i, j + 1, row);
                sum += magnitude(AT(s[i].out[A], j, 0));
            }
            expect_info(&t, i, 0);
            expect_in(&t, !isfinite(sum), "the first column of member %d has become finite", i);
        }
    }
}

Test(gesv, factors_a_singular_member_and_keeps_its_right_hand_sides)
{
    EVERY_SETTING(t, &gesv) {
        t.count = 4;
        t.ipiv = LONG_IPIV;
        fit_order(&t, by_scale(150, 40));
        pose(&t);
        for (int i = 1; i < t.count; i++)
            spoil_member(&t, i);
        check_trial(&t);
    }
}

Test(gesv, solves_at_the_ends_of_the_range)
{
    EVERY_SETTING(t, &gesv) {
        const double tiny = subnormal_scale(t.type);
        const number scales[] = {tiny, tiny * slant(t.type), slant(t.type) / huge_scale(t.type),
                                 slant(t.type) * huge_scale(t.type),
                                 slant(t.type) * topmost_scale(t.type)};
        sample *s = give(&t, 2 * LENGTH(scales));
        for (int i = 0; i < t.count; i++) {
            const matrix pivot = MATRIX(1, 1, 1 + i % 2);
            set_matrix(&s[i], unpivoted(scaled(scales[i / 2], MATRIX(2, 2, 4, 2, 2, 3)), pivot, 1));
            s[i].in[B] = unpivoted(scaled(scales[i / 2], MATRIX(2, 1, 6, 5)), pivot, 1);
        }
        run_trial(&t);
        for (int i = 0; i < t.count; i++) {
            const number x = scales[i / 2];
            expect_info(&t, i, 0);
            expect_output(&t, i, A, MATRIX(2, 2, 4 * x, 2 * x, 0.5, 2 * x));
            expect_output(&t, i, IPIV, MATRIX(2, 1, 1 + i % 2, 2));
            expect_output(&t, i, B, filled(2, 1, 1));
        }
    }
}

Test(laswp, clips_its_range_to_the_rows_and_to_the_pivots)
{
    static const struct {
        int k1, k2, incx, pivots;
        number rows[4];
    } cases[] = {
        {1, 4, 1, 5, {3, 4, 2, 1}},       {1, INT_MAX, -1, 5, {4, 3, 1, 2}},
        {1, INT_MAX, 1, 1, {3, 2, 1, 4}}, {1, INT_MAX, -1, 2, {3, 4, 1, 2}},
        {2, 2, 1, 5, {1, 4, 3, 2}},       {3, 2, 1, 5, {1, 2, 3, 4}},
        {1, -1, -1, 5, {1, 2, 3, 4}},     {INT_MAX, INT_MAX, 1, 5, {1, 2, 3, 4}},
    };
    EVERY_SETTING(t, &laswp)
        for (int i = 0; i < LENGTH(cases); i++) {
            t.k1 = cases[i].k1;
            t.k2 = cases[i].k2;
            t.incx = cases[i].incx;
            sample *s = give(&t, 1);
            s->in[A] = MATRIX(4, 1, 1, 2, 3, 4);
            s->in[IPIV] = submatrix(MATRIX(5, 1, 3, 4, 4, 4, 1), 0, 0, cases[i].pivots, 1);
            check_trial(&t);
            expect_output(&t, 0, A, from_rows(4, 1, cases[i].rows));
        }
}

Test(laswp, a_pivot_that_is_no_row_exchanges_nothing_in_any_routine)
{
    EVERY_ROUTINE(r)
        for (int o = 0; r->traits & HAS_IPIV && o < operand_count(r); o++) {
            if (r->operands[o].type != INT_TYPE || r->operands[o].permission != READ_ONLY)
                continue;
            for (path p = 0; p < PATH_COUNT; p++) {
                trial t = draw_on_path(r, p);
                t.ipiv = EXACT_IPIV;
                pose(&t);
                for (sample *s = t.samples; s < t.samples + t.count; s++) {
                    const int strays[] = {0, -1, s->in[o].m + 1, INT_MAX, INT_MIN};
                    for (int i = random_below(2); i < s->in[o].m; i += 1 + random_below(3))
                        AT(s->in[o], i, 0) = strays[random_below(LENGTH(strays))];
                }
                check_trial(&t);
            }
        }
}
