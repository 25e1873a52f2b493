/* Solves of order at most WIDTH, with their exchanges and borders, for a right-hand side at a time.
 * A lane has one unknown, and reads its row of each factor straight into registers. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/pivoting.cuh"

constexpr int THREADS = 128;

/* The lane's row of a factor. Term k goes with the unknown in lane `first + k * direction`. */
struct factor_row {
    const char *address;
    int64_t stride;
    int terms, first, direction;
};

/* Returns x less the row's terms. In a TRIANGULAR factor, an unknown stays undivided in its own
 * lane until the end. */
template <int WIDTH, bool TRIANGULAR, class T>
DEVICE T less_terms(T x, const matrix<T> &a, factor_row row, bool divides = false)
{
    constexpr int AT_ONCE = 4;
    const int most = warp_maximum(row.terms);
    T factors[WIDTH], diagonal = {};
    if (TRIANGULAR)
        diagonal = load(a, advanced(row.address, row.terms * row.stride), divides);
    UNROLL
    for (int k = 0; k < WIDTH - 1; k++, row.address = advanced(row.address, row.stride))
        factors[k] = load(a, row.address, k < row.terms);
    const divisor<T> d = divisor_of(divides ? diagonal : from_parts<T>(1));
    UNROLL
    for (int k = 0; k < WIDTH - 1; k++) {
        if (k % AT_ONCE == 0 && k >= most)
            break;
        const T known = shuffled(divides ? divided(x, d) : x, row.first + k * row.direction, WIDTH);
        if (k < row.terms)
            x = minus_product(x, factors[k], known);
    }
    return divides ? divided(x, d) : x;
}

/* An upper triangle is taken from its last column. */
template <int WIDTH, class T>
DEVICE T solved(T x, const triangle &t, const matrix<T> &a, int i, int n)
{
    const int first = t.upper ? n - 1 : 0, direction = t.upper ? -1 : 1;
    const factor_row row = {address_of(a, i, first), direction * a.column_stride,
                            i < n ? (i - first) * direction : 0, first, direction};
    return less_terms<WIDTH, true>(x, a, row, i < n && !t.unit);
}

/* The first n lanes have the rows of B, and the next the others. */
template <class T, int WIDTH>
static __global__ void __launch_bounds__(THREADS)
    solve_lanes(ARGUMENT members ms, ARGUMENT bordered_solve task, int)
{
    const int i = (int)threadIdx.x % WIDTH;
    for (walk w = walk_over(ms, WIDTH); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> b = matrix_at<T>(task.triangles.b, w, active);
        const int n = b.n > 0 ? b.m : 0;
        matrix<T> own = submatrix(b, i, 0);
        int r = 0, origin = i;
        if (is_present(&task.others)) {
            const matrix<T> others = matrix_at<T>(task.others, w, n > 0);
            r = others.m;
            own = i < n ? own : submatrix(others, i - n, 0);
        }
        if (is_present(&task.ipiv))
            origin = origin_of<WIDTH>(i, matrix_at<T>(task.ipiv, w, n > 0), n);
        const bool changes = i < n || (i < n + r && is_present(&task.under));
        ROLLED
        for (int j = 0, sides = warp_maximum(b.n); j < sides; j++) {
            T x = load(own, address_of(own, 0, j), i < n + r && j < b.n);
            x = shuffled(x, task.undoes ? i : origin, WIDTH);
            if (is_present(&task.beside)) {
                const matrix<T> a = matrix_at<T>(task.beside, w, r > 0);
                x = less_terms<WIDTH, false>(
                    x, a, {address_of(a, i, 0), a.column_stride, i < n ? r : 0, n, 1});
            }
            ROLLED
            for (int pass = 0; pass < 2; pass++) {
                const triangle &t = pass == 0 ? task.triangles.first : task.triangles.second;
                if (is_present(&t.a))
                    x = solved<WIDTH>(x, t, matrix_at<T>(t.a, w, n > 0), i, n);
            }
            if (is_present(&task.under)) {
                const matrix<T> a = matrix_at<T>(task.under, w, r > 0);
                const int terms = i >= n && i < n + r ? n : 0;
                x = less_terms<WIDTH, false>(
                    x, a, {address_of(a, i - n, 0), a.column_stride, terms, 0, 1});
            }
            store(own, address_of(own, task.undoes ? origin - i : 0, j), x, changes && j < b.n);
        }
        if (active && i == 0)
            report_at(ms, w);
    }
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const auto function = p->parameter == 4    ? solve_lanes<T, 4>
                          : p->parameter == 8  ? solve_lanes<T, 8>
                          : p->parameter == 16 ? solve_lanes<T, 16>
                                               : solve_lanes<T, WARP>;
    launch_over_members(c, function, {THREADS, p->parameter, 1}, *(const bordered_solve *)task);
}

C_LINKAGE const kernel solve_by_lanes = {OP_SOLVE,   "lanes", {4, 8, 16, WARP},
                                         fits_order, nullptr, BY_TYPE(run)};
