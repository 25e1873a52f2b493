#include "tests/routines/ldl.h"
#include "tests/routines/routines.h"

#include <lapacke.h>
#include <stdlib.h>

static bool is_symmetric(const trial *t)
{
    return t->routine == &sytrf || t->routine == &sytrs || t->routine == &sysv;
}

static matrix mirror_of(const trial *t, matrix a)
{
    return op_of(is_symmetric(t) ? SHOAL_TRANS : SHOAL_CONJ_TRANS, a);
}

matrix from_triangle(const trial *t, matrix a)
{
    const matrix half = part_of(t->uplo, a, 0);
    const matrix whole = plus(half, with_diagonal(mirror_of(t, half), 0));
    return is_symmetric(t) ? whole : with_imaginary_diagonal(whole, 0);
}

matrix as_triangle(const trial *t, matrix a)
{
    return part_of(t->uplo, is_symmetric(t) ? a : with_imaginary_diagonal(a, NAN), OFF_LIMITS);
}

static char uplo_letter(const trial *t)
{
    return t->uplo == SHOAL_UPPER ? 'U' : 'L';
}

/* Without workspace, LAPACK takes its unblocked code. */
matrix ldl_by_lapack(const trial *t, matrix a)
{
    const matrix ipiv = filled(a.n, 1, 0);
    lapack_int *pivots = transient((size_t)a.n, sizeof(lapack_int));
    number work = 0;
    cr_assert_geq((is_symmetric(t) ? LAPACKE_zsytrf_work
                                   : LAPACKE_zhetrf_work)(LAPACK_COL_MAJOR, uplo_letter(t), a.n,
                                                          a.data, larger(a.n, 1), pivots, &work, 1),
                  0);
    for (int i = 0; i < a.n; i++)
        AT(ipiv, i, 0) = pivots[i];
    return ipiv;
}

unsigned seed_for_factors(const trial *t)
{
    const unsigned later = (unsigned)random_below(1 << 30);
    for (int o = 0; o < SLOTS; o++)
        if (t->layouts[o].storage == SHARED)
            seed_random(t->number);
    return later;
}

matrix solved_by_lapack(const trial *t, matrix factors, matrix ipiv, matrix b)
{
    const matrix x = op_of(SHOAL_NO_TRANS, b);
    const int ld = larger(b.m, 1);
    lapack_int *pivots = transient((size_t)b.m, sizeof(lapack_int));
    for (int i = 0; i < b.m; i++)
        pivots[i] = integer_in(ipiv, i);
    cr_assert_eq((is_symmetric(t) ? LAPACKE_zsytrs_work
                                  : LAPACKE_zhetrs_work)(LAPACK_COL_MAJOR, uplo_letter(t), b.m, b.n,
                                                         factors.data, ld, pivots, x.data, ld),
                 0);
    return x;
}

/* The row that is eliminated at step k; and also the step at which row k is. */
static int turned(const trial *t, int p, int k)
{
    return t->uplo == SHOAL_UPPER && k < p ? p - 1 - k : k;
}

static matrix turned_matrix(const trial *t, int p, matrix a)
{
    const matrix b = filled(a.m, a.n, 0);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++)
            AT(b, i, j) = AT(a, turned(t, p, i), turned(t, p, j));
    return b;
}

/* L = P(1) L(1) P(2) L(2) ..., multiplied out from the right. */
front_factors ldl_factors_in(const trial *t, matrix f, matrix ipiv, int p)
{
    const matrix a = turned_matrix(t, p, from_triangle(t, f));
    const matrix l = identity(f.n), d = identity(f.n);
    for (int end = p; end > 0;) {
        const int pivot = integer_in(ipiv, turned(t, p, end - 1));
        const int order = pivot < 0 ? 2 : 1, k = end - order, other = turned(t, p, abs(pivot) - 1);
        set_submatrix(d, k, k, submatrix(a, k, k, order, order));
        set_submatrix(l, end, k, submatrix(a, end, k, f.n - end, order));
        for (int j = k; j < p; j++) {
            const number x = AT(l, end - 1, j);
            AT(l, end - 1, j) = AT(l, other, j);
            AT(l, other, j) = x;
        }
        end = k;
    }
    const matrix lower = turned_matrix(t, p, l);
    return (front_factors){lower, times(turned_matrix(t, p, d), mirror_of(t, lower))};
}

bool are_ldl_pivots(const trial *t, matrix ipiv, int p)
{
    for (int k = 0; k < p; k++) {
        const int pivot = integer_in(ipiv, turned(t, p, k));
        k += pivot < 0;
        if (pivot < 0 && (k == p || integer_in(ipiv, turned(t, p, k)) != pivot))
            return false;
        if (pivot == 0 || abs(pivot) > p || turned(t, p, abs(pivot) - 1) < k)
            return false;
    }
    return true;
}

/* The rows before j are cut off from those after it too, or an exchange could move it. */
void isolate_zero_pivot(matrix a, int p, int j)
{
    for (int column = 0; column < p; column++)
        for (int row = 0; row < p; row++)
            if (smaller(row, column) < j && larger(row, column) >= j - 1 &&
                !is_off_limits(AT(a, row, column)))
                AT(a, row, column) = 0;
}

void check_every_path(const routine *r)
{
    for (int n = 0; n < 32; n++) {
        trial t = draw_on_path(r, n % PATH_COUNT);
        t.type = SHOAL_S + n / PATH_COUNT % 4;
        t.count = 3;
        check_trial(&t);
    }
}
