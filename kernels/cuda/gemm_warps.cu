/* Products of order at most ORDER, which is the parameter. A warp takes a member, and reads the
 * factors straight from global memory, DEPTH steps at a time. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/product.cuh"

constexpr int THREADS = 128;

/* The first rows and steps of a right operand. Only a complex one lies as a left one does. */
template <class T, int WIDTH, int DEPTH>
DEVICE void load_right_steps(T (&to)[WIDTH][DEPTH], const matrix<T> &b)
{
    if constexpr (IS_COMPLEX<T>) {
        slab_steps<T, WIDTH, DEPTH> steps;
        load_steps(steps, b);
        UNROLL
        for (int e = 0; e < WIDTH * DEPTH; e++)
            to[e / DEPTH][e % DEPTH] = steps.x[e % DEPTH][e / DEPTH].x[0];
    } else {
        const char *row = address_of(b, lane_row(), lane_term());
        UNROLL
        for (int j = 0; j < WIDTH; j++, row = advanced(row, TILE * b.row_stride)) {
            const int terms = j * TILE + lane_row() < b.m ? b.n - lane_term() : 0;
            const char *from = row;
            UNROLL
            for (int k = 0; k < DEPTH; k++, from = advanced(from, STEP * b.column_stride))
                to[j][k] = load(b, from, k * STEP < terms);
        }
    }
}

template <int DEPTH, class T, int HEIGHT, int WIDTH>
DEVICE void accumulate(sums (&c)[HEIGHT][WIDTH], const factors<T> &f)
{
    slab_steps<T, HEIGHT, DEPTH> a;
    T b[WIDTH][DEPTH];
    load_steps(a, f.a);
    load_right_steps(b, f.b);
    if (f.weights.m > 0) {
        UNROLL
        for (int k = 0; k < DEPTH; k++) {
            const real_of<T> weight = weight_of(f.weights, k * STEP + lane_term());
            UNROLL
            for (int j = 0; j < WIDTH; j++)
                b[j][k] = b[j][k] * weight;
        }
    }
    UNROLL
    for (int e = 0; e < DEPTH * HEIGHT * WIDTH; e++) {
        const int k = e / (HEIGHT * WIDTH), s = e / WIDTH % HEIGHT, j = e % WIDTH;
        multiply(c[s][j], convert_pair<wide<T>>(a.x[k][s], f.a.conjugated),
                 convert<wide<T>>(conjugated_if(f.b.conjugated, b[j][k])));
    }
}

/* Left alone, the compiler takes so many registers that too few warps hide the loads. */
template <class T, int ORDER, int DEPTH>
constexpr int BLOCKS = ORDER > 16      ? 4 / (1 + IS_COMPLEX<T>)
                       : DEPTH == 2    ? 8 - (int)sizeof(T) / 16
                       : IS_COMPLEX<T> ? 4 - (int)sizeof(T) / 16
                                       : 5;

template <class T, int ORDER, int DEPTH>
static __global__ void __launch_bounds__(THREADS, BLOCKS<T, ORDER, DEPTH>)
    gemm_warps(ARGUMENT members ms, ARGUMENT product task, int)
{
    for (walk w = walk_over(ms, WARP); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> c = matrix_at<T>(task.c, w);
        factors<T> f = factors_at<T>(task, w, c);
        const int terms = f.a.n;
        sums sum[(ORDER + SLAB_ROWS<T> - 1) / SLAB_ROWS<T>][ORDER / TILE] = {};
        ROLLED
        for (; f.a.n > 0; f = after_terms(f, DEPTH * STEP))
            accumulate<DEPTH>(sum, f);
        store_product(sum, terms, task, matrix_at<T>(task.c, w), 0);
    }
}

/* Long sums of few rows need more terms at a time to keep enough loads in flight. */
template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const product t = with_lower_or_full(*(const product *)task);
    const auto function = p->parameter == 8
                              ? (t.a.n <= TILE ? gemm_warps<T, 8, 2> : gemm_warps<T, 8, 8>)
                          : p->parameter == 16 ? gemm_warps<T, 16, 4>
                          : p->parameter == 24 ? gemm_warps<T, 24, 2>
                                               : gemm_warps<T, 32, 2>;
    launch_over_members(c, function, {THREADS, WARP, 1}, t);
}

C_LINKAGE const kernel gemm_by_warps = {OP_GEMM,    "warps", {8, 16, 24, 32},
                                        fits_order, nullptr, BY_TYPE(run)};
