/* A merger of divide and conquer: the eigenproblem of diag(values) + rho z z^T, of size about 1, by
 * a block. It is in double precision for every type. Its matrix of eigenvectors U is never stored:
 * `mixing_element` makes an element from a few numbers for each row and column.
 *
 * Deflation changes no vector either. Rows with a negligible z drop out; rows whose values nearly
 * agree form a cluster, which is one pole of the secular function, and each row that joins a
 * cluster leaves an eigenvector that combines it with the earlier ones. */
#ifndef KERNELS_CUDA_MERGER_CUH
#define KERNELS_CUDA_MERGER_CUH

#include "kernels/cuda/ql.cuh"
#include "kernels/cuda/secular.cuh"

/* A row of U. Its `position` is the rank of its value. */
struct alignas(16) mixing_row {
    double z;         /* 0 if it is negligible */
    double at, share; /* its cluster's pole, and its numerator in the vectors of the roots */
    int position, cluster;
};

/* A column of U. That of a root has no position, and is `scale` times share / (at - root). Any
 * other is `own` at its position, and `scale` times z at those before, from `first` on. */
struct mixing_column {
    double scale, own;
    int first, position;
};

constexpr int NONE = -1;
constexpr double BEYOND_ROOTS = 1024; /* the pole of a row without a cluster */

/* Each array has an element a row. Eigenvalues are `roots`, deflated or not, and `order` lists them
 * and their columns as they ascend. */
struct merger {
    double *values; /* those of the halves, and then the merger's own, in ascending order */
    mixing_row *rows;
    mixing_column *columns;
    root *roots;
    int *order;
    pole *poles;
    double *spare;
};

DEVICE double mixing_element(const mixing_row &r, const mixing_column &c, root x)
{
    const double of_root = r.share * inverse_distance(x, r.at);
    const double of_cluster = r.position >= c.first && r.position < c.position ? r.z : 0;
    return r.position == c.position ? c.own : c.scale * (c.position == NONE ? of_root : of_cluster);
}

DEVICE merger merger_from(const merger &m, int64_t row)
{
    return {m.values + row, m.rows + row,  m.columns + row, m.roots + row,
            m.order + row,  m.poles + row, m.spare + row};
}

struct clustering {
    int count;
    double total_weight;
};

/* Finds the poles, and puts the deflated eigenvalues at the end. By a warp, whose lanes each fetch
 * a row and then all take the same steps. A cluster's z is `length`, and `squares` its square. */
DEVICE clustering find_clusters(const merger &m, int n, double rho, double tolerance)
{
    int count = 0, deflated = n, first = 0;
    double at = 0, squares = 0, all_squares = 0;
    for (int top = 0; top < n; top += WARP) {
        const int own_row = m.order[smaller(top + lane_index(), n - 1)];
        const double own_value = m.values[own_row], own_z = m.rows[own_row].z;
        int own_cluster = NONE;
        for (int position = top; position < smaller(top + WARP, n); position++) {
            const double value = shuffled(own_value, position), z = shuffled(own_z, position);
            const double gap = value - at, both = fma(z, z, squares);
            const double coupling = gap * z, allowed = tolerance * both;
            const bool writes = lane_index() == 0;
            if (rho * fabs(z) <= tolerance) {
                deflated--;
                if (writes) {
                    m.roots[deflated] = {value, 0};
                    m.columns[deflated] = {0, 1, position, position};
                }
                continue;
            }
            if (count > 0 && coupling * coupling * squares <= allowed * allowed) {
                const double scale = reciprocal_root(squares * both), inverse = reciprocal_of(both);
                deflated--;
                if (writes) {
                    m.roots[deflated] = {fma(gap, squares * inverse, at), 0};
                    m.columns[deflated] = {z * scale, -squares * scale, first, position};
                }
                at = fmin(fma(coupling, z * inverse, at), value);
                squares = both;
            } else {
                count++;
                first = position;
                at = value;
                squares = z * z;
            }
            all_squares = fma(z, z, all_squares);
            if (writes)
                m.poles[count - 1] = {at, rho * squares};
            if (position == top + lane_index())
                own_cluster = count - 1;
        }
        if (top + lane_index() < n) {
            m.rows[own_row].cluster = own_cluster;
            m.rows[own_row].z = own_cluster == NONE ? 0 : own_z;
        }
    }
    return {count, rho * all_squares};
}

/* Given the values, and z in the rows. `found` is shared memory. */
DEVICE void merge(const merger &m, int n, double rho, double tolerance, clustering &found)
{
    const int thread = (int)threadIdx.x, threads = (int)blockDim.x;
    for (int i = thread; i < n; i += threads)
        m.order[m.rows[i].position = rank_among(m.values, n, i)] = i;
    __syncthreads();
    if (warp_index() == 0) {
        const clustering c = find_clusters(m, n, rho, tolerance);
        if (thread == 0)
            found = c;
    }
    __syncthreads();
    const int count = found.count;
    for (int j = thread; j < count; j += threads)
        m.roots[j] =
            find_root(m.poles, count, j, found.total_weight, fmax(tolerance / 64, 0x1p-50));
    __syncthreads();
    for (int i = thread; i < count; i += threads)
        m.spare[i] = weight_for_roots(m.poles, m.roots, count, i);
    __syncthreads();

    for (int i = thread; i < n; i += threads) {
        mixing_row &r = m.rows[i];
        const int k = r.cluster;
        r.at = k == NONE ? BEYOND_ROOTS : m.poles[k].at;
        r.share = k == NONE ? 0 : r.z * sqrt(rho * m.spare[k] * reciprocal_of(m.poles[k].weight));
    }
    for (int j = thread; j < count; j += threads) {
        const root x = m.roots[j];
        double squares = 0;
        UNROLL_TWICE
        for (int i = 0; i < count; i++) {
            const double inverse = inverse_distance(x, m.poles[i].at);
            squares = fma(m.spare[i] * inverse, inverse, squares);
        }
        m.columns[j] = {reciprocal_root(squares), 0, 0, NONE};
    }
    __syncthreads();

    for (int j = thread; j < n; j += threads)
        m.spare[j] = m.roots[j].origin + m.roots[j].offset;
    __syncthreads();
    for (int j = thread; j < n; j += threads) {
        const int rank = rank_among(m.spare, n, j);
        m.order[rank] = j;
        m.values[rank] = m.spare[j];
    }
}

#endif
