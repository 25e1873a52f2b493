/* What a crew does together: sums and maxima, and dividing its shared memory into arrays. */
#ifndef KERNELS_CUDA_CREW_WORK_CUH
#define KERNELS_CUDA_CREW_WORK_CUH

#include "kernels/cuda/across_block.cuh"
#include "kernels/cuda/packed.cuh"

DEVICE int size_of(crew g)
{
    return g.warps * g.lanes;
}

DEVICE int rank_in(crew g)
{
    return g.warp * g.lanes + g.lane;
}

/* NaN wins. */
template <class R>
DEVICE R greater(R a, R b)
{
    return a > b || isnan(a) ? a : b;
}

template <class T>
DEVICE real_of<T> greater_part(real_of<T> size, T x)
{
    size = greater(size, fabs(real_part(x)));
    return IS_COMPLEX<T> ? greater(size, fabs(imaginary_part(x))) : size;
}

enum combination { SUM, GREATEST };

/* Every thread gets the same bits. All crews of a warp take part; one of several warps is a block,
 * and uses the start of its shared memory. */
template <combination HOW, class R>
DEVICE R combined(crew g, R x)
{
    const auto combine = [](R a, R b) { return HOW == SUM ? a + b : greater(a, b); };
    return g.warps > 1 ? across_block(x, combine) : across_lanes(x, g.lanes, combine);
}

/* Takes an array from the start of `memory`. From a null pointer on, that measures a layout. */
template <class T>
PORTABLE T *carve(char *&memory, int count)
{
    T *array = (T *)memory;
    const int bytes = (int)whole_pieces(count * sizeof(T));
#ifdef __CUDA_ARCH__ /* which has to see that the pointer stays in shared memory */
    memory += bytes;
#else
    memory = advanced(memory, bytes);
#endif
    return array;
}

#endif
