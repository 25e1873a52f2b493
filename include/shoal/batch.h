/* Batches of matrices, and views of them. A batch is a small value that owns no memory; making one
 * reads no data and cannot fail. The routine that is given a malformed batch refuses it.
 * Strides and leading dimensions count elements. Rows, columns and members count from 0. */
#ifndef SHOAL_BATCH_H
#define SHOAL_BATCH_H

#include <shoal/types.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum { SHOAL_ABSENT, SHOAL_STRIDED, SHOAL_POINTERS, SHOAL_VARIABLE } shoal_form;

/* Make batches with the functions below. Programs may read the first five fields. */
typedef struct {
    shoal_type type;
    shoal_form form;
    int m, n; /* rows and columns of the view; for a variable batch, upper bounds */
    int count;

    /* The members as they are stored. */
    const void *data; /* the first element, or the array of pointers */
    int64_t row_stride, column_stride, member_stride;
    const int *rows, *columns, *ld;
    int max_rows, max_columns;

    /* The view: a corner in stored coordinates, then a transposition and a conjugation. */
    int first_row, first_column;
    bool transposed, conjugated;

    /* The first bad argument given to a constructor or a view, or NULL. */
    const char *fault;
    int64_t fault_value;
} shoal_batch;

/* Column-major members, `stride` elements apart. A stride of 0 shares a read-only operand. */
SHOAL_API shoal_batch shoal_strided(shoal_type type, const void *data, int m, int n, int ld,
                                    int64_t stride, int count);

/* A C array of shape [count][m][n]. */
SHOAL_API shoal_batch shoal_row_major(shoal_type type, const void *data, int m, int n, int count);

/* Element (i, j) of member b is data[i * row_stride + j * column_stride + b * member_stride].
 * Strides may be negative, and for a read-only operand 0. */
SHOAL_API shoal_batch shoal_tensor(shoal_type type, const void *data, int m, int n,
                                   int64_t row_stride, int64_t column_stride, int64_t member_stride,
                                   int count);

/* Column-major members of one size. `pointers` is a T *[count] that lives where the matrices do. */
SHOAL_API shoal_batch shoal_pointers(shoal_type type, const void *pointers, int m, int n, int ld,
                                     int count);

/* Column-major members, each with its own sizes. All four arrays live where the matrices do.
 * A NULL `m` or `n` means the maximum, and a NULL `ld` means the member's rows. The maxima are
 * upper bounds. The pointer and the leading dimension of an empty member are ignored. */
SHOAL_API shoal_batch shoal_variable(shoal_type type, const void *pointers, const int *m,
                                     const int *n, const int *ld, int max_m, int max_n, int count);

/* Stands for an optional operand that is left out. */
SHOAL_API shoal_batch shoal_none(void);

/* Each member without its first i rows and j columns; empty where it has fewer. */
SHOAL_API shoal_batch shoal_displace(shoal_batch A, int i, int j);

/* The m x n block at (i, j), clipped to each member. */
SHOAL_API shoal_batch shoal_block(shoal_batch A, int i, int j, int m, int n);

/* Members first to first + count - 1, which must exist. */
SHOAL_API shoal_batch shoal_members(shoal_batch A, int first, int count);

/* Each member transposed, or conjugated. Both may be written through, and `uplo` speaks of the
 * view. Row-major members behind pointers are the transpose of column-major ones. */
SHOAL_API shoal_batch shoal_transpose(shoal_batch A);
SHOAL_API shoal_batch shoal_conjugate(shoal_batch A);

#endif
