/* The routines of shoal/covariance.h. */
#include "tests/routines/routines.h"

enum { X, W, D, RESULT };

/* X W. */
static matrix weighted_snapshots(const sample *s)
{
    const matrix xw = op_of(SHOAL_NO_TRANS, s->in[X]);
    for (int j = 0; s->in[W].data && j < xw.n; j++)
        for (int i = 0; i < xw.m; i++)
            AT(xw, i, j) *= creal(AT(s->in[W], j, 0));
    return xw;
}

static void pose_covariance(const trial *t, sizes size, matrix *in)
{
    in[X] = random_factor(t, t->type, size.m, size.k);
    if (t->weighted)
        in[W] = random_factor(t, real_type(t->type), size.k, 1);
    in[RESULT] = random_target(t, t->uplo, size.m, size.n);
}

static void pose_cross_covariance(const trial *t, sizes size, matrix *in)
{
    pose_covariance(t, size, in);
    in[D] = random_factor(t, t->type, size.n, size.k);
}

static shoal_status call_covariance(const trial *t)
{
    return shoal_covariance(t->queue, t->uplo, scalar_of(t, t->alpha), t->batches[X], t->batches[W],
                            t->batches[D], scalar_of(t, t->beta), t->batches[RESULT]);
}

static double covariance_ratio(const trial *t, const sample *s)
{
    return product_ratio(t, s, t->uplo, weighted_snapshots(s),
                         op_of(SHOAL_CONJ_TRANS, s->in[s->in[D].data ? D : X]));
}

const routine covariance = {
    .name = "covariance",
    .op = OP_GEMM,
    .traits = HAS_K | HAS_PART | HAS_ALPHA | HAS_BETA | HAS_WEIGHTS | HERMITIAN,
    .operands = {{"X", 3, READ_ONLY, CALL_TYPE},
                 {"W", 4, READ_ONLY, REAL_TYPE},
                 {"D", 5, READ_ONLY, CALL_TYPE},
                 {"R", 7, WRITABLE, CALL_TYPE}},
    .pose = pose_covariance,
    .call = call_covariance,
    .ratio = covariance_ratio,
    .threshold = BLAS_THRESHOLD,
};

const routine cross_covariance = {
    .name = "covariance",
    .op = OP_GEMM,
    .traits = RECTANGULAR | HAS_K | HAS_PART | HAS_ALPHA | HAS_BETA | HAS_WEIGHTS,
    .operands = {{"X", 3, READ_ONLY, CALL_TYPE},
                 {"W", 4, READ_ONLY, REAL_TYPE},
                 {"D", 5, READ_ONLY, CALL_TYPE},
                 {"R", 7, WRITABLE, CALL_TYPE}},
    .pose = pose_cross_covariance,
    .call = call_covariance,
    .ratio = covariance_ratio,
    .threshold = BLAS_THRESHOLD,
};

static void pose_cov_solve(const trial *t, sizes size, matrix *in)
{
    in[X] = random_matrix(t->type, size.n, size.k);
    if (t->weighted)
        in[W] = magnitudes(random_matrix(SHOAL_D, size.k, 1));
    if (t->with_signal)
        in[D] = random_matrix(t->type, size.rhs, size.k);
    in[RESULT] = t->with_signal ? filled(size.n, size.rhs, CMPLX(NAN, NAN))
                                : random_matrix(t->type, size.n, size.rhs);
}

static shoal_status call_cov_solve(const trial *t)
{
    return shoal_cov_solve(t->queue, t->batches[X], t->batches[W], t->batches[D], t->relative,
                           t->absolute, t->batches[RESULT], t->info);
}

static double cov_solve_ratio(const trial *t, const sample *s)
{
    const matrix xw = weighted_snapshots(s);
    const matrix r = times(xw, op_of(SHOAL_CONJ_TRANS, s->in[X]));
    double delta = t->absolute;
    for (int i = 0; i < r.n; i++)
        delta += t->relative * creal(AT(r, i, i)) / r.n;
    const matrix loaded = plus(r, with_diagonal(filled(r.n, r.n, 0), delta));
    if (!s->in[D].data)
        return solution_ratio(t->type, loaded, s->out[RESULT], s->in[RESULT]);
    const matrix signal = op_of(SHOAL_CONJ_TRANS, s->in[D]);
    return gauged_solution_ratio(t->type, loaded, s->out[RESULT], times(xw, signal),
                                 times(magnitudes(xw), magnitudes(signal)));
}

/* A NaN in any channel reaches the first pivot through the loading. */
static int spoil_cov_solve(const trial *t, matrix *in, int j)
{
    in[X] = op_of(SHOAL_NO_TRANS, in[X]);
    AT(in[X], t->relative > 0 ? j - 1 : 0, 0) = NAN;
    return 1;
}

const routine cov_solve = {
    .name = "cov_solve",
    .op = OP_COV_SOLVE,
    .traits = HAS_K | HAS_RHS | HAS_WEIGHTS | HAS_SIGNAL | HAS_LOADING | HAS_INFO,
    .operands = {{"X", 1, READ_ONLY, CALL_TYPE},
                 {"W", 2, READ_ONLY, REAL_TYPE},
                 {"D", 3, READ_ONLY, CALL_TYPE},
                 {"B", 6, WRITABLE, CALL_TYPE}},
    .pose = pose_cov_solve,
    .call = call_cov_solve,
    .ratio = cov_solve_ratio,
    .threshold = LAPACK_THRESHOLD,
    .spoil = spoil_cov_solve,
};
