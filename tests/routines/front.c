/* Poses and judges fronts, all by F = lower [I 0; 0 S] upper, where S is the Schur complement: the
 * forward step solves with `lower`, and the backward step with `upper`. */
#include "tests/routines/front.h"
#include "tests/routines/ldl.h"
#include "tests/routines/pivots.h"
#include "tests/routines/routines.h"

static bool is_hermitian(const trial *t)
{
    return t->routine->traits & HAS_TRIANGLE;
}

static bool is_ldl(const trial *t)
{
    return t->routine->op == OP_HETRF || t->routine->op == OP_HETRS;
}

static bool is_step(const trial *t)
{
    return t->routine->operands[F11].permission == READ_ONLY;
}

void set_front(const trial *t, matrix *slots, matrix f, int p)
{
    const int r = f.n - p;
    slots[PIVOT_COUNT] = MATRIX(1, 1, p);
    slots[F11] = t->front == IN_BLOCKS ? submatrix(f, 0, 0, p, p) : f;
    if (t->front != IN_BLOCKS)
        return;
    if (!is_hermitian(t) || t->uplo == SHOAL_LOWER)
        slots[F21] = submatrix(f, p, 0, r, p);
    if (!is_hermitian(t) || t->uplo == SHOAL_UPPER)
        slots[F12] = submatrix(f, 0, p, p, r);
    if (!is_step(t))
        slots[F22] = submatrix(f, p, p, r, r);
}

int pivots_in(const matrix *slots)
{
    return integer_in(slots[PIVOT_COUNT], 0);
}

matrix front_in(const trial *t, const matrix *slots)
{
    if (t->front != IN_BLOCKS)
        return op_of(SHOAL_NO_TRANS, slots[F11]);
    const int p = pivots_in(slots);
    const int n = p + larger(slots[F21].m, slots[F12].n);
    const matrix f = filled(n, n, OFF_LIMITS);
    set_submatrix(f, 0, 0, slots[F11]);
    set_submatrix(f, p, 0, slots[F21]);
    set_submatrix(f, 0, p, slots[F12]);
    set_submatrix(f, p, p, slots[F22]);
    return f;
}

void lay_out_pivot_counts(trial *t)
{
    int *counts = transient((size_t)t->count, sizeof(int));
    t->max_pivots = t->size.n;
    for (int i = 0; i < t->count; i++) {
        counts[i] = pivots_in(t->samples[i].in);
        t->max_pivots = larger(t->max_pivots, counts[i]);
    }
    t->pivots = t->front == COUNTED
                    ? put(t->stage, counts, (size_t)t->count * sizeof(int), READ_ONLY)
                    : NULL;
    if (t->pivots && t->layouts[F11].storage == LOOSE)
        t->max_pivots += 1000;
}

shoal_front front_of(const trial *t)
{
    const shoal_batch *b = t->batches;
    return t->front == IN_BLOCKS ? shoal_front_blocks(b[F11], b[F12], b[F21], b[F22])
                                 : shoal_front_whole(b[F11], t->pivots, t->max_pivots);
}

/* Fronts have no k, so that choice lets members of one order differ in their pivots. */
static int pivots_for(const trial *t, sizes size)
{
    const int order = size.m + size.n;
    if (t->front == UNCOUNTED)
        return smaller(t->size.n, order);
    return t->front == COUNTED && t->ragged & RAGGED_K ? random_below(order + 1) : size.n;
}

/* F11 needs no pivoting, and its triangles are well conditioned too. F21 has elements larger than
 * the pivots, to tempt a search that goes too far. */
static matrix random_front(const trial *t, int n, int p)
{
    const matrix f = scaled(3, random_matrix(t->type, n, n));
    set_submatrix(f, 0, 0, scaled(0.5 / sqrt(p + 1), random_matrix(t->type, p, p)));
    for (int i = 0; i < p; i++)
        AT(f, i, i) =
            is_hermitian(t) ? 2 + creal(AT(f, i, i)) : 2 * random_phase(t->type) + AT(f, i, i);
    return f;
}

static matrix random_pivots(int p)
{
    const matrix pivots = filled(p, 1, 0);
    for (int i = 0; i < p; i++)
        AT(pivots, i, 0) = i + 1 + random_below(p - i);
    return pivots;
}

/* Gives F11 its large elements in random places, about half of them off the diagonal. For a step it
 * then factors F11, and returns the pivots. */
static matrix make_indefinite(const trial *t, matrix f, int p)
{
    const unsigned later = seed_for_factors(t);
    const matrix f11 = from_triangle(t, scaled(0.5 / sqrt(p + 1), random_matrix(t->type, p, p)));
    const matrix rows = random_indices(p, p);
    for (int k = 0; k < p; k++) {
        const int i = integer_in(rows, k);
        const int j = k + 1 < p && random_below(3) == 0 ? integer_in(rows, ++k) : i;
        AT(f11, i, j) += 2 * random_phase(i == j ? SHOAL_D : t->type);
        AT(f11, j, i) = conj(AT(f11, i, j));
    }
    seed_random(later);
    const matrix pivots = is_step(t) ? ldl_by_lapack(t, f11) : (matrix){0};
    set_submatrix(f, 0, 0, f11);
    return pivots;
}

void pose_front(const trial *t, sizes size, matrix *in)
{
    const int n = size.m + size.n;
    const int p = pivots_for(t, size);
    matrix pivots = random_pivots(p);
    matrix f = random_front(t, n, p);
    if (is_ldl(t))
        pivots = make_indefinite(t, f, p);
    if (t->routine->traits & (HAS_IPIV | HAS_TAU))
        in[FRONT_IPIV] = as_ipiv(t, is_step(t) ? pivots : filled(p, 1, UNSET));
    if (is_step(t))
        set_submatrix(f, p, p, filled(n - p, n - p, OFF_LIMITS));
    else if (is_hermitian(t))
        f = with_imaginary_diagonal(f, NAN);
    else if (in[FRONT_IPIV].data)
        f = unpivoted(f, pivots, p);
    set_front(t, in, is_hermitian(t) ? part_of(t->uplo, f, OFF_LIMITS) : f, p);
    if (!t->without_rhs)
        in[FRONT_B] = random_matrix(t->type, n, size.rhs);
}

int spoil_front(const trial *t, matrix *in, int j)
{
    const int p = pivots_in(in);
    if (p == 0)
        return 0;
    j = 1 + (j - 1) % p;
    if (is_ldl(t))
        isolate_zero_pivot(in[F11], p, j);
    else if (is_hermitian(t))
        AT(in[F11], j - 1, j - 1) = j % 2 ? -1 : NAN;
    else
        in[F11] = with_zero_pivot(in[F11], p, p, j);
    return j;
}

static front_factors factors_in(const trial *t, const matrix *slots)
{
    const matrix f = front_in(t, slots);
    const int n = f.n;
    const int p = pivots_in(slots);
    if (is_ldl(t))
        return ldl_factors_in(t, f, slots[FRONT_IPIV], p);
    front_factors g = {identity(n), identity(n)};
    if (is_hermitian(t)) {
        set_submatrix(g.lower, 0, 0,
                      part_of(SHOAL_LOWER, submatrix(mirrored_if_upper(t, f), 0, 0, n, p), 0));
        g.upper = op_of(SHOAL_CONJ_TRANS, g.lower);
        return g;
    }
    const matrix f11 = submatrix(f, 0, 0, p, p);
    const bool solved = t->form == SHOAL_SOLVED;
    const matrix left = solved ? lu_product(f11) : with_diagonal(part_of(SHOAL_LOWER, f11, 0), 1);
    set_submatrix(g.lower, 0, 0, unpivoted(left, slots[FRONT_IPIV], p));
    set_submatrix(g.lower, p, 0, submatrix(f, p, 0, n - p, p));
    if (!solved)
        set_submatrix(g.upper, 0, 0, part_of(SHOAL_UPPER, f11, 0));
    set_submatrix(g.upper, 0, p, submatrix(f, 0, p, p, n - p));
    return g;
}

static matrix in_full(const trial *t, const matrix *slots)
{
    const matrix f = front_in(t, slots);
    if (!is_hermitian(t))
        return f;
    return hermitian_from_lower(mirrored_if_upper(t, f));
}

static bool has_proper_pivots(const trial *t, const sample *s)
{
    const int p = pivots_in(s->in);
    const matrix f11 = submatrix(s->out[F11], 0, 0, p, p);
    if (is_ldl(t))
        return s->replaced == 0 && has_real_diagonal(f11) &&
               are_ldl_pivots(t, s->out[FRONT_IPIV], p);
    if (!is_hermitian(t))
        return s->replaced == 0 &&
               (!s->out[FRONT_IPIV].data || is_pivoted_partially(t->type, f11, s->out[FRONT_IPIV]));
    bool positive = has_real_diagonal(f11);
    for (int i = 0; i < p; i++)
        positive &= creal(AT(f11, i, i)) > 0;
    return positive;
}

double forward_ratio(const trial *t, const sample *s)
{
    return solution_ratio(t->type, factors_in(t, s->out).lower, s->out[FRONT_B], s->in[FRONT_B]);
}

static matrix rows_from(int first, matrix a)
{
    return submatrix(a, first, 0, a.m - first, a.n);
}

double backward_ratio(const trial *t, const sample *s)
{
    const int p = pivots_in(s->in);
    const matrix b = s->in[FRONT_B];
    const matrix x = s->out[FRONT_B];
    return worse(exactly(same_values(rows_from(p, x), rows_from(p, b))),
                 solution_ratio(t->type, factors_in(t, s->in).upper, x, b));
}

/* The other blocks can be far larger than F11, which is therefore judged by itself as well. */
double front_ratio(const trial *t, const sample *s)
{
    if (!has_proper_pivots(t, s))
        return INFINITY;
    const matrix before = in_full(t, s->in);
    const matrix after = in_full(t, s->out);
    const int p = pivots_in(s->in);
    const int r = before.n - p;
    const front_factors g = factors_in(t, s->out);
    const matrix middle = identity(before.n);
    set_submatrix(middle, p, p, submatrix(after, p, p, r, r));
    const matrix rebuilt = times(g.lower, times(middle, g.upper));
    const bool keeps_f21 = same_values(submatrix(after, p, 0, r, p), submatrix(before, p, 0, r, p));
    double ratio = exactly(t->form != SHOAL_SOLVED || keeps_f21);
    ratio = worse(ratio, factorization_ratio(t->type, rebuilt, before));
    ratio = worse(ratio, factorization_ratio(t->type, submatrix(rebuilt, 0, 0, p, p),
                                             submatrix(before, 0, 0, p, p)));
    return s->in[FRONT_B].data
               ? worse(ratio, solution_ratio(t->type, g.lower, s->out[FRONT_B], s->in[FRONT_B]))
               : ratio;
}
