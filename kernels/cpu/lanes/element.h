/* One element of each of LANES members, and its arithmetic. */
#ifndef KERNELS_CPU_LANES_ELEMENT_H
#define KERNELS_CPU_LANES_ELEMENT_H

#include "kernels/cpu/vector.h"

#include <shoal/types.h>

/* The real parts, and then any imaginary ones. */
typedef struct {
    vector part[PARTS];
} element;

INLINE vector re(element x)
{
    return x.part[0];
}

INLINE vector im(element x)
{
    return COMPLEX ? x.part[PARTS - 1] : broadcast(0);
}

/* A real type drops the imaginary part, and the compiler drops the work that went into it. */
INLINE element element_of(vector real_part, vector imaginary_part)
{
    element x;
    x.part[PARTS - 1] = imaginary_part;
    x.part[0] = real_part;
    return x;
}

INLINE element from_real(vector x)
{
    return element_of(x, broadcast(0));
}

INLINE element choose_element(integers condition, element yes, element no)
{
    return element_of(choose(condition, re(yes), re(no)), choose(condition, im(yes), im(no)));
}

INLINE element conjugate_if(bool conjugate, element x)
{
    const integers sign = (integers)broadcast(conjugate ? -0.0F : 0.0F);
    return element_of(re(x), (vector)((integers)im(x) ^ sign));
}

INLINE element plus(element x, element y)
{
    return element_of(re(x) + re(y), im(x) + im(y));
}

INLINE element minus(element x, element y)
{
    return element_of(re(x) - re(y), im(x) - im(y));
}

/* Terms from padding are zeros, which change a sum only by turning -0 into 0. Doing so always keeps
 * a member's bits independent of how far its neighbours made it be padded. */
INLINE element without_negative_zero(element x)
{
    return plus(x, from_real(broadcast(0)));
}

INLINE element times_real(element x, vector factor)
{
    return element_of(re(x) * factor, im(x) * factor);
}

/* -x, but never -0. */
INLINE element negative(element x)
{
    return without_negative_zero(times_real(x, broadcast(-1)));
}

INLINE element times(element x, element y)
{
    if (!COMPLEX)
        return times_real(x, re(y));
    return element_of(multiply_subtract(im(x), im(y), re(x) * re(y)),
                      multiply_add(im(x), re(y), re(x) * im(y)));
}

/* A real scalar leaves the two parts apart, so that a NaN or an infinity stays in its own. */
INLINE element times_scalar(element x, shoal_scalar s)
{
    const element factor = element_of(broadcast((real)s.re), broadcast((real)s.im));
    return COMPLEX && s.im != 0 ? times(x, factor) : times_real(x, re(factor));
}

/* c - a b. */
INLINE element less_product(element c, element a, element b)
{
    if (!COMPLEX)
        return from_real(multiply_subtract(re(a), re(b), re(c)));
    return element_of(multiply_add(im(a), im(b), multiply_subtract(re(a), re(b), re(c))),
                      multiply_subtract(im(a), re(b), multiply_subtract(re(a), im(b), im(c))));
}

/* The larger part in size: within a factor of 1.5 of the modulus, and never overflowing. */
INLINE vector magnitude(element x)
{
    return COMPLEX ? maximum(absolute(re(x)), absolute(im(x))) : absolute(re(x));
}

/* |re| + |im|, by which LAPACK chooses its pivots. */
INLINE vector one_norm(element x)
{
    return COMPLEX ? absolute(re(x)) + absolute(im(x)) : absolute(re(x));
}

INLINE integers is_nonzero(element x)
{
    return (re(x) != 0) | (im(x) != 0);
}

INLINE vector squared_modulus(element x)
{
    return multiply_add(im(x), im(x), re(x) * re(x));
}

/* Between this and its inverse, a size is ordinary: its reciprocal has all its digits. */
constexpr real tiny_size = BY_PRECISION(FLT_MIN / FLT_EPSILON, DBL_MIN / DBL_EPSILON);

/* A power of 2 that brings x to an ordinary size; mostly 1. */
INLINE vector safe_scale(element x)
{
    const real epsilon = BY_PRECISION(FLT_EPSILON, DBL_EPSILON);
    const vector size = magnitude(x);
    return choose(size < tiny_size, broadcast(1 / (epsilon * epsilon)),
                  choose(size > 1 / tiny_size, broadcast(epsilon * epsilon), broadcast(1)));
}

/* A branch on this is predicted, and so takes the checks out of a factorization's longest chain. */
INLINE bool is_ordinary(element x)
{
    return __builtin_expect(all_within(magnitude(x), tiny_size, 1 / tiny_size), true);
}

/* Division by one value as two multiplications, which is safe at any scale. */
typedef struct {
    vector scale;
    element reciprocal; /* of the scaled value */
} divisor;

/* Of a value that has an ordinary size. */
INLINE element reciprocal_of(element x)
{
    if (!COMPLEX)
        return from_real(1 / re(x));
    const vector shrink = inverse_power(leading_power(magnitude(x)));
    const element unit = times_real(x, shrink);
    return times_real(conjugate_if(true, unit), shrink / squared_modulus(unit));
}

/* The reciprocal of an infinity is 0, of a complex one too. */
INLINE divisor divisor_of(element x)
{
    const vector scale = safe_scale(x);
    x = times_real(x, scale);
    const integers infinite = COMPLEX ? one_norm(x) == INFINITY : (integers){0};
    return (divisor){scale, choose_element(infinite, from_real(broadcast(0)), reciprocal_of(x))};
}

INLINE element divided(element x, divisor d)
{
    return times(times_real(x, d.scale), d.reciprocal);
}

#endif
