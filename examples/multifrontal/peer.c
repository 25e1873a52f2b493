#include "peer.h"

#include "../common/device.h"
#include "../common/fatal.h"

#include <stdlib.h>
#include <string.h>
#include <suitesparse/umfpack.h>

typedef struct {
    const matrix *matrix;
    cholmod_common *cholmod;
    cholmod_factor *factor;
} cholesky_factors;

static void solve_by_cholmod(void *factors, double *vector)
{
    const cholesky_factors *f = factors;
    const size_t n = f->matrix->n;
    cholmod_dense b = {
        .nrow = n, .ncol = 1, .nzmax = n, .d = n, .x = vector, .xtype = f->matrix->storage->xtype};
    cholmod_dense *x = cholmod_solve(CHOLMOD_A, f->factor, &b, f->cholmod);
    memcpy(vector, x->x, n * f->matrix->parts * sizeof *vector);
    cholmod_free_dense(&x, f->cholmod);
}

outcome run_cholmod(cholmod_common *cholmod, cholmod_factor *symbolic, const matrix *A)
{
    cholesky_factors f = {A, cholmod, symbolic};
    cholmod_sparse upper = *A->storage;
    upper.stype = 1;
    double seconds = 0;
    for (int run = 0; run < 2; run++) {
        const double start = now();
        cholmod_factorize(&upper, f.factor, cholmod);
        seconds = now() - start;
    }
    if (cholmod->status == CHOLMOD_NOT_POSDEF)
        return (outcome){.factored = false};
    outcome o = refine(A, solve_by_cholmod, &f);
    o.factor_seconds = seconds;
    return o;
}

typedef struct {
    const matrix *matrix;
    void *symbolic, *numeric;
    double control[UMFPACK_CONTROL];
} lu_factors;

static void solve_by_umfpack(void *factors, double *vector)
{
    const lu_factors *f = factors;
    const size_t n = f->matrix->n, size = f->matrix->parts * sizeof *vector;
    double *b = memcpy(zeros(n, size), vector, n * size);
    if (f->matrix->parts == 2)
        umfpack_zi_solve(UMFPACK_A, NULL, NULL, NULL, NULL, vector, NULL, b, NULL, f->numeric,
                         f->control, NULL);
    else
        umfpack_di_solve(UMFPACK_A, NULL, NULL, NULL, vector, b, f->numeric, f->control, NULL);
    free(b);
}

static void factor_by_umfpack(lu_factors *f)
{
    const matrix *A = f->matrix;
    if (A->parts == 2)
        umfpack_zi_numeric(A->first, A->rows, A->values, NULL, f->symbolic, &f->numeric, f->control,
                           NULL);
    else
        umfpack_di_numeric(A->first, A->rows, A->values, f->symbolic, &f->numeric, f->control,
                           NULL);
}

/* A step that fails leaves its result NULL, which the next refuses. */
outcome run_umfpack(const matrix *A)
{
    const bool is_complex = A->parts == 2;
    void (*free_numeric)(void **) = is_complex ? umfpack_zi_free_numeric : umfpack_di_free_numeric;
    lu_factors f = {.matrix = A};
    umfpack_di_defaults(f.control);
    f.control[UMFPACK_IRSTEP] = 0;
    f.control[UMFPACK_ORDERING] = UMFPACK_ORDERING_CHOLMOD; /* METIS, where AMD fills in much */
    if (is_complex)
        umfpack_zi_symbolic(A->n, A->n, A->first, A->rows, A->values, NULL, &f.symbolic, f.control,
                            NULL);
    else
        umfpack_di_symbolic(A->n, A->n, A->first, A->rows, A->values, &f.symbolic, f.control, NULL);

    double seconds = 0;
    for (int run = 0; run < 2; run++) {
        free_numeric(&f.numeric);
        const double start = now();
        factor_by_umfpack(&f);
        seconds = now() - start;
    }
    outcome o = f.numeric ? refine(A, solve_by_umfpack, &f) : (outcome){.factored = false};
    o.factor_seconds = seconds;
    free_numeric(&f.numeric);
    (is_complex ? umfpack_zi_free_symbolic : umfpack_di_free_symbolic)(&f.symbolic);
    return o;
}
