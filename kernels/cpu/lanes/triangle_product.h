/* Products with a triangle, in place. */
#ifndef KERNELS_CPU_LANES_TRIANGLE_PRODUCT_H
#define KERNELS_CPU_LANES_TRIANGLE_PRODUCT_H

#include "kernels/cpu/lanes/substitution.h"

/* B = -T B for a lower T, from the last row up. The sign suits the one kind of product that there
 * is, which subtracts. */
static void multiply_negated(tile t, bool unit, tile b)
{
    const element zero = from_real(broadcast(0));
    for (int i = b.m - 1; i >= 0; i--)
        for (int j = 0; j < b.n; j++) {
            element sum = unit ? negative(*at(b, i, j)) : zero;
            for (int k = 0; k < i + !unit; k++)
                sum = less_product(sum, *at(t, i, k), *at(b, k, j));
            *at(b, i, j) = without_negative_zero(sum);
        }
}

static void trmm_group(const void *task, const group *g, element *rest)
{
    const substitution *t = task;
    FORESEE(g, &t->first.a, &t->b);
    const bool upper = t->first.upper;
    group stripes;
    matrices b;
    locate_stripes(&b, &stripes, &t->b, g);
    const int columns = b.n.most;
    if (columns == 0)
        return;
    const tile a = take_square(&rest, &t->first.a, shape_of(&t->first), &stripes, &b);
    const tile slab = take_tile(&rest, a.m, smaller(SLAB, columns));
    for (int s = 0; s < pieces(columns, SLAB); s++) {
        const tile x = tile_block(slab, 0, 0, a.m, columns - s * SLAB);
        gather(&b, 0, s * SLAB, whole, x);
        multiply_negated(upper ? tile_reverse(a) : a, t->first.unit,
                         upper ? tile_reverse_rows(x) : x);
        scale_tile(x, shoal_complex(-t->alpha.re, -t->alpha.im));
        scatter(x, whole, &b, 0, s * SLAB);
    }
}

#endif
