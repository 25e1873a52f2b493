/* The launch of a kernel whose members lie in rows (rows.cuh). The parameter is the padded order.
 */
#ifndef KERNELS_CUDA_LANES_CUH
#define KERNELS_CUDA_LANES_CUH

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/rows_factor.cuh"

constexpr int LANES_THREADS = 64;

#define LANES_WIDTHS 4, 8, 12, 16, 24, 32

/* Calls run<T, WIDTH>(...) for the plan's width. */
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name takes none
#define BY_WIDTH(run, T, p)                                                                        \
    ((p)->parameter == 4    ? run<T, 4>                                                            \
     : (p)->parameter == 8  ? run<T, 8>                                                            \
     : (p)->parameter == 12 ? run<T, 12>                                                           \
     : (p)->parameter == 16 ? run<T, 16>                                                           \
     : (p)->parameter == 24 ? run<T, 24>                                                           \
                            : run<T, 32>)
// NOLINTEND(bugprone-macro-parentheses)

template <class T, int WIDTH>
constexpr int LANES_OF = lanes_for(WIDTH, sizeof(T));

template <class T, int WIDTH>
static geometry lanes_geometry(int parts = 1)
{
    return {LANES_THREADS, LANES_OF<T, WIDTH>, parts,
            LANES_THREADS / WARP * rows<T, WIDTH>::BUFFER_BYTES};
}

template <class T, int WIDTH>
DEVICE char *own_buffer()
{
    return shared_memory() + threadIdx.x / WARP * rows<T, WIDTH>::BUFFER_BYTES;
}

#endif
