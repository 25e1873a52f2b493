/* LDL^H of random fronts. The known examples are with those of the other kinds, in front.c. */
#include "tests/routines/front.h"
#include "tests/routines/ldl.h"
#include "tests/routines/routines.h"

Test(front_ldl, is_accurate_in_every_shape)
{
    check_every_shape(&front_ldl);
}

Test(front_ldl, is_accurate_with_every_kernel)
{
    check_every_kernel(&front_ldl);
}

Test(front_ldl, has_steps_that_are_accurate_on_every_path)
{
    check_every_path(&front_ldl_forward);
    check_every_path(&front_ldl_backward);
}

static const double pivot_floor = 0.5;

static void expect_no_small_pivot(const trial *t, const sample *s)
{
    const matrix d = from_triangle(t, front_in(t, s->out));
    for (int k = 0; k < pivots_in(s->in); k++) {
        double smallest = cabs(AT(d, k, k)), least = pivot_floor;
        if (integer_in(s->out[FRONT_IPIV], k) < 0) {
            const double x = creal(AT(d, k, k)), y = creal(AT(d, k + 1, k + 1));
            smallest = fabs(hypot((x - y) / 2, cabs(AT(d, k + 1, k))) - fabs(x + y) / 2);
            least /= 12;
            k++;
        }
        expect_in(t, smallest >= least, "pivot %d has an eigenvalue of %g", k + 1, smallest);
    }
}

/* The factors must be those of a front whose diagonal has moved by at most the floor, in as many
 * places as are counted. */
static void move_diagonal_to_fit(const trial *t, int index)
{
    sample *s = &t->samples[index];
    const int p = pivots_in(s->in);
    const front_factors g = ldl_factors_in(t, front_in(t, s->out), s->out[FRONT_IPIV], p);
    const matrix rebuilt = times(g.lower, g.upper);
    int count = 0;
    for (int k = 0; k < p; k++) {
        const double shift = fabs(creal(AT(rebuilt, k, k)) - creal(AT(s->in[F11], k, k)));
        if (shift > 1e-9 && shift < pivot_floor + 1e-9) {
            AT(s->in[F11], k, k) = AT(rebuilt, k, k);
            count++;
        }
    }
    expect_replaced(t, index, count);
    s->replaced = 0;
}

Test(front_ldl, bounds_its_pivots_and_counts_the_raised_ones)
{
    for (int round = 0; round < 2; round++)
        EVERY_SETTING(t, &front_ldl) {
            choose_variant(&t, random_below(1 << 20));
            t.type = t.setting % 2 ? SHOAL_Z : SHOAL_D;
            t.with_floor = true;
            t.floor = pivot_floor;
            t.count = smaller(t.count, 5);
            fit_order(&t, by_scale(80, 30) >> round % 2);
            pose(&t);
            for (sample *s = t.samples; s < t.samples + t.count; s++) {
                const int p = pivots_in(s->in);
                set_submatrix(s->in[F11], 0, 0, as_triangle(&t, random_matrix(t.type, p, p)));
            }
            run_trial(&t);
            for (int i = 0; i < t.count; i++) {
                expect_no_small_pivot(&t, &t.samples[i]);
                move_diagonal_to_fit(&t, i);
            }
            judge(&t);
        }
}
