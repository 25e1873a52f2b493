/* Householder reflectors for eight columns of a resident matrix, from their inner products.
 *
 * Reflections keep inner products, so the rows of R are those of a Cholesky factorization of the
 * Gram matrix. Given row k of R, reflector k takes from each column what makes its element k equal
 * to R's. So the vectors are the L, and their multiples the U, of an LU factorization of A - R, and
 * nothing is summed across lanes but on the tensor cores.
 *
 * That loses digits as the columns come close to depending on each other. So a run of steps ends
 * before the loss matters, and the next starts from new products. Its first step has no such loss.
 */
#ifndef KERNELS_CUDA_GRAM_TOP_CUH
#define KERNELS_CUDA_GRAM_TOP_CUH

#include "kernels/cuda/bids.cuh"
#include "kernels/cuda/resident_steps.cuh"
#include "kernels/cuda/squares.cuh"
#include "kernels/cuda/strips.cuh"

/* By how much a step may magnify the rounding errors of the products. */
constexpr int MOST_GROWTH = 4;

/* A run of steps, for the rows and columns beyond the top tile to follow. Outside it, and where a
 * reflector is the identity, these change nothing. */
template <class T>
struct gram_steps {
    corner<T> u;
    T v[TILE][TILE], conjugate_r[TILE][TILE]; /* by step */
    real_of<T> inverse_beta[TILE];
    real_of<T> magnification; /* of what is left of the next column */
    int end;
};

/* The panel is tile column `tile` of A, and has its diagonal in the tile row of that number. */
template <class T>
struct gram_panel {
    resident<T> a;
    int tile, first; /* the steps before `first` have been taken */

    /* The panel's adjoint times the columns from its own on, in shares that have a row of tiles
     * each: that of the top tile, and then those of the rest. */
    resident<T> products;
    int shares;
};

/* From here on, lane 4g + t has rows 2t and 2t + 1 of column g of a tile. */
template <class T>
DEVICE T in_row(const both_halves<T> &x, int k, int column)
{
    return shuffled(k % 2 ? x.x[1] : x.x[0], column * STEP + k / 2);
}

/* In the lane's column. */
template <class T>
DEVICE real_of<T> diagonal_of(const both_halves<T> &x)
{
    const int g = lane_row();
    return shuffled(either(g % 2, real_part(x.x[1]), real_part(x.x[0])), g * STEP + g / 2);
}

/* The first of the columns for which a lane votes, or TILE. */
DEVICE int first_column_with(bool vote)
{
    const unsigned votes = __ballot_sync(ALL_LANES, vote);
    return votes == 0 ? TILE : (__ffs(votes) - 1) / STEP;
}

template <class T>
DEVICE void add_share(both_halves<T> &gram, const gram_panel<T> &p, int share)
{
    const both_halves<T> more = get_halves(p.products, share, 0, lane_row());
    gram = {gram.x[0] + more.x[0], gram.x[1] + more.x[1]};
}

/* Takes each row of the Gram matrix out of the later ones. Returns whether the lane's column can be
 * trusted after that: its `doubt` follows the errors in its squares, in roundings. */
template <class T>
DEVICE bool eliminate_gram(both_halves<T> &gram, int first)
{
    using R = real_of<T>;
    const int g = anew(lane_row()), t = anew(lane_term());
    R doubt = diagonal_of(gram);
    UNROLL
    for (int k = 0; k < TILE - 1; k++) {
        if (k < first)
            continue;
        const R squares = shuffled(real_part(gram.x[k % 2]), k * STEP + k / 2);
        const T multiple = in_row(gram, k, g) * ordinary_reciprocal(squares);
        const T inherited = multiple * shuffled(doubt, k * STEP);
        doubt += either(g > k, real_part(inherited * conjugated(multiple)), (R)0);
        UNROLL
        for (int half = 0; half < 2; half++) {
            T &x = gram.x[half];
            x = either(2 * t + half > k, minus_product(x, shuffled(x, k * STEP + t), multiple), x);
        }
    }
    const R squares = diagonal_of(gram);
    return doubt <= MOST_GROWTH * squares && !is_too_small(T{}, squares, 0);
}

/* The top tile, as the steps of a run go by. */
template <class T>
struct top_tile {
    both_halves<T> a, u;
    both_halves<T> r; /* but for the signs of its rows */
    real_of<T> norm;  /* of the lane's column */
    T factor;         /* that turns it into a vector */
};

/* Step k. Its column is 0 under the tile, unless it `reaches` there. */
template <class T>
DEVICE void reflect_top(top_tile<T> &top, int k, bool reaches, int g, int t)
{
    const T first = in_row(top.a, k, k);
    both_halves<T> column;
    bool reflects = reaches | (imaginary_part(first) != 0);
    UNROLL
    for (int half = 0; half < 2; half++) {
        column.x[half] = shuffled(top.a.x[half], k * STEP + t);
        reflects |= (2 * t + half > k) & !is_zero(column.x[half]);
    }
    reflects = __any_sync(ALL_LANES, reflects);
    const bool negative = real_part(first) < 0;
    const T gap = first + from_parts<T>(negated_if(negative, shuffled(top.norm, k * STEP)));
    const T factor = either(reflects, ordinary_reciprocal(gap), T{});
    T &own = top.a.x[k % 2];
    const T r = either(reflects, negated_if(!negative, top.r.x[k % 2]), own);
    const T u = shuffled(own + negated_if(true, r), g * STEP + k / 2);
    top.u.x[k % 2] = either(t == k / 2, u, top.u.x[k % 2]);
    own = either((t == k / 2) & (g >= k), r, own);
    top.factor = either(g == k, factor, top.factor);
    UNROLL
    for (int half = 0; half < 2; half++) {
        T &x = top.a.x[half];
        const T v = column.x[half] * factor;
        x = either((2 * t + half > k) & (g >= k), either(g == k, v, minus_product(x, v, u)), x);
    }
}

/* Writes down the steps of a run. `root` is the reciprocal of the norm. */
template <class T>
DEVICE void record_run(top_tile<T> &top, span run, real_of<T> root, const matrix<T> &tau,
                       gram_steps<T> &steps)
{
    using R = real_of<T>;
    const auto is_taken = [=](int k) { return k >= run.first && k < run.end; };
    const int g = lane_row();
    UNROLL
    for (int half = 0; half < 2; half++) {
        const int i = lane_column(half);
        steps.u.factor[i][g] = top.u.x[half];
        steps.conjugate_r[i][g] = either(is_taken(i), conjugated(top.a.x[half]), T{});
        steps.v[g][i] = either(is_taken(g), top.a.x[half], T{});
    }
    const bool reflects = is_taken(g) && !is_zero(top.factor), on_diagonal = lane_term() == g / 2;
    const R inverse = either(reflects, negated_if(diagonal_of(top.a) < 0, root), (R)0);
    const T gap = either(g % 2, top.u.x[1], top.u.x[0]);
    store(tau, address_of(tau, g, 0), either(reflects, gap * -inverse, T{}),
          on_diagonal && is_taken(g));
    if (on_diagonal) {
        steps.u.pivot[g] = {either(is_taken(g), top.factor, from_parts<T>(1)), 1};
        steps.inverse_beta[g] = inverse;
    }
}

/* The size of what is left of column j, by one warp; negative if that is all zeros. */
template <class T>
DEVICE real_of<T> size_of_rest(const resident<T> &a, int j)
{
    real_of<T> size = 0;
    bool has_any = false;
    for (int i = j + lane_index(); i < a.m; i += WARP) {
        size = larger_size(size, element(a, i, j));
        has_any |= !is_zero(element(a, i, j));
    }
    return __any_sync(ALL_LANES, has_any) ? largest_size(size, WARP) : -1;
}

/* That is too small to be squared. Brings it near 1, and returns the factor; or 1, for zeros. */
template <class T>
DEVICE real_of<T> magnify(const resident<T> &a, int j, real_of<T> size)
{
    if (size < 0)
        return 1;
    for (int i = j + lane_index(); i < a.m; i += WARP)
        element(a, i, j) = element(a, i, j) * scale_to_one(size);
    __syncwarp();
    return scale_to_one(size);
}

/* Takes a run of steps on the top tile, by one warp; or none, if it has to magnify the first
 * column, of which `measure` then gives the size_of_rest. */
template <class T, class Measure>
DEVICE void factor_top(const gram_panel<T> &p, const matrix<T> &tau, gram_steps<T> &steps,
                       const Measure &measure)
{
    using R = real_of<T>;
    const int origin = p.tile * TILE, g = anew(lane_row()), t = anew(lane_term());
    both_halves<T> gram = {};
    ROLLED
    for (int share = 1; share < p.shares; share++)
        add_share(gram, p, share);
    const int reaching = first_column_with((g >= p.first) & (diagonal_of(gram) != 0));
    add_share(gram, p, 0);

    const R earlier = steps.magnification;
    R magnification = 1;
    if (__any_sync(ALL_LANES,
                   (g == p.first) & (earlier == 1) & is_too_small(T{}, diagonal_of(gram), 0)))
        magnification = magnify(p.a, origin + p.first, measure());
    const bool trusted = eliminate_gram(gram, p.first) | (g == p.first);
    const bool exists = origin + g < smaller(p.a.m, p.a.n) && magnification == 1;
    const span run = {p.first, first_column_with((g >= p.first) & !(trusted & exists))};

    const R squares = diagonal_of(gram), root = reciprocal_root(squares);
    top_tile<T> top = {get_halves(p.a, p.tile, p.tile, g), {}, {}, norm_of(squares, root), {}};
    UNROLL
    for (int half = 0; half < 2; half++)
        top.r.x[half] = either(2 * t + half == g, from_parts<T>(top.norm),
                               gram.x[half] * shuffled(root, (2 * t + half) * STEP));
    UNROLL
    for (int k = 0; k < TILE; k++)
        if (k >= run.first && k < run.end)
            reflect_top(top, k, k >= reaching, g, t);
    record_run(top, run, root, submatrix(tau, origin, 0), steps);

    __syncwarp();
    put_halves(p.a, p.tile, p.tile, g, top.a);
    __syncwarp();
    if (lane_index() == 0) {
        T &beta = element(p.a, origin + p.first, origin + p.first);
        if (earlier != 1)
            beta = beta * (1 / earlier);
        steps.magnification = magnification;
        steps.end = run.end;
    }
}

#endif
