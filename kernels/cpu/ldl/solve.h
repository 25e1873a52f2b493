/* Solves with LDL^H, on a packed slab of the right-hand sides. L is a product of exchanges and of
 * the columns of one block each, which are applied in turn. */
#ifndef KERNELS_CPU_LDL_SOLVE_H
#define KERNELS_CPU_LDL_SOLVE_H

#include "kernels/cpu/ldl/pivot.h"

typedef struct {
    const ldl_factors *factors;
    matrix a;
    member ipiv;
    int n, width;
    scalar *column, *x; /* one of L, and `width` of the right-hand sides */
} slab;

static inline scalar *solution(const slab *s, int j)
{
    return s->x + (size_t)j * (size_t)s->n;
}

/* The order of the block that has row k, and that has room for `rows` rows at most. */
static inline int block_order(const slab *s, int k, int rows)
{
    return *integer_at(&s->ipiv, k) < 0 && rows > 1 ? 2 : 1;
}

/* The exchange of the block whose last row is k. */
static void exchange_solutions(const slab *s, int k)
{
    const int other = row_named(s->factors, s->n, *integer_at(&s->ipiv, k), k);
    for (int j = 0; other != k && j < s->width; j++)
        swap_scalars(&solution(s, j)[k], &solution(s, j)[other]);
}

WIDE static void solve_with_l(const slab *s)
{
    for (int k = 0; k < s->n;) {
        const int end = k + block_order(s, k, s->n - k);
        exchange_solutions(s, end - 1);
        for (; k < end; k++) {
            load_column(s->a, end, k, s->column);
            for (int j = 0; j < s->width; j++)
                subtract_multiple(s->n - end, solution(s, j)[k], s->column + end,
                                  solution(s, j) + end);
        }
    }
}

/* A column is divided by D as a row is by its transpose. */
static void solve_with_d(const slab *s)
{
    const bool symmetric = s->factors->symmetric;
    for (int k = 0; k < s->n; k++) {
        if (block_order(s, k, s->n - k) == 1) {
            const divisor d = divisor_of(on_diagonal(symmetric, load(s->a, k, k)));
            for (int j = 0; j < s->width; j++)
                solution(s, j)[k] = over(solution(s, j)[k], d);
            continue;
        }
        const scalar above = conjugated_if(!symmetric, load(s->a, k + 1, k));
        const pair d = pair_of(symmetric, load(s->a, k, k), above, load(s->a, k + 1, k + 1));
        for (int j = 0; j < s->width; j++)
            divide_by_pair(&d, &solution(s, j)[k], &solution(s, j)[k + 1]);
        k++;
    }
}

/* The sum of x(i) y(i). Its order is fixed, so that the alignment changes no bit. */
static inline scalar dot(int count, const scalar *x, const scalar *y)
{
    scalar even = {0}, odd = {0};
    for (int i = 0; i < count - 1; i += 2) {
        even = difference(even, times(x[i], y[i]));
        odd = difference(odd, times(x[i + 1], y[i + 1]));
    }
    if (count % 2)
        even = difference(even, times(x[count - 1], y[count - 1]));
    return scalar_of(-re(even) - re(odd), -im(even) - im(odd));
}

static void solve_with_adjoint(const slab *s)
{
    const matrix mirror = {s->a.at, s->a.conjugated == s->factors->symmetric};
    for (int end = s->n; end > 0;) {
        const int first = end - block_order(s, end - 1, end);
        for (int k = first; k < end; k++) {
            load_column(mirror, end, k, s->column);
            for (int j = 0; j < s->width; j++) {
                scalar *x = solution(s, j);
                x[k] = difference(x[k], dot(s->n - end, s->column + end, x + end));
            }
        }
        exchange_solutions(s, end - 1);
        end = first;
    }
}

static void solve_member(const ldl_solve *t, int position, scalar *memory)
{
    const matrix b = matrix_at(&t->b, position);
    slab s = {.factors = &t->factors,
              .a = matrix_at(&t->factors.a, position),
              .ipiv = member_at(&t->factors.ipiv, position),
              .n = b.at.m,
              .column = memory,
              .x = memory + b.at.m};
    for (int first = 0; s.n > 0 && first < b.at.n; first += s.width) {
        s.width = smaller(LDL_SLAB, b.at.n - first);
        for (int j = 0; j < s.width; j++)
            load_column(b, 0, first + j, solution(&s, j));
        if (t->steps & SOLVE_L)
            solve_with_l(&s);
        if (t->steps & SOLVE_D)
            solve_with_d(&s);
        if (t->steps & SOLVE_ADJOINT)
            solve_with_adjoint(&s);
        for (int j = 0; j < s.width; j++)
            store_column(b, 0, first + j, solution(&s, j));
    }
}

static void hetrs_leaf(const members *ms, int position, const void *task, void *memory)
{
    solve_member(task, position, memory);
    report(ms, index_at(ms, position), 0, 0);
}

/* Each column takes the exchanges that come after it. */
static void unravel_leaf(const members *, int position, const void *task, void *memory)
{
    const unravelling *t = task;
    const matrix a = matrix_at(&t->factors.a, position), whole = matrix_at(&t->triangle, position);
    const member ipiv = member_at(&t->factors.ipiv, position);
    const member exchanges = member_at(&t->exchanges, position);
    const int n = a.at.n;
    int *places = memory; /* in the triangle, of the present column's rows */
    for (int k = n - 1; k >= 0; k--) {
        const column_step step = step_of(exchange_before(&t->factors, &ipiv, n, k), k);
        const int last = step.last, other = step.other;
        places[k] = k;
        for (int i = k + 1; i < n; i++)
            store(whole, places[i], k, i > last ? load(a, i, k) : (scalar){0});
        *integer_at(&exchanges, k) = k + 1;
        *integer_at(&exchanges, last) = other + 1;
        if (other > last) {
            const int held = places[last];
            places[last] = places[other];
            places[other] = held;
        }
    }
}

#endif
