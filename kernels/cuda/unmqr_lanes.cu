/* Q C or Q^H C, for Q of order at most WIDTH. A lane holds a column of C, and the reflectors wait
 * in shared memory, so that nothing is summed across lanes. To form Q, C starts as the identity. */
#include "kernels/cuda/lanes.cuh"

/* Columns under the diagonal, with zeros beyond the last row and reflector; and tau on it. */
template <class T, int WIDTH>
struct alignas(16) reflectors {
    T x[WIDTH][WIDTH];
    sixteen_bytes padding; /* so that the members of a warp meet in different banks */
};

template <class T, int WIDTH>
DEVICE void load_reflectors(reflectors<T, WIDTH> &to, const matrix<T> &v, const matrix<T> &tau)
{
    const int i = lane_in_member<WIDTH>();
    T row[WIDTH];
    UNROLL
    for (int k = 0; k < WIDTH - 1; k++)
        row[k] = load(v, address_of(v, i, k), i < v.m && k < smaller(i, v.n));
    const T scalar = load(tau, address_of(tau, i, 0), i < v.n);
    UNROLL
    for (int k = 0; k < WIDTH - 1; k++)
        to.x[k][i] = row[k];
    to.x[i][i] = scalar;
}

template <class T, int WIDTH>
DEVICE void reflect(T (&x)[WIDTH], const T (&v)[WIDTH], int k, bool adjoint)
{
    T dot = x[k];
    UNROLL
    for (int i = k + 1; i < WIDTH; i++)
        dot = plus_product(dot, conjugated(v[i]), x[i]);
    const T multiple = conjugated_if(adjoint, v[k]) * dot;
    x[k] = x[k] + negated_if(true, multiple);
    UNROLL
    for (int i = k + 1; i < WIDTH; i++)
        x[i] = minus_product(x[i], multiple, v[i]);
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(LANES_THREADS)
    unmqr_lanes(ARGUMENT members ms, ARGUMENT reflection task, int parts, bool forms)
{
    const auto [q, buffer] = crew_memory<reflectors<T, WIDTH>, T, WIDTH>();
    for (walk w = walk_over(ms, WIDTH, parts); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        matrix<T> c = matrix_at<T>(task.c, w, active);
        if (parts > 1)
            c = {share_of_columns(c, w.part, parts, WIDTH), c.conjugated};
        const matrix<T> tau = matrix_at<T>(task.tau, w, active && c.n > 0);
        const matrix<T> v =
            submatrix(matrix_at<T>(task.v, w, active), 0, 0, c.m, smaller(c.m, tau.m));
        const int count = smaller(v.m, v.n);
        load_reflectors(q, v, tau);
        __syncwarp();
        c = transposed(submatrix(c, 0, 0, c.m, count > 0 || forms ? c.n : 0));
        const int all = warp_maximum(c.m);
        ROLLED
        for (int left = all; left > 0; left -= WIDTH, c = submatrix(c, WIDTH, 0)) {
            rows<T, WIDTH, WIDTH> columns;
            if (forms) {
                UNROLL
                for (int i = 0; i < WIDTH; i++)
                    columns.x[0][i] = from_parts<T>(left == all && i == lane_in_member<WIDTH>());
            } else {
                load_rows<false>(columns, c, buffer);
            }
            UNROLL
            for (int k = 0; k < WIDTH; k++)
                if (task.adjoint && k < count)
                    reflect(columns.x[0], q.x[k], k, true);
            UNROLL
            for (int k = WIDTH - 1; k >= 0; k--)
                if (!task.adjoint && k < count)
                    reflect(columns.x[0], q.x[k], k, false);
            store_rows<false>(columns, c, buffer, false);
        }
        __syncwarp();
    }
}

/* Q may lie where V does, so then one block has all of it. */
template <class T, int WIDTH>
static void run_width(call *c, const reflection &task, bool forms)
{
    launch_over_members(c, unmqr_lanes<T, WIDTH>,
                        crews_geometry<reflectors<T, WIDTH>, T, WIDTH>(c, forms ? 0 : task.c.n),
                        task, forms);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 4 ? run_width<T, 4>
     : p->parameter == 8
         ? run_width<T, 8>
         : run_width<T, 16>)(c, *(const reflection *)task, p->problem.op == OP_UNGQR);
}

C_LINKAGE const kernel unmqr_by_lanes = {OP_UNMQR,   "lanes", {4, 8, 16},
                                         fits_order, nullptr, BY_TYPE(run)};
C_LINKAGE const kernel ungqr_by_lanes = {OP_UNGQR,   "lanes", {4, 8, 16},
                                         fits_order, nullptr, BY_TYPE(run)};
