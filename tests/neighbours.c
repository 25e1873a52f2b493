/* On the CPU, members share vectors and threads. Neither may show in a result, or in the scratch.
 */
#include <criterion/criterion.h>
#include <math.h>
#include <omp.h>
#include <shoal.h>

static shoal_queue *queue;

static void open_cpu(void)
{
    cr_assert_eq(shoal_queue_create(&queue, SHOAL_CPU), SHOAL_OK);
}

static void close_cpu(void)
{
    shoal_queue_destroy(queue);
}

TestSuite(neighbours, .init = open_cpu, .fini = close_cpu);

Test(neighbours, do_not_decide_whether_an_infinite_weight_fails)
{
    int info[2][2];
    for (int order = 1; order <= 2; order++) {
        double x[2][2] = {{1}, {1, 1}}, w[2] = {INFINITY, 1}, b[2][2] = {{5}, {1, 1}};
        double *xs[] = {x[0], x[1]}, *bs[] = {b[0], b[1]};
        const int n[] = {1, order};
        cr_assert_eq(shoal_cov_solve(queue, shoal_variable(SHOAL_D, xs, n, NULL, NULL, 2, 1, 2),
                                     shoal_row_major(SHOAL_D, w, 1, 1, 2), shoal_none(), 0.5, 1,
                                     shoal_variable(SHOAL_D, bs, n, NULL, NULL, 2, 1, 2),
                                     info[order - 1]),
                     SHOAL_OK);
    }
    cr_expect_eq(info[0][0], info[1][0]);
}

Test(neighbours, with_more_reflectors_do_not_change_the_sign_of_a_zero)
{
    for (int k = 1; k <= 2; k++) {
        double v[2][8] = {{0, 0, 0, -0.0}}, tau[2][4] = {{0}};
        double c[2][4] = {{1, 0, -0.0, -0.0}, {1, 0, 1, 0}};
        double *vs[] = {v[0], v[1]}, *taus[] = {tau[0], tau[1]};
        const int ks[] = {1, k};
        cr_assert_eq(shoal_unmqr(queue, SHOAL_LEFT, SHOAL_NO_TRANS,
                                 shoal_variable(SHOAL_Z, vs, NULL, ks, NULL, 2, 2, 2),
                                 shoal_variable(SHOAL_Z, taus, ks, NULL, NULL, 2, 1, 2),
                                 shoal_row_major(SHOAL_Z, c, 2, 1, 2)),
                     SHOAL_OK);
        cr_expect(!signbit(c[0][2]) && !signbit(c[0][3]), "beside %d reflectors", k);
    }
}

/* Large enough for the reduction's products to be cut into pieces. */
static void find_eigenvectors(int threads, int order, float *a)
{
    float w[order];
    int info = -1;
    for (int e = 0; e < order * order; e++)
        a[e] = sinf((float)e * (float)e);
    omp_set_num_threads(threads);
    cr_assert_eq(shoal_heev(queue, SHOAL_VECTORS, SHOAL_LOWER,
                            shoal_row_major(SHOAL_S, a, order, order, 1),
                            shoal_row_major(SHOAL_S, w, order, 1, 1), &info),
                 SHOAL_OK);
    cr_assert_eq(info, 0);
}

Test(neighbours, that_help_with_a_lone_eigenproblem_change_no_bit)
{
    enum { ORDER = 333 };
    static float alone[ORDER * ORDER], helped[ORDER * ORDER];
    find_eigenvectors(1, ORDER, alone);
    find_eigenvectors(4, ORDER, helped);
    cr_expect_arr_eq(helped, alone, sizeof alone);
}

static size_t scratch_of_a_tall_qr(int threads, int rows, int columns)
{
    float untouched[1];
    size_t bytes = 0;
    omp_set_num_threads(threads);
    cr_assert_eq(shoal_queue_query(queue, &bytes), SHOAL_OK);
    cr_assert_eq(shoal_geqrf(queue, shoal_strided(SHOAL_S, untouched, rows, columns, rows, 0, 1),
                             shoal_strided(SHOAL_S, untouched, columns, 1, columns, 0, 1)),
                 SHOAL_OK);
    cr_assert_eq(shoal_queue_query(queue, NULL), SHOAL_OK);
    return bytes;
}

Test(neighbours, that_a_lone_member_lacks_take_no_scratch)
{
    enum { ROWS = 10000000, COLUMNS = 8 };
    const size_t alone = scratch_of_a_tall_qr(1, ROWS, COLUMNS);
    cr_expect_eq(scratch_of_a_tall_qr(64, ROWS, COLUMNS), alone);
    cr_expect_leq(alone, 5 * sizeof(float) * ROWS * COLUMNS);
}
