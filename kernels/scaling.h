/* OP_RESCALE's choice of a factor. */
#ifndef KERNELS_SCALING_H
#define KERNELS_SCALING_H

#include "aux/portable.h"

#include <float.h>

/* For a matrix whose largest part has that size. */
PORTABLE double safe_factor(bool single, double size)
{
    const double epsilon = single ? FLT_EPSILON : DBL_EPSILON;
    const double tiny = (single ? FLT_MIN : DBL_MIN) / epsilon;
    return size < tiny ? 1 / (epsilon * epsilon) : size > 1 / tiny ? epsilon * epsilon : 1;
}

#endif
