/* The routine of shoal/eigen.h. */
#include "tests/harness/difficult.h"
#include "tests/harness/examples.h"
#include "tests/routines/routines.h"

Test(heev, is_accurate_in_every_shape)
{
    check_every_shape(&heev);
}

Test(heev, is_accurate_with_every_kernel)
{
    check_every_kernel(&heev);
}

Test(heev, solves_a_known_problem_near_overflow_and_underflow)
{
    EVERY_SETTING(t, &heev) {
        const double scales[] = {huge_scale(t.type), 1 / huge_scale(t.type), topmost_scale(t.type),
                                 subnormal_scale(t.type)};
        sample *given = give(&t, 2 * LENGTH(scales));
        for (int i = 0; i < t.count; i++) {
            const number x = i % 2 && is_complex(t.type) ? I : 1;
            given[i].in[0] = scaled(scales[i / 2], MATRIX(2, 2, 2, conj(x), x, 2));
            given[i].in[1] = filled(2, 1, NAN);
        }
        run_trial(&t);
        for (int i = 0; i < t.count; i++) {
            const matrix z = given[i].out[0];
            expect_info(&t, i, 0);
            expect_output(&t, i, 1, scaled(scales[i / 2], MATRIX(2, 1, 1, 3)));
            expect_in(&t,
                      factorization_ratio(t.type, times(op_of(SHOAL_CONJ_TRANS, z), z),
                                          identity(2)) < LAPACK_THRESHOLD,
                      "the vectors are not orthonormal");
            for (int e = 0; e < 4; e++)
                expect_in(&t, fabs(cabs(z.data[e]) - M_SQRT1_2) < 4 * spacing(t.type),
                          "an element of a vector has the modulus %g", cabs(z.data[e]));
        }
    }
}

typedef enum {
    ZERO,
    REPEATED,
    CLUSTERED,
    FEW_SNAPSHOTS,
    GEOMETRIC,
    GRADED_DOWN,
    GRADED_UP,
    HOLLOW,
    WILKINSON,
    GLUED,
    SPECTRUM_COUNT
} spectrum;

static matrix congruence(matrix x, matrix a)
{
    return times(times(x, a), op_of(SHOAL_CONJ_TRANS, x));
}

/* HOLLOW has a diagonal of zeros; GLUED is blocks of WILKINSON's, whose eigenvalues come in close
 * pairs, barely joined. */
static matrix hard_tridiagonal(shoal_type type, int n, spectrum kind)
{
    const int period = kind == GLUED ? 7 : n;
    const matrix a = filled(n, n, 0);
    for (int i = 0; i < n; i++) {
        AT(a, i, i) = kind == HOLLOW ? 0 : fabs(i % period - (period - 1) / 2.0);
        if (i > 0)
            AT(a, i, i - 1) = AT(a, i - 1, i) = i % period ? 1 : 4 * spacing(type);
    }
    return a;
}

static matrix hard_hermitian(shoal_type type, int n, spectrum kind)
{
    const matrix d = identity(n), x = random_matrix(type, n, n);
    for (int i = 0; i < n; i++)
        AT(d, i, i) = kind == REPEATED ? i % 3 - 1 : 1 + i * spacing(type);
    const double range = kind == GRADED_UP ? 1 / sqrt(huge_scale(type)) : sqrt(huge_scale(type));
    switch (kind) {
    case ZERO:
        return filled(n, n, 0);
    case REPEATED:
    case CLUSTERED:
        return congruence(random_unitary(type, n), d);
    case FEW_SNAPSHOTS:
        return congruence(submatrix(x, 0, 0, n, n / 4), identity(n / 4));
    case GEOMETRIC:
        return congruence(random_unitary(type, n), graded_diagonal(n, 1 / spacing(type)));
    case GRADED_DOWN:
    case GRADED_UP:
        return congruence(graded_diagonal(n, range), hermitian_from_lower(x));
    default:
        return hard_tridiagonal(type, n, kind);
    }
}

/* With a member of each kind, in the order that the trial has drawn for it. */
static void check_spectra(trial *t)
{
    t->count = SPECTRUM_COUNT;
    pose(t);
    for (spectrum kind = 0; kind < SPECTRUM_COUNT; kind++) {
        matrix *a = &t->samples[kind].in[0];
        *a = a->n > 0 ? hard_hermitian(t->type, a->n, kind) : *a;
    }
    check_trial(t);
}

Test(heev, is_accurate_on_repeated_clustered_and_graded_eigenvalues)
{
    for (int round = 0; round < by_scale(6, 1); round++)
        EVERY_SETTING(t, &heev) {
            choose_variant(&t, random_below(1 << 20));
            t.ragged = 0;
            fit_order(&t, 40 >> round % 3);
            check_spectra(&t);
        }
}

static void check_every_kernel_of(operation step, int order)
{
    for (int n = 0;; n++) {
        trial t = draw_trial(&heev);
        if (!force_step(&t, 8, step, n / 4))
            return;
        t.type = SHOAL_S + n % 4;
        t.vectors = random_below(4) > 0 ? SHOAL_VECTORS : SHOAL_NO_VECTORS;
        set_order(&t, order - random_below(order / 2));
        check_spectra(&t);
    }
}

Test(heev, is_accurate_with_every_kernel_for_panels)
{
    check_every_kernel_of(OP_LATRD, by_scale(150, 20));
}

Test(heev, is_accurate_with_every_tridiagonal_solver)
{
    check_every_kernel_of(OP_STEDC, by_scale(200, 50));
}

Test(heev, keeps_the_small_eigenvalues_of_a_block_apart)
{
    EVERY_SETTING(t, &heev) {
        const double s = spacing(t.type) / 64;
        matrix *in = give(&t, 1)->in;
        in[0] = MATRIX(3, 3, 1, 0, 0, 0, 2 * s, s, 0, s, 2 * s);
        in[1] = filled(3, 1, NAN);
        check_trial(&t);
        expect_output(&t, 0, 1, MATRIX(3, 1, s, 3 * s, 1));
    }
}
