/* The Hermitian eigenproblem, by implicit QL sweeps over the tridiagonal form. Each lane sweeps its
 * own first unreduced block, and its rotations outside that are the identity. */
#ifndef KERNELS_CPU_LANES_EIGEN_H
#define KERNELS_CPU_LANES_EIGEN_H

#include "kernels/cpu/lanes/tridiagonal.h"

/* Sweeps for one eigenvalue; it takes about two. Small eigenvalues of a graded matrix get PATIENCE
 * to converge relative to their own size, and then only have to relative to the matrix's. */
enum { PATIENCE = 8, MAX_SWEEPS = 30 };

constexpr real unit_roundoff = BY_PRECISION(FLT_EPSILON, DBL_EPSILON) / 2;

/* In a matrix of size 1, this is negligible, and its square still has all its digits. */
constexpr real insignificant = BY_PRECISION(0x1p-50, 0x1p-480);

/* A real tridiagonal matrix of size about 1, and the product of the rotations so far. */
typedef struct {
    tile d, e, z;
} spectrum;

INLINE vector *real_at(tile column, int i)
{
    return at(column, i, 0)->part;
}

/* Rows `first` to `last`; none if these are equal. `start` is its last diagonal element, less
 * Wilkinson's shift. */
typedef struct {
    integers first, last;
    vector start;
} unreduced;

/* Zeroes what is negligible beside the diagonal, and finds the first block that is left. */
static unreduced deflate(const spectrum *s, vector negligible)
{
    const integers bottom = (integers){0} + s->e.m;
    integers first = bottom, last = bottom, end = bottom;
    vector d_first = broadcast(0), d_second = d_first, e_first = broadcast(1);
    vector d_end = *real_at(s->d, s->e.m), d_last = d_end;
    for (int i = s->e.m - 1; i >= 0; i--) {
        const vector d = *real_at(s->d, i), next = *real_at(s->d, i + 1), e = *real_at(s->e, i);
        const integers coupled =
            absolute(e) > maximum(negligible, unit_roundoff * (absolute(d) + absolute(next)));
        *real_at(s->e, i) = choose(coupled, e, broadcast(0));
        end = (end & coupled) | (i & ~coupled);
        d_end = choose(coupled, d_end, d);
        first = (i & coupled) | (first & ~coupled);
        last = (end & coupled) | (last & ~coupled);
        d_first = choose(coupled, d, d_first);
        d_second = choose(coupled, next, d_second);
        e_first = choose(coupled, e, e_first);
        d_last = choose(coupled, d_end, d_last);
    }
    const vector slope = (d_second - d_first) / (2 * e_first);
    const vector root = square_root(multiply_add(slope, slope, broadcast(1)));
    return (unreduced){first, last,
                       d_last - d_first + e_first / (slope + choose(slope < 0, -root, root))};
}

INLINE void rotate_columns(tile z, int j, vector cosine, vector sine)
{
    for (int i = 0; i < z.m; i++) {
        vector *left = at(z, i, j)->part, *right = at(z, i, j + 1)->part;
        const vector x = *left, y = *right;
        *left = multiply_subtract(sine, y, cosine * x);
        *right = multiply_add(sine, x, cosine * y);
    }
}

/* Chases the bulge from the block's last row up to its first. */
static void sweep(const spectrum *t, const unreduced *b)
{
    const vector zero = broadcast(0), one = broadcast(1);
    const int top = t->e.m - largest(t->e.m - b->first);
    vector sine = one, cosine = one, lost = zero, g = b->start;
    for (int i = largest(b->last & (b->first < b->last)) - 1; i >= top; i--) {
        const integers inside = (i >= b->first) & (i < b->last), ends = inside & (i == b->first);
        vector *d = real_at(t->d, i), *d_next = real_at(t->d, i + 1), *e = real_at(t->e, i);
        const vector bulge = sine * *e, beside = cosine * *e;
        const vector length = square_root(multiply_add(g, g, bulge * bulge));
        const integers turns = inside & (length > insignificant);
        const vector s = choose(turns, bulge / length, zero), c = choose(turns, g / length, one);
        if (i + 1 < t->e.m)
            *real_at(t->e, i + 1) =
                choose(inside & (i + 1 < b->last), choose(turns, length, g), *real_at(t->e, i + 1));

        const vector lower = *d_next - lost;
        const vector r = multiply_add(*d - lower, s, 2 * c * beside);
        lost = s * r;
        g = choose(inside, multiply_add(c, r, -beside), g);
        sine = choose(inside, s, one);
        cosine = c;
        *d_next = choose(inside, lower + lost, *d_next);
        *d = choose(ends, *d - lost, *d);
        *e = choose(ends, g, *e);
        rotate_columns(t->z, i, c, s);
    }
}

/* Leaves the eigenvalues in d. Returns the lanes that have `failed` before, or do not converge. */
static integers diagonalize(const spectrum *s, integers failed)
{
    integers sweeps = {0}, previous = {0};
    while (s->e.m > 0) {
        const vector patient =
            choose(sweeps < PATIENCE, broadcast(insignificant), broadcast(unit_roundoff));
        const unreduced b = deflate(s, choose(failed, broadcast(INFINITY), patient));
        const integers running = b.first < b.last;
        if (!any(running))
            break;
        sweeps = (sweeps & running & (b.first == previous)) + 1;
        previous = b.first;
        failed |= sweeps > MAX_SWEEPS;
        sweep(s, &b);
    }
    return failed;
}

/* Selection sort of each member's own eigenvalues, with their vectors. */
static void sort_spectrum(tile d, tile z, integers order)
{
    const tile vectors = tile_transpose(z);
    for (int j = 0; j + 1 < d.m; j++) {
        integers row = (integers){0} + j;
        vector least = *real_at(d, j);
        for (int i = j + 1; i < d.m; i++) {
            const integers wins = (*real_at(d, i) < least) & (i < order);
            least = choose(wins, *real_at(d, i), least);
            row = (row & ~wins) | (i & wins);
        }
        exchange_row(&d, j, row);
        exchange_row(&vectors, j, row);
    }
}

/* Scales the lower triangle to the size of 1, and returns the factor that undoes this: NaN in the
 * lanes that are not finite. */
static vector normalize(tile a)
{
    vector size = broadcast(0);
    for (int j = 0; j < a.n; j++)
        size = maximum(size, largest_magnitude(tile_block(a, j, j, a.m, 1)));
    const vector unit = power_of_2(size), scale = inverse_power(unit);
    vector sum = broadcast(0);
    for (int j = 0; j < a.n; j++)
        for (int i = j; i < a.m; i++) {
            *at(a, i, j) = times_real(*at(a, i, j), scale);
            sum += one_norm(*at(a, i, j));
        }
    return unit + 0 * sum;
}

static void heev_group(const void *task, const group *g, element *rest)
{
    const eigenproblem *t = task;
    FORESEE(g, &t->a);
    matrices a;
    locate(&a, &t->a, g);
    const tile reduced = take_hermitian(&rest, &a);
    const vector unit = normalize(reduced);
    const tile tau = tridiagonalize(&rest, reduced);
    const tile z = take_identity(&rest, is_present(&t->vectors) ? reduced.n : 0, reduced.n);
    const tile d = diagonal_of(reduced, 0);

    /* The reduction leaves large elements at the top, and a sweep should start from them. */
    const spectrum s = {tile_reverse_rows(d), tile_reverse_rows(diagonal_of(reduced, 1)),
                        tile_transpose(tile_reverse_rows(tile_transpose(z)))};
    const integers failed = diagonalize(&s, ~(unit > 0));
    sort_spectrum(d, z, a.n.each);
    for (int j = 0; j < d.m; j++)
        *at(d, j, 0) = without_negative_zero(times_real(*at(d, j, 0), unit));
    store_reals(d, &t->values, g, ~failed);
    if (z.m > 0) {
        const tile v = tile_block(reduced, 1, 0, z.m, z.n), rows = tile_block(z, 1, 0, z.m, z.n);
        reflect(&v, &tau, false, &rows);
        clear_negative_zeros(z);
        locate(&a, &t->vectors, g);
        keep_only(&a, ~failed);
        scatter(z, whole, &a, 0, 0);
    }
    report_group(g, failed & 1, (integers){0});
}

#endif
