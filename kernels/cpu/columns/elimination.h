/* Cholesky and LU of one member, right-looking, in a copy whose columns are whole vectors. This is
 * for the narrow pieces of a few large members, which would leave the lanes vacant. */
#ifndef KERNELS_CPU_COLUMNS_ELIMINATION_H
#define KERNELS_CPU_COLUMNS_ELIMINATION_H

#include "kernels/cpu/columns/vectors.h"
#include "kernels/cpu/lanes/factorization.h"

INLINE member column_of(member a, int j)
{
    return (member){address(a, 0, j), a.m, 1, ELEMENT_BYTES, 0};
}

/* The lanes of the vector at row i that are of row `first` or a later one. Rows are counted
 * in 64 bits here, since a step beyond a column's last vector may pass INT_MAX. */
INLINE integers from_row(int64_t i, int first)
{
    return lane_numbers() / PARTS >= (integer)(first - i);
}

/* |re| + |im| of each row, in both its lanes; 0 above `first`. */
INLINE vector one_norms(member column, int64_t i, int first)
{
    const vector x = absolute(load_rows(column, i));
    return choose(from_row(i, first), COMPLEX ? x + swap_parts(x) : x, broadcast(0));
}

/* The first of the largest. As in LAPACK, a NaN wins only if it is on the diagonal. */
static int largest_row(member column, int j)
{
    vector best = broadcast(0);
    for (int64_t i = j & -VECTOR_ROWS; i < column.m; i += VECTOR_ROWS)
        best = maximum(best, one_norms(column, i, j));
    best = maximum_of_lanes(best);
    if (!any(best > one_norm(number_at(column, j, 0))))
        return j;
    int64_t i = j & -VECTOR_ROWS;
    while (!any(one_norms(column, i, j) == best))
        i += VECTOR_ROWS;
    return (int)i + __builtin_ctz(lanes_where(one_norms(column, i, j) == best)) / PARTS;
}

INLINE void exchange_numbers(member a, int i, int other)
{
    for (int k = 0; k < a.n; k++) {
        const element x = number_at(a, i, k);
        store_number(a, i, k, number_at(a, other, k));
        store_number(a, other, k, x);
    }
}

INLINE void divide_rows(member column, int first, divisor d)
{
    for (int64_t i = first & -VECTOR_ROWS; i < column.m; i += VECTOR_ROWS) {
        const vector x = load_rows(column, i);
        store_rows(column, i,
                   choose(from_row(i, first), times_number(x * d.scale, d.reciprocal), x));
    }
}

/* From row `first` on, which must exist, y loses the column times x. */
INLINE void subtract_multiple(member y, member column, int first, element x)
{
    const element negated = times_real(x, broadcast(-1));
    int64_t i = first & -VECTOR_ROWS;
    const vector top = load_rows(y, i);
    store_rows(y, i,
               choose(from_row(i, first), plus_multiple(top, load_rows(column, i), negated), top));
    for (i += VECTOR_ROWS; i < y.m; i += VECTOR_ROWS)
        store_rows(y, i, plus_multiple(load_rows(y, i), load_rows(column, i), negated));
}

/* `ipiv` has rows only with pivoting. */
INLINE void eliminate(bool hermitian, member a, member ipiv, progress *p)
{
    for (int j = 0; j < smaller(a.m, a.n); j++) {
        const member column = column_of(a, j);
        if (ipiv.m > 0) {
            const int row = largest_row(column, j);
            *integer_at(&ipiv, j) = p->first_column + 1 + row;
            exchange_numbers(a, j, row);
        }
        const element diagonal = number_at(a, j, j);
        const pivot d = hermitian ? cholesky_pivot(re(diagonal), p, j) : lu_pivot(diagonal, p, j);
        divide_rows(column, j + 1, d.divisor);
        for (int k = j + 1; k < a.n && j + 1 < a.m; k++)
            subtract_multiple(column_of(a, k), column, hermitian ? k : j + 1,
                              hermitian ? conjugate_if(true, number_at(a, k, j))
                                        : number_at(a, j, k));
        store_number(a, j, j, d.value);
    }
}

static void factor_member(const call *c, const plan *p, const factorization *t, const view *ipiv,
                          int position)
{
    const bool hermitian = p->problem.op == OP_POTRF;
    const shoal_uplo part = hermitian ? SHOAL_LOWER : SHOAL_FULL;
    const member a = member_at(&t->a, position);
    const int pivots = smaller(a.m, a.n);
    progress state = progress_of(t, equal_extent(pivots), NULL);
    if (pivots > 0) {
        const member copy = padded_columns(p, a.m, hermitian ? pivots : a.n);
        const member list = ipiv ? member_at(ipiv, position) : (member){0};
        memset(copy.data, 0, (size_t)copy.n * (size_t)copy.column_stride);
        copy_member(c->type, part, a, t->a.conjugated, copy);
        if (hermitian)
            eliminate(true, copy, (member){0}, &state);
        else
            eliminate(false, copy, list, &state);
        copy_member(c->type, part, copy, t->a.conjugated, member_block(a, 0, 0, a.m, copy.n));
    }
    report(&c->members, index_at(&c->members, position), (int)state.info[0],
           (int)state.replaced[0]);
}

static void factor_columns(const call *c, const plan *p, const factorization *t, const view *ipiv)
{
    for (int position = -1; next_member(&c->members, &position);)
        factor_member(c, p, t, ipiv, position);
}

#endif
