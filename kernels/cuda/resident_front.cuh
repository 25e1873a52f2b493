/* The blocks of a front, and its right-hand sides, as the parts of one resident matrix.
 *
 * Each part starts at a whole block, so F11 is padded: with zeros up to a whole tile, which take
 * part in the elimination, and with anything beyond. All parts are conjugated as F11 is. */
#ifndef KERNELS_CUDA_RESIDENT_FRONT_CUH
#define KERNELS_CUDA_RESIDENT_FRONT_CUH

#include "kernels/cuda/front_parts.cuh"
#include "kernels/cuda/moves.cuh"
#include "kernels/cuda/resident_steps.cuh"

PORTABLE int rounded_up(int n, int multiple)
{
    return pieces(n, multiple) * multiple;
}

/* LU has its right-hand sides as the last columns. Cholesky has their adjoint as the last rows. */
template <class T>
struct front_layout {
    resident<T> whole;
    int under, beside; /* where F22 begins */
    int sides;         /* where the right-hand sides do */
};

/* For an F11 of m x n, and an F22 of order r. */
template <bool LU, class T>
PORTABLE front_layout<T> lay_out_front(char *data, int m, int n, int r, int sides)
{
    const int under = rounded_up(m, SLAB_ROWS<T>), beside = LU ? rounded_up(n, TILE) : under;
    const int start = LU ? rounded_up(beside + r, TILE) : rounded_up(under + r, SLAB_ROWS<T>);
    const int rows = r > 0 ? under + r : m, columns = r > 0 ? beside + r : n;
    return {LU ? resident_rectangle<T>(data, rows, sides > 0 ? start + sides : columns)
               : resident_lower<T>(data, sides > 0 ? start + sides : rows, columns),
            under, beside, start};
}

template <bool LU, class T>
DEVICE front_layout<T> lay_out_front(char *data, const front &task, const walk &w)
{
    const member a = matrix_at<T>(task.a11, w);
    return lay_out_front<LU, T>(data, a.m, a.n, matrix_at<T>(task.a22, w).m,
                                matrix_at<T>(task.b1, w).n);
}

template <class T>
struct placed_part {
    matrix<T> outside;
    resident<T> inside;
};

template <bool LU, class T>
DEVICE placed_part<T> place_part(const front_layout<T> &l, const front &task, const walk &w,
                                 int part)
{
    const matrix<T> a = matrix_at<T>(view_of_part(task, part), w);
    const bool lower = is_under_pivots(part), right = is_beside_pivots(part);
    if (!LU && part >= B1)
        return {conjugate_of(transposed(a)),
                resident_block(l.whole, l.sides, lower ? l.beside : 0, a.n, a.m)};
    const int j = part >= B1 ? l.sides : right ? l.beside : 0;
    resident<T> inside = resident_block(l.whole, lower ? l.under : 0, j, a.m, a.n);
    inside.lower = !LU && lower == right;
    return {a, inside};
}

/* Of the parts whose bit is set. */
template <motion MOTION, bool LU, class T>
DEVICE void move_parts(const front_layout<T> &l, const front &task, const walk &w, unsigned parts,
                       team all)
{
    ROLLED
    for (int part = F11; part < PART_COUNT; part++) {
        if (!(parts >> part & 1) || !is_present(&view_of_part(task, part)))
            continue;
        const placed_part<T> p = place_part<LU>(l, task, w, part);
        const bool conjugate = IS_COMPLEX<T> && p.outside.conjugated != task.a11.conjugated;
        if (conjugate && MOTION == STORE)
            conjugate_all(p.inside);
        move<MOTION>(p.inside, p.outside, all);
        if (conjugate && MOTION == LOAD) {
            finish_loads();
            conjugate_all(p.inside);
        }
        all.rank = all.rank == 0 ? all.size - 1 : all.rank - 1; /* small parts go side by side */
    }
}

/* The zeros beside and under an F11 of order p, as far as the matrix has room for them. */
template <class T>
DEVICE void pad_pivots(const resident<T> &whole, int p)
{
    const int top = whole.lower ? p / SLAB_ROWS<T> * SLAB_ROWS<T> : 0, end = rounded_up(p, TILE);
    clear_padding<false>(resident_block(whole, top, 0, whole.m - top, p));
    __syncthreads(); /* both clear the corner */
    clear_padding<true>(resident_block(whole, 0, 0, whole.lower ? end : whole.n, p));
}

/* The most that a front takes, of which only the order is known. */
template <bool LU, class T>
static size_t front_bytes(int order, int sides)
{
    return resident_bytes(lay_out_front<LU, T>(nullptr, 1, 1, larger(order - 1, 1), sides).whole);
}

#endif
