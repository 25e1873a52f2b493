/* Puts reference matrices on a stage as a batch, in any form and behind any view. The addresses
 * are worked out here, apart from the library's own arithmetic. */
#ifndef TESTS_HARNESS_LAYOUT_H
#define TESTS_HARNESS_LAYOUT_H

#include "tests/harness/matrix.h"
#include "tests/harness/stage.h"

/* A storage that cannot hold the members gives way: SHARED to PADDED if they differ or are written,
 * and any fixed size to VARIABLE if their sizes differ. */
typedef enum {
    PACKED,      /* strided, aligned, with no gaps */
    PADDED,      /* strided, with gaps, and aligned only like one real part */
    SHARED,      /* a member stride of 0 */
    ROW_MAJOR,   /* shoal_row_major */
    BACKWARDS,   /* a tensor whose three strides are negative */
    INTERLEAVED, /* a tensor whose member stride is 1 */
    POINTERS,    /* out of order, each with an alignment of its own */
    VARIABLE,    /* likewise, each with its own ld, and NULL for the empty ones */
    TERSE,       /* variable, with NULL for ld, and for m and n where all are the same */
    LOOSE,       /* variable, with maxima far above the sizes */
    STORAGE_COUNT
} storage;

/* The views that lead from what is stored to the operand. */
enum {
    TRANSPOSED = 1,
    CONJUGATED = 2,
    DISPLACED = 4, /* there are rows above, and columns to the left */
    CLIPPED = 8,   /* there are rows below, and columns to the right */
    SELECTED = 16, /* there are members before and after */
    VIEW_COMBINATIONS = 32
};

typedef struct {
    storage storage;
    unsigned views;
} layout;

/* Where a member lies on the stage. Strides are in bytes. */
typedef struct {
    char *corner;
    ptrdiff_t row_stride, column_stride;
} location;

typedef struct {
    shoal_batch batch;
    shoal_type type;
    bool conjugated;
    location *locations;
} staged_batch;

/* Permits the use of the matrices' elements, but for those that are OFF_LIMITS. */
staged_batch stage_batch(stage *s, layout l, shoal_type type, const matrix *matrices, int count,
                         permission p);

/* Member `index` after the download. `original` gives its size, and what is off limits. */
matrix fetch_member(const stage *s, const staged_batch *b, int index, matrix original);

const char *storage_name(storage s);

#endif
