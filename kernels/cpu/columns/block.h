/* A block of a product in registers, with vectors that run down the columns of A and C as they are
 * stored. A complex A counts as a real matrix of twice the rows, and B as one of twice the columns;
 * the four sums meet at the end. */
#ifndef KERNELS_CPU_COLUMNS_BLOCK_H
#define KERNELS_CPU_COLUMNS_BLOCK_H

#include "kernels/cpu/vector.h"

#include "kernels/cpu/elements.h"
#include "kernels/cpu/forecast.h"

/* The sums of the largest block fill 3/4 of the registers. It has no more columns than a vector has
 * rows, so that only its first or its last vector can cross the diagonal. */
enum {
    VECTOR_ROWS = LANES / PARTS,
    MOST_VECTORS = 3,
    WIDTH = (REGISTERS / 4 < LANES ? REGISTERS / 4 : LANES) / PARTS
};

/* Two values in turn. */
INLINE vector alternating(real even, real odd)
{
    return choose((lane_numbers() & 1) == 0, broadcast(even), broadcast(odd));
}

INLINE vector swap_parts(vector x)
{
    return shuffle(x, x, lane_numbers() ^ 1);
}

/* A scalar, ready to multiply vectors. A real one leaves the two parts apart, so that a NaN or an
 * infinity stays in its own. */
typedef struct {
    real re, im;
} scalar;

INLINE vector scaled(vector x, scalar s)
{
    const vector y = x * s.re;
    return COMPLEX && s.im != 0 ? multiply_add(swap_parts(x), alternating(-s.im, s.im), y) : y;
}

/* The same block in `count` members, which lie at these distances from the first. */
typedef struct {
    member a, b, c;
    const int64_t *to_a, *to_b, *to_c;
    int count;
    int vectors;
    int last;             /* the real at which the last vector starts; it may overlap another */
    mask rows;            /* of a vector that is the only one */
    mask lanes[2][WIDTH]; /* of the first and the last vector that are written, by column */
    scalar alpha, beta;
    real a_sign, b_sign; /* of the imaginary parts */
    bool reads_c;
    forecast *ahead;
} column_block;

/* Vectors are counted down the columns. Wherever they are passed, `vectors` and `width` are
 * constants. */
typedef struct {
    vector sums[MOST_VECTORS * WIDTH][PARTS];
} column_sums;

INLINE ptrdiff_t start_of(const column_block *block, int vectors, int v)
{
    return v > 0 && v + 1 == vectors ? block->last : v * LANES;
}

INLINE void sum_block(const column_block *block, int index, int vectors, int width, column_sums *s)
{
    const int terms = width * PARTS;
    const char *a = advanced(block->a.data, block->to_a[index]);
    const char *b = advanced(block->b.data, block->to_b[index]);
    /* A constant would be kept in a register, and with 16 of them none is spare. */
    static const volatile real zero = 0;
    const vector start = broadcast(zero);
    UNROLLED
    for (int e = 0; e < terms * vectors; e++)
        s->sums[e / PARTS][e % PARTS] = start;
    for (int k = block->a.n; k > 0; k--, a += block->a.column_stride, b += block->b.row_stride) {
        vector column[MOST_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            const real *from = (const real *)a + start_of(block, vectors, v);
            column[v] = vectors > 1 ? load(from) : masked_load(from, block->rows);
            if (terms <= 2 && vectors == MOST_VECTORS) /* A streams, and its next rows are due */
                __builtin_prefetch(advanced(from, MOST_VECTORS * sizeof(vector)), 0, 2);
        }
        UNROLLED
        for (int e = 0; e < terms; e++) {
            const real *parts = (const real *)(b + e / PARTS * block->b.column_stride);
            const vector factor = broadcast(parts[e % PARTS]);
            UNROLLED
            for (int v = 0; v < vectors; v++) {
                vector *sum = &s->sums[e / PARTS * vectors + v][e % PARTS];
                *sum = multiply_add(column[v], factor, *sum);
            }
        }
    }
}

/* From the sums of A times B's real parts and times its imaginary ones. */
INLINE vector combined(const column_block *block, const vector sums[PARTS])
{
    if (!COMPLEX)
        return sums[0];
    const real a = block->a_sign, b = block->b_sign;
    return multiply_add(swap_parts(sums[PARTS - 1]), alternating(-a * b, b),
                        sums[0] * alternating(1, a));
}

INLINE mask written_lanes(const column_block *block, int vectors, int e)
{
    const int v = e % vectors;
    return v == 0 || v + 1 == vectors ? block->lanes[v > 0][e / vectors] : all_lanes;
}

/* All loads go before the stores, since two vectors may overlap. */
INLINE void store_block(const column_block *block, int index, int vectors, int width,
                        const column_sums *s)
{
    const int size = vectors * width;
    const member c = {advanced(block->c.data, block->to_c[index]),
                      .column_stride = block->c.column_stride};
    vector result[MOST_VECTORS * WIDTH];
    real *place[MOST_VECTORS * WIDTH];
    UNROLLED
    for (int e = 0; e < size; e++) {
        result[e] = scaled(combined(block, s->sums[e]), block->alpha);
        place[e] = (real *)address(c, 0, e / vectors) + start_of(block, vectors, e % vectors);
    }
    if (block->reads_c) {
        UNROLLED
        for (int e = 0; e < size; e++)
            result[e] +=
                scaled(masked_load(place[e], written_lanes(block, vectors, e)), block->beta);
    }
    UNROLLED
    for (int e = 0; e < size; e++)
        masked_store(place[e], written_lanes(block, vectors, e), result[e]);
}

INLINE void multiply_in_members(const column_block *block, int vectors, int width)
{
    enum { BURST = 16 }; /* lines */
    for (int index = 0, due = 0; index < block->count; index++) {
        due += (block->a.n + WIDTH) * width * PARTS * vectors / 12 + 1;
        if (due >= BURST) {
            fetch_ahead(block->ahead, due);
            due = 0;
        }
        column_sums s;
        sum_block(block, index, vectors, width, &s);
        store_block(block, index, vectors, width, &s);
    }
}

INLINE void multiply_width(const column_block *block, int width)
{
    if (block->vectors == 1)
        multiply_in_members(block, 1, width);
    else if (block->vectors == 2)
        multiply_in_members(block, 2, width);
    else
        multiply_in_members(block, MOST_VECTORS, width);
}

/* The block's columns are a power of 2. Inlined, its fields would crowd the sums out of the
 * registers. */
[[gnu::noinline]] static void multiply_block(const column_block *block)
{
    static_assert(WIDTH <= 8);
    if (WIDTH >= 8 && block->c.n == 8)
        multiply_width(block, 8);
    else if (WIDTH >= 4 && block->c.n == 4)
        multiply_width(block, 4);
    else if (WIDTH >= 2 && block->c.n == 2)
        multiply_width(block, 2);
    else
        multiply_width(block, 1);
}

#endif
