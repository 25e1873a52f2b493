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

static void trmm_leaf(const members *ms, const void *task, void *memory)
{
    const substitution *t = task;
    const bool upper = t->first.upper;
    for (group g = before_first_group(); next_group(ms, &g);) {
        group stripes;
        matrices b;
        element *rest = memory;
        locate_stripes(&b, &stripes, &t->b, &g);
        const int columns = largest(b.n);
        if (columns == 0)
            continue;
        const tile a = take_triangle(&rest, &t->first, &stripes, &b);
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
}

#endif
