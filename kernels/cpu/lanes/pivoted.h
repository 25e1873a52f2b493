/* LU with partial pivoting, and the solve or the inverse that may follow while it is in its tile.
 */
#ifndef KERNELS_CPU_LANES_PIVOTED_H
#define KERNELS_CPU_LANES_PIVOTED_H

#include "kernels/cpu/lanes/factorization.h"
#include "kernels/cpu/lanes/inverse.h"

static void store_pivots(const view *ipiv, const group *g, const integers *exchanges,
                         const progress *p)
{
    for (int l = 0; l < g->size; l++) {
        const member list = member_at(ipiv, g->position[l]);
        for (int j = 0; j < p->pivots[l]; j++)
            *integer_at(&list, j) = p->first_column + (int)exchanges[j][l] + 1;
    }
}

/* Zeros again what has arisen under the members, where an infinity may have made NaN. */
static void clear_padding_rows(tile t, integers order)
{
    for (int j = 0; j < t.n; j++)
        for (int i = j; i < t.m; i++)
            *at(t, i, j) = choose_element(i < order, *at(t, i, j), from_real(broadcast(0)));
}

/* The inverse of P L U is (L U)^-1 P^T. */
static void store_inverse(tile a, const integers *exchanges, integers order, const matrices *to,
                          element *rest)
{
    clear_padding_rows(a, order);
    const tile x = over_lower(triangle_inverse(&rest, a, true, false, order), a, order);
    for (int j = x.n - 1; j >= 0; j--)
        exchange_row(tile_transpose(x), j, exchanges[j]);
    scatter(x, whole, to, 0, 0);
}

static void getrf_group(const members *ms, const front *t, const group *g, element *rest)
{
    matrices a;
    locate(&a, &t->a11, g);
    progress p = {.pivots = lesser(a.m, a.n), .first_column = t->first_column};
    keep_only(&a, p.pivots > 0); /* an empty member may be of any length */

    const tile factored = take_tile(&rest, largest(a.m), largest(a.n));
    const pivoting v = {a.m, (integers *)rest};
    rest += smaller(factored.m, factored.n);
    gather(&a, 0, 0, whole, factored);
    lu(factored, (real)t->pivot_floor, &v, &p);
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
            lu_triangles(pair, &rest, factored, p.pivots);
            solve_slabs(pair, LENGTH(pair), shoal_real(1), v.exchanges, &b, rest);
        }
    }
    report_group(ms, g, p.info, p.replaced);
}

static void getrf_leaf(const members *ms, const void *task, void *memory)
{
    for (group g = before_first_group(); next_group(ms, &g);)
        getrf_group(ms, task, &g, memory);
}

#endif
