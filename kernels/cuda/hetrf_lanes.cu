/* LDL^H of order at most WIDTH, of a matrix with its solve or of a front. A lane holds a whole row,
 * of both triangles, in registers. Rows never move: each lane tracks its position. Columns do, past
 * each block of D, so that the loop over them need not be unrolled. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/ldl_solve.cuh"
#include "kernels/cuda/packed_front.cuh"

constexpr int THREADS = 64;

template <int WIDTH>
constexpr int LANES_FOR = WIDTH <= 16 ? WIDTH : WARP;

/* A column on trial, by position and mirrored: the row of W^H that an update needs. */
template <class T, int WIDTH>
struct offered_column {
    piece_of<T> pieces[WIDTH / PIECE_LENGTH<T>];
};

/* A solve's memory follows. */
template <class T, int WIDTH>
struct member_memory {
    offered_column<T, WIDTH> own, other;
    T whole[WIDTH * (WIDTH + 1) / 2];
};

template <class T, int WIDTH>
struct elimination {
    T x[WIDTH];   /* the lane's row, from column `done` on */
    int position; /* counted from there too; negative for a row that is done, or that is none */
    int done, pivots, rows;
    int exchange; /* that of the block which the row went into; complemented for one of order 2 */
    pivot_record record;
    bool symmetric;
    real_of<T> floor;
};

template <class T, int WIDTH>
DEVICE void offer(offered_column<T, WIDTH> &to, const elimination<T, WIDTH> &e, T x)
{
    if (e.position >= 0)
        ((T *)to.pieces)[e.position] = mirrored(e.symmetric, x);
}

template <class T, int WIDTH>
DEVICE T offered(const offered_column<T, WIDTH> &from, int position)
{
    return ((const T *)from.pieces)[position];
}

/* Of a condition that the lanes of a member agree on. */
template <int LANES>
DEVICE bool in_any_member(bool condition)
{
    return LANES == WARP ? condition : __any_sync(ALL_LANES, condition);
}

/* Reads x[j] into y, or WRITES it. Registers have no addresses, so this is a binary search, which
 * `anew` keeps from becoming a pass over them all. */
template <bool WRITES, int FIRST, int COUNT, class T, int WIDTH>
DEVICE void reach_register(T (&x)[WIDTH], int j, T &y)
{
    constexpr int HALF = (COUNT + 2) / 4 * 2;
    if constexpr (COUNT == 2 && WRITES) {
        x[FIRST] = either(j == FIRST, y, x[FIRST]);
        x[FIRST + 1] = either(j == FIRST, x[FIRST + 1], y);
    } else if constexpr (COUNT == 2) {
        y = either(j == FIRST, x[FIRST], x[FIRST + 1]);
    } else if (j < FIRST + HALF) {
        reach_register<WRITES, FIRST, HALF>(x, anew(j), y);
    } else {
        reach_register<WRITES, FIRST + HALF, COUNT - HALF>(x, anew(j), y);
    }
}

/* A block of D, and the lane's share of its columns. */
template <class T>
struct chosen_block {
    bool of_two;
    int row; /* that is exchanged with its last */
    T first, second;
};

/* Makes the exchange too, and leaves the block's columns on offer. */
template <int LANES, class T, int WIDTH>
DEVICE chosen_block<T> choose_block(elimination<T, WIDTH> &e, member_memory<T, WIDTH> &shared)
{
    using R = real_of<T>;
    const bool competes = (unsigned)e.position < (unsigned)(e.pivots - e.done);
    chosen_block<T> b = {false, 0, e.x[0], {}};
    offer(shared.own, e, b.first);
    __syncwarp();
    const R diagonal = diagonal_size(on_diagonal(e.symmetric, offered(shared.own, 0)), e.floor);
    const R size = pivot_magnitude(b.first);
    const bool is_rival = competes && e.position > 0 && outweighs(size, diagonal);
    if (!__any_sync(ALL_LANES, is_rival))
        return b;

    const R largest = largest_in_group<LANES>(is_rival ? size : 0);
    const bool outweighed = LANES == WARP || largest > 0;
    const int row = first_in_group<LANES>(!outweighed || (is_rival && size == largest),
                                          outweighed ? e.position : 0);
    reach_register<false, 0, WIDTH>(e.x, row, b.second);
    offer(shared.other, e, b.second);
    __syncwarp();
    const R other_diagonal = pivot_magnitude(on_diagonal(e.symmetric, offered(shared.other, row)));
    const R other_size = pivot_magnitude(b.second);
    const bool counts = competes && e.position != row;
    const bool justified =
        ballot_in_group<LANES>(counts && justifies(other_size, diagonal, largest));
    const bool exchanges = outweighed && !justified;
    if (!in_any_member<LANES>(exchanges))
        return b;

    b.of_two = ballot_in_group<LANES>(exchanges && counts && outweighs(other_size, other_diagonal));
    __syncwarp();
    if (exchanges) {
        T displaced = b.of_two ? e.x[1] : e.x[0];
        reach_register<true, 0, WIDTH>(e.x, row, displaced);
        e.position = exchanged(e.position, b.of_two, row);
        b.row = row;
        b.first = b.of_two ? b.first : b.second;
        offer(shared.own, e, b.first);
        offer(shared.other, e, b.second);
    }
    __syncwarp();
    return b;
}

/* The row loses its share of L W^H, and moves past the block. */
template <int ORDER, class T, int WIDTH>
DEVICE void pass_block(elimination<T, WIDTH> &e, const T (&l)[ORDER],
                       const member_memory<T, WIDTH> &shared)
{
    constexpr int PIECE = PIECE_LENGTH<T>, AT_ONCE = sizeof(T) == 4 ? 8 : 4;
    const int columns = e.rows - e.done;
    UNROLL
    for (int first = 0; first < WIDTH; first += PIECE) {
        if (first % AT_ONCE == 0 && first > 0 && first >= columns)
            break;
        UNROLL
        for (int k = 0; k < ORDER; k++) {
            const piece_of<T> w = (k == 0 ? shared.own : shared.other).pieces[first / PIECE];
            UNROLL
            for (int j = first; j < first + PIECE; j++)
                if (j >= ORDER)
                    e.x[j - ORDER] =
                        minus_product(e.x[k == 0 ? j : j - ORDER], l[k], w.x[j - first]);
        }
    }
    e.done += ORDER;
    e.position -= ORDER;
}

/* The lane's row of the triangle, from column `done` on. */
template <class T, int WIDTH>
DEVICE T *results_of(const elimination<T, WIDTH> &e, member_memory<T, WIDTH> &shared)
{
    return &element(packed<T>{shared.whole, e.done, e.done}, e.position, 0);
}

template <class T, int WIDTH>
DEVICE void eliminate_single(elimination<T, WIDTH> &e, chosen_block<T> b, const ldl_factors &f,
                             member_memory<T, WIDTH> &shared)
{
    T pivot = on_diagonal(e.symmetric, offered(shared.own, 0));
    const T by = settle_single(pivot, e.floor, row_number(&f, e.pivots, e.done), e.record);
    const T l[] = {divided(b.first, divisor_of(by))};
    if (e.position >= 0) {
        *results_of(e, shared) = e.position == 0 ? pivot : l[0];
        e.exchange = e.done + b.row;
    }
    pass_block(e, l, shared);
}

template <class T, int WIDTH>
DEVICE void eliminate_two(elimination<T, WIDTH> &e, chosen_block<T> b,
                          member_memory<T, WIDTH> &shared)
{
    const T first = on_diagonal(e.symmetric, offered(shared.own, 0));
    const T second = on_diagonal(e.symmetric, offered(shared.other, 1));
    const T below = mirrored(e.symmetric, offered(shared.own, 1));
    T l[] = {b.first, b.second};
    divide_by_block(block_divisor_of(e.symmetric, first, below, second), l[0], l[1]);
    if (e.position >= 0) {
        T *results = results_of(e, shared);
        results[0] = e.position > 1 ? l[0] : e.position == 1 ? below : first;
        if (e.position > 0)
            results[1] = e.position > 1 ? l[1] : second;
        e.exchange = ~(e.done + b.row);
    }
    pass_block(e, l, shared);
}

/* Factors the member's triangle in place. */
template <int LANES, class T, int WIDTH>
DEVICE void factor_rows(elimination<T, WIDTH> &e, const ldl_factors &f,
                        member_memory<T, WIDTH> &shared)
{
    const packed<T> a = {shared.whole, 0, 0};
    const int lane = (int)(threadIdx.x % LANES), i = smaller(lane, WIDTH - 1);
    UNROLL
    for (int j = 0; j < WIDTH; j++) {
        e.x[j] = element(a, i, j);
        if (j > i)
            e.x[j] = mirrored(e.symmetric, element(a, j, i));
    }
    e.position = lane < e.rows ? lane : -1;
    __syncwarp();
    ROLLED
    while (in_any_member<LANES>(e.done < e.pivots)) {
        const chosen_block<T> b = choose_block<LANES>(e, shared);
        if (b.of_two)
            eliminate_two(e, b, shared);
        else if (LANES == WARP || e.done < e.pivots)
            eliminate_single(e, b, f, shared);
        __syncwarp();
    }
    if (e.position >= 0) { /* a row of the Schur complement */
        T *results = results_of(e, shared);
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            if (j <= e.position)
                results[j] = on_diagonal(e.symmetric || j < e.position, e.x[j]);
    }
    __syncwarp();
}

template <class T, int WIDTH>
PORTABLE size_t member_bytes(int width)
{
    return sizeof(member_memory<T, WIDTH>) + (width > 0 ? solve_bytes<T>(WIDTH, width, 1) : 0);
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(THREADS)
    hetrf_lanes(ARGUMENT members ms, ARGUMENT indefinite_system task, int, int width,
                real_of<T> floor)
{
    constexpr int LANES = LANES_FOR<WIDTH>;
    const unsigned slot = LANES == WARP ? warp_index() : threadIdx.x / LANES;
    auto &shared = *(member_memory<T, WIDTH> *)(shared_memory() +
                                                slot * (unsigned)member_bytes<T, WIDTH>(width));
    const crew c = crew_of_lanes(LANES);
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const int n = matrix_at<T>(task.factors.a, w, active).m;
        const int rows = n + (task.a22.m > 0 ? matrix_at<T>(task.a22, w, active).m : 0);
        load_front(shared.whole, task, w, active, n, c);
        elimination<T, WIDTH> e = {};
        e.pivots = LANES == WARP ? shuffled(n, 0) : n;
        e.rows = LANES == WARP ? shuffled(rows, 0) : rows;
        e.symmetric = task.factors.symmetric;
        e.floor = floor;
        factor_rows<LANES>(e, task.factors, shared);
        pass_front<COPY_OUT>(shared.whole, task, w, active, n, c);
        const member ipiv = matrix_at<T>(task.factors.ipiv, w, active);
        if (e.position < 0 && c.lane < rows)
            *integer_at(&ipiv, n + e.position) = e.exchange < 0
                                                     ? -row_number(&task.factors, n, ~e.exchange)
                                                     : row_number(&task.factors, n, e.exchange);
        if (active && c.lane == 0)
            report_at(ms, w, e.record);
        __syncwarp();
        if (width > 0) {
            solve_packed(shared.whole, task.factors, ipiv,
                         matrix_at<T>(task.b, w, active && !e.record.failure), SOLVE_LDL,
                         (char *)(&shared + 1), width, c);
            __syncwarp();
        }
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const indefinite_system &task)
{
    constexpr int LANES = LANES_FOR<WIDTH>;
    const int width = width_for(task.b.n, LANES, 1);
    launch_over_members(c, hetrf_lanes<T, WIDTH>,
                        {THREADS, LANES, 1, THREADS / LANES * member_bytes<T, WIDTH>(width)}, task,
                        width, (real_of<T>)task.pivot_floor);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 4    ? run_width<T, 4>
     : p->parameter == 8  ? run_width<T, 8>
     : p->parameter == 16 ? run_width<T, 16>
     : p->parameter == 24 ? run_width<T, 24>
                          : run_width<T, 32>)(c, *(const indefinite_system *)task);
}

C_LINKAGE const kernel hetrf_by_lanes = {OP_HETRF,   "lanes", {4, 8, 16, 24, 32},
                                         fits_order, nullptr, BY_TYPE(run)};
