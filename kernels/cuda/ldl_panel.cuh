/* A panel of Bunch and Kaufman's factorization, by a whole block. It is left-looking: a column is
 * brought up to date only when it is tried as a pivot, so the columns after the panel are only
 * exchanged. A try takes one barrier, and so does the elimination of a block. */
#ifndef KERNELS_CUDA_LDL_PANEL_CUH
#define KERNELS_CUDA_LDL_PANEL_CUH

#include "kernels/cuda/ldl_pivot.cuh"
#include "kernels/cuda/packed.cuh"

/* The largest element of a column off the diagonal, or the first of several. */
template <class R>
struct rival {
    R size;
    int row;
};

/* The columns that are done hold L, with every exchange applied to their rows; in the matrix they
 * stay as they were made, which is LAPACK's storage. The others stand in for the matrix's. Rows of
 * W = L D are made when they are needed, which halves the memory. */
template <class T>
struct panel {
    piece_of<T> *pieces; /* those of one set of columns lie together, row after row */
    unsigned pitch;
    T *own, *other;       /* the columns on trial */
    T *diagonal, *beside; /* each column's two elements of D */
    int *partner;         /* the row of the second */
    piece_of<T> *row_of_w;
    rival<real_of<T>> *bids;

    const indefinite_system *system;
    member ipiv;
    int first,
        width; /* rows and columns count from the corner, which is at `first` in the matrix */
    int pivots, rows; /* the rows that may be chosen; and all, with those of a21 */
    int done;
};

/* Where those arrays lie. Each warp has a row of W, of `row_bytes`. */
struct panel_layout {
    size_t pieces, own, other, diagonal, beside, partner, rows_of_w, bids, end;
    size_t row_bytes;
    unsigned pitch;
};

template <class T>
static panel_layout lay_out_panel(size_t start, int rows, int columns, int warps)
{
    panel_layout l = {};
    l.row_bytes = whole_pieces(columns * sizeof(T));
    l.pitch = rows | 1; /* so that a row meets no bank conflict */
    l.pieces = start;
    l.own = l.pieces + l.pitch * l.row_bytes;
    l.other = l.own + whole_pieces(rows * sizeof(T));
    l.diagonal = l.other + whole_pieces(rows * sizeof(T));
    l.beside = l.diagonal + l.row_bytes;
    l.partner = l.beside + l.row_bytes;
    l.rows_of_w = l.partner + whole_pieces(columns * sizeof(int));
    l.bids = l.rows_of_w + warps * l.row_bytes;
    l.end = l.bids + whole_pieces(2 * sizeof(rival<real_of<T>>) * warps);
    return l;
}

/* Of the member that the walk has reached, and as yet without a size. */
template <class T>
DEVICE panel<T> panel_in(char *memory, const panel_layout &l, const indefinite_system &system,
                         const walk &w, crew c)
{
    panel<T> p = {};
    p.pieces = (piece_of<T> *)(memory + l.pieces);
    p.pitch = l.pitch;
    p.own = (T *)(memory + l.own);
    p.other = (T *)(memory + l.other);
    p.diagonal = (T *)(memory + l.diagonal);
    p.beside = (T *)(memory + l.beside);
    p.partner = (int *)(memory + l.partner);
    p.row_of_w = (piece_of<T> *)(memory + l.rows_of_w + c.warp * l.row_bytes);
    p.bids = (rival<real_of<T>> *)(memory + l.bids);
    p.system = &system;
    p.ipiv = matrix_at<T>(system.factors.ipiv, w);
    return p;
}

template <class T>
DEVICE piece_of<T> &piece_at(const panel<T> &p, unsigned i, unsigned piece)
{
    return p.pieces[(size_t)piece * p.pitch + i];
}

template <class T>
DEVICE T &element(const panel<T> &p, int i, unsigned j)
{
    return piece_at(p, i, j / PIECE_LENGTH<T>).x[j % PIECE_LENGTH<T>];
}

template <class T>
DEVICE T element_of_w(const panel<T> &p, int i, int j)
{
    return plus_product(element(p, i, j) * p.diagonal[j], element(p, i, p.partner[j]), p.beside[j]);
}

template <class T>
DEVICE T mirrored(const panel<T> &p, T x, bool crosses = true)
{
    return mirrored(p.system->factors.symmetric || !crosses, x);
}

/* Element (i, j), in either triangle, of what is not eliminated. */
template <class T, class Matrix>
DEVICE T fetch_rest(const panel<T> &p, const Matrix &a, int i, int j)
{
    const int row = larger(i, j), column = smaller(i, j);
    return mirrored(p, column < p.width ? element(p, row, column) : fetch(a, row, column), i < j);
}

template <class T, class Matrix>
DEVICE void put_rest(const panel<T> &p, const Matrix &a, int i, int j, T x)
{
    const int row = larger(i, j), column = smaller(i, j);
    if (column < p.width)
        element(p, row, column) = mirrored(p, x, i < j);
    else
        put(a, row, column, mirrored(p, x, i < j));
}

/* Its `columns` are filled up with zeros. */
template <class T, class Matrix>
DEVICE void load_panel(const panel<T> &p, const Matrix &a, int columns)
{
    constexpr int AT_ONCE = 8, PIECE = PIECE_LENGTH<T>;
    ROLLED
    for (int i = (int)threadIdx.x; i < p.rows; i += (int)blockDim.x) {
        ROLLED
        for (int first = 0; first < columns; first += AT_ONCE) {
            piece_of<T> x[AT_ONCE / PIECE];
            UNROLL
            for (int e = 0; e < AT_ONCE; e++)
                x[e / PIECE].x[e % PIECE] =
                    fetch(a, i, first + e, first + e < smaller(p.width, i + 1));
            UNROLL
            for (int e = 0; e < AT_ONCE; e += PIECE)
                if (first + e < columns)
                    piece_at(p, i, (unsigned)(first + e) / PIECE) = x[e / PIECE];
        }
    }
    __syncthreads();
}

template <class T>
DEVICE T plus_terms(T sum, piece_of<T> l, piece_of<T> w, int terms = PIECE_LENGTH<T>)
{
    UNROLL
    for (int e = 0; e < PIECE_LENGTH<T>; e++)
        sum = e < terms ? plus_product(sum, l.x[e], w.x[e]) : sum;
    return sum;
}

/* The product of row i of L with the warp's row of W. */
template <class T>
DEVICE T product_with_row(const panel<T> &p, int i)
{
    constexpr int PIECE = PIECE_LENGTH<T>;
    const piece_of<T> *row = &piece_at(p, i, 0), *w = p.row_of_w;
    T sum = {};
    int left = p.done;
    ROLLED
    for (; left >= 2 * PIECE; left -= 2 * PIECE, row += 2 * (size_t)p.pitch, w += 2)
        sum = plus_terms(plus_terms(sum, row[0], w[0]), row[p.pitch], w[1]);
    if (left >= PIECE) {
        sum = plus_terms(sum, *row, *w++);
        row += p.pitch;
        left -= PIECE;
    }
    return PIECE > 1 && left > 0 ? plus_terms(sum, *row, *w, left) : sum;
}

/* Only the size, unless the row is WANTED. */
template <bool WANTED, class R>
DEVICE rival<R> largest_in_warp(rival<R> own)
{
    const R size = largest_in_group<WARP>(own.size);
    return {size, WANTED ? first_in_group<WARP>(own.size == size, own.row) : 0};
}

/* Brings column j up to date, as the panel's OWN next column or as the other. */
template <bool OWN, class T, class Matrix>
DEVICE rival<real_of<T>> try_column(const panel<T> &p, const Matrix &a, int j, crew c)
{
    using R = real_of<T>;
    ROLLED
    for (int k = c.lane; k < p.done && p.done + c.warp * WARP < p.rows; k += WARP)
        ((T *)p.row_of_w)[k] = mirrored(p, element_of_w(p, j, k));
    __syncwarp();
    rival<R> best = {0, j};
    ROLLED
    for (int i = p.done + (int)threadIdx.x; i < p.rows; i += (int)blockDim.x) {
        const T given = OWN ? element(p, i, j) : fetch_rest(p, a, i, j);
        const T x = given + negated_if(true, product_with_row(p, i));
        (OWN ? p.own : p.other)[i] = i == j ? on_diagonal(p.system->factors.symmetric, x) : x;
        if (i != j && i < p.pivots && pivot_magnitude(x) > best.size)
            best = {pivot_magnitude(x), i};
    }
    best = largest_in_warp<OWN>(best);
    if (c.warps == 1) {
        __syncwarp();
        return best;
    }
    rival<R> *bids = p.bids + (OWN ? 0 : c.warps);
    if (c.lane == 0)
        bids[c.warp] = best;
    __syncthreads();
    return largest_in_warp<OWN>(bids[smaller(c.lane, c.warps - 1)]);
}

/* Row i's share in the exchange of `last` with a later `row`. Column `last` is about to be
 * overwritten, so it only moves out. */
template <class T, class Matrix>
DEVICE void move_out(const panel<T> &p, const Matrix &a, int i, int last, int row)
{
    if (row != last && i >= last && i != row)
        put_rest(p, a, i == last ? row : i, row, element(p, i, last));
}

template <class T, class Matrix>
DEVICE void put_result(const panel<T> &p, const Matrix &a, int i, int j, T x)
{
    element(p, i, j) = x;
    put(a, i, j, x);
}

template <class T>
DEVICE int number_of(const panel<T> &p, int i)
{
    return row_number(&p.system->factors, p.first + p.pivots, p.first + i);
}

/* By one thread. */
template <class T>
DEVICE void note_column(const panel<T> &p, int j, T diagonal, int partner, T beside, int pivot)
{
    p.diagonal[j] = diagonal;
    p.partner[j] = partner;
    p.beside[j] = beside;
    *integer_at(&p.ipiv, p.first + j) = pivot;
}

template <class T, class Matrix>
DEVICE void eliminate_single(const panel<T> &p, const Matrix &a, int row, pivot_record &record)
{
    const int k = p.done;
    const T *column = row == k ? p.own : p.other;
    T pivot = column[row];
    const T by = settle_single(pivot, (real_of<T>)p.system->pivot_floor, number_of(p, k), record);
    const divisor<T> d = divisor_of(by);
    ROLLED
    for (int i = k + (int)threadIdx.x; i < p.rows; i += (int)blockDim.x) {
        const T x = column[exchanged(i, k, row)];
        move_out(p, a, i, k, row);
        put_result(p, a, i, k, i == k ? pivot : divided(x, d));
    }
    if (threadIdx.x == blockDim.x - 1)
        note_column(p, k, by, k, T{}, number_of(p, row));
}

template <class T, class Matrix>
DEVICE void eliminate_block(const panel<T> &p, const Matrix &a, int row)
{
    const int k = p.done;
    const T first = p.own[k], below = p.own[row], second = p.other[row];
    const block_divisor<T> d = block_divisor_of(p.system->factors.symmetric, first, below, second);
    ROLLED
    for (int i = k + (int)threadIdx.x; i < p.rows; i += (int)blockDim.x) {
        T x = p.own[exchanged(i, k + 1, row)], y = p.other[exchanged(i, k + 1, row)];
        move_out(p, a, i, k + 1, row);
        if (i > k + 1)
            divide_by_block(d, x, y);
        put_result(p, a, i, k, x);
        if (i > k)
            put_result(p, a, i, k + 1, y);
    }
    if (threadIdx.x == blockDim.x - 1) {
        note_column(p, k, first, k + 1, below, -number_of(p, row));
        note_column(p, k + 1, second, k, mirrored(p, below), -number_of(p, row));
    }
}

/* The column goes back up to date, and leaves zeros in the panel. */
template <class T, class Matrix>
DEVICE void put_off(const panel<T> &p, const Matrix &a)
{
    ROLLED
    for (int i = p.done + (int)threadIdx.x; i < p.rows; i += (int)blockDim.x) {
        put(a, i, p.done, p.own[i]);
        element(p, i, p.done) = {};
    }
    if (threadIdx.x == 0)
        *integer_at(&p.ipiv, p.first + p.done) = 0;
    __syncthreads();
}

/* Eliminates the loaded columns; but not the last, if a block of order 2 starts there. */
template <class T, class Matrix>
DEVICE void factor_panel(panel<T> &p, const Matrix &a, pivot_record &record, crew c)
{
    using R = real_of<T>;
    ROLLED
    for (p.done = 0; p.done < p.width;) {
        const rival<R> r = try_column<true>(p, a, p.done, c);
        const R diagonal = diagonal_size(p.own[p.done], (R)p.system->pivot_floor);
        pivot_choice choice = OWN_DIAGONAL;
        if (outweighs(r.size, diagonal)) {
            const R in_row = try_column<false>(p, a, r.row, c).size;
            if (!justifies(in_row, justification_of(diagonal, r.size)))
                choice = outweighs(in_row, pivot_magnitude(p.other[r.row])) ? BOTH_DIAGONALS
                                                                            : OTHER_DIAGONAL;
        }
        const int row = choice == OWN_DIAGONAL ? p.done : r.row;
        const int last = p.done + (choice == BOTH_DIAGONALS);
        if (last == p.width) {
            put_off(p, a);
            return;
        }
        if (choice == BOTH_DIAGONALS)
            eliminate_block(p, a, row);
        else
            eliminate_single(p, a, row, record);
        ROLLED
        for (int j = (int)(blockDim.x - 1 - threadIdx.x); j < p.done; j += (int)blockDim.x)
            element(p, row, j) = element(p, last, j);
        p.done = last + 1;
        __syncthreads();
    }
}

#endif
