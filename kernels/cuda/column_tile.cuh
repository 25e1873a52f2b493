/* A member in shared memory, laid out for lanes that each hold a share of one column.
 *
 * A column is dealt out to its lanes in packs of sixteen bytes; one pack of each lane is a layer. A
 * lane's packs lie side by side, in a run whose odd length keeps lanes off each other's banks. */
#ifndef KERNELS_CUDA_COLUMN_TILE_CUH
#define KERNELS_CUDA_COLUMN_TILE_CUH

#include "kernels/cuda/matrix.cuh"

template <class T>
constexpr int PACK_ROWS = sizeof(sixteen_bytes) / sizeof(T);

template <class T>
struct alignas(sizeof(sixteen_bytes)) pack {
    T x[PACK_ROWS<T>];
};

/* What QR knows of a column. */
template <class T>
struct alignas(sizeof(pack<T>)) column_note {
    T by[2]; /* the result is the tile times these: down to the diagonal, and under it */
    T tau;
    real_of<T>
        beta; /* the diagonal; then its inverse, or 0 if the column depends on earlier ones */
    real_of<T> scale;  /* by which the column has been multiplied */
    bool too_small;    /* at the last try */
    uint8_t magnified; /* how often */
};

struct tile_shape {
    int threads; /* of a member: a power of 2 up to a warp, or else the whole block */
    int spread;  /* a column has 2 to this power lanes */
    int run, columns;
    int packs; /* from one member to the next, with the notes */
};

template <class T>
struct column_tile : tile_shape {
    pack<T> *data;
    column_note<T> *notes;
    int rank; /* of the thread in its member */
};

template <class T>
DEVICE column_tile<T> tile_of_thread(tile_shape shape)
{
    auto *data = (pack<T> *)shared_memory() + threadIdx.x / shape.threads * shape.packs;
    return {shape, data, (column_note<T> *)(data + (shape.columns << shape.spread) * shape.run),
            (int)(threadIdx.x % shape.threads)};
}

DEVICE void sync_member(const tile_shape &t)
{
    if (t.threads > WARP)
        __syncthreads();
    else
        __syncwarp();
}

template <class T>
DEVICE int lane_in_column(const column_tile<T> &t)
{
    return t.rank & ((1 << t.spread) - 1);
}

template <class T>
DEVICE int layers_of(const column_tile<T> &t, int rows)
{
    return (rows + (PACK_ROWS<T> << t.spread) - 1) / PACK_ROWS<T> >> t.spread;
}

template <class T>
DEVICE pack<T> *run_of(const column_tile<T> &t, int j, int lane)
{
    return t.data + ((j << t.spread) + lane) * t.run;
}

template <class T>
DEVICE T &element(const column_tile<T> &t, unsigned i, int j)
{
    const unsigned p = i / PACK_ROWS<T>;
    return run_of(t, j, p & ((1 << t.spread) - 1))[p >> t.spread].x[i % PACK_ROWS<T>];
}

/* Calls visit(element, address in `a`, i, j) for some rows of the columns of `a`, which are the
 * tile's from `first` on. Neighbouring threads take neighbours in global memory. */
template <class T, class Visit>
DEVICE void visit_columns(const column_tile<T> &t, int first, const member &a, int rows,
                          const Visit &visit)
{
    const int shift = is_row_major(a) ? t.spread : __ffs(smaller(t.threads, WARP)) - 1;
    const int across = t.threads >> shift, inner_step = (across << t.spread) * t.run * PACK_ROWS<T>;
    const int down = 1 << shift, left = t.rank >> shift;
    const int64_t outer_step = across * a.column_stride;
    ROLLED
    for (int i = t.rank & (down - 1); i < rows; i += down) {
        T *inside = &element(t, i, first + left);
        char *outside = address_of(a, i, left);
        UNROLL_TWICE
        for (int j = left; j < a.n;
             j += across, inside += inner_step, outside = advanced(outside, outer_step))
            visit(*inside, outside, i, j);
    }
}

#endif
