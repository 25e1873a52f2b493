#include "matrix.h"

#include "../common/fatal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* A + A^T must still have int indices. */
enum { MAX_ENTRIES = INT_MAX / 2 };

/* A pass of the scaling about halves the spread of the exponents, which have 11 bits. */
enum { SCALING_PASSES = 16 };

static void on_error(int status, const char *file, int line, const char *message)
{
    if (status == CHOLMOD_OUT_OF_MEMORY || status == CHOLMOD_TOO_LARGE)
        fatal("the matrix is too large for CHOLMOD (%s)", message);
    if (status < CHOLMOD_OK)
        fatal("CHOLMOD failed at %s:%d: %s", file, line, message);
}

void start_cholmod(cholmod_common *cholmod)
{
    cholmod_start(cholmod);
    cholmod->print = 0;
    cholmod->error_handler = on_error;
}

cholmod_triplet *start_list(cholmod_common *cholmod, int n, double capacity, bool is_complex)
{
    if (capacity > MAX_ENTRIES)
        fatal("the matrix is too large: %.3g entries, of at most %d", capacity, MAX_ENTRIES);
    return cholmod_allocate_triplet(n, n, (size_t)capacity, 0,
                                    is_complex ? CHOLMOD_COMPLEX : CHOLMOD_REAL, cholmod);
}

void append(cholmod_triplet *list, int row, int column, double complex value)
{
    ((int *)list->i)[list->nnz] = row;
    ((int *)list->j)[list->nnz] = column;
    set_value(list->x, list->xtype == CHOLMOD_COMPLEX ? 2 : 1, list->nnz++, value);
}

matrix compress(cholmod_common *cholmod, cholmod_triplet *list)
{
    /* Up to here, a huge order has cost no memory. */
    if (list->nnz < list->nrow)
        fatal("the matrix is singular: it has %zu rows, but %zu entries", list->nrow, list->nnz);
    cholmod_sparse *a = cholmod_triplet_to_sparse(list, 0, cholmod);
    cholmod_free_triplet(&list, cholmod);
    return (matrix){.n = (int)a->nrow,
                    .entries = (int)cholmod_nnz(a, cholmod),
                    .parts = a->xtype == CHOLMOD_COMPLEX ? 2 : 1,
                    .first = a->p,
                    .rows = a->i,
                    .values = a->x,
                    .storage = a};
}

static void append_both(cholmod_triplet *list, int i, int j, double value)
{
    append(list, i, j, value);
    append(list, j, i, value);
}

/* Makes the Laplacian K of the first n unknowns [K B^T; B -delta I]. Each further unknown is the
 * multiplier of a row of B, which is the difference of two neighbours. */
static void add_constraints(cholmod_triplet *list, int n, int side)
{
    const double delta = 1e-8;
    for (int i = 0, multiplier = n; i < n; i++) {
        if (i % side % 2 == 0)
            continue;
        append_both(list, multiplier, i, 1);
        append_both(list, multiplier, i - 1, -1);
        append(list, multiplier, multiplier, -delta);
        multiplier++;
    }
}

matrix mesh(cholmod_common *cholmod, int dimensions, int side, bool saddle)
{
    const double points = pow(side, dimensions);
    const double ties = saddle ? pow(side, dimensions - 1) * floor(side / 2.0) : 0;
    cholmod_triplet *list = start_list(cholmod, (int)fmin(points + ties, INT_MAX),
                                       points * (2 * dimensions + 1) + 5 * ties, false);
    const int n = (int)points;
    for (int i = 0; i < n; i++) {
        append(list, i, i, 2 * dimensions);
        for (int d = 0, stride = 1; d < dimensions; d++, stride *= side)
            if (i / stride % side > 0)
                append_both(list, i, i - stride, -1);
    }
    if (saddle)
        add_constraints(list, n, side);
    return compress(cholmod, list);
}

double one_norm(const matrix *A)
{
    double norm = 0;
    for (int j = 0; j < A->n; j++) {
        double sum = 0;
        for (int e = A->first[j]; e < A->first[j + 1]; e++)
            sum += cabs(value_at(A->values, A->parts, e));
        norm = fmax(norm, sum);
    }
    return norm;
}

structure structure_of(cholmod_common *cholmod, const matrix *A)
{
    const int kind = cholmod_symmetry(A->storage, 1, NULL, NULL, NULL, NULL, cholmod);
    if (kind == (A->parts == 2 ? CHOLMOD_MM_HERMITIAN_POSDIAG : CHOLMOD_MM_SYMMETRIC_POSDIAG))
        return MAY_BE_DEFINITE;
    return kind == (A->parts == 2 ? CHOLMOD_MM_HERMITIAN : CHOLMOD_MM_SYMMETRIC) ? NOT_DEFINITE
                                                                                 : NOT_HERMITIAN;
}

/* Divides each row and column by about the root of its largest element. False if none changed. */
static bool scale_once(matrix *A)
{
    double *in_row = zeros(A->n, sizeof *in_row), *in_column = zeros(A->n, sizeof *in_column);
    for (int j = 0; j < A->n; j++) {
        for (int k = A->first[j] * A->parts; k < A->first[j + 1] * A->parts; k++) {
            const int i = A->rows[k / A->parts];
            if (!isfinite(A->values[k]))
                fatal("the entries at row %d, column %d overflow when summed", i + 1, j + 1);
            in_row[i] = fmax(in_row[i], fabs(A->values[k]));
            in_column[j] = fmax(in_column[j], fabs(A->values[k]));
        }
    }
    for (int i = 0; i < A->n; i++)
        if (in_row[i] == 0 || in_column[i] == 0)
            fatal("the matrix is singular: %s %d is zero", in_row[i] ? "column" : "row", i + 1);

    bool changed = false;
    for (int j = 0; j < A->n; j++) {
        for (int k = A->first[j] * A->parts; k < A->first[j + 1] * A->parts; k++) {
            const int exponent = ilogb(in_row[A->rows[k / A->parts]]) / 2 + ilogb(in_column[j]) / 2;
            A->values[k] = ldexp(A->values[k], -exponent);
            changed |= exponent != 0;
        }
    }
    free(in_row);
    free(in_column);
    return changed;
}

void equilibrate(matrix *A)
{
    for (int pass = 0; pass < SCALING_PASSES; pass++)
        if (!scale_once(A))
            return;
}
