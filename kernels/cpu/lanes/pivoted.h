/* LU with partial pivoting, and the solve or the inverse that may follow while it is in its tile.
 */
#ifndef KERNELS_CPU_LANES_PIVOTED_H
#define KERNELS_CPU_LANES_PIVOTED_H

#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/inverse.h"

INLINE pivoting take_pivoting(element **rest, const matrices *a, int pivots)
{
    const pivoting v = {a->m, (integers *)*rest};
    *rest += pivots;
    return v;
}

__attribute__((nonnull)) static void pivoted_lu(const tile *a, real pivot_floor, const pivoting *v,
                                                progress *p)
{
    lu(*a, pivot_floor, v, p);
}

static void store_pivots(const view *ipiv, const group *g, const integers *exchanges,
                         const progress *p)
{
    const int origin = p->first_column + 1;
    for (int l = 0; l < g->size; l++) {
        const member list = member_at(ipiv, (int)g->position[l]);
        const int count = (int)p->pivots[l];
        for (int j = 0; j < count; j++)
            *integer_at(&list, j) = origin + (int)exchanges[j][l];
    }
}

/* The inverse of P L U is (L U)^-1 P^T. */
static void store_inverse(tile a, const integers *exchanges, integers order, const matrices *to,
                          element *rest)
{
    clear_padding_rows(a, order);
    const tile x = over_lower(triangle_inverse(&rest, a, true, false, order), a, order);
    const tile columns = tile_transpose(x);
    for (int j = x.n - 1; j >= 0; j--)
        exchange_row(&columns, j, exchanges[j]);
    scatter(x, whole, to, 0, 0);
}

static void getrf_group(const void *task, const group *g, element *rest)
{
    const front *t = task;
    FORESEE(g, &t->a11, &t->b1);
    matrices a;
    locate(&a, &t->a11, g);
    progress p = {.pivots = lesser(a.m, a.n), .first_column = t->first_column, .ahead = g->ahead};
    keep_only(&a, p.pivots > 0); /* an empty member may be of any length */

    const tile factored = take_tile(&rest, largest(a.m), largest(a.n));
    const pivoting v = take_pivoting(&rest, &a, smaller(factored.m, factored.n));
    p.diagonal = take_diagonal(&rest, smaller(factored.m, factored.n));
    gather(&a, 0, 0, whole, factored);
    pivoted_lu(&factored, (real)t->pivot_floor, &v, &p);
    if (!t->inverts) {
        scatter(factored, whole, &a, 0, 0);
        store_pivots(&t->ipiv, g, v.exchanges, &p);
    }

    if (t->b1.n > 0) {
        matrices b;
        locate(&b, &t->b1, g);
        keep_only(&b, p.info == 0);
        if (t->inverts) {
            store_inverse(factored, v.exchanges, p.pivots, &b, rest);
        } else {
            tile_triangle pair[2];
            factor_triangles(pair, false, factored, &p);
            solve_slabs(pair, LENGTH(pair), shoal_real(1), v.exchanges, &b, rest);
        }
    }
    report_group(g, p.info, p.replaced);
}

#endif
