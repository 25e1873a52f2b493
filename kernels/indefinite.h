/* The tasks of LDL^H, and the steps for one member that need no arithmetic. */
#ifndef KERNELS_INDEFINITE_H
#define KERNELS_INDEFINITE_H

#include "aux/view.h"

/* A kernel sees a lower triangle. If the caller's is `upper`, the views are reversed by then, and
 * it remains to count pivots and failures from the other end. */
typedef struct {
    view a, ipiv;
    bool symmetric; /* nothing is conjugated, and the diagonal is complex */
    bool upper;
} ldl_factors;

/* OP_HETRF: shoal_hetrf, or with B shoal_hesv. In a front, which has no B, A is F11: a21 becomes
 * F21 L^-H D^-1, and the lower triangle of a22 the Schur complement. Reports, like a
 * `factorization`. */
typedef struct {
    ldl_factors factors;
    view a21, a22, b;
    double pivot_floor;
} indefinite_system;

/* OP_LAHEF: eliminates `width` columns of a system from column `first` on, and leaves the columns
 * after them, and a22, to lose l w^H. The rows of l1 and w1 are those after the panel in A, and the
 * rows of l2 and w2 those of a21. Their spare columns become 0.
 *
 * A block of order 2 that would cross the panel's end is put off: its first column is brought up to
 * date, gets an `ipiv` of 0, and is the next panel's to eliminate. Reports. */
typedef struct {
    indefinite_system system;
    int first, width;
    view l1, l2, w1, w2;
} ldl_panel;

enum { SOLVE_L = 1, SOLVE_D = 2, SOLVE_ADJOINT = 4, SOLVE_LDL = 7 };

/* OP_HETRS: multiplies B by the inverses of those of L, D and L^H that `steps` names. Reports.
 * OP_DIVIDE_BY_D: the same for SOLVE_D alone. */
typedef struct {
    ldl_factors factors;
    view b;
    unsigned steps;
} ldl_solve;

/* OP_UNRAVEL: L is a product of exchanges and of columns. This writes it as P T: under the diagonal
 * of `triangle` the unit triangle T, and in `exchanges` P, as getrf would. The factors give the
 * order.
 */
typedef struct {
    ldl_factors factors;
    view triangle, exchanges;
} unravelling;

/* OP_INERTIA: shoal_inertia. `counts` goes by index. */
typedef struct {
    view a, ipiv;
    int *counts;
} sign_count;

/* OP_LASCL_2X2: shoal_lascl_2x2; a kernel sees the lower case. A member that has rows, but not two
 * columns, is reported as wrong in `argument`. */
typedef struct {
    view w, a;
    bool upper;
    int argument;
} pair_division;

/* The caller's number, from 1, for row k of n. */
PORTABLE int row_number(const ldl_factors *f, int n, int k)
{
    return f->upper ? n - k : k + 1;
}

/* The row that an element of `ipiv` names; or, if it names none, `otherwise`. */
PORTABLE int row_named(const ldl_factors *f, int n, int pivot, int otherwise)
{
    if (pivot == 0 || pivot > n || pivot < -n)
        return otherwise;
    const int number = pivot < 0 ? -pivot : pivot;
    return f->upper ? n - number : number - 1;
}

/* Whether row k is the second of a block. */
PORTABLE bool closes_block(const member *ipiv, int k)
{
    int first = k;
    while (first > 0 && *integer_at(ipiv, first - 1) < 0)
        first--;
    return (k - first) % 2 != 0;
}

/* The row that is exchanged before column k. The first of a block gets the complement of the row
 * that the second is exchanged with, and the second gets its own. */
PORTABLE int exchange_before(const ldl_factors *f, const member *ipiv, int n, int k)
{
    const int last = k + (*integer_at(ipiv, k) < 0 && k + 1 < n);
    const int row = row_named(f, n, *integer_at(ipiv, last), last);
    return closes_block(ipiv, k) ? k : last > k ? ~row : row;
}

/* Column k of L starts under row `last`, which is exchanged with `other`. */
typedef struct {
    int last, other;
} column_step;

/* From what exchange_before gives. */
PORTABLE column_step step_of(int code, int k)
{
    const column_step step = {code < 0 ? k + 1 : k, code < 0 ? ~code : code};
    return step;
}

#endif
