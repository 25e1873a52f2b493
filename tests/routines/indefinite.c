/* The routines of shoal/indefinite.h. Those that read pivots have HAS_TAU and not HAS_IPIV, which
 * would give them LU's stray pivots: here a negative one has a meaning. */
#include "tests/routines/ldl.h"
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

#include <lapacke.h>

enum { A, IPIV, B };

static void pose_factorization(const trial *t, sizes size, matrix *in)
{
    in[A] = as_triangle(t, random_matrix(t->type, size.n, size.n));
    in[IPIV] = as_ipiv(t, filled(size.n, 1, UNSET));
    if (t->routine->traits & HAS_RHS)
        in[B] = random_matrix(t->type, size.n, size.rhs);
}

static void pose_factors(const trial *t, sizes size, matrix *in)
{
    pose_factorization(t, size, in);
    const unsigned later = seed_for_factors(t);
    const matrix a = from_triangle(t, random_matrix(t->type, size.n, size.n));
    seed_random(later);
    in[IPIV] = as_ipiv(t, ldl_by_lapack(t, a));
    in[A] = as_triangle(t, a);
}

static int spoil(const trial *, matrix *in, int j)
{
    isolate_zero_pivot(in[A], in[A].n, j);
    return j;
}

static matrix rebuilt_from(const trial *t, const matrix *slots)
{
    const front_factors g = ldl_factors_in(t, slots[A], slots[IPIV], slots[A].n);
    return times(g.lower, g.upper);
}

static double factors_ratio(const trial *t, const sample *s)
{
    const matrix a = from_triangle(t, s->in[A]);
    const matrix stored = part_of(t->uplo, from_triangle(t, s->out[A]), OFF_LIMITS);
    if (!are_ldl_pivots(t, s->out[IPIV], a.n) || !same_values(stored, s->out[A]))
        return INFINITY;
    const double ratio = factorization_ratio(t->type, rebuilt_from(t, s->out), a);
    return s->in[B].data && s->info == 0
               ? worse(ratio, solution_ratio(t->type, a, s->out[B], s->in[B]))
               : ratio;
}

static double solve_ratio(const trial *t, const sample *s)
{
    return solution_ratio(t->type, rebuilt_from(t, s->in), s->out[B], s->in[B]);
}

static shoal_status call_factorization(const trial *t)
{
    return (t->routine == &hetrf ? shoal_hetrf : shoal_sytrf)(t->queue, t->uplo, t->batches[A],
                                                              t->batches[IPIV], t->info);
}

static shoal_status call_with_rhs(const trial *t)
{
    const routine *r = t->routine;
    return (r == &hesv    ? shoal_hesv
            : r == &sysv  ? shoal_sysv
            : r == &hetrs ? shoal_hetrs
                          : shoal_sytrs)(t->queue, t->uplo, t->batches[A], t->batches[IPIV],
                                         t->batches[B], t->info);
}

#define FACTORIZATION(routine_name)                                                                \
    {.name = (routine_name),                                                                       \
     .op = OP_HETRF,                                                                               \
     .traits = HAS_TRIANGLE | HAS_IPIV | HAS_INFO | COMPLETES,                                     \
     .operands = {{"A", 2, WRITABLE, CALL_TYPE}, {"ipiv", 3, WRITABLE, INT_TYPE}},                 \
     .pose = pose_factorization,                                                                   \
     .call = call_factorization,                                                                   \
     .ratio = factors_ratio,                                                                       \
     .threshold = LAPACK_THRESHOLD,                                                                \
     .spoil = spoil}

#define SYSTEM_OPERANDS(use)                                                                       \
    {                                                                                              \
        {"A", 2, use, CALL_TYPE},                                                                  \
        {"ipiv", 3, use, INT_TYPE},                                                                \
        {"B", 4, WRITABLE, CALL_TYPE},                                                             \
    }

#define FACTOR_AND_SOLVE(routine_name)                                                             \
    {.name = (routine_name),                                                                       \
     .op = OP_HETRF,                                                                               \
     .traits = HAS_TRIANGLE | HAS_IPIV | HAS_RHS | HAS_INFO | COMPLETES,                           \
     .operands = SYSTEM_OPERANDS(WRITABLE),                                                        \
     .pose = pose_factorization,                                                                   \
     .call = call_with_rhs,                                                                        \
     .ratio = factors_ratio,                                                                       \
     .threshold = LAPACK_THRESHOLD,                                                                \
     .spoil = spoil}

#define SOLVE(routine_name)                                                                        \
    {.name = (routine_name),                                                                       \
     .op = OP_HETRS,                                                                               \
     .traits = HAS_TRIANGLE | HAS_TAU | HAS_RHS | HAS_INFO,                                        \
     .operands = SYSTEM_OPERANDS(READ_ONLY),                                                       \
     .pose = pose_factors,                                                                         \
     .call = call_with_rhs,                                                                        \
     .ratio = solve_ratio,                                                                         \
     .threshold = LAPACK_THRESHOLD}

const routine hetrf = FACTORIZATION("hetrf"), sytrf = FACTORIZATION("sytrf");
const routine hesv = FACTOR_AND_SOLVE("hesv"), sysv = FACTOR_AND_SOLVE("sysv");
const routine hetrs = SOLVE("hetrs"), sytrs = SOLVE("sytrs");

static void lay_out_counts(trial *t)
{
    const size_t bytes = 3 * (size_t)t->count * sizeof(int);
    t->counts = (int *)reserve(t->stage, bytes);
    permit(t->stage, t->counts, bytes, WRITABLE);
}

static shoal_status call_inertia(const trial *t)
{
    return shoal_inertia(t->queue, t->batches[A], t->batches[IPIV], t->counts);
}

/* Against the eigenvalues of the matrix that the factors stand for. */
static double inertia_ratio(const trial *t, const sample *s)
{
    const matrix a = rebuilt_from(t, s->in);
    double *values = transient((size_t)a.n, sizeof(double));
    cr_assert_eq(LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', a.n, a.data, larger(a.n, 1), values), 0);
    int positive = 0;
    for (int i = 0; i < a.n; i++)
        positive += values[i] > 0;
    const int *counts = downloaded(t->stage, &t->counts[3 * (s - t->samples)]);
    return exactly(counts[0] == positive && counts[1] == a.n - positive && counts[2] == 0);
}

const routine inertia = {
    .name = "inertia",
    .op = OP_INERTIA,
    .traits = HAS_TAU,
    .operands = {{"A", 1, READ_ONLY, CALL_TYPE}, {"ipiv", 2, READ_ONLY, INT_TYPE}},
    .pose = pose_factors,
    .call = call_inertia,
    .ratio = inertia_ratio,
    .threshold = LAPACK_THRESHOLD,
    .lay_out_arrays = lay_out_counts,
};

enum { W, RESULT };

/* The block is one that Bunch and Kaufman could choose. */
static void pose_lascl_2x2(const trial *t, sizes size, matrix *in)
{
    const matrix d = scaled(0.5, random_matrix(t->type, 2, 2));
    AT(d, 0, 1) = AT(d, 1, 0) = random_phase(t->type);
    in[W] = random_matrix(t->type, size.m > 0 ? size.m + 2 : 0, 2);
    if (size.m > 0)
        set_submatrix(in[W], t->uplo == SHOAL_UPPER ? size.m : 0, 0, as_triangle(t, d));
    in[RESULT] = filled(size.m, 2, NAN);
}

static double lascl_2x2_ratio(const trial *t, const sample *s)
{
    const int m = s->in[RESULT].m;
    const bool upper = t->uplo == SHOAL_UPPER;
    if (m == 0)
        return 0;
    const matrix d = from_triangle(t, submatrix(s->in[W], upper ? m : 0, 0, 2, 2));
    return solution_ratio(t->type, d, op_of(SHOAL_CONJ_TRANS, s->out[RESULT]),
                          op_of(SHOAL_CONJ_TRANS, submatrix(s->in[W], upper ? 0 : 2, 0, m, 2)));
}

static shoal_status call_lascl_2x2(const trial *t)
{
    return shoal_lascl_2x2(t->queue, t->uplo, t->batches[W], t->batches[RESULT]);
}

const routine lascl_2x2 = {
    .name = "lascl_2x2",
    .op = OP_LASCL_2X2,
    .traits = RECTANGULAR | HAS_TRIANGLE,
    .operands = {{"W", 2, READ_ONLY, CALL_TYPE}, {"A", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_lascl_2x2,
    .call = call_lascl_2x2,
    .ratio = lascl_2x2_ratio,
    .threshold = LAPACK_THRESHOLD,
};
