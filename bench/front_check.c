/* With the right-hand sides as further columns, a factored front satisfies
 *
 *     P^T [F B] = L U + S,
 *
 * where L has the pivots' columns, U their rows, and S the Schur complement. Both sides are applied
 * to a probe x. Pivots come from F11 alone, so nothing bounds L, and the error of a row is measured
 * against the size of that row's terms, and not against |F|. */
#include "bench/front_check.h"

#include "bench/entries.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double complex value;
    double squares; /* of the moduli of its terms */
} sum;

typedef struct {
    int pivots;
    sum *x;
    sum *ux;       /* U x */
    sum *restored; /* L U x + S x */
} probe;

static void add_term(sum *to, double complex a, sum x)
{
    to->value += a * x.value;
    to->squares += (creal(a) * creal(a) + cimag(a) * cimag(a)) * x.squares;
}

static void add_rows(sum *to, matrix column, int first, int end, sum x)
{
    for (int i = first; i < end; i++)
        add_term(&to[i], column.entries[i], x);
}

/* For the row that mirrors a column of a Hermitian matrix. */
static void add_mirror(sum *to, matrix column, int first, const sum *x)
{
    for (int i = first; i < column.m; i++)
        add_term(to, conj(column.entries[i]), x[i]);
}

/* The later columns have been applied, so this one completes element j of U x. */
static void apply_lu(probe v, matrix column, int j)
{
    add_rows(v.ux, column, 0, smaller(j + 1, v.pivots), v.x[j]);
    if (j >= v.pivots) {
        add_rows(v.restored, column, v.pivots, column.m, v.x[j]);
        return;
    }
    add_term(&v.restored[j], 1, v.ux[j]);
    add_rows(v.restored, column, j + 1, column.m, v.ux[j]);
}

static void apply_cholesky(probe v, matrix column, int j)
{
    if (j < v.pivots)
        add_mirror(&v.ux[j], column, j, v.x);
    else
        add_mirror(&v.restored[j], column, j + 1, v.x);
    add_rows(v.restored, column, j, column.m, j < v.pivots ? v.ux[j] : v.x[j]);
}

/* Rounding errors add up like the steps of a random walk, hence the square root. */
static double worst_row(matrix expected, const sum *restored, int terms, double epsilon)
{
    double ratio = 0;
    for (int i = 0; i < expected.m; i++) {
        const double gauge = epsilon * sqrt(terms * restored[i].squares);
        const double error = cabs(expected.entries[i] - restored[i].value);
        ratio = worse(ratio, isinf(gauge) ? INFINITY : error / gauge);
    }
    return ratio;
}

double front_ratio(const workload *w, int member, void *const output[MAX_ROLES], double epsilon)
{
    const shape s = shape_of_member(w, member);
    const bool lu = w->c.routine->op == OP_FRONT_LU;
    const int columns = s.n + s.nrhs;
    sum *sums = host_array((size_t)columns + 2 * (size_t)s.n, sizeof(sum));
    const probe v = {s.k, sums, sums + columns, sums + columns + s.n};
    const matrix expected = zero_matrix(s.n, 1);
    const matrix column = zero_matrix(s.n, 1);
    for (int j = columns - 1; j >= 0; j--) {
        const int operand = j >= s.n;
        v.x[j] = (sum){probe_entry(j), 1};
        input_column(&w->c, operand, member, j - operand * s.n, column);
        for (int i = 0; i < s.n; i++)
            expected.entries[i] += column.entries[i] * v.x[j].value;
        unpack_column(w, operand, member, output[operand], j - operand * s.n, column);
        if (lu || j >= s.n)
            apply_lu(v, column, j);
        else
            apply_cholesky(v, column, j);
    }

    const matrix pivots = lu ? unpacked(w, IPIV, member, output[IPIV]) : (matrix){0};
    const bool inside_f11 = exchange_rows_of((matrix){expected.entries, s.k, 1}, pivots);
    const double ratio = inside_f11 ? worst_row(expected, v.restored, columns, epsilon) : INFINITY;
    free_matrix(pivots);
    free_matrix(column);
    free_matrix(expected);
    free(sums);
    return ratio;
}
