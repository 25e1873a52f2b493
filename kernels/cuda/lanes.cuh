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

/* The lanes of a member that has one for each row. */
PORTABLE constexpr int one_row_each(int width)
{
    return width % 12 == 0 ? width / 3 * 4 : width;
}

/* The shared memory of such lanes, where each member has an X. */
template <class X>
struct memory_of_crew {
    X &own;
    char *buffer;
};

template <class X, class T, int WIDTH, int LANES = one_row_each(WIDTH)>
DEVICE memory_of_crew<X> crew_memory()
{
    X *all = (X *)shared_memory();
    char *buffers = (char *)(all + LANES_THREADS / LANES);
    return {all[threadIdx.x / LANES],
            buffers + threadIdx.x / WARP * rows<T, WIDTH, LANES>::BUFFER_BYTES};
}

/* A few members share out so many `columns` among blocks. */
template <class X, class T, int WIDTH, int LANES = one_row_each(WIDTH)>
static geometry crews_geometry(const call *c, int columns = 0)
{
    return {LANES_THREADS, LANES, parts_to_fill(c, LANES_THREADS, LANES, pieces(columns, LANES), 1),
            LANES_THREADS / LANES * sizeof(X) +
                LANES_THREADS / WARP * rows<T, WIDTH, LANES>::BUFFER_BYTES};
}

/* Keeps the compiler from holding the addresses of all elements while the member is factored. */
template <class T>
DEVICE matrix<T> matrix_anew(const view &v, walk w, bool wanted)
{
    w.slot = anew(w.slot);
    return matrix_at<T>(v, w, anew(wanted));
}

#endif
