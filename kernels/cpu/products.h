/* Products, a member at a time. */
#ifndef KERNELS_CPU_PRODUCTS_H
#define KERNELS_CPU_PRODUCTS_H

#include "kernels/cpu/forecast.h"

/* How far the operands of some members lie from those of the first, in bytes. */
typedef struct {
    int64_t a[FORECAST_MEMBERS], b[FORECAST_MEMBERS], c[FORECAST_MEMBERS];
    int64_t weights[FORECAST_MEMBERS];
} distances;

/* One member's product, or a tile of it. The task gives the scalars, says which of A and B is
 * conjugated, and whether there are weights; C is not conjugated. */
typedef struct {
    const product *task;
    shoal_type type;
    shoal_uplo part;
    member a, b, c, weights;
    int tile;        /* the order at which it is cut */
    forecast *ahead; /* may be NULL */

    /* The members that have these very sizes and strides, and go together; the first is this. */
    const distances *alike;
    int count;
} member_product;

/* Computes a product whose C is column-major, not empty, and at most a tile. */
typedef void multiplier(const member_product *x, char *memory);

/* Runs the task of a kernel whose scratch is a packed tile, and after that the multiplier's.
 * Unless `together`, that gets one member at a time. */
void multiply_members(call *c, const plan *p, const product *task, multiplier *multiply, int tile,
                      bool together);

size_t packed_tile_bytes(const plan *p, int tile);

/* Computes the product in a column-major copy of C, and stores its part. */
void multiply_packed(multiplier *multiply, member_product x, char *packed, char *memory);

/* The product that makes the m x n block of C at (i, j), which is on the diagonal or off it. */
member_product product_block(const member_product *x, int i, int j, int m, int n);

#endif
