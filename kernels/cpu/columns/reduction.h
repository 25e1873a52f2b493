/* A panel of the reduction to tridiagonal form, of one member. Nearly all its time goes into
 * multiplying the rest of the matrix by each reflector, which idle threads help with. */
#ifndef KERNELS_CPU_COLUMNS_REDUCTION_H
#define KERNELS_CPU_COLUMNS_REDUCTION_H

#include "kernels/cpu/columns/vectors.h"
#include "kernels/cpu/lanes/reflector.h"

/* make_reflector, on a column that has zeros to the end of its last vector. Returns beta and tau,
 * and leaves v with its leading 1. */
static reflector make_spelled_reflector(member column)
{
    const element first = number_at(column, 0, 0);
    vector size = broadcast(0), squares = size;
    store_number(column, 0, 0, from_real(size));
    for (int i = 0; i < column.m; i += VECTOR_ROWS)
        size = maximum(size, absolute(load_rows(column, i)));
    size = maximum_of_lanes(size);
    const vector scale = scale_for_reflector(first, size);
    for (int i = 0; i < column.m; i += VECTOR_ROWS) {
        const vector x = load_rows(column, i) * scale;
        squares = multiply_add(x, x, squares);
    }
    const reflector r = reflector_of(first, size, scale, sum_of_lanes(squares));
    for (int i = 0; i < column.m; i += VECTOR_ROWS)
        store_rows(column, i, times_number(load_rows(column, i) * scale, r.factor));
    store_number(column, 0, 0, from_real(broadcast(1)));
    return r;
}

/* Column k of `terms` is what stripe k of A's columns adds to -A v, the diagonal aside. */
typedef struct {
    member a, v, terms;
    int width;
} hermitian_product;

static void multiply_stripe(const void *work, int64_t stripe, void *)
{
    const hermitian_product *p = work;
    const int j = (int)stripe * p->width;
    const member v = member_block(p->v, j, 0, INT_MAX, 1);
    const member sum = member_block(p->terms, j, (int)stripe, v.m, 1);
    clear_column(sum);
    subtract_both_ways(member_block(p->a, j, j, v.m, p->width), v, sum);
}

/* Returns -A v, in the first column of `terms`. */
static member negated_product_of(const call *c, const plan *p, member a, member v, member terms)
{
    const int width = a.n > ALONE_ORDER ? STRIPE_COLUMNS : a.n;
    const member y = member_block(terms, 0, 0, a.n, 1);
    run_pieces(c, p, multiply_stripe, &(hermitian_product){a, v, terms, width}, pieces(a.n, width));
    for (int stripe = 1; stripe < pieces(a.n, width); stripe++)
        for (int i = stripe * width; i < a.n; i += VECTOR_ROWS)
            store_rows(y, i, load_rows(y, i) + load((real *)address(terms, i, stripe)));
    for (int i = 0; i < a.n; i++)
        store_number(
            y, i, 0,
            minus(number_at(y, i, 0), times_real(number_at(v, i, 0), re(number_at(a, i, i)))));
    return y;
}

/* y, which is -A v, becomes w = tau A v - |tau|^2 (v^H A v) v / 2. */
static void finish_partner(member y, member v, element tau)
{
    vector form = broadcast(0);
    for (int i = 0; i < y.m; i += VECTOR_ROWS)
        form = multiply_add(load_rows(v, i), load_rows(y, i), form);
    const vector shift = sum_of_lanes(form) * squared_modulus(tau) / 2;
    for (int i = 0; i < y.m; i += VECTOR_ROWS)
        store_rows(y, i, multiply_add(shift, load_rows(v, i), times_number(-load_rows(y, i), tau)));
}

static void store_real(const view *to, int position, int i, vector x)
{
    *(real *)address(member_at(to, position), i, 0) = x[0];
}

/* `columns` has room for v, z and the terms. */
static void reduce_column(const call *c, const plan *p, const reduction_panel *t, int position,
                          int j, member columns)
{
    const member a = member_block(member_at(&t->lower.a, position), j, j, INT_MAX, INT_MAX);
    const member l = member_block(member_at(&t->l, position), j, 0, a.m, 2 * j + 2);
    const member r = member_block(member_at(&t->r, position), j, 0, a.m, 2 * j + 2);
    const member own = member_block(columns, 0, 0, a.m, 1),
                 z = member_block(columns, 0, 1, 2 * j, 1);

    clear_column(z);
    for (int k = 0; k < z.m; k++)
        store_number(z, k, 0, conjugate_if(true, number_at(r, 0, k)));
    load_column(own, a);
    subtract_combination(member_block(l, 0, 0, a.m, z.m), z, own);
    const element diagonal = from_real(re(number_at(own, 0, 0)));
    store_number(a, 0, 0, diagonal);
    store_real(&t->lower.d, position, j, re(diagonal));
    if (a.m == 1)
        return;

    const member v = member_block(own, 1, 0, a.m, 1), rest = member_block(a, 1, 1, a.m, a.n);
    const reflector h = make_spelled_reflector(v);
    store_column(v, member_block(a, 1, 0, v.m, 1));
    store_number(a, 1, 0, from_real(h.beta));
    store_real(&t->lower.e, position, j, h.beta);
    store_number(member_at(&t->lower.tau, position), j, 0,
                 conjugate_if(t->lower.tau.conjugated, h.tau));

    const member w = negated_product_of(c, p, rest, v, member_block(columns, 0, 2, v.m, INT_MAX));
    clear_column(z);
    subtract_projection(member_block(r, 1, 0, v.m, z.m), v, z);
    subtract_combination(member_block(l, 1, 0, v.m, z.m), z, w);
    finish_partner(w, v, h.tau);
    for (int k = 0; k < 2; k++) {
        store_column(v, member_block(k ? r : l, 1, z.m + k, v.m, 1));
        store_column(w, member_block(k ? l : r, 1, z.m + k, v.m, 1));
    }
}

static void reduce_panels(const call *c, const plan *p, const reduction_panel *t)
{
    const member columns = reduction_columns(p);
    for (int position = -1; next_member(&c->members, &position);)
        for (int j = 0; j < smaller(t->l.n / 2, member_at(&t->lower.a, position).n); j++)
            reduce_column(c, p, t, position, j, columns);
}

#endif
