/* The eigenvalues of a diagonal matrix plus one of rank one, which are the roots of the secular
 * function 1 + sum weight / (pole - x). A thread finds a root. */
#ifndef KERNELS_CUDA_SECULAR_CUH
#define KERNELS_CUDA_SECULAR_CUH

#include "kernels/cuda/pivot.cuh"

/* Poles ascend strictly, weights are positive, and neither gaps nor weights are far below the
 * square of the unit roundoff. */
struct alignas(16) pole {
    double at, weight;
};

/* A root is kept as its offset from the nearest pole, so that its distances from all the poles have
 * small relative errors. */
struct alignas(16) root {
    double origin, offset;
};

DEVICE double distance_from(root x, double at)
{
    return (at - x.origin) - x.offset;
}

/* reciprocal_of, without its care for 0 and infinity, which no distance is. */
DEVICE double inverse_distance(root x, double at)
{
    const double distance = distance_from(x, at), rough = rough_reciprocal(distance);
    const double error = fma(-distance, rough, 1.0);
    return fma(fma(error, error, error), rough, rough);
}

/* Of some terms of the secular function. */
struct partial_sum {
    double value, slope;
};

/* The terms of the poles before the o-th, and after it. */
struct flanks {
    partial_sum left, right;
};

DEVICE flanks sum_flanks(const pole *poles, int count, int o, root x)
{
    flanks sum = {};
    for (int i = 0; i < count; i++) {
        const pole p = poles[i];
        const double inverse = inverse_distance(x, p.at), term = p.weight * inverse;
        if (i < o)
            sum.left = {sum.left.value + term, fma(term, inverse, sum.left.slope)};
        if (i > o)
            sum.right = {sum.right.value + term, fma(term, inverse, sum.right.slope)};
    }
    return sum;
}

/* The first positive root of the function c - near / y + far / (gap - y) that has the value f at x,
 * where its two poles give these slopes. That of c y^2 - b y + near gap, without cancellation. */
DEVICE double fitted_root(double x, double f, double near_slope, double far_slope, double gap)
{
    const double rest = gap - x, without_near = fma(x, near_slope, f), pull = rest * far_slope;
    const double near = x * x * near_slope, far = rest * pull, c = without_near - pull;
    const double middle = fma(without_near, gap, -x * pull), b = middle + near;
    const double radical = sqrt(fma(middle - near, middle - near, 4 * near * far));
    const double q = (b + negated_if(b < 0, radical)) / 2;
    return (b < 0) == (gap < 0) ? near * gap * reciprocal_of(q) : q * reciprocal_of(c);
}

/* The root after pole j. The function is mirrored if need be, so that the offset is positive. Each
 * step fits two poles, the origin and its neighbour, to the value and the slope. The origin gets
 * its own weight; or, by turns as long as that gains little, the slope of those behind it as well.
 * Steps that leave the bracket, and late ones, halve its logarithm instead, so this always ends.
 * The root is exact for weights whose relative error is the tolerance. */
DEVICE root find_root(const pole *poles, int count, int j, double total_weight, double tolerance)
{
    constexpr double EPSILON = 0x1p-52;
    constexpr int FITTED_STEPS = 24;
    const bool last = j == count - 1;
    const double gap = count == 1 ? -1
                       : last     ? poles[j - 1].at - poles[j].at
                                  : poles[j + 1].at - poles[j].at;
    double high = last ? 2 * total_weight : gap / 2, x = last ? total_weight : high;
    flanks others = sum_flanks(poles, count, j, {poles[j].at, x});
    const double own_term = poles[j].weight * reciprocal_of(x);
    const bool mirrored = !last && 1 + others.left.value + others.right.value < own_term;
    const int o = j + mirrored;
    const double origin = poles[o].at, weight = poles[o].weight;
    if (mirrored) {
        const double inverse = reciprocal_of(x), term = weight * inverse;
        others = {{others.left.value - own_term, fma(own_term, inverse, others.left.slope)},
                  {others.right.value - term, fmax(fma(-term, inverse, others.right.slope), 0.0)}};
    }
    double low = weight / 2 * reciprocal_of(last ? 1 : 1 + total_weight * reciprocal_of(x));
    double previous = 0;
    bool lumps = false;
    for (int step = 0;; step++) {
        const double inverse = reciprocal_of(x), term = weight * inverse;
        const double f = negated_if(mirrored, 1 + others.left.value + others.right.value) - term;
        if (!(fabs(f) > tolerance * (1 - others.left.value + others.right.value + term)))
            break;
        (f > 0 ? high : low) = x;
        if (high - low <= 2 * EPSILON * high)
            break;
        lumps ^= f * previous > 0 && fabs(f) > fabs(previous) / 10;
        previous = f;

        const double behind = mirrored || last ? others.right.slope : others.left.slope;
        const double beyond = mirrored || last ? others.left.slope : others.right.slope;
        const double next = fitted_root(x, f, fma(term, inverse, lumps ? behind : 0),
                                        beyond + (lumps ? 0 : behind), gap);
        x = next > low && next < high && step < FITTED_STEPS ? next : sqrt(low * high);
        others = sum_flanks(poles, count, o, {origin, negated_if(mirrored, x)});
    }
    return {origin, negated_if(mirrored, x)};
}

/* The weight of pole i for which the roots, as found, are exact. Vectors made with these weights
 * are orthogonal however close the roots are (Gu and Eisenstat). */
DEVICE double weight_for_roots(const pole *poles, const root *roots, int count, int i)
{
    const double at = poles[i].at;
    double weight = 1;
    UNROLL_TWICE
    for (int j = 0; j < count; j++)
        weight *= distance_from(roots[j], at) * reciprocal_of(j == i ? -1 : at - poles[j].at);
    return weight;
}

#endif
